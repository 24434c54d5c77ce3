/* Tests the command line's renderer on small images. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "renderer/renderer.h"
#include "support/assertions.h"

constexpr int WIDTH = 160;
constexpr int HEIGHT = 90;
constexpr int PIXEL_COUNT = WIDTH * HEIGHT;

enum { CENTRE_X = WIDTH / 2, CENTRE_Y = HEIGHT / 2 };

typedef float HeightFunction(double x_m, double z_m, double step_m);

typedef struct Fixture {
  SwardField *field;
  Renderer *renderer;
  HeightFunction *height;
  uint32_t patch_count;
  uint8_t rgba[PIXEL_COUNT][4];
} Fixture;

static Gpu gpu;

static int open_gpu(void **state) {
  (void)state;
  return !gpu_open(&gpu, nullptr, nullptr);
}

static int close_gpu(void **state) {
  (void)state;
  gpu_close(&gpu);
  return 0;
}

static float get_flat_height(double x_m, double z_m, double step_m) {
  (void)x_m, (void)z_m, (void)step_m;
  return 0;
}

/* Differs between any two levels, so every seam would have a crack without geomorphing. */
static float get_step_dependent_height(double x_m, double z_m, double step_m) {
  return (float)(step_m * (1.5 + 0.5 * sin(x_m / step_m) * cos(z_m / step_m * 0.7)) * -2);
}

static float get_height_with_hole(double x_m, double z_m, double step_m) {
  return hypot(x_m, z_m) < 10 ? NAN : get_flat_height(x_m, z_m, step_m);
}

static float get_ridge_height(double x_m, double z_m, double step_m) {
  return get_flat_height(x_m, z_m, step_m) + (float)fmax(20 - fabs(x_m + 30), 0);
}

static bool sample_patch(void *user, const SwardPatch *patch) {
  Fixture *fixture = user;
  fixture->patch_count++;
  for (uint32_t row = 0, i = 0; row < patch->size; row++) {
    for (uint32_t column = 0; column < patch->size; column++, i++) {
      patch->height_m[i] =
          fixture->height(patch->x_m + column * patch->step_x_m, patch->z_m + row * patch->step_z_m, patch->step_x_m);
      if (patch->colour) memcpy(patch->colour + 3 * i, (float[]){0.3f, 0.1f, 0}, sizeof(float[3]));
    }
  }
  return true;
}

/* The terrain's colour has no blue, which distinguishes it from the sky. */
static SwardTerrain make_terrain(Fixture *fixture, HeightFunction *height) {
  *fixture = (Fixture){.height = height};
  SwardTerrain terrain = sward_terrain_default();
  terrain.sample = sample_patch;
  terrain.user = fixture;
  terrain.maps = SWARD_MAP_COLOUR;
  return terrain;
}

static void open_fixture_with_terrain(Fixture *fixture, const SwardTerrain *terrain, WGPUTextureFormat format) {
  SwardMessage error;
  assert_ok(sward_create(nullptr, 1, &fixture->field));
  assert_ok(sward_set_preset(fixture->field, "none"));
  if (!renderer_create(&gpu, fixture->field, terrain, nullptr, &(RendererOptions){WIDTH, HEIGHT, 4, format},
                       &fixture->renderer, &error))
    fail_msg("%s\n%s", error.text, gpu.error);
}

static void open_fixture(Fixture *fixture, HeightFunction *height) {
  const SwardTerrain terrain = make_terrain(fixture, height);
  open_fixture_with_terrain(fixture, &terrain, WGPUTextureFormat_RGBA8Unorm);
}

static void close_fixture(Fixture *fixture) {
  renderer_destroy(fixture->renderer);
  sward_destroy(fixture->field);
}

static FrameParams make_clear_frame(double y_m, float pitch_deg) {
  FrameParams params = renderer_get_default_frame();
  params.pose.position.y = y_m;
  params.pose.pitch_deg = pitch_deg;
  params.visibility_m = INFINITY;
  params.cloud_cover = 0;
  return params;
}

static void render_frame(Fixture *fixture, const FrameParams *params) {
  Image image;
  SwardMessage error;
  if (!renderer_render_image(fixture->renderer, params, &image, &error)) fail_msg("%s\n%s", error.text, gpu.error);
  assert_true(image.width == WIDTH && image.height == HEIGHT);
  memcpy(fixture->rgba, image.rgba, sizeof fixture->rgba);
  image_free(&image);
}

static const uint8_t *get_pixel(const Fixture *fixture, int x, int y) { return fixture->rgba[y * WIDTH + x]; }

static int count_sky_pixels(const Fixture *fixture) {
  int count = 0;
  for (int i = 0; i < PIXEL_COUNT; i++) count += fixture->rgba[i][2] > 40;
  return count;
}

static int count_different_pixels(const Fixture *a, const Fixture *b) {
  int count = 0;
  for (int i = 0; i < PIXEL_COUNT; i++)
    count += abs(a->rgba[i][0] - b->rgba[i][0]) + abs(a->rgba[i][2] - b->rgba[i][2]) > 2;
  return count;
}

TEST(test_lod_seams_have_no_cracks) {
  Fixture fixture;
  open_fixture(&fixture, get_step_dependent_height);
  for (int i = 0; i < 6; i++) {
    FrameParams params = make_clear_frame(20 + 30 * i, -38);
    params.pose.position.x = 1e6 + i * 7.3;
    params.pose.position.z = -i * 11.9;
    params.pose.heading_deg = (float)i * 65;
    render_frame(&fixture, &params);
    assert_int_equal(count_sky_pixels(&fixture), 0);
  }
  close_fixture(&fixture);
}

TEST(test_nodata_region_leaves_a_hole_of_the_same_size) {
  Fixture fixture;
  open_fixture(&fixture, get_height_with_hole);
  FrameParams params = make_clear_frame(20, -90);
  params.pose.fov_y_deg = 90;
  render_frame(&fixture, &params);
  assert_between(sqrt(count_sky_pixels(&fixture) / M_PI) * 40 / HEIGHT, 9.9, 10.7);
  close_fixture(&fixture);
}

TEST(test_bounded_terrain_is_surrounded_by_a_plain) {
  Fixture fixture;
  SwardTerrain terrain = make_terrain(&fixture, get_flat_height);
  terrain.bounds = (SwardRect){-10, -10, 10, 10};
  assert_true(isnan(sample_terrain_height(&terrain, 11, 0)));
  open_fixture_with_terrain(&fixture, &terrain, WGPUTextureFormat_RGBA8Unorm);
  const FrameParams params = make_clear_frame(40, -90);
  render_frame(&fixture, &params);
  const uint8_t *inside = get_pixel(&fixture, CENTRE_X, CENTRE_Y), *outside = get_pixel(&fixture, 5, 5);
  assert_true(inside[0] > inside[1]);
  assert_true(outside[1] > outside[0] && outside[1] > outside[2]);
  close_fixture(&fixture);
}

TEST(test_camera_move_rebuilds_few_chunks_and_matches_a_new_renderer) {
  Fixture moved, fresh;
  open_fixture(&moved, get_ridge_height);
  open_fixture(&fresh, get_ridge_height);
  FrameParams params = make_clear_frame(30, -20);
  render_frame(&moved, &params);
  const uint32_t initial_patch_count = moved.patch_count;
  params.pose.position.x -= 9;
  render_frame(&moved, &params);
  render_frame(&fresh, &params);
  assert_between(moved.patch_count - initial_patch_count, 1, initial_patch_count * 0.1);
  assert_int_equal(count_different_pixels(&moved, &fresh), 0);
  close_fixture(&moved);
  close_fixture(&fresh);
}

TEST(test_ridge_casts_a_shadow_only_away_from_the_sun) {
  Fixture fixture;
  open_fixture(&fixture, get_ridge_height);
  FrameParams params = make_clear_frame(30, -90);
  params.pose.position.x = 5;
  params.sun_elevation_deg = 30; /* the shadow ends at x = 4.6 */
  params.sun_azimuth_deg = 270;
  render_frame(&fixture, &params);
  const int lit = get_pixel(&fixture, CENTRE_X + 8, CENTRE_Y)[0];
  assert_between(get_pixel(&fixture, CENTRE_X - 10, CENTRE_Y)[0], 10, lit * 0.75);
  params.sun_azimuth_deg = 90;
  render_frame(&fixture, &params);
  assert_between(get_pixel(&fixture, CENTRE_X - 10, CENTRE_Y)[0], lit * 0.85, 255);
  close_fixture(&fixture);
}

TEST(test_sky_colour_follows_the_sun_elevation) {
  Fixture fixture;
  open_fixture(&fixture, get_flat_height);
  FrameParams params = make_clear_frame(2, 0);
  params.sun_azimuth_deg = 20;
  params.sun_elevation_deg = 70;
  render_frame(&fixture, &params);
  const uint8_t *sky = get_pixel(&fixture, CENTRE_X, CENTRE_Y - 8);
  assert_between(sky[2] - sky[0], 30, 150);
  params.sun_elevation_deg = 3;
  render_frame(&fixture, &params);
  assert_between(sky[0] - sky[2], 30, 200);
  params.sun_elevation_deg = -30;
  render_frame(&fixture, &params);
  assert_between(sky[0] + sky[1] + sky[2], 10, 160);
  close_fixture(&fixture);
}

TEST(test_fog_hides_the_horizon) {
  Fixture fixture;
  open_fixture(&fixture, get_flat_height);
  FrameParams params = make_clear_frame(100, 0);
  params.visibility_m = 2000;
  params.sun_azimuth_deg = 15;
  render_frame(&fixture, &params);
  for (int x = 0; x < WIDTH; x++)
    for (int i = 0; i < 3; i++)
      assert_between(get_pixel(&fixture, x, CENTRE_Y - 1)[i] - get_pixel(&fixture, x, CENTRE_Y)[i], -3, 3);
  close_fixture(&fixture);
}

TEST(test_snow_cover_makes_the_ground_white) {
  Fixture fixture;
  open_fixture(&fixture, get_flat_height);
  FrameParams params = make_clear_frame(20, -90);
  params.snow_cover = 1;
  render_frame(&fixture, &params);
  for (int i = 0; i < PIXEL_COUNT; i++) assert_between(fixture.rgba[i][2], 170, 255);
  close_fixture(&fixture);
}

TEST(test_ground_green_amount_tints_the_ground) {
  Fixture fixture;
  SwardTerrain terrain = make_terrain(&fixture, get_flat_height);
  terrain.maps = 0;
  open_fixture_with_terrain(&fixture, &terrain, WGPUTextureFormat_RGBA8Unorm);
  FrameParams params = make_clear_frame(20, -90);
  render_frame(&fixture, &params);
  assert_true(fixture.rgba[0][1] < fixture.rgba[0][0]);
  params.ground_green_amount = 1;
  render_frame(&fixture, &params);
  for (int i = 0; i < PIXEL_COUNT; i++) assert_true(fixture.rgba[i][1] > fixture.rgba[i][0]);
  close_fixture(&fixture);
}

TEST(test_bgra_srgb_output_and_resize_give_the_same_image) {
  Fixture expected, actual;
  open_fixture(&expected, get_ridge_height);
  const SwardTerrain terrain = make_terrain(&actual, get_ridge_height);
  open_fixture_with_terrain(&actual, &terrain, WGPUTextureFormat_BGRA8UnormSrgb);
  const FrameParams params = renderer_get_default_frame();
  render_frame(&actual, &params);
  assert_true(renderer_resize(actual.renderer, 33, 700, nullptr) &&
              renderer_resize(actual.renderer, WIDTH, HEIGHT, nullptr));
  render_frame(&actual, &params);
  render_frame(&expected, &params);
  assert_int_equal(count_different_pixels(&expected, &actual), 0);
  close_fixture(&expected);
  close_fixture(&actual);
}

TEST(test_grass_is_drawn_and_counted) {
  Fixture fixture;
  open_fixture(&fixture, get_flat_height);
  assert_ok(sward_set_preset(fixture.field, "blades"));
  const FrameParams params = make_clear_frame(1.7, -40);
  render_frame(&fixture, &params);
  int green_count = 0;
  for (int i = 0; i < PIXEL_COUNT; i++) green_count += fixture.rgba[i][1] > fixture.rgba[i][0];
  assert_between(green_count, PIXEL_COUNT * 0.5, PIXEL_COUNT);
  SwardCounts counts;
  assert_true(renderer_read_counts(fixture.renderer, &counts, nullptr));
  assert_between(counts.plants, 100, 1e6);
  close_fixture(&fixture);
}

TEST(test_invalid_arguments_are_reported_and_change_nothing) {
  Fixture fixture;
  open_fixture(&fixture, get_flat_height);
  SwardMessage error;
  Image image;
  assert_false(renderer_resize(fixture.renderer, 0, 5, &error));
  assert_non_null(strstr(error.text, "0 x 5"));
  FrameParams params = make_clear_frame(NAN, 0);
  assert_false(renderer_render_image(fixture.renderer, &params, &image, &error));
  assert_non_null(strstr(error.text, "height"));
  params = make_clear_frame(2, 0);
  render_frame(&fixture, &params);
  assert_between(count_sky_pixels(&fixture), PIXEL_COUNT * 0.49, PIXEL_COUNT * 0.52);
  close_fixture(&fixture);
}

int main() {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_lod_seams_have_no_cracks),
      cmocka_unit_test(test_nodata_region_leaves_a_hole_of_the_same_size),
      cmocka_unit_test(test_bounded_terrain_is_surrounded_by_a_plain),
      cmocka_unit_test(test_camera_move_rebuilds_few_chunks_and_matches_a_new_renderer),
      cmocka_unit_test(test_ridge_casts_a_shadow_only_away_from_the_sun),
      cmocka_unit_test(test_sky_colour_follows_the_sun_elevation),
      cmocka_unit_test(test_fog_hides_the_horizon),
      cmocka_unit_test(test_snow_cover_makes_the_ground_white),
      cmocka_unit_test(test_ground_green_amount_tints_the_ground),
      cmocka_unit_test(test_bgra_srgb_output_and_resize_give_the_same_image),
      cmocka_unit_test(test_grass_is_drawn_and_counted),
      cmocka_unit_test(test_invalid_arguments_are_reported_and_change_nothing),
  };
  return cmocka_run_group_tests(tests, open_gpu, close_gpu);
}
