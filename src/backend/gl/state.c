#include "state.h"

#include <string.h>

typedef struct Setting {
  uint32_t name;
  SwglStateGroup group;
  bool is_desktop_only;
  uint32_t initial_value;
} Setting;

#define CLIP_DISTANCE(index) {GL_CLIP_DISTANCE0 + (index), SWGL_STATE_RASTERIZER, true, false}

/* OpenGL ES restarts primitives only at an index type's maximum, which the core never uses. */
static const Setting CAPABILITIES[] = {
    {GL_CULL_FACE, SWGL_STATE_RASTERIZER, false, false},
    {GL_RASTERIZER_DISCARD, SWGL_STATE_RASTERIZER, false, false},
    {GL_SAMPLE_ALPHA_TO_COVERAGE, SWGL_STATE_RASTERIZER, false, false},
    {GL_SAMPLE_COVERAGE, SWGL_STATE_RASTERIZER, false, false},
    {GL_SAMPLE_ALPHA_TO_ONE, SWGL_STATE_RASTERIZER, true, false},
    {GL_COLOR_LOGIC_OP, SWGL_STATE_RASTERIZER, true, false},
    {GL_POLYGON_SMOOTH, SWGL_STATE_RASTERIZER, true, false},
    {GL_PRIMITIVE_RESTART, SWGL_STATE_RASTERIZER, true, false},
    CLIP_DISTANCE(0),
    CLIP_DISTANCE(1),
    CLIP_DISTANCE(2),
    CLIP_DISTANCE(3),
    CLIP_DISTANCE(4),
    CLIP_DISTANCE(5),
    CLIP_DISTANCE(6),
    CLIP_DISTANCE(7),
    {GL_SCISSOR_TEST, SWGL_STATE_DRAW_FRAMEBUFFER, false, false},
    {GL_DITHER, SWGL_STATE_DRAW_FRAMEBUFFER, false, true},
    {GL_DEPTH_TEST, SWGL_STATE_DEPTH, false, false},
};

static const Setting PIXEL_STORE[] = {
    {GL_UNPACK_ALIGNMENT, SWGL_STATE_UNPACK, false, 4}, {GL_UNPACK_ROW_LENGTH, SWGL_STATE_UNPACK, false, 0},
    {GL_UNPACK_SKIP_ROWS, SWGL_STATE_UNPACK, false, 0}, {GL_UNPACK_SKIP_PIXELS, SWGL_STATE_UNPACK, false, 0},
    {GL_UNPACK_SWAP_BYTES, SWGL_STATE_UNPACK, true, 0}, {GL_PACK_ALIGNMENT, SWGL_STATE_PACK, false, 4},
    {GL_PACK_ROW_LENGTH, SWGL_STATE_PACK, false, 0},    {GL_PACK_SKIP_ROWS, SWGL_STATE_PACK, false, 0},
    {GL_PACK_SKIP_PIXELS, SWGL_STATE_PACK, false, 0},   {GL_PACK_SWAP_BYTES, SWGL_STATE_PACK, true, 0},
};

static_assert(SWGL_COUNT(PIXEL_STORE) == SWGL_COUNT((SwglState){}.pixel_store), "every setting needs an element");

static bool is_in_scope(const SwglContext *context, SwglScope scope, const Setting *setting) {
  return (scope.groups & setting->group) && !(setting->is_desktop_only && context->is_es);
}

static void get_initial_state(SwglScope scope, SwglState *out_state) {
  *out_state = (SwglState){.scope = scope,
                           .active_texture = GL_TEXTURE0,
                           .polygon_mode = {GL_FILL},
                           .depth_mask = true,
                           .depth_func = GL_LESS,
                           .blend_factors = {GL_ONE, GL_ZERO, GL_ONE, GL_ZERO},
                           .blend_equations = {GL_FUNC_ADD, GL_FUNC_ADD}};
  memset(out_state->colour_masks, true, sizeof out_state->colour_masks);
  for (size_t i = 0; i < SWGL_COUNT(CAPABILITIES); i++) out_state->enabled_bits |= CAPABILITIES[i].initial_value << i;
  for (size_t i = 0; i < SWGL_COUNT(PIXEL_STORE); i++) out_state->pixel_store[i] = PIXEL_STORE[i].initial_value;
}

static void query_objects(const SwglContext *context, SwglState *state) {
  const SwglFunctions *gl = &context->gl;
  state->vertex_array = swgl_get_integer(context, GL_VERTEX_ARRAY_BINDING);
  state->active_texture = swgl_get_integer(context, GL_ACTIVE_TEXTURE);
  state->uniform_buffer = swgl_get_integer(context, GL_UNIFORM_BUFFER_BINDING);
  for (uint32_t i = 0; i < state->scope.uniform_block_count; i++) {
    SwglBufferRange *range = &state->uniform_blocks[i];
    gl->GetIntegeri_v(GL_UNIFORM_BUFFER_BINDING, SWARD_GL_FIRST_UNIFORM_BINDING + i, &range->buffer);
    if (!range->buffer) continue;
    gl->GetInteger64i_v(GL_UNIFORM_BUFFER_START, SWARD_GL_FIRST_UNIFORM_BINDING + i, &range->offset);
    gl->GetInteger64i_v(GL_UNIFORM_BUFFER_SIZE, SWARD_GL_FIRST_UNIFORM_BINDING + i, &range->size);
  }
  for (uint32_t i = 0; i < state->scope.texture_unit_count; i++) {
    SwglTextureUnit *unit = &state->texture_units[i];
    gl->ActiveTexture(GL_TEXTURE0 + SWARD_GL_FIRST_DRAW_TEXTURE_UNIT + i);
    unit->texture = swgl_get_integer(context, GL_TEXTURE_BINDING_2D);
    unit->sampler = swgl_get_integer(context, GL_SAMPLER_BINDING);
    if (state->scope.groups & SWGL_STATE_ARRAY_TEXTURES)
      unit->array_texture = swgl_get_integer(context, GL_TEXTURE_BINDING_2D_ARRAY);
  }
}

static void restore_objects(const SwglContext *context, const SwglState *state) {
  const SwglFunctions *gl = &context->gl;
  for (uint32_t i = 0; i < state->scope.texture_unit_count; i++) {
    const SwglTextureUnit *unit = &state->texture_units[i];
    gl->ActiveTexture(GL_TEXTURE0 + SWARD_GL_FIRST_DRAW_TEXTURE_UNIT + i);
    gl->BindTexture(GL_TEXTURE_2D, unit->texture);
    gl->BindSampler(SWARD_GL_FIRST_DRAW_TEXTURE_UNIT + i, unit->sampler);
    if (state->scope.groups & SWGL_STATE_ARRAY_TEXTURES) gl->BindTexture(GL_TEXTURE_2D_ARRAY, unit->array_texture);
  }
  for (uint32_t i = 0; i < state->scope.uniform_block_count; i++) {
    const SwglBufferRange range = state->uniform_blocks[i];
    const uint32_t binding = SWARD_GL_FIRST_UNIFORM_BINDING + i, buffer = (uint32_t)range.buffer;
    if (range.size)
      gl->BindBufferRange(GL_UNIFORM_BUFFER, binding, buffer, (intptr_t)range.offset, (intptr_t)range.size);
    else
      gl->BindBufferBase(GL_UNIFORM_BUFFER, binding, buffer);
  }
  /* After the indexed bindings, which also set the target. */
  gl->BindBuffer(GL_UNIFORM_BUFFER, state->uniform_buffer);
  gl->ActiveTexture(state->active_texture);
  gl->BindVertexArray(state->vertex_array);
}

static void query_rasterizer(const SwglContext *context, SwglState *state) {
  const SwglFunctions *gl = &context->gl;
  if (!context->is_es) gl->GetIntegerv(GL_POLYGON_MODE, state->polygon_mode);
  for (uint32_t i = 0; i < context->indexed_buffer_count; i++) {
    gl->GetBooleani_v(GL_COLOR_WRITEMASK, i, state->colour_masks[i]);
    state->blends[i] = gl->IsEnabledi(GL_BLEND, i);
  }
  if (context->indexed_buffer_count) return;
  int32_t mask[4] = {};
  gl->GetIntegerv(GL_COLOR_WRITEMASK, mask);
  for (size_t i = 0; i < 4; i++) state->colour_masks[0][i] = mask[i] != 0;
  state->blends[0] = gl->IsEnabled(GL_BLEND);
}

static void restore_rasterizer(const SwglContext *context, const SwglState *state) {
  const SwglFunctions *gl = &context->gl;
  if (!context->is_es) gl->PolygonMode(GL_FRONT_AND_BACK, (uint32_t)state->polygon_mode[0]);
  const uint8_t *first_mask = state->colour_masks[0];
  gl->ColorMask(first_mask[0], first_mask[1], first_mask[2], first_mask[3]);
  swgl_set_capability(context, GL_BLEND, state->blends[0] && !context->indexed_buffer_count);
  for (uint32_t i = 0; i < context->indexed_buffer_count; i++) {
    const uint8_t *mask = state->colour_masks[i];
    if (memcmp(mask, first_mask, 4) != 0) gl->ColorMaski(i, mask[0], mask[1], mask[2], mask[3]);
    if (state->blends[i]) gl->Enablei(GL_BLEND, i);
  }
}

static void query_state(const SwglContext *context, SwglState *state) {
  static const uint32_t BLEND_FACTORS[] = {GL_BLEND_SRC_RGB, GL_BLEND_DST_RGB, GL_BLEND_SRC_ALPHA, GL_BLEND_DST_ALPHA};
  const uint32_t groups = state->scope.groups;
  state->enabled_bits = 0;
  for (size_t i = 0; i < SWGL_COUNT(CAPABILITIES); i++) {
    if (is_in_scope(context, state->scope, &CAPABILITIES[i]) && context->gl.IsEnabled(CAPABILITIES[i].name))
      state->enabled_bits |= 1u << i;
  }
  for (size_t i = 0; i < SWGL_COUNT(PIXEL_STORE); i++) {
    if (is_in_scope(context, state->scope, &PIXEL_STORE[i]))
      state->pixel_store[i] = swgl_get_integer(context, PIXEL_STORE[i].name);
  }
  if (groups & SWGL_STATE_PROGRAM) state->program = swgl_get_integer(context, GL_CURRENT_PROGRAM);
  if (groups & SWGL_STATE_UNPACK) state->unpack_buffer = swgl_get_integer(context, GL_PIXEL_UNPACK_BUFFER_BINDING);
  if (groups & SWGL_STATE_PACK) state->pack_buffer = swgl_get_integer(context, GL_PIXEL_PACK_BUFFER_BINDING);
  if (groups & SWGL_STATE_READ_FRAMEBUFFER)
    state->read_framebuffer = swgl_get_integer(context, GL_READ_FRAMEBUFFER_BINDING);
  if (groups & SWGL_STATE_RASTERIZER) query_rasterizer(context, state);
  if (groups & SWGL_STATE_DRAW_FRAMEBUFFER) {
    state->draw_framebuffer = swgl_get_integer(context, GL_DRAW_FRAMEBUFFER_BINDING);
    context->gl.GetIntegerv(GL_VIEWPORT, state->viewport);
    context->gl.GetIntegerv(GL_SCISSOR_BOX, state->scissor_box);
  }
  if (groups & SWGL_STATE_DEPTH) {
    state->depth_mask = swgl_get_integer(context, GL_DEPTH_WRITEMASK);
    state->depth_func = swgl_get_integer(context, GL_DEPTH_FUNC);
  }
  if (groups & SWGL_STATE_BLEND_FUNCTION) {
    for (size_t i = 0; i < 4; i++) state->blend_factors[i] = swgl_get_integer(context, BLEND_FACTORS[i]);
    state->blend_equations[0] = swgl_get_integer(context, GL_BLEND_EQUATION_RGB);
    state->blend_equations[1] = swgl_get_integer(context, GL_BLEND_EQUATION_ALPHA);
  }
  if (groups & SWGL_STATE_OBJECTS) query_objects(context, state);
}

/* Sets the part of `state` that swgl_save_state() neutralises. */
static void apply_settings(const SwglContext *context, const SwglState *state) {
  const SwglFunctions *gl = &context->gl;
  const uint32_t groups = state->scope.groups;
  for (size_t i = 0; i < SWGL_COUNT(CAPABILITIES); i++) {
    if (is_in_scope(context, state->scope, &CAPABILITIES[i]))
      swgl_set_capability(context, CAPABILITIES[i].name, state->enabled_bits >> i & 1);
  }
  for (size_t i = 0; i < SWGL_COUNT(PIXEL_STORE); i++) {
    if (is_in_scope(context, state->scope, &PIXEL_STORE[i]))
      gl->PixelStorei(PIXEL_STORE[i].name, (int32_t)state->pixel_store[i]);
  }
  if (groups & SWGL_STATE_UNPACK) gl->BindBuffer(GL_PIXEL_UNPACK_BUFFER, state->unpack_buffer);
  if (groups & SWGL_STATE_PACK) gl->BindBuffer(GL_PIXEL_PACK_BUFFER, state->pack_buffer);
  if (groups & SWGL_STATE_RASTERIZER) restore_rasterizer(context, state);
}

void swgl_save_state(const SwglContext *context, SwglScope scope, SwglState *out_state) {
  SwglState neutral;
  get_initial_state(scope, &neutral);
  *out_state = neutral;
  if (!context->skips_state_queries) query_state(context, out_state);
  neutral.enabled_bits = 0;
  apply_settings(context, &neutral);
}

void swgl_restore_state(const SwglContext *context, const SwglState *state) {
  const SwglFunctions *gl = &context->gl;
  const uint32_t groups = state->scope.groups;
  apply_settings(context, state);
  /* A program that the host deleted while it was current ceased to exist when another replaced it. */
  if (groups & SWGL_STATE_PROGRAM) gl->UseProgram(state->program && gl->IsProgram(state->program) ? state->program : 0);
  if (groups & SWGL_STATE_OBJECTS) restore_objects(context, state);
  if (groups & SWGL_STATE_READ_FRAMEBUFFER) gl->BindFramebuffer(GL_READ_FRAMEBUFFER, state->read_framebuffer);
  if (groups & SWGL_STATE_DRAW_FRAMEBUFFER) {
    const int32_t *viewport = state->viewport, *box = state->scissor_box;
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, state->draw_framebuffer);
    gl->Viewport(viewport[0], viewport[1], viewport[2], viewport[3]);
    gl->Scissor(box[0], box[1], box[2], box[3]);
  }
  if (groups & SWGL_STATE_DEPTH) {
    gl->DepthMask(state->depth_mask != 0);
    gl->DepthFunc(state->depth_func);
  }
  if (groups & SWGL_STATE_BLEND_FUNCTION) {
    const uint32_t *factors = state->blend_factors;
    gl->BlendFuncSeparate(factors[0], factors[1], factors[2], factors[3]);
    gl->BlendEquationSeparate(state->blend_equations[0], state->blend_equations[1]);
  }
}
