/* Tests that frustum and horizon culling remove only invisible plants. */
#include "offscreen/supersample.h"
#include "support/gpu/fixture.h"

static constexpr int IMAGE_PX = 128;
static constexpr int REGION_PX = 16;
static constexpr int REGIONS_PER_SIDE = IMAGE_PX / REGION_PX;

/* Clipping shifts edges slightly, so only a difference that fills a block of 2 x 2 pixels fails. */
static void assert_region_matches(LinearImage full_image, LinearImage region_image, PixelRegion region) {
  for (uint32_t i = 0; i < (REGION_PX - 1) * (REGION_PX - 1); i++) {
    uint32_t differing_count = 0;
    for (uint32_t corner = 0; corner < 4; corner++) {
      const uint32_t x = i % (REGION_PX - 1) + corner % 2, y = i / (REGION_PX - 1) + corner / 2;
      differing_count +=
          colours_differ(region_image.pixels[y * REGION_PX + x],
                         full_image.pixels[(region.offset[1] + y) * IMAGE_PX + region.offset[0] + x], 0.02f);
    }
    assert_between(differing_count, 0, 3);
  }
}

/* Each region has a narrower frustum, so incorrect culling at its edges differs from the full image. */
static void assert_regions_match_full_image(OffscreenFrame params) {
  const LinearImage full_image = render_image(params);
  assert_between(count_plant_pixels(full_image), 0.05 * IMAGE_PX * IMAGE_PX, 0.95 * IMAGE_PX * IMAGE_PX);
  for (uint32_t i = 0; i < REGIONS_PER_SIDE * REGIONS_PER_SIDE; i += 3) {
    const PixelRegion region = {{i % REGIONS_PER_SIDE * REGION_PX, i / REGIONS_PER_SIDE * REGION_PX},
                                {REGION_PX, REGION_PX}};
    assert_region_matches(full_image, render_image(offscreen_crop_frame(&params, region, 1)), region);
  }
}

static GroundSample sample_sloped_terrain(double x_m, double z_m) {
  return (GroundSample){.height_m = (float)(1.5 * sin(x_m / 2) * sin(z_m / 3))};
}

static const char HIGH_VARIANCE_PARAMS[] =
    ".reach=15 .density=2 .height_jitter=0.8 .width_jitter=0.8 .lean=1.2 .root_depth=0.3 "
    ".growth.height=0.8 .thin_px=12 wind.strength=3";

TEST(test_frustum_culling_changes_no_pixel) {
  set_test_terrain(sample_sloped_terrain, 0);
  for (const char *const *form = GRASS_FORMS; *form; form++) {
    /* Identical plants all attain the culling bound, and high variance exercises each of its terms. */
    for (int has_variance = 0; has_variance < 2; has_variance++) {
      setup_single_layer(*form, has_variance ? HIGH_VARIANCE_PARAMS
                                             : ".reach=15 .density=2 .height=2.5 .lean=0.1 .colour.jitter=0.9");
      if (is_blades(*form))
        set_look_params(".width=0.2 .fullness=1 .clump.height=%g .clump.dome=%g", 0.8 * has_variance,
                        0.8 * has_variance);
      for (int is_eye_high = 0; is_eye_high < 2; is_eye_high++) {
        OffscreenFrame params =
            make_perspective_view((SwardPoint){0, is_eye_high ? 7 : 2.5, 0}, 50, is_eye_high ? -80 : -15, IMAGE_PX);
        params.has_ground = false;
        assert_regions_match_full_image(params);
      }
    }
  }
}

TEST(test_shadow_caster_outside_the_view_frustum_is_drawn) {
  setup_single_layer("tufts", ".reach=15 .density=0.5 .height=1.2 .cast=all");
  OffscreenFrame params = make_perspective_view((SwardPoint){0, 6, 0}, 0, -70, IMAGE_PX);
  offscreen_set_sun_direction(&params, 60, 15);
  params.shadow.width_m = 16;
  assert_regions_match_full_image(params);
}

/* Uneven terrain with a ridge at z = -20, which has a narrow gap and a nodata area. */
static GroundSample sample_ridge_terrain(double x_m, double z_m) {
  const double roughness_m = 0.5 * sin(x_m / 1.3) * sin(z_m / 1.7), gap = fmin(fabs(x_m - 1.5), 1);
  const bool is_nodata = fabs(x_m + 7) < 1.5 && fabs(z_m + 20) < 8;
  return (GroundSample){.height_m =
                            is_nodata ? NAN : (float)(roughness_m + 5 * gap * exp(-(z_m + 20) * (z_m + 20) / 18))};
}

static bool is_occluded_by_terrain(SwardPoint eye, SwardPoint point) {
  const int step_count = (int)(get_distance_m(eye, point) / 0.05);
  for (int step = 1; step < step_count; step++) {
    const double t = (double)step / step_count;
    if (sample_ridge_terrain(eye.x + (point.x - eye.x) * t, eye.z + (point.z - eye.z) * t).height_m >
        eye.y + (point.y - eye.y) * t)
      return true;
  }
  return false;
}

TEST(test_horizon_culling_removes_only_occluded_plants) {
  SwardTerrain terrain = set_test_terrain(sample_ridge_terrain, 0);
  setup_single_layer("blades", ".reach=90 .density=2 .lean=0");
  const SwardPoint eyes[] = {{0, 1.7, 0}, {1.5, 1.7, 0}, {-7, 1.2, -5}, {4, 6, 3}};
  for (size_t i = 0; i < ARRAY_LENGTH(eyes); i++) {
    PlantList plants[2];
    for (int occludes = 0; occludes < 2; occludes++) {
      terrain.occludes = occludes;
      assert_ok(sward_set_terrain(fixture.field, &terrain));
      plants[occludes] = generate_plants(make_perspective_view(eyes[i], 0, 0, 8192));
    }
    assert_between(plants[1].count, 100, 0.8 * plants[0].count);
    FOR_EACH_PLANT(plant, plants[0]) {
      const SwardPoint tip = {plant->root.x, plant->root.y + plant->height_m, plant->root.z};
      if (!find_matching_plant(plant, plants[1]) && !is_occluded_by_terrain(eyes[i], tip))
        fail_msg("the culled plant at (%g, %g) is visible from eyes[%zu]", tip.x, tip.z, i);
    }
  }
}

TEST(test_horizon_culling_is_disabled_away_from_the_eye_and_below_the_terrain) {
  set_test_terrain(sample_ridge_terrain, 0);
  setup_single_layer("blades", ".reach=90 .density=2");
  const SwardRect behind_ridge = {6, -50, 16, -40};
  OffscreenFrame params = make_perspective_view((SwardPoint){4, 1.7, 0}, 0, 0, 8192);
  assert_int_equal(count_plants_in(generate_plants(params), behind_ridge), 0);
  const SwardCamera second_camera = make_perspective_view((SwardPoint){4, 25, 0}, 0, -30, 8192).frame.eye;
  params.camera = &second_camera;
  assert_between(get_density_in(generate_plants(params), behind_ridge), 1.8, 2.2);
  assert_between(
      get_density_in(generate_plants(make_perspective_view((SwardPoint){4, -2, 0}, 0, 0, 8192)), behind_ridge), 1.8,
      2.2);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      GPU_TEST(test_frustum_culling_changes_no_pixel),
      GPU_TEST(test_shadow_caster_outside_the_view_frustum_is_drawn),
      GPU_TEST(test_horizon_culling_removes_only_occluded_plants),
      GPU_TEST(test_horizon_culling_is_disabled_away_from_the_eye_and_below_the_terrain),
  };
  return RUN_GPU_TESTS(tests);
}
