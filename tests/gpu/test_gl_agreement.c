/* Tests that OpenGL generates and draws the same plants as WebGPU. */
#include "offscreen/renderer_state.h"
#include "support/gpu/fixture.h"

static constexpr uint32_t IMAGE_SIZE_PX = 128;

static OffscreenRenderer *webgpu_renderer;

static int setup_renderers(void **state) {
  webgpu_renderer = offscreen_create_on_api(GPU_API_WEBGPU, FIXTURE_SEED, &fixture.error);
  assert_succeeds(webgpu_renderer);
  return setup_gpu_fixture(state);
}

static int teardown_renderers(void **state) {
  offscreen_destroy(webgpu_renderer);
  return teardown_gpu_fixture(state);
}

static GroundSample sample_hilly_terrain(double x_m, double z_m) {
  return (GroundSample){.height_m = (float)(2 * sin(x_m / 9) * sin(z_m / 14)),
                        .mask = (float)(0.9 + 0.5 * sin(x_m / 5 + z_m / 7))};
}

static PlantList read_webgpu_plants(SwardViewKind view_kind, SwardPoint eye) {
  SwardCounts counts;
  SwardPlant *plants = nullptr;
  assert_succeeds(offscreen_read_plants(webgpu_renderer, view_kind, &counts, &plants, &fixture.error));
  return make_plant_list(free_on_teardown(plants), counts.plants, eye);
}

static void assert_plants_agree(SwardViewKind view_kind, SwardPoint eye) {
  const PlantList expected = read_webgpu_plants(view_kind, eye), actual = read_view_plants(view_kind, eye);
  assert_between(actual.count, 0.98 * expected.count, 1.02 * expected.count);
  uint32_t matching_count = 0;
  FOR_EACH_PLANT(plant, expected) {
    const SwardPlant *match = find_matching_plant(plant, actual);
    matching_count += match && match->detail == plant->detail && fabsf(match->height_m - plant->height_m) < 0.005f;
  }
  assert_between(matching_count, 0.98 * expected.count, expected.count);
}

static void assert_frames_agree(const OffscreenFrame *params) {
  LinearImage expected;
  assert_succeeds(offscreen_render(webgpu_renderer, params, &expected, &fixture.error));
  free_on_teardown(expected.pixels);
  const LinearImage actual = render_image(*params);
  assert_between(count_plant_pixels(expected), 0.02 * (double)get_pixel_count(expected), INFINITY);
  /* The APIs' vertical axes are opposite, so a sample on a triangle's edge may fall on its other side. */
  assert_between(get_changed_fraction(expected, actual, 0.02f), 0, 0.02);
  assert_between(compute_mean_colour(actual, PIXELS_ALL).luminance /
                     compute_mean_colour(expected, PIXELS_ALL).luminance,
                 0.99, 1.01);
  assert_plants_agree(SWARD_VIEW_COLOUR, params->frame.eye.position);
  assert_plants_agree(SWARD_VIEW_SHADOW, params->frame.eye.position);
}

TEST(test_seed_gives_the_same_plants_and_image_on_each_backend) {
  assert_int_equal(fixture.renderer->gpu.api, GPU_API_GL);
  const SwardTerrain terrain = set_test_terrain(sample_hilly_terrain, SWARD_MAP_MASK);
  assert_ok(sward_set_terrain(webgpu_renderer->field, &terrain));
  const char *const presets[] = {"meadow", "tufts", "cards"};
  for (size_t i = 0; i < ARRAY_LENGTH(presets); i++) {
    assert_ok(sward_set_preset(webgpu_renderer->field, presets[i]));
    assert_ok(sward_set_preset(fixture.field, presets[i]));
    for (int is_above = 0; is_above <= 1; is_above++) {
      OffscreenFrame params =
          make_perspective_view((SwardPoint){0, is_above ? 6 : 1.7, 0}, 30, is_above ? -50 : -15, IMAGE_SIZE_PX);
      params.frame.seconds = WIND_CONVERGENCE_S * (double)i + is_above;
      params.shadow.width_m = 20;
      assert_frames_agree(&params);
    }
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      GPU_TEST(test_seed_gives_the_same_plants_and_image_on_each_backend),
  };
  return cmocka_run_group_tests(tests, setup_renderers, teardown_renderers);
}
