/* Tests that the instance budget is spent on plants that are drawn, and that the CPU's bounds drop none of them. */
#include "support/gpu/fixture.h"

#include <stdlib.h>

/* The budget of the low quality level, which keeps these tests small. */
static constexpr double BUDGET = 110000;

/* Sets `layer_count` default layers of blades at low quality. One of them draws about half of the budget in the view of
 * make_walk_view(). */
static void setup_blade_layers(uint32_t layer_count) {
  assert_ok(sward_set_quality(fixture.field, SWARD_QUALITY_LOW));
  assert_ok(sward_look_load_preset(fixture.look, "none"));
  for (uint32_t i = 0; i < layer_count; i++) set_look_params("layers.%u.form=blades", i);
}

static OffscreenFrame make_walk_view(double z_m, float heading_deg) {
  return offscreen_make_frame(&(CameraPose){{0, 1.7, z_m}, heading_deg, -8, 60}, 3840, 2160);
}

/* Generates a frame's instances, and returns their number. */
static double count_instances(OffscreenFrame params) {
  SwardCounts counts;
  assert_succeeds(offscreen_generate_plants(fixture.renderer, &params, &fixture.error));
  assert_succeeds(offscreen_read_plants(fixture.renderer, SWARD_VIEW_COLOUR, &counts, nullptr, &fixture.error));
  return counts.plants;
}

static float get_kept_fraction(void) { return sward_stats(fixture.field).kept_share; }

TEST(test_absent_layers_take_no_budget_and_no_tiles) {
  setup_blade_layers(1);
  const double single_count = count_instances(make_walk_view(0, 0));
  const uint32_t tile_count = sward_stats(fixture.field).tiles;
  setup_blade_layers(4);
  set_look_params("layers.1.rules.altitude=5000,6000 layers.2.rules.slope=30,90 layers.3.rules.splat=b");
  assert_true(count_instances(make_walk_view(0, 0)) == single_count);
  assert_true(get_kept_fraction() == 1);
  assert_int_equal(sward_stats(fixture.field).tiles, tile_count);
}

TEST(test_layers_that_divide_the_ground_by_noise_are_not_thinned) {
  setup_blade_layers(1);
  const double single_count = count_instances(make_walk_view(0, 0));
  assert_between(single_count, 0.3 * BUDGET, 0.9 * BUDGET);
  setup_blade_layers(4);
  for (int i = 0; i < 4; i++) set_look_params("layers.%d.rules.drift=%g,%g", i, i / 4.0, (i + 1) / 4.0);
  /* The weights of adjacent ranges sum to 1, so a lower count means that a bound has dropped plants. */
  assert_between(count_instances(make_walk_view(0, 0)) / single_count, 0.985, 1.015);
  assert_true(get_kept_fraction() == 1);
}

/* The splat channels take turns in stripes of 5 m, and the mask is 0.5 east of the origin. */
static GroundSample sample_striped_terrain(double x_m, double z_m) {
  GroundSample sample = {.mask = x_m > 0 ? 0.5f : 1};
  sample.splat[(uint64_t)(int64_t)floor(z_m / 5) % 4] = 1;
  return sample;
}

TEST(test_layers_that_divide_the_ground_by_splat_are_not_thinned) {
  set_test_terrain(sample_striped_terrain, SWARD_MAP_MASK | SWARD_MAP_SPLAT);
  setup_blade_layers(1);
  const double single_count = count_instances(make_walk_view(0, 0));
  setup_blade_layers(4);
  for (int i = 0; i < 4; i++) set_look_params("layers.%d.rules.splat=%c", i, "rgba"[i]);
  assert_between(count_instances(make_walk_view(0, 0)) / single_count, 0.985, 1.015);
  assert_true(get_kept_fraction() == 1);
}

/* The step is one cell wide, between two patches of the clipmap. */
static GroundSample sample_stepped_terrain(double x_m, double) {
  return (GroundSample){.height_m = x_m > -0.1 ? 0.25f : 0};
}

TEST(test_a_slope_between_two_patches_keeps_its_plants) {
  set_test_terrain(sample_stepped_terrain, 0);
  setup_single_layer("blades", ".density=400 .rules.slope=20,90");
  assert_between(get_density_in(generate_plants_in_square(0, 0, 8), (SwardRect){-0.25, -4, 0, 4}), 360, 440);
}

/* The ridge hides the distant plants in half of the view. */
static GroundSample sample_ridge_terrain(double x_m, double z_m) {
  return (GroundSample){.height_m = (float)(x_m > 0 ? 3 * exp(-(z_m + 12) * (z_m + 12) / 18) : 0)};
}

static GroundSample sample_flat_terrain(double, double) { return (GroundSample){}; }

TEST(test_a_thinned_view_draws_its_budget) {
  setup_blade_layers(1);
  set_look_params(".density=4000 .thin_px=0.2");
  for (const GroundSampler *sampler = (GroundSampler[]){sample_flat_terrain, sample_ridge_terrain, nullptr}; *sampler;
       sampler++) {
    set_test_terrain(*sampler, 0);
    assert_between(count_instances(make_walk_view(0, 0)) / BUDGET, 0.9, 1.08);
    assert_between(get_kept_fraction(), 0.001, 0.9);
  }
}

TEST(test_a_disc_of_sliver_triangles_is_not_thinned) {
  enum : size_t { SECTOR_COUNT = 1024 };
  float (*positions)[3][3] = free_on_teardown(calloc(SECTOR_COUNT, sizeof *positions));
  for (size_t i = 0; i < SECTOR_COUNT; i++) {
    for (size_t end = 0; end < 2; end++) {
      const double angle_rad = 2 * PI * (double)(i + end) / SECTOR_COUNT;
      positions[i][1 + end][0] = (float)(100 * sin(angle_rad));
      positions[i][1 + end][2] = (float)(100 * cos(angle_rad));
    }
  }
  setup_blade_layers(1);
  set_look_params(".reach=70");
  const double terrain_count = count_instances(make_walk_view(20, 0));
  SwardSurfaceDesc description = {.mesh.world_from_mesh = {[0] = 1, [5] = 1, [10] = 1, [15] = 1}};
  description.mesh.positions = **positions;
  description.mesh.vertex_count = 3 * SECTOR_COUNT;
  SwardSurface *surface;
  assert_ok(sward_surface_create(&description, nullptr, &surface, nullptr));
  assert_ok(sward_set_surface(fixture.field, surface));
  const double surface_count = count_instances(make_walk_view(20, 0));
  const float kept_fraction = get_kept_fraction();
  set_test_terrain(sample_flat_terrain, 0);
  sward_surface_destroy(surface);
  assert_true(kept_fraction == 1);
  assert_between(surface_count / terrain_count, 0.95, 1.05);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      GPU_TEST(test_absent_layers_take_no_budget_and_no_tiles),
      GPU_TEST(test_layers_that_divide_the_ground_by_noise_are_not_thinned),
      GPU_TEST(test_layers_that_divide_the_ground_by_splat_are_not_thinned),
      GPU_TEST(test_a_slope_between_two_patches_keeps_its_plants),
      GPU_TEST(test_a_thinned_view_draws_its_budget),
      GPU_TEST(test_a_disc_of_sliver_triangles_is_not_thinned),
  };
  return RUN_GPU_TESTS(tests);
}
