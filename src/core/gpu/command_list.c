#include "core/gpu/command_list.h"

static uint32_t get_texel_bytes(SwardResourceKind kind) { return kind == SWARD_RESOURCE_RGBA32_UINT ? 16 : 4; }

void sw_recreate_resource(SwCommandRecorder *list, uint32_t id, SwardResource description) {
  description.generation = ++list->generation;
  list->resources[id] = description;
}

bool sw_ensure_resource(SwCommandRecorder *list, uint32_t id, SwardResource description) {
  const SwardResource *current = &list->resources[id];
  if (current->kind == description.kind && current->width == description.width &&
      current->height == description.height && current->mips == description.mips)
    return false;
  sw_recreate_resource(list, id, description);
  return true;
}

static void append_command(SwCommandRecorder *list, SwardCommand command) {
  if (list->command_count < SW_MAX_COMMANDS) list->commands[list->command_count++] = command;
}

void sw_record_buffer_write(SwCommandRecorder *list, uint32_t id, const void *data, size_t bytes) {
  append_command(list,
                 (SwardCommand){.op = SWARD_OP_WRITE_BUFFER, .resource = id, .bytes = (uint32_t)bytes, .data = data});
}

void sw_record_uniform_write(SwCommandRecorder *list, uint32_t id, const void *data, size_t bytes) {
  sw_ensure_resource(list, id, (SwardResource){.kind = SWARD_RESOURCE_UNIFORMS, .width = (uint32_t)bytes});
  sw_record_buffer_write(list, id, data, bytes);
}

void sw_record_texture_write(SwCommandRecorder *list, uint32_t id, SwTextureRegion region, const void *data) {
  append_command(list, (SwardCommand){.op = SWARD_OP_WRITE_TEXTURE,
                                      .resource = id,
                                      .x = region.x,
                                      .y = region.y,
                                      .width = region.width,
                                      .height = region.height,
                                      .mip = region.mip,
                                      .bytes = region.width * region.height * get_texel_bytes(list->resources[id].kind),
                                      .data = data});
}

void sw_record_dispatch(SwCommandRecorder *list, SwProgramId program, uint32_t view_index, uint32_t columns,
                        uint32_t rows) {
  append_command(list, (SwardCommand){.op = SWARD_OP_DISPATCH,
                                      .program = program,
                                      .bind_group = sw_get_bind_group_id(program, 0, view_index),
                                      .width = columns,
                                      .height = rows});
}

void sw_record_render(SwCommandRecorder *list, SwProgramId program, uint32_t view_index, uint32_t first_target,
                      uint32_t target_count, SwTextureRegion region) {
  if (region.width == 0 || region.height == 0) return;
  SwardCommand command = {.op = SWARD_OP_RENDER,
                          .program = program,
                          .bind_group = sw_get_bind_group_id(program, 0, view_index),
                          .x = region.x,
                          .y = region.y,
                          .width = region.width,
                          .height = region.height,
                          .target_count = target_count};
  for (uint32_t i = 0; i < target_count; i++) command.targets[i] = first_target + i;
  append_command(list, command);
}

void sw_record_read(SwCommandRecorder *list, uint32_t id, SwTextureRegion region, uint32_t ticket) {
  append_command(list, (SwardCommand){.op = SWARD_OP_READ,
                                      .resource = id,
                                      .x = region.x,
                                      .y = region.y,
                                      .width = region.width,
                                      .height = region.height,
                                      .ticket = ticket});
}

SwardCommandList sw_take_commands(SwCommandRecorder *list) {
  const SwardCommandList commands = {.commands = list->commands, .count = list->command_count};
  list->command_count = 0;
  return commands;
}

uint64_t sw_get_resource_bytes(const SwCommandRecorder *list) {
  uint64_t bytes = 0;
  for (const SwardResource *resource = list->resources; resource < list->resources + SW_RESOURCE_COUNT; resource++) {
    const bool is_buffer = resource->kind <= SWARD_RESOURCE_INDICES;
    if (is_buffer) bytes += resource->width;
    for (uint32_t mip = 0; mip < resource->mips; mip++)
      bytes += (uint64_t)(resource->width >> mip) * (resource->height >> mip) * get_texel_bytes(resource->kind);
  }
  return bytes;
}
