/* Renders the fixture's field with a custom fragment shader into two RGBA32F targets. This header has no backend types.
 */
#ifndef SWARD_TESTS_SUPPORT_GPU_CUSTOM_PASSES_H
#define SWARD_TESTS_SUPPORT_GPU_CUSTOM_PASSES_H

#include "support/gpu/fixture.h"

constexpr int CUSTOM_TARGET_PX = 96;
constexpr int CUSTOM_TARGET_COUNT = 2;

typedef struct CustomPass CustomPass;

typedef struct CustomPassDesc {
  const char *declarations; /* WGSL that precedes sward_shade(); may be null */
  const char *body;         /* of sward_shade(in: SwardFragment), which returns SwardTargets(vec4f, vec4f) */
  const void *uniforms;     /* bound as a uniform buffer at group 2, binding 0; may be null */
  size_t uniform_bytes;
} CustomPassDesc;

typedef struct CustomTargets {
  LinearImage images[CUSTOM_TARGET_COUNT];
} CustomTargets;

/* Creates a view with custom shading and motion vectors. The shading is WGSL, so on OpenGL this skips the test. */
CustomPass *create_custom_pass(CustomPassDesc desc);
void destroy_custom_pass(CustomPass *pass);

/* Renders `frame` from its eye, with the field's current light. Pixels without a plant are 0. */
CustomTargets render_custom_pass(const CustomPass *pass, SwardFrame frame);

/* As render_custom_pass(), after a depth-only pass. */
CustomTargets render_custom_pass_with_depth_prepass(const CustomPass *pass, SwardFrame frame);

/* Evaluates `expression` in a vertex shader with the state of the last frame. It is WGSL of type vec4f, and may use
 * `from_eye` and the functions of the turf source. */
void evaluate_shader_expression(const char *expression, const float from_eye[3], float result[4]);

#endif
