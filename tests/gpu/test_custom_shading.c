/* Tests a host's WebGPU passes: custom lighting, a G-buffer, a depth prepass, motion vectors and shadow maps. */
#include "offscreen/renderer_state.h"
#include "support/gpu/custom_passes.h"
#include "support/gpu/interaction.h"

#include <string.h>

static OffscreenFrame make_downward_view(void) {
  OffscreenFrame params = make_perspective_view((SwardPoint){0, 1.5, 0}, 20, -40, CUSTOM_TARGET_PX);
  params.has_ground = false;
  return params;
}

static double get_vector_length(const float vector[3]) {
  return sqrtf(vector[0] * vector[0] + vector[1] * vector[1] + vector[2] * vector[2]);
}

TEST(test_custom_lighting_reproduces_the_built_in_image) {
  const SwardLight light = sward_light_default();
  float uniforms[4][4] = {};
  const float *light_vectors[] = {light.to_sun, light.sun, light.sky, light.ground};
  for (size_t i = 0; i < ARRAY_LENGTH(uniforms); i++) memcpy(uniforms[i], light_vectors[i], sizeof light.sun);
  /* The declarations use common identifiers, which must not collide with the library's. */
  CustomPass *custom_pass = create_custom_pass((CustomPassDesc){
      .declarations =
          "@group(2) @binding(0) var<uniform> view: array<vec4f, 4>; fn lit() {} struct Corner { style: f32 }",
      .body =
          "let sun = sward_leaf_light(in.leaf, in.albedo, normalize(view[0].xyz), in.to_camera) * view[1].rgb * in.sun;"
          "let ambient = in.albedo * mix(view[3].rgb, view[2].rgb, 0.5 + 0.5 * in.leaf.normal.y);"
          "return SwardTargets(vec4f((sun + ambient) / 3.14159265, 1.0), vec4f(in.colour, 1.0));",
      .uniforms = uniforms,
      .uniform_bytes = sizeof uniforms});
  for (const char *const *form = INTERACTIVE_PLANTS; *form; form++) {
    setup_interactive_layer(*form, ".light.translucency=0.5");
    const LinearImage built_in = render_image(make_downward_view());
    const CustomTargets targets = render_custom_pass(custom_pass, make_downward_view().frame);
    assert_true(count_plant_pixels(built_in) > 200);
    assert_between(get_changed_fraction(built_in, targets.images[1], 0.002f), 0, 0.01);
    assert_between(compute_mean_colour(targets.images[0], PIXELS_PLANTS).luminance /
                       compute_mean_colour(built_in, PIXELS_PLANTS).luminance,
                   0.96, 1.04);
  }
  destroy_custom_pass(custom_pass);
}

TEST(test_g_buffer_has_positions_and_unit_normals_with_and_without_a_depth_prepass) {
  CustomPass *custom_pass = create_custom_pass(
      (CustomPassDesc){.body = "return SwardTargets(vec4f(in.from_eye, 1.0), vec4f(in.normal, in.pixel.z));"});
  const OffscreenFrame params = make_downward_view();
  float clip_from_eye[16];
  camera_get_clip_from_local(&params.frame.eye, params.frame.eye.position, clip_from_eye);
  for (const char *const *form = INTERACTIVE_PLANTS; *form; form++) {
    setup_interactive_layer(*form, "wind.strength=1");

    const CustomTargets targets = render_custom_pass(custom_pass, params.frame);
    double normal_y_sum = 0;
    for (uint32_t i = 0; i < CUSTOM_TARGET_PX * CUSTOM_TARGET_PX; i++) {
      if (!is_plant_pixel(targets.images[0], i)) continue;
      const float *from_eye = targets.images[0].pixels[i], *normal = targets.images[1].pixels[i];
      const double clip_w =
          clip_from_eye[3] * from_eye[0] + clip_from_eye[7] * from_eye[1] + clip_from_eye[11] * from_eye[2];
      assert_between(
          (0.5 +
           0.5 * (clip_from_eye[0] * from_eye[0] + clip_from_eye[4] * from_eye[1] + clip_from_eye[8] * from_eye[2]) /
               clip_w) *
                  CUSTOM_TARGET_PX -
              i % CUSTOM_TARGET_PX,
          0.4, 0.6);
      assert_between(normal[3] * clip_w / clip_from_eye[14], 0.999, 1.001);
      assert_between(get_vector_length(normal), 0.999, 1.001);
      normal_y_sum += normal[1];
    }
    assert_between(normal_y_sum / count_plant_pixels(targets.images[0]), 0.3, 1);
    const CustomTargets with_prepass = render_custom_pass_with_depth_prepass(custom_pass, params.frame);
    assert_between(get_changed_fraction(targets.images[0], with_prepass.images[0], 0), 0, 0);
  }
  destroy_custom_pass(custom_pass);
}

static CustomPass *create_motion_pass(void) {
  return create_custom_pass(
      (CustomPassDesc){.body = "return SwardTargets(vec4f(in.motion, 0.0, 1.0), vec4f(in.from_eye, 1.0));"});
}

static double get_max_motion_px(LinearImage image) {
  double max_motion_px = 0;
  assert_true(count_plant_pixels(image) > 20);
  for (size_t i = 0; i < get_pixel_count(image); i++)
    max_motion_px = fmax(max_motion_px, get_vector_length(image.pixels[i]) * CUSTOM_TARGET_PX);
  return max_motion_px;
}

TEST(test_static_scene_has_no_motion_under_projection_jitter) {
  CustomPass *custom_pass = create_motion_pass();
  for (const char *const *form = INTERACTIVE_PLANTS; *form; form++) {
    setup_interactive_layer(*form, "");
    SwardFrame frame = make_downward_view().frame;
    render_custom_pass(custom_pass, frame);
    frame.seconds = 0.1;
    assert_between(get_max_motion_px(render_custom_pass(custom_pass, frame).images[0]), 0, 0);
    for (int i = 0; i < 2; i++) {
      frame.eye.jitter[i] = (i ? 0.8f : -0.6f) / CUSTOM_TARGET_PX;
      frame.eye.clip_from_view[8 + i] = -frame.eye.jitter[i];
      assert_between(get_max_motion_px(render_custom_pass(custom_pass, frame).images[0]), 0, 0.001);
    }
  }
  destroy_custom_pass(custom_pass);
}

TEST(test_motion_vectors_follow_the_camera) {
  CustomPass *custom_pass = create_motion_pass();
  setup_interactive_layer("blades", "");
  const SwardFrame previous = make_downward_view().frame,
                   current = make_perspective_view((SwardPoint){0.05, 1.52, -0.1}, 22, -39, CUSTOM_TARGET_PX).frame;
  render_custom_pass(custom_pass, previous);
  const CustomTargets targets = render_custom_pass(custom_pass, current);
  float previous_clip_from_eye[16];
  camera_get_clip_from_local(&previous.eye, current.eye.position, previous_clip_from_eye);
  assert_true(get_max_motion_px(targets.images[0]) > 3);
  for (uint32_t i = 0; i < CUSTOM_TARGET_PX * CUSTOM_TARGET_PX; i++) {
    if (!is_plant_pixel(targets.images[0], i)) continue;
    const float *from_eye = targets.images[1].pixels[i], *motion = targets.images[0].pixels[i];
    double previous_clip[4];
    for (int row = 0; row < 4; row++)
      previous_clip[row] = previous_clip_from_eye[row] * from_eye[0] + previous_clip_from_eye[4 + row] * from_eye[1] +
                           previous_clip_from_eye[8 + row] * from_eye[2] + previous_clip_from_eye[12 + row];
    const uint32_t column = i % CUSTOM_TARGET_PX, row = i / CUSTOM_TARGET_PX;
    assert_between(column + 0.5 - (0.5 + 0.5 * previous_clip[0] / previous_clip[3] + motion[0]) * CUSTOM_TARGET_PX,
                   -0.1, 0.1);
    assert_between(row + 0.5 - (0.5 - 0.5 * previous_clip[1] / previous_clip[3] + motion[1]) * CUSTOM_TARGET_PX, -0.1,
                   0.1);
  }
  destroy_custom_pass(custom_pass);
}

/* Returns the mean column of the plant pixels, in the previous frame if `subtracts_motion`. */
static double get_mean_column(LinearImage image, bool subtracts_motion) {
  double sum = 0;
  for (size_t i = 0; i < get_pixel_count(image); i++) {
    if (is_plant_pixel(image, i))
      sum += (double)(i % CUSTOM_TARGET_PX) - (subtracts_motion ? image.pixels[i][0] * CUSTOM_TARGET_PX : 0);
  }
  return sum / count_plant_pixels(image);
}

TEST(test_motion_vectors_follow_wind_and_trampling) {
  CustomPass *custom_pass = create_motion_pass();
  for (int is_trampled = 0; is_trampled < 2; is_trampled++) {
    setup_single_layer("blades",
                       ".lean=0 .width=0.15 wind.direction=90 wind.flutter=0.5 wind.rate=4 trample.recovery=1");
    const SwardPlant plant = isolate_plant();
    set_look_params("wind.strength=%d", !is_trampled);
    fixture.time_s += WIND_CONVERGENCE_S;
    SwardFrame frame = make_side_view(&plant, 0, CUSTOM_TARGET_PX).frame;
    /* Reverses the depth to match the view's depth comparison. */
    frame.eye.clip_from_view[10] *= -1;
    frame.eye.clip_from_view[14] = 1 - frame.eye.clip_from_view[14];
    if (is_trampled) assert_ok(sward_stamp(fixture.field, (SwardPoint){plant.root.x - 0.5, 0, plant.root.z}, 1));
    render_custom_pass(custom_pass, frame);
    frame.seconds = 0.5;
    double expected_px = 0, actual_px = 0,
           previous_column = get_mean_column(render_custom_pass(custom_pass, frame).images[0], false);
    for (int step = 0; step < 8; step++) {
      frame.seconds += is_trampled ? 0.05 : 0.4;
      const LinearImage image = render_custom_pass(custom_pass, frame).images[0];
      const double column = get_mean_column(image, false);
      actual_px += (column - get_mean_column(image, true)) * (column > previous_column ? 1 : -1);
      expected_px += fabs(column - previous_column);
      previous_column = column;
    }
    assert_between(expected_px, 5, 100);
    assert_between(actual_px / expected_px, 0.75, 1.25);
  }
  destroy_custom_pass(custom_pass);
}

TEST(test_host_shaders_sample_wind_and_trampling) {
  setup_interactive_layer("blades", "wind.strength=1 wind.flutter=0");
  const SwardPoint eye = {5000.3, 2, -700.2};
  assert_ok(sward_stamp(fixture.field, (SwardPoint){eye.x + 3, 0, eye.z - 4}, 1));
  generate_plants(make_perspective_view(eye, 0, -20, 32));
  float actual[4];
  evaluate_shader_expression("sward_trample(from_eye)", (float[]){3.5f, -2, -4}, actual);
  assert_true(actual[0] > 0.95f && fabsf(actual[1]) < 0.15f && actual[2] > 0.99f && actual[3] > 0.99f);
  evaluate_shader_expression("sward_trample(from_eye)", (float[]){3, -2, -4.5f}, actual);
  assert_true(actual[1] < -0.95f && actual[2] > 0.99f);
  /* Next to the stamp, and far from it. */
  for (int i = 0; i < 2; i++) {
    evaluate_shader_expression("sward_trample(from_eye)", (float[]){i ? 67 : 5, -2, -4}, actual);
    assert_true(actual[2] == 0 && actual[3] == 0);
  }
  SwardGrassAt grass;
  assert_ok(sward_grass_at(fixture.field, eye.x + 9, eye.z + 2, &grass));
  evaluate_shader_expression("vec4f(sward_wind(from_eye, 0.0), 0.0)", (float[]){9, -2, 2}, actual);
  assert_true(hypotf(actual[0], actual[1]) > 0.05f);
  for (int i = 0; i < 2; i++) assert_between(actual[i] - grass.wind_rad[i], -0.01, 0.01);
}

TEST(test_shadow_maps_support_reversed_depth) {
  setup_single_layer("cards", "");
  OffscreenFrame params = make_downward_view();
  const float lit_luminance = compute_mean_colour(render_image(params), PIXELS_PLANTS).luminance;
  params.shadow = (OffscreenShadow){.width_m = 40, .occluder_distance_m = 20};
  const float shadowed_luminance = compute_mean_colour(render_image(params), PIXELS_PLANTS).luminance;
  assert_true(shadowed_luminance < 0.5f * lit_luminance);
  /* The shadow map now holds 0.4. With reversed depth, that occludes ground at depth 0.3 but not at 0.5. */
  CustomPass *custom_pass =
      create_custom_pass((CustomPassDesc){.body = "return SwardTargets(vec4f(in.colour, 1.0), vec4f());"});
  for (int is_occluded = 0; is_occluded < 2; is_occluded++) {
    SwardLight light = sward_light_default();
    light.cascade_count = light.reversed_depth = true;
    light.cascades[0].camera = camera_create_sun_orthographic((SwardPoint){}, light.to_sun, 40, is_occluded ? 60 : 100,
                                                              is_occluded ? -140 : -100, OFFSCREEN_SHADOW_MAP_PX);
    assert_ok(sward_set_light(fixture.field, &light));
    assert_between(
        compute_mean_colour(render_custom_pass(custom_pass, params.frame).images[0], PIXELS_PLANTS).luminance /
            (is_occluded ? shadowed_luminance : lit_luminance),
        0.99, 1.01);
  }
  destroy_custom_pass(custom_pass);
}

/* Returns the area, in pixels, that plants cover in a 4x MSAA pass with `shading`. */
static double measure_msaa_coverage_px(const SwardWgpuShading *shading, bool has_depth_prepass) {
  Gpu *gpu = &fixture.renderer->gpu;
  const SwardWgpuViewDesc desc = {.colour_format =
                                      shading->wgsl ? WGPUTextureFormat_Undefined : WGPUTextureFormat_RGBA8Unorm,
                                  .depth_format = OFFSCREEN_DEPTH_FORMAT,
                                  .depth_compare = WGPUCompareFunction_GreaterEqual,
                                  .sample_count = 4,
                                  .shading = *shading};
  SwardWgpuView *view = nullptr;
  assert_ok(sward_wgpu_view_create(fixture.renderer->grass.webgpu, &desc, &view));
  GpuTarget target = gpu_create_target(gpu, &(GpuTargetDesc){.colour_format = WGPUTextureFormat_RGBA8Unorm,
                                                             .depth_format = OFFSCREEN_DEPTH_FORMAT,
                                                             .width = CUSTOM_TARGET_PX,
                                                             .height = CUSTOM_TARGET_PX,
                                                             .sample_count = 4});
  const SwardFrame frame = {make_downward_view().frame.eye, fixture.time_s};
  gpu_begin_compute_pass(gpu, nullptr);
  assert_ok(sward_wgpu_update(fixture.renderer->grass.webgpu, &frame, gpu->webgpu.compute_pass));
  assert_ok(sward_wgpu_prepare(view, &frame.eye, gpu->webgpu.compute_pass));
  gpu_end_pass(gpu);
  gpu_begin_render_pass(gpu, &(GpuPassDesc){.target = &(GpuTarget){.depth = target.depth}});
  if (has_depth_prepass) assert_ok(sward_wgpu_draw_depth(view, gpu->webgpu.render_pass));
  gpu_end_pass(gpu);
  gpu_begin_render_pass(gpu, &(GpuPassDesc){.target = &target, .loads_depth = true});
  assert_ok(sward_wgpu_draw(view, gpu->webgpu.render_pass));
  gpu_end_pass(gpu);
  assert_succeeds(gpu_submit(gpu, &fixture.error));
  static uint8_t pixels[CUSTOM_TARGET_PX * CUSTOM_TARGET_PX][4];
  assert_succeeds(gpu_read_texture(gpu, &target.colour, pixels, &fixture.error));
  gpu_release_target(gpu, &target);
  sward_wgpu_view_destroy(view);
  double sum = 0;
  for (int i = 0; i < CUSTOM_TARGET_PX * CUSTOM_TARGET_PX; i++) sum += pixels[i][3] / 255.0;
  return sum;
}

TEST(test_alpha_tested_plants_cover_the_same_samples_in_every_pass) {
  setup_single_layer("tufts", "");
  const SwardWgpuShading custom_shading = {
      .wgsl = "struct SwardTargets { @location(0) colour: vec4f, @builtin(sample_mask) samples: u32 };"
              "fn sward_shade(in: SwardFragment) -> SwardTargets { return SwardTargets(vec4f(1.0), in.samples); }",
      .formats = {WGPUTextureFormat_RGBA8Unorm}};
  const double built_in_coverage_px = measure_msaa_coverage_px(&(SwardWgpuShading){}, false);
  assert_between(built_in_coverage_px, 500, 0.9 * CUSTOM_TARGET_PX * CUSTOM_TARGET_PX);
  assert_between(measure_msaa_coverage_px(&custom_shading, false) / built_in_coverage_px, 0.999, 1.001);
  assert_between(measure_msaa_coverage_px(&(SwardWgpuShading){}, true) / built_in_coverage_px, 0.999, 1.001);
}

TEST(test_incomplete_shading_descriptor_is_rejected) {
  const SwardWgpuViewDesc invalid_descs[] = {
      {.depth_format = OFFSCREEN_DEPTH_FORMAT, .shading.wgsl = ""},
      {.depth_format = OFFSCREEN_DEPTH_FORMAT, .shading.formats = {OFFSCREEN_COLOUR_FORMAT}},
      {.colour_format = OFFSCREEN_COLOUR_FORMAT,
       .depth_format = OFFSCREEN_DEPTH_FORMAT,
       .shading = {.wgsl = "", .formats = {OFFSCREEN_COLOUR_FORMAT}}},
      {.depth_format = OFFSCREEN_DEPTH_FORMAT,
       .shading = {.wgsl = "",
                   .formats = {OFFSCREEN_COLOUR_FORMAT},
                   .groups[1] = sward_wgpu_turf_layout(fixture.renderer->grass.webgpu)}}};
  for (size_t i = 0; i < ARRAY_LENGTH(invalid_descs); i++) {
    SwardWgpuView *view = nullptr;
    assert_int_equal(sward_wgpu_view_create(fixture.renderer->grass.webgpu, &invalid_descs[i], &view),
                     SWARD_ERROR_RANGE);
    assert_true(!view && strstr(sward_error(fixture.field), "shading"));
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      GPU_TEST(test_custom_lighting_reproduces_the_built_in_image),
      GPU_TEST(test_g_buffer_has_positions_and_unit_normals_with_and_without_a_depth_prepass),
      GPU_TEST(test_static_scene_has_no_motion_under_projection_jitter),
      GPU_TEST(test_motion_vectors_follow_the_camera),
      GPU_TEST(test_motion_vectors_follow_wind_and_trampling),
      GPU_TEST(test_host_shaders_sample_wind_and_trampling),
      GPU_TEST(test_shadow_maps_support_reversed_depth),
      GPU_TEST(test_alpha_tested_plants_cover_the_same_samples_in_every_pass),
      GPU_TEST(test_incomplete_shading_descriptor_is_rejected),
  };
  return RUN_GPU_TESTS(tests);
}
