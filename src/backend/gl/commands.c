/* Executes command lists: uploads, full-screen passes and asynchronous reads. */
#include "backend.h"

static SwglScope get_scope(const SwardGl *backend, SwardCommandList commands) {
  SwglScope scope = {.groups = SWGL_STATE_OBJECTS | SWGL_STATE_UNPACK, .texture_unit_count = 1};
  for (uint32_t i = 0; i < commands.count; i++) {
    const SwardCommand *command = &commands.commands[i];
    if (command->op == SWARD_OP_READ) scope.groups |= SWGL_STATE_PACK | SWGL_STATE_READ_FRAMEBUFFER;
    if (command->op != SWARD_OP_RENDER) continue;
    scope.groups |= SWGL_STATE_PROGRAM | SWGL_STATE_RASTERIZER | SWGL_STATE_DRAW_FRAMEBUFFER;
    swgl_extend_scope(backend, command->program, &scope);
  }
  return scope;
}

/* The targets have no depth or stencil attachment, so those tests pass whatever their state. */
[[nodiscard]] static SwardResult render_pass(const char *function, SwardGl *backend, const SwardCommand *command) {
  const SwglFunctions *gl = &backend->context.gl;
  const SwardResult result = swgl_use_program(function, backend, nullptr, command->program, nullptr);
  if (result) return result;
  const int32_t x = (int32_t)command->x, y = (int32_t)command->y;
  const int32_t width = (int32_t)command->width, height = (int32_t)command->height;
  swgl_bind_targets(backend, command->targets, command->target_count);
  swgl_bind_group(backend, command->bind_group, SWGL_FIRST_SLOTS);
  gl->Viewport(x, y, width, height);
  gl->Scissor(x, y, width, height);
  gl->Enable(GL_SCISSOR_TEST);
  gl->DrawArrays(GL_TRIANGLES, 0, 3);
  return SWARD_OK;
}

static void start_read(SwardGl *backend, const SwardCommand *command) {
  if (backend->read_count == SWGL_MAX_PENDING_READS) return;
  const SwglFunctions *gl = &backend->context.gl;
  /* Restarting an empty ring reuses its first buffers, instead of creating one for every element. */
  if (backend->read_count == 0) backend->first_read = 0;
  SwglRead *read = &backend->reads[(backend->first_read + backend->read_count++) % SWGL_MAX_PENDING_READS];
  read->ticket = command->ticket;
  read->bytes = command->width * command->height * SWGL_READ_TEXEL_BYTES;
  if (!read->buffer) gl->GenBuffers(1, &read->buffer);
  gl->BindBuffer(GL_PIXEL_PACK_BUFFER, read->buffer);
  if (read->capacity < read->bytes) {
    read->capacity = read->bytes;
    gl->BufferData(GL_PIXEL_PACK_BUFFER, read->capacity, nullptr, GL_STREAM_READ);
  }
  swgl_bind_read_source(backend, command->resource);
  gl->ReadPixels((int32_t)command->x, (int32_t)command->y, (int32_t)command->width, (int32_t)command->height,
                 GL_RGBA_INTEGER, GL_UNSIGNED_INT, nullptr);
  read->fence = gl->FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
}

SwardResult swgl_execute_commands(const char *function, SwardGl *backend, SwardCommandList commands) {
  swgl_delete_stale_resources(backend);
  SwglState state;
  swgl_save_state(&backend->context, get_scope(backend, commands), &state);
  backend->context.gl.BindVertexArray(backend->vertex_array);
  swgl_create_missing_resources(backend);
  SwardResult result = SWARD_OK;
  for (uint32_t i = 0; i < commands.count; i++) {
    const SwardCommand *command = &commands.commands[i];
    /* The core never repeats an upload, so those run even after a failure. */
    switch (command->op) {
    case SWARD_OP_WRITE_BUFFER: swgl_write_buffer(backend, command); break;
    case SWARD_OP_WRITE_TEXTURE: swgl_write_texture(backend, command); break;
    case SWARD_OP_RENDER: result = result ? result : render_pass(function, backend, command); break;
    case SWARD_OP_READ: start_read(backend, command); break;
    case SWARD_OP_DISPATCH: break;
    }
  }
  swgl_restore_state(&backend->context, &state);
  return result;
}

static bool is_oldest_read_finished(const SwardGl *backend) {
  if (backend->read_count == 0) return false;
  /* The flush makes the fence signal even if the host never swaps buffers. */
  void *fence = backend->reads[backend->first_read].fence;
  return backend->context.gl.ClientWaitSync(fence, GL_SYNC_FLUSH_COMMANDS_BIT, 0) != GL_TIMEOUT_EXPIRED;
}

void swgl_complete_reads(SwardGl *backend) {
  if (!is_oldest_read_finished(backend)) return;
  const SwglFunctions *gl = &backend->context.gl;
  SwglState state;
  swgl_save_state(&backend->context, (SwglScope){.groups = SWGL_STATE_PACK}, &state);
  do {
    SwglRead *read = &backend->reads[backend->first_read];
    backend->first_read = (backend->first_read + 1) % SWGL_MAX_PENDING_READS;
    backend->read_count--;
    gl->DeleteSync(read->fence);
    read->fence = nullptr;
    gl->BindBuffer(GL_PIXEL_PACK_BUFFER, read->buffer);
    const void *texels = gl->MapBufferRange(GL_PIXEL_PACK_BUFFER, 0, read->bytes, GL_MAP_READ_BIT);
    if (!texels) continue;
    sward_complete_read(backend->field, read->ticket, texels, read->bytes);
    gl->UnmapBuffer(GL_PIXEL_PACK_BUFFER);
  } while (is_oldest_read_finished(backend));
  swgl_restore_state(&backend->context, &state);
}

void swgl_delete_reads(SwardGl *backend) {
  const SwglFunctions *gl = &backend->context.gl;
  for (uint32_t i = 0; i < SWGL_MAX_PENDING_READS; i++) {
    if (backend->reads[i].fence) gl->DeleteSync(backend->reads[i].fence);
    if (backend->reads[i].buffer) gl->DeleteBuffers(1, &backend->reads[i].buffer);
  }
}
