/* Implements backend_resources.h with wgpu-native's object report, and by testing OpenGL's names. */
#include "support/gpu/backend_resources.h"
#include "offscreen/renderer_state.h"
#include "support/gpu/fixture.h"

#include <string.h>
#include <wgpu.h>

#ifdef SWARD_APPS_HAVE_GL
#include "gpu/gl/gl.h"

/* Mesa allocates names in increasing order, and no test creates this many objects of one type. */
static constexpr GLuint MAX_GL_NAME = 50000;

/* `function_name` is a glIs*() function. */
static size_t count_gl_names(const char *function_name) {
  const PFNGLISBUFFERPROC is_object = (PFNGLISBUFFERPROC)fixture.renderer->gpu.gl->loader(function_name);
  size_t count = 0;
  for (GLuint name = 1; name <= MAX_GL_NAME; name++) count += is_object(name);
  return count;
}
#else
static size_t count_gl_names(const char *) { return 0; }
#endif

static WGPUHubReport generate_object_report(void) {
  WGPUGlobalReport report;
  wgpuGenerateReport(fixture.renderer->gpu.webgpu.instance, &report);
  return report.hub;
}

size_t count_gpu_objects(void) {
  gpu_wait_until_idle(&fixture.renderer->gpu);
  if (fixture.renderer->gpu.api == GPU_API_GL)
    return count_gpu_programs() + count_gl_names("glIsBuffer") + count_gl_names("glIsTexture") +
           count_gl_names("glIsFramebuffer") + count_gl_names("glIsSampler") + count_gl_names("glIsVertexArray");
  const WGPUHubReport report = generate_object_report();
  /* The report has one member for each object type, and no others. */
  WGPURegistryReport registries[sizeof report / sizeof report.buffers];
  memcpy(registries, &report, sizeof registries);
  size_t count = 0;
  for (size_t i = 0; i < ARRAY_LENGTH(registries); i++) count += registries[i].numKeptFromUser;
  return count;
}

size_t count_gpu_programs(void) {
  if (fixture.renderer->gpu.api == GPU_API_GL) return count_gl_names("glIsShader") + count_gl_names("glIsProgram");
  const WGPUHubReport report = generate_object_report();
  return report.shaderModules.numKeptFromUser + report.renderPipelines.numKeptFromUser +
         report.computePipelines.numKeptFromUser;
}

void recreate_field(void) {
  OffscreenRenderer *renderer = fixture.renderer;
  const size_t previous_count = count_gpu_objects();
  gpu_destroy_grass(&renderer->grass);
  sward_destroy(renderer->field);
  assert_true(count_gpu_objects() < previous_count);
  assert_ok(sward_create(nullptr, FIXTURE_SEED, &renderer->field));
  fixture.field = renderer->field;
  assert_succeeds(offscreen_recreate_backend(renderer, &fixture.error));
}

void recreate_colour_view(void) {
  OffscreenRenderer *renderer = fixture.renderer;
  const size_t previous_count = count_gpu_objects();
  gpu_destroy_view(&renderer->colour_view);
  assert_true(count_gpu_objects() < previous_count);
  assert_ok(gpu_create_view(&renderer->grass, &OFFSCREEN_COLOUR_VIEW_DESC, &renderer->colour_view));
}
