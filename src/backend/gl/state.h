/* Saves, neutralises and restores the host's OpenGL state.
 *
 * A query makes a threaded driver finish its queued calls. So each public function names the state that it will change,
 * and reads it all before it issues any work. */
#ifndef SWARD_BACKEND_GL_STATE_H
#define SWARD_BACKEND_GL_STATE_H

#include "context.h"

/* The most that one program may use. */
constexpr uint32_t SWGL_MAX_TEXTURE_UNITS = 16;
constexpr uint32_t SWGL_MAX_UNIFORM_BLOCKS = 8;

typedef enum SwglStateGroup {
  SWGL_STATE_PROGRAM = 1 << 0,
  SWGL_STATE_OBJECTS = 1 << 1, /* the vertex array, the active texture unit and the GL_UNIFORM_BUFFER target */
  SWGL_STATE_UNPACK = 1 << 2,
  SWGL_STATE_PACK = 1 << 3,
  SWGL_STATE_READ_FRAMEBUFFER = 1 << 4,
  SWGL_STATE_RASTERIZER = 1 << 5,       /* whatever could remove or alter an opaque triangle's fragments */
  SWGL_STATE_DRAW_FRAMEBUFFER = 1 << 6, /* with the viewport, the scissor test and dithering */
  SWGL_STATE_DEPTH = 1 << 7,
  SWGL_STATE_BLEND_FUNCTION = 1 << 8,
  SWGL_STATE_ARRAY_TEXTURES = 1 << 9,
} SwglStateGroup;

/* The state that a call changes. */
typedef struct SwglScope {
  uint32_t groups;
  uint32_t texture_unit_count;  /* from SWARD_GL_FIRST_DRAW_TEXTURE_UNIT; needs SWGL_STATE_OBJECTS */
  uint32_t uniform_block_count; /* from SWARD_GL_FIRST_UNIFORM_BINDING; needs SWGL_STATE_OBJECTS */
} SwglScope;

typedef struct SwglTextureUnit {
  uint32_t texture, array_texture, sampler;
} SwglTextureUnit;

typedef struct SwglBufferRange {
  int32_t buffer;
  int64_t offset, size; /* `size` is 0 for the whole buffer */
} SwglBufferRange;

typedef struct SwglState {
  SwglScope scope;
  uint32_t enabled_bits;    /* for each element of state.c's CAPABILITIES */
  uint32_t pixel_store[10]; /* for each element of state.c's PIXEL_STORE */
  uint32_t program, vertex_array, active_texture;
  uint32_t uniform_buffer, unpack_buffer, pack_buffer, read_framebuffer, draw_framebuffer;
  SwglTextureUnit texture_units[SWGL_MAX_TEXTURE_UNITS];
  SwglBufferRange uniform_blocks[SWGL_MAX_UNIFORM_BLOCKS];
  int32_t viewport[4], scissor_box[4], polygon_mode[2];
  uint8_t colour_masks[SWGL_MAX_DRAW_BUFFERS][4];
  bool blends[SWGL_MAX_DRAW_BUFFERS];
  uint32_t depth_mask, depth_func;
  uint32_t blend_factors[4], blend_equations[2];
} SwglState;

/* Saves the state of `scope`. Then it disables those groups' capabilities, gives their pixel storage its initial
 * values, unbinds their pixel buffers, and with SWGL_STATE_RASTERIZER selects filled polygons and all colour channels.
 */
void swgl_save_state(const SwglContext *context, SwglScope scope, SwglState *out_state);

void swgl_restore_state(const SwglContext *context, const SwglState *state);

static inline void swgl_set_capability(const SwglContext *context, uint32_t capability, bool is_enabled) {
  (is_enabled ? context->gl.Enable : context->gl.Disable)(capability);
}

#endif
