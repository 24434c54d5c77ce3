/* Renders every preset and seeded random scenes, and checks that the output is in range. */
#include "support/gpu/fixture.h"
#include "support/random_interaction.h"

TEST(test_every_preset_draws_plants) {
  for (uint32_t i = 0; sward_preset_name(i); i++) {
    assert_ok(sward_set_preset(fixture.field, sward_preset_name(i)));
    OffscreenFrame params = make_perspective_view((SwardPoint){0, 1.7, 0}, 0, -20, 64);
    params.shadow.width_m = 30;
    /* The eye's resolution selects the LOD. At 64 pixels, the shortest grass would be all turf. */
    const SwardCamera camera = params.frame.eye;
    params.camera = &camera;
    params.frame.eye.height_px = 256;
    if (count_plant_pixels(render_image(params)) == 0) fail_msg("preset \"%s\" draws no plant", sward_preset_name(i));
  }
}

static void assert_plants_in_range(PlantList plants) {
  FOR_EACH_PLANT(plant, plants) {
    assert_between(get_distance_m(plant->root, plants.eye), 0, 1e6);
    assert_between(plant->height_m, 0, 1000);
    assert_between(plant->width_m, 0, 2000);
    assert_between(plant->detail, 0, 3);
  }
}

TEST(test_random_scenes_produce_plants_and_pixels_in_range) {
  Random random = {4}, interaction_random = {5};
  uint32_t frame_count = 0, nonempty_frame_count = 0;
  for (int scene_index = 0; scene_index < 30; scene_index++) {
    randomize_look(&random, fixture.look);
    const SwardTerrain terrain = make_random_terrain(&random);
    assert_ok(sward_set_look(fixture.field, fixture.look));
    assert_ok(sward_set_terrain(fixture.field, &terrain));
    /* Higher quality levels differ only in the instance budget, which is slow on a software rasteriser. */
    assert_ok(sward_set_quality(fixture.field, (float)random_between(&random, 0, 0.3)));
    SwardPoint eye = {};
    for (int frame_index = 0; frame_index < 2; frame_index++, frame_count++) {
      OffscreenFrame params = make_perspective_view(eye, 0, 0, (uint32_t)random_between(&random, 1, 24));
      params.frame = make_random_frame(&random, &eye);
      apply_random_interaction(&interaction_random, fixture.field, eye);
      /* The eye's resolution selects the LOD, and a low-resolution copy of it draws the result. */
      SwardCamera camera = params.frame.eye;
      camera.height_px = (uint32_t)random_between(&random, 1, 24);
      params.camera = &camera;
      params.shadow =
          (OffscreenShadow){.centre = eye, .width_m = frame_index ? (float)random_between(&random, 50, 500) : 0};
      offscreen_set_sun_direction(&params, random_between(&random, 0, 360), random_between(&random, -20, 90));
      render_image(params);
      const PlantList plants = read_view_plants(SWARD_VIEW_COLOUR, params.frame.eye.position);
      assert_plants_in_range(plants);
      if (frame_index) assert_plants_in_range(read_view_plants(SWARD_VIEW_SHADOW, plants.eye));
      /* A view has room for four budgets, which are at most 137,000 at this quality. */
      assert_between(plants.count, 0, 4 * 137000);
      nonempty_frame_count += plants.count > 0;
    }
  }
  assert_between(nonempty_frame_count, frame_count / 3.0, frame_count);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      GPU_TEST(test_every_preset_draws_plants),
      GPU_TEST(test_random_scenes_produce_plants_and_pixels_in_range),
  };
  return RUN_GPU_TESTS(tests);
}
