/* What is particular to drawing with OpenGL: GLSL, shadow map conventions, alpha-to-coverage and instance bounds. */
#include "common/camera.h"
#include "gl/host_state.h"

static const char G_BUFFER_SHADING[] =
    "layout(location = 0) out vec4 colour;\n"
    "layout(location = 1) out vec4 lit;\n"
    "layout(location = 2) out vec4 motion;\n"
    "uniform float gain;\n"
    "void sward_shade(SwardFragment fragment) {\n"
    "  colour = vec4(fragment.colour * gain, 1.0);\n"
    "  vec3 up = vec3(0.0, 1.0, 0.0);\n"
    "  lit = vec4(sward_leaf_light(fragment.leaf, fragment.albedo, up, fragment.to_camera), 1.0);\n"
    "  motion = vec4(100.0 * fragment.motion.x, -100.0 * fragment.motion.x, 0.0, 1.0);\n"
    "}\n";

static void set_gain(void *user, uint32_t program) {
  glUniform1f(glGetUniformLocation(program, "gain"), *(float *)user);
}

TEST(test_custom_shading_fills_a_g_buffer) {
  assert_ok(sward_set_preset(host.field, "wildflowers"));
  const Picture built_in = render_frame();
  float gain = 0.5f;
  host.framebuffer = create_framebuffer(3, 0);
  replace_view((SwardGlViewDesc){
      .shading = {.glsl = G_BUFFER_SHADING, .set_uniforms = set_gain, .user = &gain, .motion = true}});
  const Picture colour = render_frame(), lit = read_picture(1), still = read_picture(2);
  assert_between(measure_mean(&colour, 1) / measure_mean(&built_in, 1), 0.48, 0.52);
  assert_between(measure_mean(&lit, 1), 5, 150);
  assert_between(measure_mean(&still, 0) + measure_mean(&still, 1), 0, 0.5);

  /* The plants move left on the screen. */
  host.frame.eye.position.x += 0.1;
  render_frame();
  const Picture moving = read_picture(2);
  assert_between(measure_mean(&moving, 0), 0, 0.5);
  assert_between(measure_mean(&moving, 1), 50, 255);
}

TEST(test_depth_prepass_writes_no_colour_and_changes_no_pixel) {
  const Picture expected = render_frame();
  clear_framebuffer(1);
  assert_ok(sward_gl_draw_depth(host.view));
  const Picture prepass = read_picture(0);
  assert_between(measure_coverage(&prepass), 0, 0);
  assert_ok(sward_gl_draw(host.view));
  const Picture actual = read_picture(0);
  assert_between(measure_difference(&actual, &expected), 0, 0);
}

TEST(test_reversed_depth_gives_the_same_picture) {
  const Picture expected = render_frame();
  for (int column = 0; column < 4; column++) host.frame.eye.clip_from_view[column * 4 + 2] *= -1;
  replace_view((SwardGlViewDesc){.depth_func = GL_GEQUAL});
  if (host.is_es)
    glClearDepthf(0);
  else
    glClearDepth(0);
  const Picture actual = render_frame();
  assert_between(measure_difference(&actual, &expected), 0, 0.02);
}

TEST(test_alpha_to_coverage_smooths_edges_and_keeps_alpha_opaque) {
  use_cards();
  host.framebuffer = create_framebuffer(1, 4);
  const Picture alpha_tested = render_frame();
  replace_view((SwardGlViewDesc){.sample_count = 4});
  const Picture smoothed = render_frame();
  assert_between(measure_difference(&smoothed, &alpha_tested), 0.05, 1);
  assert_between(measure_mean(&smoothed, 2) / measure_mean(&alpha_tested, 2), 0.9, 1.1);
  assert_between(measure_mean(&smoothed, 3), 255, 255);
}

/* Returns a shadow map with an occluder at `depth` over the half with the lower texture coordinate t. */
static GLuint create_shadow_map(GLenum target, float depth) {
  const float depths[2][8] = {{1, 1, 1, 1, 1, 1, 1, 1}, {depth, depth, depth, depth, 1, 1, 1, 1}};
  GLuint texture;
  glGenTextures(1, &texture);
  glBindTexture(target, texture);
  if (target == GL_TEXTURE_2D)
    glTexImage2D(target, 0, GL_DEPTH_COMPONENT32F, 1, 8, 0, GL_DEPTH_COMPONENT, GL_FLOAT, depths[1]);
  else
    glTexImage3D(target, 0, GL_DEPTH_COMPONENT32F, 1, 8, 2, 0, GL_DEPTH_COMPONENT, GL_FLOAT, depths);
  return texture;
}

/* Lights the field from above. Cascade 0 is far away. In cascade 1, clip y is x / 50 m and the ground's clip z is 0.3,
 * which is a depth of 0.65 with OpenGL's default conventions. */
static void set_overhead_light() {
  const SwardCamera camera = {.position = {0, 30, 0},
                              .view_from_world = {[1] = 1, [6] = 1, [8] = 1, [15] = 1},
                              .clip_from_view = {[0] = 0.02f, [5] = 0.02f, [10] = -0.01f, [15] = 1},
                              .height_px = 8};
  SwardLight light = {
      .cascades = {{.camera = camera}, {.camera = camera}}, .cascade_count = 2, .to_sun = {0, 1, 0}, .sun = {4, 4, 4}};
  light.cascades[0].camera.position.x = 5000;
  assert_ok(sward_set_light(host.field, &light));
}

/* Returns the brightness of the picture's left quarter over that of its right quarter. */
static double measure_left_brightness(SwardGlShadowMaps maps) {
  assert_ok(sward_gl_set_shadow_maps(host.backend, &maps));
  const Picture picture = render_frame();
  double sums[2] = {};
  for (int y = 0; y < IMAGE_HEIGHT; y++) {
    for (int x = 0; x < IMAGE_WIDTH / 4; x++) {
      sums[0] += picture.pixels[y][x][1];
      sums[1] += picture.pixels[y][IMAGE_WIDTH - 1 - x][1];
    }
  }
  return sums[0] / sums[1];
}

static double measure_shadow(GLenum target, float depth) {
  const GLuint texture = create_shadow_map(target, depth);
  if (target == GL_TEXTURE_2D_ARRAY) return measure_left_brightness((SwardGlShadowMaps){.array_texture = texture});
  return measure_left_brightness((SwardGlShadowMaps){.textures = {create_shadow_map(target, 1), texture}});
}

TEST(test_shadow_maps_follow_opengl_conventions) {
  set_overhead_light();
  const double unshadowed = measure_left_brightness((SwardGlShadowMaps){});
  assert_between(measure_shadow(GL_TEXTURE_2D_ARRAY, 0.6f) / unshadowed, 0, 0.8);
  assert_between(measure_shadow(GL_TEXTURE_2D_ARRAY, 0.7f) / unshadowed, 0.99, 1.01);
  assert_between(measure_shadow(GL_TEXTURE_2D, 0.6f) / unshadowed, 0, 0.8);
  assert_between(measure_shadow(GL_TEXTURE_2D, 0.7f) / unshadowed, 0.99, 1.01);
  replace_backend((SwardGlDesc){.has_zero_to_one_depth = true});
  assert_between(measure_shadow(GL_TEXTURE_2D_ARRAY, 0.25f) / unshadowed, 0, 0.8);
  assert_between(measure_shadow(GL_TEXTURE_2D_ARRAY, 0.35f) / unshadowed, 0.99, 1.01);
}

TEST(test_host_program_shows_the_turf_at_its_own_slots) {
  const GLuint program = create_program(
      "void main() { gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 0.0, 1.0); }",
      sward_gl_turf_source(host.backend),
      "out vec4 colour;\n"
      "void main() {\n"
      "  vec3 from_eye = vec3(gl_FragCoord.x - 48.0, -1.5, -100.0 - gl_FragCoord.y), up = vec3(0.0, 1.0, 0.0);\n"
      "  SwardTurf turf = sward_turf(from_eye, up, vec3(0.0, 0.0, 1.0));\n"
      "  vec3 lit = turf.albedo * sward_turf_sun(turf, up, up, -normalize(from_eye), 1.0);\n"
      "  colour = vec4(length(sward_wind(from_eye, 0.0).xy), lit.g, turf.albedo.b, sward_trample(from_eye).z);\n"
      "}\n");
  const SwardGlTurfSlots slots = {.first_texture_unit = 3, .first_uniform_binding = 5};
  assert_ok(sward_gl_set_turf_slots(host.backend, program, slots));
  prepare_frame();
  assert_ok(sward_gl_bind_turf(host.backend, slots));
  for (GLuint unit = 0; unit < 16; unit++) {
    GLint texture;
    glActiveTexture(GL_TEXTURE0 + unit);
    glGetIntegerv(GL_TEXTURE_BINDING_2D, &texture);
    if (unit < 3 || unit >= 3 + SWARD_GL_MAX_TURF_TEXTURES) assert_int_equal(texture, 0);
  }
  GLuint vertex_array;
  glGenVertexArrays(1, &vertex_array);
  glBindVertexArray(vertex_array);
  glUseProgram(program);
  glDrawArrays(GL_TRIANGLES, 0, 3);
  const Picture picture = read_picture(0);
  assert_between(measure_mean(&picture, 0), 5, 250);
  assert_between(measure_mean(&picture, 1), 10, 150);
  assert_between(measure_mean(&picture, 2), 0, 50);
  assert_between(measure_mean(&picture, 3), 0, 0);
}

/* Read-backs reduce the instance counts while the camera looks at the sky. A new backend has had none. */
TEST(test_no_plant_is_missing_after_a_camera_cut) {
  const SwardCamera target = host.frame.eye;
  const CameraPose upwards = {.position = {40, 6, 0}, .pitch_deg = 25, .fov_y_deg = 60};
  host.frame.eye = camera_create_perspective(&upwards, IMAGE_WIDTH, IMAGE_HEIGHT, 0.1f, 200);
  host.frame.eye.height_px = target.height_px;
  for (int i = 0; i < 4; i++) render_frame();
  host.frame.eye = target;
  const Picture after_cut = render_frame();
  for (int i = 0; i < 3; i++) render_frame();
  const Picture steady = render_frame();
  replace_backend((SwardGlDesc){});
  const Picture expected = render_frame();
  assert_between(measure_difference(&after_cut, &expected), 0, 0);
  assert_between(measure_difference(&steady, &expected), 0, 0);
}

/* CTest hides GL_ARB_shading_language_packing, so only OpenGL ES has built-in functions for halves. */
TEST(test_packing_polyfills_match_the_built_in_functions) {
  Picture pictures[2];
  for (int i = 0; i < 2; i++) {
    host.is_es = !host.is_es;
    replace_context();
    sward_gl_abandon(host.backend);
    host.backend = nullptr;
    replace_backend((SwardGlDesc){});
    pictures[i] = render_frame();
  }
  assert_between(measure_coverage(&pictures[0]), 0.3, 0.9);
  assert_between(measure_difference(&pictures[0], &pictures[1]), 0, 0.01);
}

int main() {
  const struct CMUnitTest tests[] = {
      HOST_TEST(test_custom_shading_fills_a_g_buffer),
      HOST_TEST(test_depth_prepass_writes_no_colour_and_changes_no_pixel),
      HOST_TEST(test_reversed_depth_gives_the_same_picture),
      HOST_TEST(test_alpha_to_coverage_smooths_edges_and_keeps_alpha_opaque),
      HOST_TEST(test_shadow_maps_follow_opengl_conventions),
      HOST_TEST(test_host_program_shows_the_turf_at_its_own_slots),
      HOST_TEST(test_packing_polyfills_match_the_built_in_functions),
      HOST_TEST(test_no_plant_is_missing_after_a_camera_cut),
  };
  return run_on_both_apis(tests, sizeof tests / sizeof *tests);
}
