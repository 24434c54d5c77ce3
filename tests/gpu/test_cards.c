/* Tests the distribution of cards, and how they use the atlas and the ground colour. */
#include "support/gpu/fixture.h"

#include <string.h>

static constexpr int CELLS_PER_SIDE = 64;
static constexpr int BIN_COUNT = 10;

static void assert_uniform_histogram(const double counts[BIN_COUNT], double total) {
  for (int bin = 0; bin < BIN_COUNT; bin++) assert_between(counts[bin] * BIN_COUNT / total, 0.82, 1.18);
}

static double get_fractional_part(double value) { return value - floor(value); }

/* Returns twice the yaw, which is the same for a card that leans forwards or backwards. */
static double get_doubled_yaw_rad(const SwardPlant *card) { return 2 * atan2f(card->bend_rad[1], card->bend_rad[0]); }

TEST(test_cards_are_jittered_over_the_entire_cell) {
  setup_single_layer("cards", ".density=1");
  const PlantList plants = generate_plants_in_square(0, 0, CELLS_PER_SIDE);
  double x_histogram[BIN_COUNT] = {}, z_histogram[BIN_COUNT] = {};
  FOR_EACH_PLANT(plant, plants) {
    x_histogram[(int)(get_fractional_part(plant->root.x) * BIN_COUNT)]++;
    z_histogram[(int)(get_fractional_part(plant->root.z) * BIN_COUNT)]++;
  }
  assert_uniform_histogram(x_histogram, plants.count);
  assert_uniform_histogram(z_histogram, plants.count);
}

/* Rows of plants at any angle would cause a peak in the power spectrum, where white noise has a power of about 1. */
TEST(test_cards_show_no_grid_pattern_at_any_density) {
  const SwardRect area = {-CELLS_PER_SIDE / 2.0, -CELLS_PER_SIDE / 2.0, CELLS_PER_SIDE / 2.0, CELLS_PER_SIDE / 2.0};
  const double density_fractions[] = {1, 0.5, 0.25, 0.06};
  for (size_t i = 0; i < ARRAY_LENGTH(density_fractions); i++) {
    setup_single_layer("cards", ".density=1 field.growth=0.1 .growth.range=0.5,1");
    set_look_params(".growth.floor=%g", density_fractions[i]);
    const PlantList plants = generate_plants_in_square(0, 0, CELLS_PER_SIDE);
    assert_between(get_density_in(plants, area) / density_fractions[i], 0.9, 1.1);
    for (int wave_index = 1; wave_index < 9 * 17; wave_index++) {
      const int x_frequency = wave_index / 17, z_frequency = (wave_index + 8) % 17 - 8;
      double sum[2] = {};
      FOR_EACH_PLANT(plant, plants) {
        const double phase = 2 * PI * (x_frequency * plant->root.x + z_frequency * plant->root.z) / 8;
        if (is_plant_in(plant, area)) sum[0] += cos(phase), sum[1] += sin(phase);
      }
      assert_between((sum[0] * sum[0] + sum[1] * sum[1]) / count_plants_in(plants, area), 0, 12);
    }
  }
}

TEST(test_yaws_are_uniform_and_uncorrelated_with_neighbours) {
  setup_single_layer("cards", ".density=1 .lean=0.3");
  const PlantList plants = generate_plants_in_square(CELLS_PER_SIDE / 2.0, CELLS_PER_SIDE / 2.0, CELLS_PER_SIDE);
  static double yaws[CELLS_PER_SIDE][CELLS_PER_SIDE];
  double histogram[BIN_COUNT] = {};
  FOR_EACH_PLANT(plant, plants) {
    histogram[(int)(get_fractional_part(get_doubled_yaw_rad(plant) / (2 * PI)) * BIN_COUNT)]++;
    if (is_plant_in(plant, (SwardRect){0, 0, CELLS_PER_SIDE, CELLS_PER_SIDE}))
      yaws[(int)plant->root.z][(int)plant->root.x] = get_doubled_yaw_rad(plant);
  }
  assert_uniform_histogram(histogram, plants.count);
  for (int offset = 1; offset < 9 * 9; offset++) {
    double sum[2] = {};
    for (int i = 0; i < CELLS_PER_SIDE * CELLS_PER_SIDE; i++) {
      const double yaw_difference =
          yaws[i / CELLS_PER_SIDE][i % CELLS_PER_SIDE] -
          yaws[(i / CELLS_PER_SIDE + offset / 9) % CELLS_PER_SIDE][(i % CELLS_PER_SIDE + offset % 9) % CELLS_PER_SIDE];
      sum[0] += cos(yaw_difference), sum[1] += sin(yaw_difference);
    }
    assert_between(hypot(sum[0], sum[1]) / (CELLS_PER_SIDE * CELLS_PER_SIDE), 0, 0.06);
  }
}

static const char CELL_SET_PARAMS[] =
    ".atlas.name=cards .cells.green=2,5 .cells.dry=8,9 .cells.flower=14,14 .cells.plume=15,15 "
    ".cells.flower_share=0.1 .cells.plume_share=0.05";

TEST(test_atlas_cells_are_selected_with_the_configured_probabilities) {
  setup_single_layer("cards", CELL_SET_PARAMS);
  set_look_params(".dry.share=0.2");
  const PlantList plants = generate_plants_in_square(0, 0, 60);
  const double green_fraction = 0.8 * 0.85 / 4;
  const double expected[SWARD_MAX_ATLAS_CELLS] = {
      [2] = green_fraction, green_fraction, green_fraction, green_fraction, [8] = 0.1, 0.1, [14] = 0.08, 0.04};
  double actual[SWARD_MAX_ATLAS_CELLS] = {};
  FOR_EACH_PLANT(plant, plants) { actual[plant->cell] += 1.0 / plants.count; }
  for (size_t cell = 0; cell < ARRAY_LENGTH(actual); cell++)
    assert_between(actual[cell], 0.85 * expected[cell], 1.15 * expected[cell]);
}

static GroundSample sample_terrain_with_dry_east(double x_m, double) {
  return (GroundSample){.height_m = (float)x_m / 2, .splat = {0, 0, x_m > 0, 0}};
}

TEST(test_altitude_or_a_splat_channel_selects_dry_cells) {
  set_test_terrain(sample_terrain_with_dry_east, SWARD_MAP_SPLAT);
  const char *rules[] = {".dry.altitude=-0.5,0.5", ".dry.splat=b"};
  for (size_t i = 0; i < ARRAY_LENGTH(rules); i++) {
    setup_single_layer("cards", CELL_SET_PARAMS);
    set_look_params("%s", rules[i]);
    const PlantList plants = generate_plants_in_square(0, 0, 20);
    assert_true(plants.count > 1000);
    FOR_EACH_PLANT(plant, plants) {
      if (fabs(plant->root.x) > 1.1) assert_int_equal(plant->cell == 8 || plant->cell == 9, plant->root.x > 0);
    }
  }
}

TEST(test_snow_clusters_plants_and_leaves_gaps) {
  setup_single_layer("cards", ".density=2 .gate.range=0.6,0.7 .gate.amount=1 .gate.density=4 field.fine_size=8");
  for (int winter = 0; winter < 2; winter++) {
    set_look_params("season.winter=%d", winter);
    const PlantList plants = generate_plants_in_square(0, 0, 60);
    double empty_fraction = 0, dense_fraction = 0;
    for (int square_index = 0; square_index < 900; square_index++) {
      const int x = square_index % 30 * 2 - 30, z = square_index / 30 * 2 - 30;
      const double density = get_density_in(plants, (SwardRect){x, z, x + 2, z + 2});
      empty_fraction += (density == 0) / 900.0;
      dense_fraction += (density > 6) / 900.0;
    }
    assert_between(empty_fraction, 0.3 * winter, 0.8 * winter);
    assert_between(dense_fraction, 0.08 * winter, 0.5 * winter);
  }
}

static GroundSample sample_red_terrain(double, double) { return (GroundSample){.colour = {0.06f, 0.02f, 0.01f}}; }

static OffscreenFrame make_ambient_lit_view(void) {
  OffscreenFrame params = make_perspective_view((SwardPoint){0, 1.5, 0}, 0, -35, 96);
  params.light = (SwardLight){.to_sun = {0, 1, 0}, .sky = {3, 3, 3}, .ground = {3, 3, 3}};
  return params;
}

TEST(test_ground_colour_tints_plants_and_preserves_luminance) {
  set_test_terrain(sample_red_terrain, SWARD_MAP_COLOUR);
  for (const char *const *form = GRASS_FORMS; *form; form++) {
    setup_single_layer(*form, ".reach=12");
    const MeanColour untinted = compute_mean_colour(render_image(make_ambient_lit_view()), PIXELS_PLANTS);
    set_look_params(".colour.ground=1");
    const MeanColour tinted = compute_mean_colour(render_image(make_ambient_lit_view()), PIXELS_PLANTS);
    assert_between(tinted.luminance / untinted.luminance, 0.96, 1.04);
    assert_between(untinted.rgb[0] / untinted.rgb[1], 0, 1);
    assert_between(tinted.rgb[0] / tinted.rgb[1], 2.7, 3.3);
  }
}

/* Creates an atlas of two cells, a red and a blue triangle, each with its base on the bottom edge. */
static SwardAtlas *create_triangle_atlas(void) {
  constexpr int CELL_PX = 32;
  static uint8_t rgba[CELL_PX][2 * CELL_PX][4];
  for (int i = 0; i < 2 * CELL_PX * CELL_PX; i++) {
    const int x = i % (2 * CELL_PX), y = i / (2 * CELL_PX);
    const bool is_inside = fabs(x % CELL_PX - 15.5) < 0.45 * y;
    memcpy(rgba[y][x], (uint8_t[]){x < CELL_PX ? 200 : 0, 0, x < CELL_PX ? 0 : 200, is_inside ? 255 : 0}, 4);
  }
  SwardAtlas *atlas = nullptr;
  assert_ok(sward_atlas_load(&(SwardImage){rgba[0][0], 2 * CELL_PX, CELL_PX}, 2, 1, nullptr, &atlas, nullptr));
  return atlas;
}

static SwardAtlas *custom_atlas;

TEST(test_custom_atlas_is_drawn_upright_with_its_colours) {
  custom_atlas = create_triangle_atlas();
  assert_ok(sward_set_atlas(fixture.field, "triangles", custom_atlas));
  setup_single_layer(
      "cards", ".atlas.name=triangles .atlas.colour=1 .light.occlusion=0 .cells.flower_share=0 .cells.plume_share=0");
  const SwardPlant plant = isolate_plant();
  for (int cell = 0; cell < 2; cell++) {
    set_look_params(".cells.green=%d,%d", cell, cell);
    OffscreenFrame params = make_side_view(&plant, get_bend_heading_rad(&plant), 128);
    params.light = make_ambient_lit_view().light;
    const LinearImage image = render_image(params);
    const MeanColour mean = compute_mean_colour(image, PIXELS_PLANTS);
    assert_between(mean.rgb[cell ? 2 : 0] / (0.578 * 3 / PI), 0.95, 1.05);
    assert_between(mean.rgb[1] + mean.rgb[cell ? 0 : 2], 0, 0.01);
    /* The card covers 48 x 48 pixels. */
    assert_between(count_plant_pixels(crop_rows(image, 63, 64)), 38, 46);
    assert_between(count_plant_pixels(crop_rows(image, 28, 29)), 7, 14);
    assert_between(count_plant_pixels(image) / (0.45 * 48 * 48), 0.9, 1.1);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      GPU_TEST(test_cards_are_jittered_over_the_entire_cell),
      GPU_TEST(test_cards_show_no_grid_pattern_at_any_density),
      GPU_TEST(test_yaws_are_uniform_and_uncorrelated_with_neighbours),
      GPU_TEST(test_atlas_cells_are_selected_with_the_configured_probabilities),
      GPU_TEST(test_altitude_or_a_splat_channel_selects_dry_cells),
      GPU_TEST(test_snow_clusters_plants_and_leaves_gaps),
      GPU_TEST(test_ground_colour_tints_plants_and_preserves_luminance),
      GPU_TEST(test_custom_atlas_is_drawn_upright_with_its_colours),
  };
  const int failure_count = RUN_GPU_TESTS(tests);
  sward_atlas_destroy(custom_atlas);
  return failure_count;
}
