/* Tests plants on triangle meshes that are not heightfields. */
#include "support/gpu/interaction.h"
#include "support/surface_fixtures.h"

#include <string.h>

static const SwardRect UNBOUNDED_AREA = {-1e9, -1e9, 1e9, 1e9};

static SwardSurface *current_surface;

static void set_test_surface(SwardSurfaceDesc desc) {
  SwardSurface *created = nullptr;
  assert_succeeds(sward_surface_create(&desc, nullptr, &created, &fixture.error) == SWARD_OK);
  assert_ok(sward_set_surface(fixture.field, created));
  sward_surface_destroy(current_surface);
  current_surface = created;
}

static uint32_t count_floor_plants(PlantList plants, double min_y_m, double max_y_m) {
  uint32_t count = 0;
  FOR_EACH_PLANT(plant, plants) count += plant->root.y > min_y_m && plant->root.y < max_y_m && plant->root.z > -11;
  return count;
}

TEST(test_floors_have_full_density_and_walls_require_normal_alignment) {
  for (const char *const *form = GRASS_FORMS; *form; form++) {
    setup_single_layer(*form, ".rules.slope=0,60");
    set_test_surface(make_building_desc());
    const PlantList upright = generate_plants_in_square(0, 0, 30);
    assert_between(count_floor_plants(upright, -0.01, 0.01), 1520, 1620);
    assert_between(count_floor_plants(upright, 2.99, 3.01), 1520, 1620);
    assert_int_equal(count_plants_in(upright, (SwardRect){-99, -99, 99, -11}), 0);
  }
  SwardSurfaceDesc desc = make_building_desc();
  desc.align = 1;
  set_test_surface(desc);
  const PlantList aligned = generate_plants_in_square(0, 0, 30);
  assert_between(count_plants_in(aligned, (SwardRect){-10, -12.01, 10, -11.99}), 225, 245);
  FOR_EACH_PLANT(plant, aligned) assert_between(plant->up[plant->root.z < -11 ? 2 : 1], 0.999, 1.001);

  desc.align = 0.5f;
  set_test_surface(desc);
  const PlantList blended = generate_plants_in_square(0, 0, 30);
  assert_true(count_plants_in(blended, (SwardRect){-99, -99, 99, -11}) > 200);
  FOR_EACH_PLANT(plant, blended) {
    if (plant->root.z < -11) assert_between(plant->up[1], 0.70, 0.715);
  }
}

/* Fails unless blades extend beyond each quadrant of the silhouette of the sphere of radius 5 m at x = 1e6. */
static void assert_blades_surround_silhouette(const float to_camera[3]) {
  OffscreenFrame params = make_perspective_view((SwardPoint){}, 0, 0, 128);
  params.frame.eye = make_orthographic_camera((SwardPoint){1e6, 0, 0}, to_camera, 12.8f, 10, 128);
  params.has_ground = false;
  const LinearImage image = render_image(params);
  uint32_t outside_counts[4] = {};
  for (uint32_t i = 0; i < 128 * 128; i++) {
    const uint32_t column = i % 128, row = i / 128;
    const double radius_m = hypot(column - 63.5, row - 63.5) / 10;
    if (!is_plant_pixel(image, i)) continue;
    assert_true(radius_m < 5.7);
    outside_counts[column / 64 + row / 64 * 2] += radius_m > 5.2;
  }
  for (int quadrant = 0; quadrant < 4; quadrant++) assert_true(outside_counts[quadrant] > 30);
}

TEST(test_sphere_has_uniform_density_and_radial_plants) {
  setup_single_layer("blades", ".density=20");
  SwardSurfaceDesc desc = make_sphere_desc(5);
  desc.mesh.world_from_mesh[12] = 1e6;
  set_test_surface(desc);
  const PlantList plants = generate_plants_in_square(1e6, 0, 14);
  /* Spherical zones of equal height have equal area. */
  uint32_t zone_counts[10] = {};
  FOR_EACH_PLANT(plant, plants) {
    const double from_centre[3] = {plant->root.x - 1e6, plant->root.y, plant->root.z};
    assert_between(get_distance_m(plant->root, (SwardPoint){1e6, 0, 0}), 4.97, 5.01);
    for (int i = 0; i < 3; i++) assert_between(plant->up[i] - from_centre[i] / 5, -0.01, 0.01);
    zone_counts[(int)fmin(fmax(from_centre[1] + 5, 0), 9)]++;
  }
  for (int i = 0; i < 10; i++) assert_between(zone_counts[i], 0.93 * 628, 1.03 * 628);

  const float to_cameras[][3] = {{0, 1, 0}, {0, -1, 0}, {1, 0, 0}};
  for (size_t i = 0; i < ARRAY_LENGTH(to_cameras); i++) assert_blades_surround_silhouette(to_cameras[i]);
}

TEST(test_vertex_density_and_density_map_scale_the_density) {
  setup_single_layer("cards", ".density=16");
  SwardSurfaceDesc desc = make_surface_desc(BUILDING_POSITIONS[0], 4, BUILDING_INDICES, 6);
  desc.density = (float[]){0, 0, 1, 1};
  set_test_surface(desc);
  const PlantList ramp = generate_plants_in_square(0, 0, 30);
  for (int interval_index = 0; interval_index < 4; interval_index++) {
    const double x_m = 5.0 * interval_index - 10;
    assert_between(get_density_in(ramp, (SwardRect){x_m, -10, x_m + 5, 10}), 4 * interval_index + 1.4,
                   4 * interval_index + 2.4);
  }

  uint8_t map[16][4] = {{}};
  for (int row = 0; row < 8; row++) map[row][0] = 255;
  desc.density = nullptr;
  desc.uvs = (float[]){0, 0, 0, 1, 1, 1, 1, 0};
  desc.density_map = (SwardImage){map[0], 1, 16};
  set_test_surface(desc);
  const PlantList halved = generate_plants_in_square(0, 0, 30);
  assert_between(get_density_in(halved, (SwardRect){-10, -9, 10, -1}), 15, 16.5);
  assert_int_equal(count_plants_in(halved, (SwardRect){-10, 1, 10, 9}), 0);

  desc.density = (float[]){0, 0, 0, 0};
  set_test_surface(desc);
  assert_int_equal(generate_plants_in_square(0, 0, 30).count, 0);
}

/* Sets a flat surface of two triangles that cover 1 square kilometre. */
static void set_flat_surface(void) {
  static const float positions[4][3] = {{-500, 0, -500}, {-500, 0, 500}, {500, 0, 500}, {500, 0, -500}};
  set_test_surface(make_surface_desc(positions[0], 4, BUILDING_INDICES, 6));
}

TEST(test_flat_surface_matches_flat_terrain) {
  assert_ok(sward_look_load_preset(fixture.look, "meadow"));
  set_look_params("field.growth=1 field.fine=0 field.wide=0");
  const OffscreenFrame params = make_perspective_view((SwardPoint){3, 1.7, 4}, 30, -15, 160);
  const PlantList on_terrain = generate_plants(params);
  const LinearImage terrain_image = render_image(params);
  set_flat_surface();
  const PlantList on_mesh = generate_plants(params);
  const LinearImage mesh_image = render_image(params);
  assert_true(sward_stats(fixture.field).kept_share == 1);
  assert_between(on_mesh.count, 0.93 * on_terrain.count, 1.07 * on_terrain.count);
  assert_between(count_plant_pixels(mesh_image), 0.96 * count_plant_pixels(terrain_image),
                 1.04 * count_plant_pixels(terrain_image));
  for (PixelClass pixel_class = PIXELS_GROUND; pixel_class <= PIXELS_PLANTS; pixel_class++)
    assert_between(compute_mean_colour(mesh_image, pixel_class).luminance /
                       compute_mean_colour(terrain_image, pixel_class).luminance,
                   0.93, 1.07);
}

TEST(test_plants_are_stable_and_fade_out_gradually) {
  for (int is_sphere = 0; is_sphere < 2; is_sphere++) {
    setup_single_layer("blades", ".density=60 .thin_px=1 .reach=25");
    if (is_sphere == 0) set_flat_surface();
    if (is_sphere == 1) set_test_surface(make_sphere_desc(20));
    OffscreenFrame params = make_top_down_view(0, 0, 400, 64);
    const SwardCamera overview_camera = params.frame.eye;
    params = make_perspective_view((SwardPoint){1, 1.7 + 20 * is_sphere, 2}, 0, -20, 256);
    params.camera = &overview_camera;
    PlantList previous = generate_plants(params);
    uint32_t removed_count = 0;
    for (int step = 0; step < 4; step++) {
      params.frame.eye.position.z -= 0.02;
      const PlantList current = generate_plants(params);
      FOR_EACH_PLANT(plant, previous) {
        if (get_distance_m(plant->root, previous.eye) > 23) continue;
        const SwardPlant *match = find_matching_plant(plant, current);
        removed_count += !match;
        assert_between((match ? match->height_m : 0) - plant->height_m, -0.17, 0.17);
      }
      previous = current;
    }
    assert_true(previous.count > 3000 && removed_count > 10);
  }
}

TEST(test_frustum_culling_keeps_every_visible_plant) {
  setup_single_layer("blades", ".density=40 .thin_px=0.5");
  SwardSurfaceDesc desc = make_sphere_desc(8);
  desc.align = 0.5f;
  set_test_surface(desc);
  OffscreenFrame params = make_perspective_view((SwardPoint){2, 9, 3}, -30, -35, 96);
  params.has_ground = false;
  const PlantList visible = generate_plants(params);
  const SwardCamera overview_camera = make_top_down_view(0, 0, 40, 64).frame.eye;
  params.camera = &overview_camera;
  const PlantList unculled = generate_plants(params);
  float clip_from_eye[16];
  camera_get_clip_from_local(&params.frame.eye, visible.eye, clip_from_eye);
  uint32_t inside_count = 0;
  FOR_EACH_PLANT(plant, unculled) {
    const double from_eye[3] = {plant->root.x - visible.eye.x, plant->root.y - visible.eye.y,
                                plant->root.z - visible.eye.z};
    double clip[4];
    for (int i = 0; i < 4; i++)
      clip[i] =
          clip_from_eye[i] * from_eye[0] + clip_from_eye[4 + i] * from_eye[1] + clip_from_eye[8 + i] * from_eye[2];
    if (fabs(clip[0]) > clip[3] + 0.3 || fabs(clip[1]) > clip[3] + 0.3) continue;
    assert_non_null(find_matching_plant(plant, visible));
    inside_count++;
  }
  assert_true(inside_count > 1000 && visible.count < 0.9 * unculled.count);
}

TEST(test_trampler_affects_only_the_floor_that_it_touches) {
  setup_single_layer("blades", ".density=30");
  set_test_surface(make_building_desc());
  assert_ok(sward_set_tramplers(fixture.field, &(SwardTrampler){{0, 3.5, 0}, {0, 3.5, 0}, 1, 1}, 1));
  const PlantList plants = generate_plants_in_square(0, 0, 6);
  uint32_t checked_count = 0;
  FOR_EACH_PLANT(plant, plants) {
    if (hypot(plant->root.x, plant->root.z) > 0.6) continue;
    assert_true(plant->root.y > 1 ? get_bend_rad(plant) > 1.3f : get_bend_rad(plant) < 0.4f);
    checked_count++;
  }
  assert_true(checked_count > 50);
}

TEST(test_surface_supports_props_backend_recreation_and_replacement_by_terrain) {
  setup_prop_layer("rock", ".density=0.2");
  set_test_surface(make_sphere_desc(10));
  OffscreenFrame params = make_top_down_view(0, 0, 26, 96);
  params.has_ground = false;
  const LinearImage image = render_image(params);
  assert_between(count_plants_in(generate_plants(params), UNBOUNDED_AREA), 200, 260);
  assert_true(count_plant_pixels(image) > 100);
  assert_succeeds(offscreen_recreate_backend(fixture.renderer, &fixture.error));
  assert_true(get_changed_fraction(image, render_image(params), 0) == 0);

  const SwardTerrain flat_terrain = sward_terrain_default();
  assert_ok(sward_set_terrain(fixture.field, &flat_terrain));
  const PlantList on_terrain = generate_plants(params);
  FOR_EACH_PLANT(plant, on_terrain) assert_between(plant->root.y, -0.01, 0.01);
}

static uint32_t list_props(SwardProp *out_props, uint32_t capacity, uint32_t layer_mask) {
  uint32_t count = 0;
  assert_ok(
      sward_list_props(fixture.field, (SwardRect){-1e7, -1e7, 1e7, 1e7}, layer_mask, out_props, capacity, &count));
  assert_true(count <= capacity);
  return count;
}

static const SwardPlant *find_plant_at(PlantList plants, SwardPoint root) {
  FOR_EACH_PLANT(plant, plants) {
    if (get_distance_m(plant->root, root) < 0.01) return plant;
  }
  return nullptr;
}

/* Noise, slope, altitude, vertex values and repeating maps of different sizes all decide which props exist. */
TEST(test_listed_props_match_the_instances_on_a_sphere_with_maps_and_parts) {
  static float uvs[SPHERE_VERTEX_COUNT][2], density[SPHERE_VERTEX_COUNT], splat[SPHERE_VERTEX_COUNT][4];
  static uint8_t pixels[35][4];
  static SwardProp props[2048];
  SwardSurfaceDesc desc = make_sphere_desc(10);
  for (size_t i = 0; i < SPHERE_VERTEX_COUNT; i++) {
    const float *position = desc.mesh.positions + 3 * i;
    memcpy(uvs[i], (float[]){1.7f * position[0], position[1] + position[2]}, sizeof *uvs);
    density[i] = 1 + position[0] * 1.5f;
    splat[i][1] = position[2];
  }
  for (uint32_t i = 0; i < 4 * ARRAY_LENGTH(pixels); i++) pixels[i / 4][i % 4] = (uint8_t)(255 - i * i * 37 % 200);
  desc.mesh.world_from_mesh[5] = 7;
  desc.mesh.world_from_mesh[12] = 1e5;
  desc.align = 0.4f;
  desc.uvs = uvs[0];
  desc.density = density;
  desc.splat = splat[0];
  desc.density_map = (SwardImage){pixels[0], 5, 7};
  desc.splat_map = (SwardImage){pixels[1], 3, 4};
  desc.part_triangle_counts = (uint32_t[]){1000, 0, 2 * RING_COUNT * SECTOR_COUNT - 1000};
  desc.part_count = 3;
  set_test_surface(desc);
  setup_prop_layer("rock", ".density=8 .rules.splat=g .rules.altitude=7.3,99 .root_depth=0 .growth.floor=0.2");
  set_look_params("%s", "field.growth=0.5 field.fine=0.5 field.wide=0.5");
  const PlantList instances = generate_plants_in_square(1e5, 0, 30);
  const uint32_t count = list_props(props, ARRAY_LENGTH(props), 1);
  uint32_t matching_count = 0;
  for (const SwardProp *prop = props; prop < props + count; prop++) {
    const SwardPlant *match = find_plant_at(instances, prop->root);
    if (!match) continue;
    matching_count += fabsf(match->height_m - prop->height_m) < 0.05f;
    for (int axis = 0; axis < 3; axis++) assert_between(match->up[axis] - prop->up[axis], -0.01, 0.01);
  }
  assert_between(count, 200, 1200);
  assert_between(instances.count, 0.99 * count, 1.01 * count);
  assert_between(matching_count, 0.97 * count, count);
}

TEST(test_footprints_clear_exactly_the_plants_of_their_own_floor) {
  setup_single_layer("blades", ".density=6");
  set_test_surface(make_building_desc());
  const PlantList without_props = generate_plants_in_square(0, 0, 30);
  set_look_params("%s", "layers.1.form=props layers.1.density=0.05 layers.1.mesh.name=rock layers.1.height=1 "
                        "layers.1.root_depth=0");
  const PlantList with_props = generate_plants_in_square(0, 0, 30);
  SwardProp props[64];
  const uint32_t prop_count = list_props(props, ARRAY_LENGTH(props), 2);
  uint32_t excluded_count = 0;
  FOR_EACH_PLANT(plant, without_props) {
    double signed_distance_m = INFINITY;
    for (const SwardProp *prop = props; prop < props + prop_count; prop++)
      signed_distance_m = fmin(signed_distance_m, get_distance_m(plant->root, prop->root) - prop->footprint_m);
    if (fabs(signed_distance_m) < 0.02) continue;
    assert_int_equal(find_plant_at(with_props, plant->root) != nullptr, signed_distance_m > 0);
    excluded_count += signed_distance_m < 0;
    SwardGrassAt grass;
    assert_ok(sward_query_grass(fixture.field, plant->root, &grass));
    assert_between(grass.ground_m - plant->root.y, -0.01, 0.01);
  }
  assert_between(excluded_count, 30, without_props.count / 2.0);
}

static float get_mean_tip_channel(PlantList plants, int channel) {
  float sum = 0;
  FOR_EACH_PLANT(plant, plants) sum += plant->tip_colour[channel];
  return sum / (float)plants.count;
}

static GroundSample sample_painted_terrain(double, double) {
  return (GroundSample){.mask = 1, .winter = 0.4f, .colour = {0.6f, 0.05f, 0.22f}, .splat = {0, 0, 0.6f, 0}};
}

TEST(test_maps_and_vertex_values_give_the_plants_of_the_same_terrain_maps) {
  setup_single_layer("blades", ".density=20 .rules.splat=b .colour.ground=1");
  set_test_terrain(sample_painted_terrain, SWARD_MAP_COLOUR | SWARD_MAP_SPLAT | SWARD_MAP_WINTER);
  const PlantList expected = generate_plants_in_square(0, 0, 16);
  SwardSurfaceDesc descs[2] = {make_surface_desc(BUILDING_POSITIONS[0], 4, BUILDING_INDICES, 6)};
  descs[1] = descs[0];
  descs[0].uvs = BUILDING_UVS[0];
  descs[0].colour_map = (SwardImage){(uint8_t[]){203, 63, 129, 0}, 1, 1};
  descs[0].splat_map = (SwardImage){(uint8_t[]){0, 0, 153, 0}, 1, 1};
  descs[0].winter_map = (SwardImage){(uint8_t[]){102, 0, 0, 0}, 1, 1};
  descs[1].colour = (float[]){0.6f, 0.05f, 0.22f, 0.6f, 0.05f, 0.22f, 0.6f, 0.05f, 0.22f, 0.6f, 0.05f, 0.22f};
  descs[1].splat = (float[16]){[2] = 0.6f, [6] = 0.6f, [10] = 0.6f, [14] = 0.6f};
  descs[1].winter = (float[]){0.4f, 0.4f, 0.4f, 0.4f};
  const SwardRect area = {-8, -8, 8, 8};
  for (size_t i = 0; i < ARRAY_LENGTH(descs); i++) {
    set_test_surface(descs[i]);
    const PlantList actual = generate_plants_in_square(0, 0, 16);
    assert_between(get_density_in(actual, area) / get_density_in(expected, area), 0.95, 1.05);
    for (int channel = 0; channel < 3; channel++)
      assert_between(get_mean_tip_channel(actual, channel) / get_mean_tip_channel(expected, channel), 0.93, 1.07);
  }
}

static MeanColour measure_distant_turf(void) {
  const OffscreenFrame params = offscreen_make_frame(&(CameraPose){{0, 30, 0}, 0, -11, 10}, 32, 32);
  return compute_mean_colour(render_image(apply_uniform_light(params)), PIXELS_GROUND);
}

TEST(test_turf_follows_the_splat_and_winter_maps_as_on_terrain) {
  setup_single_layer("blades", ".density=5 .reach=10 .rules.splat=b");
  set_test_terrain(sample_painted_terrain, SWARD_MAP_SPLAT | SWARD_MAP_WINTER);
  const MeanColour expected = measure_distant_turf();
  SwardSurfaceDesc desc = make_surface_desc(BUILDING_POSITIONS[0], 4, BUILDING_INDICES, 6);
  desc.uvs = BUILDING_UVS[0];
  desc.splat_map = (SwardImage){(uint8_t[]){0, 0, 153, 0}, 1, 1};
  set_test_surface(desc);
  assert_true(colours_differ(measure_distant_turf().rgb, expected.rgb, 0.02f));
  desc.winter_map = (SwardImage){(uint8_t[]){102, 0, 0, 0}, 1, 1};
  set_test_surface(desc);
  assert_false(colours_differ(measure_distant_turf().rgb, expected.rgb, 0.01f));
}

static int teardown_surface_fixture(void **state) {
  sward_surface_destroy(current_surface);
  return teardown_gpu_fixture(state);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      GPU_TEST(test_floors_have_full_density_and_walls_require_normal_alignment),
      GPU_TEST(test_sphere_has_uniform_density_and_radial_plants),
      GPU_TEST(test_vertex_density_and_density_map_scale_the_density),
      GPU_TEST(test_flat_surface_matches_flat_terrain),
      GPU_TEST(test_plants_are_stable_and_fade_out_gradually),
      GPU_TEST(test_frustum_culling_keeps_every_visible_plant),
      GPU_TEST(test_trampler_affects_only_the_floor_that_it_touches),
      GPU_TEST(test_listed_props_match_the_instances_on_a_sphere_with_maps_and_parts),
      GPU_TEST(test_footprints_clear_exactly_the_plants_of_their_own_floor),
      GPU_TEST(test_maps_and_vertex_values_give_the_plants_of_the_same_terrain_maps),
      GPU_TEST(test_turf_follows_the_splat_and_winter_maps_as_on_terrain),
      GPU_TEST(test_surface_supports_props_backend_recreation_and_replacement_by_terrain),
  };
  return cmocka_run_group_tests(tests, setup_gpu_fixture, teardown_surface_fixture);
}
