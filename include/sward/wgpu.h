/* The WebGPU backend (sward::wgpu), which draws a field inside the host's passes.
 *
 * Each frame is one update, one prepare for each view, and one draw of each view in a render pass of the host's. Sward
 * never submits or waits. It writes to the device's queue, so submit each frame before the next update. */
#ifndef SWARD_WGPU_H
#define SWARD_WGPU_H

#include "sward.h"

#if __has_include(<webgpu/webgpu.h>)
#include <webgpu/webgpu.h>
#else
#include <webgpu.h>
#endif

typedef struct SwardWgpu SwardWgpu;
typedef struct SwardWgpuView SwardWgpuView;

#define SWARD_MAX_TARGETS 8

/* Custom fragment shading, for the host's own lighting, a G-buffer or motion vectors. Its WGSL declares
 *
 *   struct SwardTargets { @location(0) ... }
 *   fn sward_shade(fragment: SwardFragment) -> SwardTargets
 *
 * and may have bindings in groups 2 and 3, which the host sets before it draws. docs/c.md lists the members of
 * SwardFragment. Every name that Sward adds to the module starts with "sward", in any letter case. Compilation errors
 * are reported by the device. */
typedef struct SwardWgpuShading {
  const char *wgsl;                             /* null selects the built-in lighting */
  WGPUTextureFormat formats[SWARD_MAX_TARGETS]; /* of the pass's colour attachments; Undefined for unused ones */
  WGPUBindGroupLayout groups[2];                /* the layouts of bind groups 2 and 3, or null */
  bool motion;                                  /* computes `fragment.motion`, at 16 more bytes per instance */
} SwardWgpuShading;

/* Describes the render pass in which a view is drawn. */
typedef struct SwardWgpuViewDesc {
  SwardViewKind kind;
  WGPUTextureFormat colour_format; /* float or normalised; Undefined with `shading`, or for depth only */
  WGPUTextureFormat depth_format;
  WGPUCompareFunction depth_compare; /* Undefined means Less */
  uint32_t sample_count;             /* 1 or 4; 0 means 1 */
  SwardWgpuShading shading;
} SwardWgpuViewDesc;

/* Creates the backend of `field` on `device`. A field has one backend at a time: after a device loss, destroy it and
 * create another. When a function in this header fails, sward_error() of the field returns the message. */
SWARD_API SwardResult sward_wgpu_create(SwardField *field, WGPUDevice device, SwardWgpu **out_backend);

/* Destroys the backend and its remaining views. Commands that were already recorded stay valid. */
SWARD_API void sward_wgpu_destroy(SwardWgpu *backend);

/* Creates or destroys a view. Each camera that is drawn in one submission needs its own view. */
SWARD_API SwardResult sward_wgpu_view_create(SwardWgpu *backend, const SwardWgpuViewDesc *desc,
                                             SwardWgpuView **out_view);
SWARD_API void sward_wgpu_view_destroy(SwardWgpuView *view);

/* Sets the sun's shadow maps for the built-in lighting, from the next update. `shadow_maps` is a 2D-array view of a
 * depth texture with one layer for each cascade of the light, or null to remove them. */
SWARD_API SwardResult sward_wgpu_set_shadow_maps(SwardWgpu *backend, WGPUTextureView shadow_maps);

/* Advances the field to `frame`, and loads the terrain around its main camera (`frame->eye`). Records into `pass`. */
SWARD_API SwardResult sward_wgpu_update(SwardWgpu *backend, const SwardFrame *frame, WGPUComputePassEncoder pass);

/* Culls and generates the instances that are visible to `camera`. Call it after the frame's update and before the
 * render pass that draws the view. It changes the pipeline and bind group 0 of `pass`. */
SWARD_API SwardResult sward_wgpu_prepare(SwardWgpuView *view, const SwardCamera *camera, WGPUComputePassEncoder pass);

/* Draws a prepared view. It changes the pipeline, the index buffer and bind groups 0 and 1 of `pass`, and nothing else.
 * Drawing the grass before the terrain lets the depth test reject the terrain's hidden fragments. */
SWARD_API SwardResult sward_wgpu_draw(SwardWgpuView *view, WGPURenderPassEncoder pass);

/* Draws a prepared view in a depth prepass. This and sward_wgpu_draw() both use the view's `depth_compare`, so it must
 * be LessEqual or GreaterEqual. */
SWARD_API SwardResult sward_wgpu_draw_depth(SwardWgpuView *view, WGPURenderPassEncoder pass);

/* Returns WGSL for the host's own shaders, with its bindings in bind group `group_index`, or null unless that is 0 to
 * 3. The string is valid until the next call of this function. It declares
 *
 *   fn sward_turf(from_eye: vec3f, normal: vec3f, ground: vec3f) -> SwardTurf
 *   fn sward_turf_on(from_eye: vec3f, normal: vec3f, ground: vec3f, density: f32, uv: vec2f) -> SwardTurf
 *   fn sward_turf_sun(turf: SwardTurf, normal: vec3f, to_sun: vec3f, to_eye: vec3f, shadow: f32) -> vec3f
 *   fn sward_wind(from_eye: vec3f, phase: f32) -> vec3f
 *   fn sward_trample(from_eye: vec3f) -> vec4f
 *   fn sward_get_cloud_transmittance(from_eye: vec3f) -> f32
 *
 * `from_eye` is a position relative to the frame's main camera. Every argument is in the host's axes and units.
 *
 * - sward_turf() takes the ground's unit normal and its albedo, which the result's `albedo` replaces.
 * - sward_turf_on() is the same for a surface, and also takes the density and uv of its vertices.
 * - sward_turf_on_painted() takes their splat weights and winter after those.
 * - sward_turf_sun() replaces the term `max(n . l, 0) * shadow`.
 * - sward_wind() returns the bend towards the field's x and z axes in radians, and the gust strength from 0 to 1.
 * - sward_trample() returns the direction of flattening along those axes, the amount of flattening from 0 to 1, and the
 *   weight of the trampled colour from 0 to 1.
 *
 * Every other name in the source starts with "sward", in any letter case. */
SWARD_API const char *sward_wgpu_turf_source(SwardWgpu *backend, uint32_t group_index);

/* Return the layout of that bind group, which never changes, and the bind group itself, which is valid from one update
 * until the next. The backend owns both. */
SWARD_API WGPUBindGroupLayout sward_wgpu_turf_layout(SwardWgpu *backend);
SWARD_API WGPUBindGroup sward_wgpu_turf_group(SwardWgpu *backend);

/* Returns the size in bytes of a prepared view's readback: its counts, and with `with_plants` its instances too. */
SWARD_API uint64_t sward_wgpu_readback_bytes(const SwardWgpuView *view, bool with_plants);

/* Records a copy of the readback into `buffer`, to be decoded by sward_read_counts() and sward_read_plants().
 * Fails with SWARD_ERROR_RANGE if `buffer` is too small or lacks the CopyDst usage. */
SWARD_API SwardResult sward_wgpu_readback(SwardWgpuView *view, bool with_plants, WGPUCommandEncoder encoder,
                                          WGPUBuffer buffer);

#endif
