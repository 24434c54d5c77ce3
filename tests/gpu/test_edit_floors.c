/* Tests that the instances and the turf of a surface show only the edits of their own floor. */
#include "support/gpu/interaction.h"

/* Floors of 20 x 20 m that are 3 m apart, a wall that faces +z, and a ramp at 30 degrees. */
static const float QUADS[][4][3] = {{{-10, 0, -10}, {-10, 0, 10}, {10, 0, 10}, {10, 0, -10}},
                                    {{-10, 3, -10}, {-10, 3, 10}, {10, 3, 10}, {10, 3, -10}},
                                    {{-10, 6, -10}, {-10, 6, 10}, {10, 6, 10}, {10, 6, -10}},
                                    {{-10, 8, -14}, {-10, 0, -14}, {10, 0, -14}, {10, 8, -14}},
                                    {{15, 0, -10}, {15, 0, 10}, {29, 8, 10}, {29, 8, -10}}};

/* find_matching_plant() ignores heights, which tell the plants of a wall apart. `plants` is sorted by x. */
static const SwardPlant *find_plant_at(const SwardPlant *plant, PlantList plants) {
  const SwardPlant *match = find_matching_plant(plant, plants);
  while (match && match > plants.items && match[-1].root.x >= plant->root.x) match--;
  for (; match && match < plants.items + plants.count && match->root.x <= plant->root.x; match++) {
    if (match->root.y == plant->root.y && match->root.z == plant->root.z) return match;
  }
  return nullptr;
}

static SwardSurface *set_building(void) {
  uint32_t indices[5 * 6];
  for (uint32_t i = 0; i < 5 * 6; i++) indices[i] = i / 6 * 4 + (uint32_t[]){0, 1, 2, 0, 2, 3}[i % 6];
  const SwardSurfaceDesc desc = {.mesh = {{[0] = 1, [5] = 1, [10] = 1, [15] = 1}, QUADS[0][0], indices, 20, 30},
                                 .align = 1};
  SwardSurface *surface = nullptr;
  assert_ok(sward_surface_create(&desc, nullptr, &surface, nullptr));
  assert_ok(sward_set_surface(fixture.field, surface));
  return surface;
}

static void destroy_building(SwardSurface *surface) {
  const SwardTerrain terrain = sward_terrain_default();
  assert_ok(sward_set_terrain(fixture.field, &terrain));
  sward_surface_destroy(surface);
}

/* Returns the mean colour of the ground around (0, 0, -5). */
static MeanColour measure_turf_colour(void) {
  const OffscreenFrame params = offscreen_make_frame(&(CameraPose){{0, 5, 0}, 0, -45, 2}, 16, 16);
  return compute_mean_colour(render_image(apply_uniform_light(params)), PIXELS_GROUND);
}

TEST(test_instances_show_the_edits_of_their_own_floor) {
  setup_interactive_layer("blades", "");
  SwardSurface *surface = set_building();
  const PlantList before = generate_plants_in_square(8, 0, 50);

  const SwardEdit edits[] = {make_stroke(SWARD_EDIT_REMOVE, (SwardPoint){0, 3, 0}, (SwardPoint){0, 3, 0}, 4),
                             make_stroke(SWARD_EDIT_CUT, (SwardPoint){1, 6, 0}, (SwardPoint){1, 6, 0}, 4),
                             make_stroke(SWARD_EDIT_REMOVE, (SwardPoint){2, 4, -14}, (SwardPoint){2, 4, -14}, 2.5f),
                             make_stroke(SWARD_EDIT_REMOVE, (SwardPoint){22, 4, 0}, (SwardPoint){22, 4, 0}, 5)};
  for (int i = 0; i < 4; i++) apply_edit(edits[i]);
  const PlantList after = generate_plants_in_square(8, 0, 50);
  uint32_t inside_counts[4] = {};
  FOR_EACH_PLANT(original, before) {
    const SwardPlant *edited = find_plant_at(original, after);
    bool is_outside = true;
    for (int i = 0; i < 4; i++) {
      const SwardPoint root = original->root, centre = edits[i].from;
      const double outside_m =
          hypot(hypot(root.x - centre.x, root.z - centre.z), root.y - centre.y) - edits[i].radius_m;
      if (i < 2 && fabs(root.y - centre.y) > 1) continue;
      is_outside &= outside_m > 0.6;
      if (outside_m > -0.6) continue;
      inside_counts[i]++;
      assert_true(edits[i].kind == SWARD_EDIT_REMOVE ? !edited
                                                     : !edited || edited->height_m < 0.5f * original->height_m);
    }
    if (is_outside) assert_true(edited && edited->height_m == original->height_m);
  }
  for (int i = 0; i < 4; i++) assert_between(inside_counts[i], 100, 2000);
  destroy_building(surface);
}

TEST(test_turf_shows_the_edits_of_its_own_floor) {
  /* The fixture draws its ground at height 0, which is the lowest floor. */
  setup_single_layer("blades", ".density=200 .reach=1");
  SwardSurface *surface = set_building();
  const MeanColour original = measure_turf_colour();
  apply_edit(make_stroke(SWARD_EDIT_REMOVE, (SwardPoint){0, 3, -5}, (SwardPoint){0, 3, -5}, 4));
  assert_false(colours_differ(measure_turf_colour().rgb, original.rgb, 0.002f));
  apply_edit(make_stroke(SWARD_EDIT_REMOVE, (SwardPoint){0, 0, -5}, (SwardPoint){0, 0, -5}, 4));
  assert_true(colours_differ(measure_turf_colour().rgb, original.rgb, 0.03f));
  destroy_building(surface);
}

int main(void) {
  const struct CMUnitTest tests[] = {GPU_TEST(test_instances_show_the_edits_of_their_own_floor),
                                     GPU_TEST(test_turf_shows_the_edits_of_its_own_floor)};
  return RUN_GPU_TESTS(tests);
}
