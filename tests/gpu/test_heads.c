/* Tests heads on blades: their geometry, their share of the blades, their light, and their part in the turf. */
#include "support/gpu/fixture.h"

static const char *const HEAD_SHAPES[] = {"ear", "panicle", "plume", "flower", nullptr};

/* The leaves and stems have no red, and the heads no green. */
static void setup_red_heads(void) {
  setup_single_layer("blades",
                     ".head.share=1 .head.length=0.15 .head.width=0.1 .head.colour=0.8,0,0 .head.centre=0.8,0,0");
  set_look_params(".colour.root=0,0.3,0 .colour.tip=0,0.3,0 .colour.pale=0,0.3,0 .light.sheen=0 .dry.tips=0");
}

static OffscreenFrame add_ambient_light(OffscreenFrame params) {
  params.light = (SwardLight){.to_sun = {0, 1, 0}, .sky = {PI, PI, PI}, .ground = {PI, PI, PI}};
  return params;
}

static uint32_t count_head_pixels(LinearImage image) {
  uint32_t count = 0;
  for (size_t i = 0; i < get_pixel_count(image); i++)
    count += is_plant_pixel(image, i) && image.pixels[i][0] > image.pixels[i][1];
  return count;
}

static double measure_head_area(OffscreenFrame params) {
  const LinearImage image = render_image(add_ambient_light(params));
  return count_head_pixels(image) / (double)get_pixel_count(image);
}

TEST(test_heads_are_on_top_of_their_stems_and_visible_from_every_side) {
  for (const char *const *shape = HEAD_SHAPES; *shape; shape++) {
    setup_red_heads();
    set_look_params(".head.shape=%s .head.stem=0.01 .lean=0", *shape);
    const SwardPlant plant = isolate_plant();
    for (int heading_rad = 0; heading_rad < 3; heading_rad++) {
      const LinearImage image = render_image(add_ambient_light(make_side_view(&plant, heading_rad, 256)));
      /* A row is 1/160 m, so the head starts at row 56. */
      assert_between(count_head_pixels(crop_rows(image, 0, 60)), 25, 500);
      assert_int_equal(count_head_pixels(crop_rows(image, 60, 256)), 0);
      assert_between(count_plant_pixels(crop_rows(image, 70, 120)), 50, 150);
    }
    assert_between(measure_head_area(make_top_down_view(plant.root.x, plant.root.z, 1.6f, 256)), 1e-4, 1e-2);
  }
}

TEST(test_head_lods_have_similar_areas) {
  for (const char *const *shape = HEAD_SHAPES; *shape; shape++) {
    setup_red_heads();
    set_look_params(".head.shape=%s .head.width=0.04 .head.length=%g .density=12", *shape,
                    **shape == 'f' ? 0.02 : 0.15);
    double areas[2];
    for (int is_fine = 0; is_fine < 2; is_fine++) {
      OffscreenFrame params = make_top_down_view(0, 0, 2, is_fine ? 1024 : 96);
      params.frame.eye =
          make_orthographic_camera((SwardPoint){0, 0.5, 0}, (float[]){0, 0.6f, 0.8f}, 2, 4, is_fine ? 1024 : 96);
      areas[is_fine] = measure_head_area(params);
    }
    assert_between(areas[0] / areas[1], 0.75, 1.33);
  }
}

TEST(test_head_share_and_second_share_select_plants) {
  setup_red_heads();
  set_look_params(".density=100 .head.share=0.3 .head.second_colour=0,0,0.8 .head.second_share=0.5 .clump.size=0.1");
  const PlantList plants = generate_plants_in_square(0, 0, 4);
  double red_count = 0, blue_count = 0;
  FOR_EACH_PLANT(plant, plants) {
    red_count += plant->tip_colour[0] > plant->tip_colour[1];
    blue_count += plant->tip_colour[2] > plant->tip_colour[1];
  }
  assert_between(red_count / plants.count, 0.12, 0.18);
  assert_between(blue_count / plants.count, 0.12, 0.18);
}

TEST(test_backlit_heads_glow_on_opaque_stems) {
  setup_red_heads();
  set_look_params(".density=30 .reach=12 .light.translucency=0 .head.shape=plume");
  OffscreenFrame params = make_perspective_view((SwardPoint){0, 1, 0}, 0, -15, 96);
  params.light = (SwardLight){.sun = {3, 3, 3}};
  offscreen_set_sun_direction(&params, 0, 10);
  const MeanColour translucent = compute_mean_colour(render_image(params), PIXELS_PLANTS);
  set_look_params(".head.translucency=0");
  const MeanColour opaque = compute_mean_colour(render_image(params), PIXELS_PLANTS);
  assert_true(translucent.rgb[0] > 4 * opaque.rgb[0]);
  assert_between(translucent.rgb[1] / opaque.rgb[1], 0.9, 1.1);
}

TEST(test_turf_has_the_colour_of_the_visible_heads) {
  setup_red_heads();
  set_look_params(".density=200 .head.share=0.3 .head.shape=ear .head.width=0.02 .head.height=1.2");
  const OffscreenFrame params = add_ambient_light(offscreen_make_frame(&(CameraPose){{0, 4, 0}, 0, -20, 10}, 64, 64));
  const MeanColour plants = compute_mean_colour(render_image(params), PIXELS_ALL);
  set_look_params(".reach=1");
  const MeanColour turf = compute_mean_colour(render_image(params), PIXELS_ALL);
  assert_between(turf.rgb[0] / plants.rgb[0], 0.75, 1.33);
  assert_between(turf.rgb[1] / plants.rgb[1], 0.75, 1.33);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      GPU_TEST(test_heads_are_on_top_of_their_stems_and_visible_from_every_side),
      GPU_TEST(test_head_lods_have_similar_areas),
      GPU_TEST(test_head_share_and_second_share_select_plants),
      GPU_TEST(test_backlit_heads_glow_on_opaque_stems),
      GPU_TEST(test_turf_has_the_colour_of_the_visible_heads),
  };
  return RUN_GPU_TESTS(tests);
}
