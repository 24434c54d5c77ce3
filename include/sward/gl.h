/* The OpenGL backend (sward::gl), for OpenGL 3.3 core and OpenGL ES 3.0 or later. It includes no OpenGL header: names
 * and enums are uint32_t, and functions come from the host's loader.
 *
 * Each frame is one update, one prepare for each view, and one draw of each view into a framebuffer of the host's. Call
 * every function with the backend's context current, and outside transform feedback and conditional rendering. Each
 * works in whatever other state the host left, restores the state that it changes, and never waits for the GPU. */
#ifndef SWARD_GL_H
#define SWARD_GL_H

#include "sward.h"

typedef struct SwardGl SwardGl;
typedef struct SwardGlView SwardGlView;

/* The type of glfwGetProcAddress(), eglGetProcAddress() and SDL_GL_GetProcAddress(). It must return OpenGL 1.1's
 * functions too. */
typedef void (*SwardGlFunction)(void);
typedef SwardGlFunction (*SwardGlLoader)(const char *name);

typedef struct SwardGlDesc {
  SwardGlLoader load;
  /* The host renders its shadow maps with glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE). */
  bool has_zero_to_one_depth;
  /* Makes no state queries, each of which synchronises with a threaded driver. The state that a call changes then gets
   * OpenGL's initial values, except for the viewport and the scissor box, which are undefined after an update or a
   * prepare. For a host that sets all its state before each pass. */
  bool skips_state_queries;
} SwardGlDesc;

/* A draw uses no texture unit and no uniform buffer binding below these, so custom shading may. */
#define SWARD_GL_FIRST_DRAW_TEXTURE_UNIT 8
#define SWARD_GL_FIRST_UNIFORM_BINDING 16

/* Custom fragment shading, for the host's own lighting, a G-buffer or motion vectors. Its GLSL has no #version,
 * declares its own outputs and uniforms, and defines
 *
 *   void sward_shade(SwardFragment fragment)
 *
 * docs/c.md lists the members of SwardFragment. Every name that Sward adds starts with "sward", in any letter case.
 * Textured plants are alpha-tested for each pixel, even with MSAA. */
typedef struct SwardGlShading {
  const char *glsl; /* copied; null selects the built-in lighting */
  /* Optional. A draw calls it after it makes one of the view's programs current, to set that program's uniforms. */
  void (*set_uniforms)(void *user, uint32_t program);
  void *user;
  bool motion; /* computes `fragment.motion`, at 16 more bytes per instance */
} SwardGlShading;

/* Describes the framebuffer into which a view is drawn. A view of kind SWARD_VIEW_SHADOW without `shading` writes only
 * depth. */
typedef struct SwardGlViewDesc {
  SwardViewKind kind;
  uint32_t depth_func;   /* 0 means GL_LEQUAL; GL_GEQUAL for reversed depth */
  uint32_t sample_count; /* above 1, the edges of textured plants use alpha-to-coverage */
  SwardGlShading shading;
} SwardGlViewDesc;

/* The sun's shadow maps: one GL_TEXTURE_2D_ARRAY with a layer for each cascade of the light, or a GL_TEXTURE_2D for
 * each. They are depth textures. Their filters and comparison mode do not matter. */
typedef struct SwardGlShadowMaps {
  uint32_t array_texture;
  uint32_t textures[SWARD_MAX_CASCADES];
} SwardGlShadowMaps;

/* Creates the backend of `field` in the current context. A field has one backend at a time. Fails with SWARD_ERROR_GPU
 * if the context is too old. When a function in this header fails, sward_error() of the field returns the message. */
SWARD_API SwardResult sward_gl_create(SwardField *field, const SwardGlDesc *desc, SwardGl **out_backend);

/* Destroys the backend, its remaining views and their OpenGL objects. */
SWARD_API void sward_gl_destroy(SwardGl *backend);

/* Like sward_gl_destroy(), but makes no OpenGL call. Use it when the context is lost or already destroyed, and then
 * create another backend in the new context. */
SWARD_API void sward_gl_abandon(SwardGl *backend);

/* Creates or destroys a view. Fails with SWARD_ERROR_GPU and the compiler's log if `shading.glsl` does not compile. */
SWARD_API SwardResult sward_gl_view_create(SwardGl *backend, const SwardGlViewDesc *desc, SwardGlView **out_view);
SWARD_API void sward_gl_view_destroy(SwardGlView *view);

/* Sets the shadow maps for the built-in lighting, from the next update. Null removes them. The host owns the textures.
 */
SWARD_API SwardResult sward_gl_set_shadow_maps(SwardGl *backend, const SwardGlShadowMaps *shadow_maps);

/* Advances the field to `frame`, and loads the terrain around its main camera (`frame->eye`). */
SWARD_API SwardResult sward_gl_update(SwardGl *backend, const SwardFrame *frame);

/* Culls and generates the instances that are visible to `camera`. Call it after the frame's update. It renders to
 * framebuffers of its own, so on a tiled GPU prepare every view before the frame's first pass. */
SWARD_API SwardResult sward_gl_prepare(SwardGlView *view, const SwardCamera *camera);

/* Draws a prepared view into the current draw framebuffer, opaquely and with depth writes. The host's viewport, depth
 * range, scissor test, stencil test, polygon offset and GL_FRAMEBUFFER_SRGB apply. The output is linear. Drawing the
 * grass before the terrain lets the depth test reject the terrain's hidden fragments. */
SWARD_API SwardResult sward_gl_draw(SwardGlView *view);

/* Draws a prepared view in a depth prepass. This and sward_gl_draw() both use the view's `depth_func`, so it must be
 * GL_LEQUAL or GL_GEQUAL. */
SWARD_API SwardResult sward_gl_draw_depth(SwardGlView *view);

/* Returns GLSL to put after the #version line of the host's own shaders, in either stage. The backend owns the string.
 * It sets the default precision to highp, and declares
 *
 *   SwardTurf sward_turf(vec3 from_eye, vec3 normal, vec3 ground)
 *   SwardTurf sward_turf_on(vec3 from_eye, vec3 normal, vec3 ground, float density, vec2 uv)
 *   SwardTurf sward_turf_on_painted(the parameters of sward_turf_on(), vec4 splat, float winter)
 *   vec3 sward_turf_sun(SwardTurf turf, vec3 normal, vec3 to_sun, vec3 to_eye, float shadow)
 *   vec3 sward_wind(vec3 from_eye, float phase)
 *   vec4 sward_trample(vec3 from_eye)
 *   float sward_get_cloud_transmittance(vec3 from_eye)
 *
 * docs/c.md describes them. Every other name in the source starts with "sward", in any letter case. */
SWARD_API const char *sward_gl_turf_source(SwardGl *backend);

#define SWARD_GL_MAX_TURF_TEXTURES 5
#define SWARD_GL_MAX_TURF_BLOCKS 2

/* Where the host lets that source's resources be bound. */
typedef struct SwardGlTurfSlots {
  uint32_t first_texture_unit;    /* of at most SWARD_GL_MAX_TURF_TEXTURES consecutive units */
  uint32_t first_uniform_binding; /* of at most SWARD_GL_MAX_TURF_BLOCKS consecutive indices of GL_UNIFORM_BUFFER */
} SwardGlTurfSlots;

/* Points the samplers and the uniform blocks of `program`, which includes that source, at `slots`. Call it once after
 * each link. */
SWARD_API SwardResult sward_gl_set_turf_slots(SwardGl *backend, uint32_t program, SwardGlTurfSlots slots);

/* Binds the textures and the uniform buffers to `slots`, unbinds those units' sampler objects, and leaves them so. Call
 * it in each frame, after the first prepare and before the host's draws. */
SWARD_API SwardResult sward_gl_bind_turf(SwardGl *backend, SwardGlTurfSlots slots);

/* Returns the size in bytes of a prepared view's readback: its counts, and with `with_plants` its instances too. */
SWARD_API uint64_t sward_gl_readback_bytes(const SwardGlView *view, bool with_plants);

/* Starts an asynchronous copy of the readback into the buffer object `buffer`. Map it once a later fence has signalled,
 * and decode it with sward_read_counts() and sward_read_plants(). Fails with SWARD_ERROR_RANGE if it is too small. */
SWARD_API SwardResult sward_gl_readback(SwardGlView *view, bool with_plants, uint32_t buffer);

#endif
