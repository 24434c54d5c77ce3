/* The OpenGL backend's state and internal functions. It executes the core's command lists (sward/backend.h). */
#ifndef SWARD_BACKEND_GL_BACKEND_H
#define SWARD_BACKEND_GL_BACKEND_H

#include "state.h"
#include "sward/backend.h"

/* Enough for every view over four frames. */
constexpr uint32_t SWGL_MAX_PENDING_READS = 4 * SWARD_MAX_VIEWS;

/* The size of an RGBA32_UINT texel, the format of every read-back. */
constexpr uint32_t SWGL_READ_TEXEL_BYTES = 16;

/* The OpenGL objects of one SwardResource. Samplers and the host's shadow maps have none. */
typedef struct SwglResource {
  uint32_t generation; /* the SwardResource.generation that they were created for */
  uint32_t buffer, texture;
  /* Created on demand, with `texture` as its first attachment. */
  uint32_t framebuffer;
  uint32_t attached_generations[SWARD_MAX_PASS_TARGETS];
} SwglResource;

/* Linked programs, or 0. The first index is 1 for the variant that samples separate 2D shadow maps. */
typedef struct SwglProgramCache {
  uint32_t programs[2][SWARD_MAX_PROGRAMS];
} SwglProgramCache;

/* A SWARD_OP_READ in flight. */
typedef struct SwglRead {
  void *fence;
  uint32_t buffer, capacity;
  uint32_t ticket, bytes;
} SwglRead;

/* The first texture unit and uniform buffer binding that a bind group uses. Its others follow. */
typedef struct SwglSlots {
  uint32_t texture_unit, uniform_binding;
} SwglSlots;

struct SwardGlView {
  SwardGl *backend;     /* null while this entry of SwardGl.views is unused */
  SwardGlViewDesc desc; /* its `shading.glsl` is null or `custom_glsl` */
  char *custom_glsl;
  SwglProgramCache custom_programs;
};

struct SwardGl {
  SwardField *field;
  SwglContext context;
  bool has_updated;
  uint32_t vertex_array;
  uint32_t shadow_sampler, placeholder_shadow_maps;
  SwardGlShadowMaps shadow_maps, next_shadow_maps;
  SwglResource resources[SWARD_MAX_RESOURCES];
  SwglProgramCache programs;
  SwglRead reads[SWGL_MAX_PENDING_READS]; /* a ring buffer */
  uint32_t first_read, read_count;
  SwardGlView views[SWARD_MAX_VIEWS];
  /* OpenGL does not initialise new objects, so they are filled from this. It holds at least one row of any texture. */
  uint8_t zeros[4 * SWARD_MAX_TEXTURE_SIZE * SWGL_READ_TEXEL_BYTES];
  char turf_source[];
};

/* resources.c */

/* Creates the vertex array and the shadow objects, which last as long as the backend. */
void swgl_create_fixed_objects(SwardGl *backend);

/* Deletes those, and every resource's objects. */
void swgl_delete_objects(SwardGl *backend);

/* Deletes the objects of each resource whose generation has changed. Call it before swgl_save_state(): the host may
 * have them bound, and a deleted name cannot be bound again. */
void swgl_delete_stale_resources(SwardGl *backend);

/* These three need SWGL_STATE_OBJECTS, SWGL_STATE_UNPACK, one texture unit, and the backend's vertex array bound. */
void swgl_create_missing_resources(SwardGl *backend);
void swgl_write_buffer(const SwardGl *backend, const SwardCommand *command);
void swgl_write_texture(const SwardGl *backend, const SwardCommand *command);

/* Binds a framebuffer whose colour attachments are the `count` resources `targets` to GL_DRAW_FRAMEBUFFER. */
void swgl_bind_targets(SwardGl *backend, const uint32_t *targets, uint32_t count);

/* Binds a framebuffer that reads `resource` to GL_READ_FRAMEBUFFER. */
void swgl_bind_read_source(SwardGl *backend, uint32_t resource);

/* bindings.c */

static constexpr SwglSlots SWGL_FIRST_SLOTS = {SWARD_GL_FIRST_DRAW_TEXTURE_UNIT, SWARD_GL_FIRST_UNIFORM_BINDING};

static inline bool swgl_has_2d_shadow_maps(const SwardGl *backend) { return backend->shadow_maps.textures[0] != 0; }

/* Returns the slots that follow those of `layout`, which start at `slots`. */
SwglSlots swgl_skip_slots(const SwardGl *backend, uint32_t layout, SwglSlots slots);

/* Adds the texture units and uniform blocks of `program` to `scope`. */
void swgl_extend_scope(const SwardGl *backend, uint32_t program, SwglScope *scope);

/* Points the uniforms of the current program, `gl_program`, at the slots of `layout`. */
void swgl_assign_slots(const SwardGl *backend, uint32_t gl_program, uint32_t layout, SwglSlots slots);

/* Binds the resources of `bind_group`, and returns the slots that follow. It changes the active texture unit and the
 * GL_UNIFORM_BUFFER target. */
SwglSlots swgl_bind_group(const SwardGl *backend, uint32_t bind_group, SwglSlots slots);

/* programs.c */

/* Returns the length of the host API's GLSL. Unless `buffer` is null, writes it there with a terminator. */
size_t swgl_write_host_api_source(char *buffer);

/* Returns whether `program` has GLSL. */
bool swgl_has_program(uint32_t program);

/* Makes `program` current, and links it on first use. `view` supplies the source of a custom draw program, and may
 * otherwise be null. `function` is the public function to name in an error. `out_gl_program` may be null. */
[[nodiscard]] SwardResult swgl_use_program(const char *function, SwardGl *backend, SwardGlView *view, uint32_t program,
                                           uint32_t *out_gl_program);

void swgl_delete_programs(const SwardGl *backend, SwglProgramCache *cache);

/* commands.c */

/* Updates the resources, and executes `commands`. */
[[nodiscard]] SwardResult swgl_execute_commands(const char *function, SwardGl *backend, SwardCommandList commands);

/* Passes the reads that the GPU has finished to the core. */
void swgl_complete_reads(SwardGl *backend);

void swgl_delete_reads(SwardGl *backend);

/* view.c */

/* Frees `view` and closes it in the core, without any OpenGL call. */
void swgl_close_view(SwardGlView *view);

#endif
