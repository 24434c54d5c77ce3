/* The command line's renderer: it draws a field with a sky, a sun, shadow maps, the ground and tone mapping.
 *
 * A function that returns false has written the cause to `out_error`, which may be null. */
#ifndef SWARD_APPS_RENDERER_RENDERER_H
#define SWARD_APPS_RENDERER_RENDERER_H

#include "common/camera.h"
#include "common/ground_mesh.h"
#include "gpu/gpu.h"

constexpr int RENDERER_MAX_SIZE_PX = 8192;

typedef struct Renderer Renderer;

typedef struct RendererOptions {
  uint32_t width, height;   /* 1 to RENDERER_MAX_SIZE_PX */
  uint32_t sample_count;    /* 1 or 4 */
  WGPUTextureFormat format; /* of the `output` of renderer_draw(): 8-bit RGBA or BGRA, sRGB or not */
} RendererOptions;

/* Everything that may change from one frame to the next. */
typedef struct FrameParams {
  CameraPose pose;
  double seconds;            /* the animation time */
  float sun_azimuth_deg;     /* 0 is north and 90 is east */
  float sun_elevation_deg;   /* -90 to 90 */
  float visibility_m;        /* the distance at which the fog's transmittance is 5 % */
  float cloud_cover;         /* the fraction of the sky that clouds cover, 0 to 1 */
  float snow_cover;          /* 0 to 1; the terrain's winter map is added to it */
  float ground_green_amount; /* tints unmasked ground green, 0 to 1, for a look that has no turf */
  float exposure_ev;         /* stops above the automatic exposure */
  float plain_colour[3];     /* the mean albedo of the plain around a bounded terrain */
} FrameParams;

/* Returns 1280 x 720 with 4x MSAA, in RGBA8Unorm. */
RendererOptions renderer_get_default_options();

/* Returns whether `format` is valid for RendererOptions.format. */
bool renderer_supports_format(WGPUTextureFormat format);

/* Returns a partly cloudy afternoon, seen from 1.7 m above the origin. */
FrameParams renderer_get_default_frame();

/* Sets `terrain` on `field` and creates its backend. The renderer then sets the field's light in each frame. If `mesh`
 * is not null, it is drawn and its surface is set instead, and `terrain` only gives the camera's height above the
 * ground. The caller keeps ownership of `gpu`, `field` and the terrain's rasters, which must outlive the renderer. */
[[nodiscard]] bool renderer_create(Gpu *gpu, SwardField *field, const SwardTerrain *terrain, const GroundMesh *mesh,
                                   const RendererOptions *options, Renderer **out_renderer, SwardMessage *out_error);

/* Destroys `renderer`, which may be null, and the field's backend. */
void renderer_destroy(Renderer *renderer);

/* Recreates the render targets. An invalid size changes nothing. */
[[nodiscard]] bool renderer_resize(Renderer *renderer, uint32_t width, uint32_t height, SwardMessage *out_error);

/* Records and submits one frame. `output` has the renderer's size and format. */
[[nodiscard]] bool renderer_draw(Renderer *renderer, const FrameParams *params, const GpuTexture *output,
                                 SwardMessage *out_error);

/* Draws one frame and reads it back into a new image, to be freed with image_free(). */
[[nodiscard]] bool renderer_render_image(Renderer *renderer, const FrameParams *params, Image *out_image,
                                         SwardMessage *out_error);

/* Reads the main view's counts of the last frame. It blocks until the GPU is done. */
[[nodiscard]] bool renderer_read_counts(Renderer *renderer, SwardCounts *out_counts, SwardMessage *out_error);

/* The same without blocking. Call it after each frame: it sets `out_counts` whenever a recent frame's have arrived. */
[[nodiscard]] bool renderer_poll_counts(Renderer *renderer, SwardCounts *out_counts, SwardMessage *out_error);

/* Returns the height of `terrain` in metres, or NaN outside its bounds or where it has no data. */
float sample_terrain_height(const SwardTerrain *terrain, double x_m, double z_m);

#endif
