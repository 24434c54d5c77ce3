/* The interface between the core and a backend. Hosts do not need it; docs/backends.md explains how to write a backend.
 *
 * The core uses no GPU API. It describes the resources that must exist, and each update and each view yields a command
 * list. A command names its program, its bind groups and its extent, so a backend knows nothing about grass. */
#ifndef SWARD_BACKEND_H
#define SWARD_BACKEND_H

#include "sward.h"

#define SWARD_MAX_RESOURCES 150
#define SWARD_MAX_PROGRAMS 64
#define SWARD_MAX_MODULES 12
#define SWARD_MAX_LAYOUTS 32
#define SWARD_MAX_BINDINGS 24
#define SWARD_MAX_PASS_TARGETS 3
#define SWARD_DRAW_BIND_GROUPS 2

/* A bind group's id is `layout * SWARD_BIND_GROUPS_PER_LAYOUT + index`, so a backend can cache them in an array. */
#define SWARD_BIND_GROUPS_PER_LAYOUT 16

/* No texture is wider or higher than this. */
#define SWARD_MAX_TEXTURE_SIZE 4096

typedef struct SwardBackendDesc {
  /* The API has compute shaders, storage buffers and indirect draws. Without them the core records only full-screen
   * passes and direct draws, and asks for read-backs to tighten their instance counts. */
  bool has_compute;
  /* Clip-space depth runs from -1 to 1, and row 0 of a shadow map is at clip y = -1. */
  bool has_gl_conventions;
  /* With those conventions: clip-space depth nevertheless runs from 0 to 1, as glClipControl() allows. */
  bool has_zero_to_one_depth;
} SwardBackendDesc;

/* Attaches a backend that has no resources yet, so the next command lists upload everything. Fails with
 * SWARD_ERROR_ORDER if the field already has a backend. */
SWARD_API SwardResult sward_attach_backend(SwardField *field, const SwardBackendDesc *desc);

/* Detaches the backend, and closes the field's views. */
SWARD_API void sward_detach_backend(SwardField *field);

/* A backend that knows that no shader samples the turf can skip its bake, from the next update on. The turf stays
 * correct, but is then evaluated for each pixel. The bake is enabled by default. */
SWARD_API void sward_enable_turf_bake(SwardField *field, bool is_enabled);

/* Stores a backend's error `message` for sward_error(), and returns `result`. */
SWARD_API SwardResult sward_set_error(SwardField *field, SwardResult result, const char *message);

/* Unless `result` is SWARD_OK, replaces the function name at the start of the field's error message with
 * `function_name`, the function that the host called. Returns `result`. */
SWARD_API SwardResult sward_forward_error(SwardField *field, const char *function_name, SwardResult result);

/* Returns the field's allocator, which the backend uses too. */
SWARD_API SwardAllocator sward_get_allocator(const SwardField *field);

/* Reports that the host has changed its shadow maps, and whether it now has any. The next update recreates the
 * resource. */
SWARD_API void sward_set_shadow_maps_present(SwardField *field, bool is_present);

/* Resources. */

typedef enum SwardResourceKind {
  SWARD_RESOURCE_NONE,
  SWARD_RESOURCE_UNIFORMS,
  SWARD_RESOURCE_STORAGE,  /* only with compute */
  SWARD_RESOURCE_INDIRECT, /* only with compute: storage that indirect draws also read */
  SWARD_RESOURCE_INDICES,
  SWARD_RESOURCE_RGBA8,
  SWARD_RESOURCE_RGBA8_SRGB,
  SWARD_RESOURCE_RGBA8_WRITTEN,  /* also written by passes */
  SWARD_RESOURCE_R32_FLOAT,      /* not filtered */
  SWARD_RESOURCE_R32_UINT,       /* also written by passes */
  SWARD_RESOURCE_RGBA32_UINT,    /* also written by passes, and read back */
  SWARD_RESOURCE_REPEAT_SAMPLER, /* trilinear */
  SWARD_RESOURCE_CLAMP_SAMPLER,  /* trilinear */
  SWARD_RESOURCE_SHADOW_SAMPLER, /* linear, comparing with less-or-equal */
  SWARD_RESOURCE_SHADOW_MAPS,    /* the host's depth texture, or a placeholder if it has none */
} SwardResourceKind;

/* When `generation` differs from that of the backend's object, the backend recreates the object, zeroed. GPU work that
 * is already recorded must keep the previous object. No two resources ever have the same generation. */
typedef struct SwardResource {
  uint32_t generation;
  SwardResourceKind kind;
  uint32_t width; /* texels, or a buffer's bytes */
  uint32_t height, mips;
  /* An RGBA8 texture is always sampled trilinearly: clamped if this is set, and otherwise repeating. An API whose
   * textures have their own sampler state can therefore ignore the sampler resources. */
  bool is_clamped;
} SwardResource;

/* Returns the field's SWARD_MAX_RESOURCES resources. Synchronise the backend's objects with them before executing a
 * command list. */
SWARD_API const SwardResource *sward_get_resources(const SwardField *field);

/* Programs and bindings. */

typedef enum SwardAccess {
  SWARD_ACCESS_UNIFORM,
  SWARD_ACCESS_READ,
  SWARD_ACCESS_READ_WRITE,
  SWARD_ACCESS_FILTERED, /* textures */
  SWARD_ACCESS_UNFILTERED,
  SWARD_ACCESS_UINT,
  SWARD_ACCESS_WRITE_R32_UINT,
  SWARD_ACCESS_WRITE_RGBA32_UINT,
  SWARD_ACCESS_WRITE_RGBA8,
  SWARD_ACCESS_DEPTH_ARRAY,
  SWARD_ACCESS_SAMPLER,
  SWARD_ACCESS_COMPARISON,
} SwardAccess;

typedef struct SwardBinding {
  const char *name; /* of the WGSL variable, and of the GLSL uniform block or sampler */
  uint32_t binding; /* its @binding */
  SwardAccess access;
} SwardBinding;

/* A bind group layout. Those of compute programs are visible to that stage, and the others to vertex and fragment. */
typedef struct SwardLayout {
  const SwardBinding *bindings;
  uint32_t binding_count;
  bool is_compute;
} SwardLayout;

typedef enum SwardProgramKind {
  SWARD_PROGRAM_COMPUTE,
  SWARD_PROGRAM_FULL_SCREEN, /* one triangle of three vertices, with no attributes, that covers the viewport */
  SWARD_PROGRAM_DRAW,        /* triangle lists with no attributes, no face culling and no blending, that write depth */
} SwardProgramKind;

typedef struct SwardProgram {
  const char *name; /* unique; the key of its GLSL */
  SwardProgramKind kind;
  uint32_t module;
  const char *entry_point;          /* of the compute or the vertex stage */
  const char *fragment_entry_point; /* null if it has none */
  uint32_t layouts[SWARD_DRAW_BIND_GROUPS], layout_count;
  bool is_always_used;         /* every field runs it, so it is worth compiling ahead */
  bool uses_alpha_to_coverage; /* must be enabled for its draws */
  /* For a renderer that builds its own draw programs: "blade", "card", "prop" or "textured_prop". Otherwise null. */
  const char *variant;
} SwardProgram;

/* These return null after the last one. The tables are the same for every field. */
SWARD_API const SwardProgram *sward_get_program(uint32_t program);
SWARD_API const SwardLayout *sward_get_layout(uint32_t layout);

/* Returns source fragment `index` of a WGSL module, or null after the last. The module is their concatenation. */
SWARD_API const char *sward_get_module_source(uint32_t module, uint32_t index);

/* The modules and layouts that hosts see. Other ids come from programs. */
#define SWARD_MODULE_HOST_API 0    /* for a host's own shaders, with "#" in place of its bind group's number */
#define SWARD_MODULE_CUSTOM_DRAW 1 /* needs the host's sward_shade() before it */
#define SWARD_LAYOUT_HOST_API 0
#define SWARD_BIND_GROUP_HOST_API 0

/* Writes the resource index for each binding of the layout of `bind_group`, and returns their number, or 0 if
 * `bind_group` is out of range. The resources may change at each update. */
SWARD_API uint32_t sward_get_bind_group(const SwardField *field, uint32_t bind_group,
                                        uint32_t out_resources[SWARD_MAX_BINDINGS]);

/* Commands. */

typedef enum SwardOp {
  SWARD_OP_WRITE_BUFFER,  /* `bytes` of `data` to the start of `resource` */
  SWARD_OP_WRITE_TEXTURE, /* `data`, whose rows have no padding, to a rectangle of `mip` of `resource` */
  SWARD_OP_DISPATCH,      /* `width` x `height` workgroups of `program`, with `bind_group` */
  /* `program` with `bind_group`, over a rectangle of `targets`, which is both viewport and scissor. Row 0 of a target
   * has a fragment y of 0.5. There is no depth test or blending, and texels outside the rectangle are kept. */
  SWARD_OP_RENDER,
  /* Starts an asynchronous copy of a rectangle of the RGBA32_UINT `resource`. When it has finished, pass the texels and
   * `ticket` to sward_complete_read(). The backend may ignore this command, and must never wait for it. */
  SWARD_OP_READ,
} SwardOp;

typedef struct SwardCommand {
  SwardOp op;
  uint32_t resource;
  uint32_t x, y, width, height;
  uint32_t mip, bytes;
  const void *data;
  uint32_t program, bind_group;
  uint32_t targets[SWARD_MAX_PASS_TARGETS], target_count;
  uint32_t ticket;
} SwardCommand;

/* It points into the field, so execute it before the next call that changes the field, including setters. */
typedef struct SwardCommandList {
  const SwardCommand *commands;
  uint32_t count;
} SwardCommandList;

/* Advances the field to `frame`. */
SWARD_API SwardResult sward_record_update(SwardField *field, const SwardFrame *frame, SwardCommandList *out_commands);

/* Delivers the result of a SWARD_OP_READ, at any time before or between updates. A stale ticket is ignored. */
SWARD_API void sward_complete_read(SwardField *field, uint32_t ticket, const void *texels, size_t bytes);

/* Views. */

/* Opens a view. With `has_motion`, its vertices also compute their positions at the previous update. */
SWARD_API SwardResult sward_open_view(SwardField *field, SwardViewKind kind, bool has_motion, uint32_t *out_view);
SWARD_API void sward_close_view(SwardField *field, uint32_t view);

/* Generates the instances in the union of `count` cameras, 1 to 16. The view is drawn with the matrices of the first.
 */
SWARD_API SwardResult sward_record_view(SwardField *field, uint32_t view, const SwardCamera *cameras, uint32_t count,
                                        SwardCommandList *out_commands);

/* Returns whether the view was recorded since the last update. */
SWARD_API bool sward_is_view_prepared(const SwardField *field, uint32_t view);

typedef enum SwardShading {
  SWARD_SHADING_NONE, /* depth only */
  SWARD_SHADING_BUILT_IN,
  SWARD_SHADING_CUSTOM, /* programs of SWARD_MODULE_CUSTOM_DRAW */
} SwardShading;

/* The render pass that draws go into. */
typedef struct SwardDrawOptions {
  SwardShading shading;
  uint32_t sample_count;
} SwardDrawOptions;

/* One indexed, instanced draw. */
typedef struct SwardDraw {
  uint32_t program, bind_groups[SWARD_DRAW_BIND_GROUPS];
  uint32_t index_buffer, index_bits;                 /* a resource, and 16 or 32 */
  uint32_t indirect_buffer, indirect_offset;         /* with compute: a resource, and the arguments' offset in bytes */
  uint32_t first_index, index_count, instance_count; /* without compute */
  bool is_empty; /* skip it, but compile its program, so that no later frame stalls */
  /* For a renderer that draws through scene objects of its own. Consecutive draws with one `object_index` have the same
   * program, bind groups and index buffer. Every view has the same objects, each with SWARD_DRAWS_PER_OBJECT draws. */
  uint32_t object_index;
  bool casts_shadows;
} SwardDraw;

#define SWARD_DRAWS_PER_OBJECT 4

typedef struct SwardDrawList {
  const SwardDraw *draws;
  uint32_t count;
} SwardDrawList;

/* Returns the view's draws, in order. They are all empty unless it is open and prepared. The list is valid until the
 * next call of this function or of one that changes the field. */
SWARD_API SwardResult sward_get_draws(SwardField *field, uint32_t view, const SwardDrawOptions *options,
                                      SwardDrawList *out_draws);

/* Describes a view's read-back: the first `*out_row_count` rows of texture `*out_resource`, without padding. */
SWARD_API SwardResult sward_describe_readback(SwardField *field, uint32_t view, bool with_plants,
                                              uint32_t *out_resource, uint32_t *out_row_count);

#endif
