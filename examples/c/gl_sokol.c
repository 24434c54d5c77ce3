/* Grass inside a pass of sokol_gfx, on Linux. Only the loader is specific to the platform. */
#define SOKOL_IMPL
#define SOKOL_GLCORE
#define SOKOL_FORCE_EGL
#include <sokol_app.h>
#include <sokol_gfx.h>
#include <sokol_glue.h>
#include <sokol_log.h>
#include <sward/gl.h>

/* The swapchain does not encode sRGB, so the shader does. */
static const char SHADING[] = "out vec4 colour;\n"
                              "void sward_shade(SwardFragment fragment) {\n"
                              "  colour = vec4(pow(max(fragment.colour, 0.0), vec3(1.0 / 2.2)), 1.0);\n"
                              "}\n";

static SwardField *field;
static SwardGl *grass;
static SwardGlView *view;
static double seconds;

static void check_result(SwardResult result) {
  if (result == SWARD_OK) return;
  fprintf(stderr, "Sward: %s\n", field ? sward_error(field) : sward_result_text(result));
  exit(EXIT_FAILURE);
}

static void initialise(void) {
  sg_setup(&(sg_desc){.environment = sglue_environment(), .logger.func = slog_func});
  check_result(sward_create(NULL, 1, &field));
  check_result(sward_set_preset(field, "wheat"));
  /* sokol sets all its state again after sg_reset_state_cache(), so Sward need not query any. */
  check_result(sward_gl_create(field, &(SwardGlDesc){.load = eglGetProcAddress, .skips_state_queries = true}, &grass));
  check_result(sward_gl_view_create(grass, &(SwardGlViewDesc){.shading.glsl = SHADING}, &view));
}

/* Walks towards -z, looking down by 37 degrees. The projection has no far plane. */
static SwardCamera make_camera(void) {
  const float focal_length = 2.4f, near_m = 0.1f;
  return (SwardCamera){.position = {0, 2.2, -seconds},
                       .view_from_world = {1, 0, 0, 0, 0, 0.8f, 0.6f, 0, 0, -0.6f, 0.8f, 0, 0, 0, 0, 1},
                       .clip_from_view = {[0] = focal_length * sapp_heightf() / sapp_widthf(),
                                          [5] = focal_length,
                                          [10] = -1,
                                          [11] = -1,
                                          [14] = -2 * near_m},
                       .height_px = (uint32_t)sapp_height()};
}

static void draw_frame(void) {
  seconds += sapp_frame_duration();
  const SwardFrame frame = {.eye = make_camera(), .seconds = seconds};
  check_result(sward_gl_update(grass, &frame));
  check_result(sward_gl_prepare(view, &frame.eye));
  sg_reset_state_cache();

  const sg_color_attachment_action clear = {.load_action = SG_LOADACTION_CLEAR, .clear_value = {0.25f, 0.19f, 0.1f, 1}};
  sg_begin_pass(&(sg_pass){.action.colors[0] = clear, .swapchain = sglue_swapchain()});
  check_result(sward_gl_draw(view));
  sg_reset_state_cache();
  /* The host's own pipelines draw here. */
  sg_end_pass();
  sg_commit();
}

static void clean_up(void) {
  sward_gl_destroy(grass);
  sward_destroy(field);
  sg_shutdown();
}

sapp_desc sokol_main(int argc, char **argv) {
  (void)argc;
  (void)argv;
  return (sapp_desc){.init_cb = initialise,
                     .frame_cb = draw_frame,
                     .cleanup_cb = clean_up,
                     .width = 1024,
                     .height = 576,
                     .sample_count = 4,
                     .window_title = "Sward on sokol",
                     .logger.func = slog_func};
}
