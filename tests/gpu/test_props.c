/* Tests the pose, LOD, shadows and lighting of props, with built-in and custom meshes. */
#include "support/gpu/interaction.h"

#include <string.h>

/* A unit quad in the plane z = 0, with its bottom edge centred on the origin. */
static constexpr float QUAD_POSITIONS[] = {-0.5f, 0, 0, 0.5f, 0, 0, 0.5f, 1, 0, -0.5f, 1, 0};
static const uint32_t QUAD_INDICES[] = {0, 1, 2, 0, 2, 3};

static SwardMesh *custom_mesh;

/* Registers the quad, with the attributes of `desc`, as the mesh "host", and destroys the previous one. */
static void register_quad_mesh(SwardMeshDesc desc) {
  desc.positions = QUAD_POSITIONS;
  desc.indices = QUAD_INDICES;
  desc.vertex_count = 4;
  desc.triangle_count = 2;
  SwardMesh *mesh = nullptr;
  assert_succeeds(sward_mesh_create(&desc, &mesh, &fixture.error) == SWARD_OK);
  assert_ok(sward_set_mesh(fixture.field, "host", mesh));
  sward_mesh_destroy(custom_mesh);
  custom_mesh = mesh;
}

static SwardProp isolate_prop(void) {
  const SwardPoint root = isolate_plant().root;
  SwardProp prop;
  uint32_t count = 0;
  assert_ok(sward_list_props(fixture.field, (SwardRect){root.x - 1, root.z - 1, root.x + 1, root.z + 1}, 1, &prop, 1,
                             &count));
  assert_int_equal(count, 1);
  return prop;
}

/* Returns a uniformly lit view from the prop's local +z, 1.6 m wide and centred at half its height. */
static OffscreenFrame make_front_view(const SwardProp *prop, uint32_t size_px) {
  const SwardPlant centre = {.root = {prop->root.x, prop->root.y + prop->height_m / 2, prop->root.z}};
  return apply_uniform_light(make_side_view(&centre, -prop->yaw_rad, size_px));
}

TEST(test_custom_mesh_is_drawn_with_its_colours_and_the_listed_size_and_yaw) {
  register_quad_mesh((SwardMeshDesc){.colours = (float[]){0.8f, 0, 0, 0, 0, 0.8f, 0, 0, 0.8f, 0.8f, 0, 0}});
  setup_prop_layer("host", ".height=0.8 .width_jitter=0.4");
  const SwardProp prop = isolate_prop();
  const LinearImage image = render_image(make_front_view(&prop, 64));
  assert_between(count_plant_pixels(image) / (prop.height_m * prop.girth_m * 40 * 40), 0.94, 1.06);
  assert_false(colours_differ(compute_mean_colour(image, PIXELS_PLANTS).rgb, (float[]){0.4f, 0, 0.4f}, 0.02f));
  assert_between(image.pixels[32 * 64 + 26][0] - image.pixels[32 * 64 + 26][2], 0.1, 0.8);
  OffscreenFrame edge_on = make_front_view(&prop, 64);
  edge_on.frame.eye = make_side_view(&(SwardPlant){.root = prop.root}, PI / 2 - prop.yaw_rad, 64).frame.eye;
  assert_int_equal(count_plant_pixels(render_image(edge_on)), 0);
}

TEST(test_mesh_image_colours_and_alpha_tests_until_it_is_removed) {
  static uint8_t pixels[32 * 32][4];
  for (size_t i = 0; i < ARRAY_LENGTH(pixels); i++) {
    const bool is_top = i < ARRAY_LENGTH(pixels) / 2, is_left = i % 32 < 16;
    memcpy(pixels[i], (uint8_t[]){is_top ? 255 : 0, is_top ? 0 : 255, 0, is_top || is_left ? 255 : 0}, 4);
  }
  register_quad_mesh((SwardMeshDesc){.uvs = (float[]){0, 1, 1, 1, 1, 0, 0, 0}, .image = {pixels[0], 32, 32}});
  setup_prop_layer("host", ".height=0.8");
  const SwardProp prop = isolate_prop();
  const LinearImage image = render_image(make_front_view(&prop, 64));
  assert_between(count_plant_pixels(image), 0.72 * 32 * 32, 0.78 * 32 * 32);
  assert_false(colours_differ(image.pixels[24 * 64 + 40], (float[]){1, 0, 0}, 0.02f));
  assert_false(colours_differ(image.pixels[40 * 64 + 24], (float[]){0, 1, 0}, 0.02f));
  assert_false(is_plant_pixel(image, 40 * 64 + 40));
  register_quad_mesh((SwardMeshDesc){});
  const LinearImage untextured = render_image(make_front_view(&prop, 64));
  assert_int_equal(count_plant_pixels(untextured), 32 * 32);
  assert_false(colours_differ(compute_mean_colour(untextured, PIXELS_PLANTS).rgb, (float[]){1, 1, 1}, 0.02f));
}

static GroundSample sample_ramp_terrain(double x_m, double) { return (GroundSample){.height_m = (float)(0.5 * x_m)}; }

TEST(test_props_align_to_the_slope_by_the_configured_weight) {
  set_test_terrain(sample_ramp_terrain, 0);
  register_quad_mesh((SwardMeshDesc){});
  for (int halves = 0; halves <= 2; halves++) {
    setup_prop_layer("host", ".height=0.6");
    set_look_params(".mesh.align=%g", halves / 2.0);
    const SwardProp prop = isolate_prop();
    assert_between(prop.up[0] + halves / 2.0 * sin(atan(0.5)), -0.005, 0.005);
    /* The quad's centre is at half its height along its up vector. A pixel is 1.25 cm wide. */
    const LinearImage image = render_image(make_side_view(&(SwardPlant){.root = prop.root}, 0, 128));
    double position_sum_m[2] = {};
    for (size_t i = 0; i < get_pixel_count(image); i++) {
      const size_t column = i % 128, row = i / 128;
      position_sum_m[0] += is_plant_pixel(image, i) * ((double)column - 63.5) / 80;
      position_sum_m[1] += is_plant_pixel(image, i) * (63.5 - (double)row) / 80;
    }
    for (int i = 0; i < 2; i++)
      assert_between(position_sum_m[i] / count_plant_pixels(image) - 0.3 * prop.up[i], -0.015, 0.015);
  }
}

/* Returns whether the vertical line through (`x_m`, `z_m`) intersects the quad mesh in the pose of `prop`. */
static bool is_under_quad(const SwardProp *prop, double x_m, double z_m) {
  /* The quad's x axis is the yawed x axis of the field, made orthogonal to `up`. */
  const float *up = prop->up;
  const double yawed_x = cosf(prop->yaw_rad), yawed_z = -sinf(prop->yaw_rad);
  const double along_up = yawed_x * up[0] + yawed_z * up[2], length = sqrt(1 - along_up * along_up);
  const double axis_x = (yawed_x - along_up * up[0]) / length, axis_z = (yawed_z - along_up * up[2]) / length;
  const double x = x_m - prop->root.x, z = z_m - prop->root.z, determinant = axis_x * up[2] - axis_z * up[0];
  const double local_x_m = (x * up[2] - z * up[0]) / determinant, local_y_m = (z * axis_x - x * axis_z) / determinant;
  return fabs(local_x_m) < prop->girth_m / 2 && local_y_m > 0 && local_y_m < prop->height_m;
}

TEST(test_leaning_props_are_drawn_in_their_listed_poses) {
  constexpr int IMAGE_PX = 128;
  constexpr float VIEW_WIDTH_M = 8;
  set_test_terrain(sample_ramp_terrain, 0);
  register_quad_mesh((SwardMeshDesc){});
  setup_prop_layer("host", ".density=0.6 .lean=0.6 .mesh.align=0.7 .height_jitter=0.4 .width_jitter=0.4");
  OffscreenFrame params = make_top_down_view(0, 0, VIEW_WIDTH_M, IMAGE_PX);
  params.has_ground = false;
  const LinearImage image = render_image(params);
  SwardProp props[128];
  uint32_t prop_count = 0, mismatch_count = 0;
  assert_ok(sward_list_props(fixture.field, (SwardRect){-6, -6, 6, 6}, 1, props, ARRAY_LENGTH(props), &prop_count));
  assert_true(prop_count >= 50 && prop_count <= ARRAY_LENGTH(props));
  for (size_t i = 0; i < get_pixel_count(image); i++) {
    const size_t column = i % IMAGE_PX, row = i / IMAGE_PX;
    const double x_m = (0.5 - ((double)column + 0.5) / IMAGE_PX) * VIEW_WIDTH_M,
                 z_m = (0.5 - ((double)row + 0.5) / IMAGE_PX) * VIEW_WIDTH_M;
    bool is_covered = false;
    for (uint32_t k = 0; k < prop_count; k++) is_covered |= is_under_quad(&props[k], x_m, z_m);
    mismatch_count += is_covered != is_plant_pixel(image, i);
  }
  assert_true(count_plant_pixels(image) > 1000);
  assert_between(mismatch_count, 0, 0.04 * count_plant_pixels(image));
}

TEST(test_every_built_in_mesh_spans_from_its_root_to_its_height) {
  for (uint32_t i = 0; sward_mesh_builtin_name(i); i++) {
    setup_prop_layer(sward_mesh_builtin_name(i), ".height=0.6");
    const LinearImage image = render_image(make_side_view(&(SwardPlant){.root = isolate_prop().root}, 0, 128));
    assert_int_equal(count_plant_pixels(crop_rows(image, 0, 15)) + count_plant_pixels(crop_rows(image, 65, 128)), 0);
    assert_true(count_plant_pixels(crop_rows(image, 15, 22)) > 0 && count_plant_pixels(crop_rows(image, 40, 65)) > 0);
  }
}

/* Moves the eye from 146 m to 201 m away from the 2 m tall prop at `root`, whose height must fall steadily to 0. */
static void assert_prop_fades_gradually(SwardPoint root) {
  float previous_height_m = 2;
  for (int step = 0; step <= 110; step++) {
    const PlantList visible =
        generate_plants(offscreen_make_frame(&(CameraPose){{root.x, 1.7, root.z + 146 + step / 2.0}, 0, 0, 2}, 64, 64));
    const SwardPlant *match = find_matching_plant(&(SwardPlant){.root = root}, visible);
    const float height_m = match ? match->height_m : 0;
    assert_between(previous_height_m - height_m, 0, 1);
    previous_height_m = height_m;
  }
  assert_between(previous_height_m, 0, 0);
}

TEST(test_lod_decreases_with_distance_and_props_fade_at_the_draw_distance) {
  setup_prop_layer("bush", ".height=2 .density=0.02 .reach=200 .fade=0.25");
  const PlantList plants = generate_plants(make_perspective_view((SwardPoint){0, 1.7, 0}, 0, 0, 1080));
  double max_distance_m[SWARD_MESH_DETAILS] = {}, min_distance_m[SWARD_MESH_DETAILS] = {1e9, 1e9, 1e9, 1e9};
  double unfaded_counts[2] = {}, counts[2] = {};
  FOR_EACH_PLANT(plant, plants) {
    const double distance_m = get_distance_m(plant->root, plants.eye);
    const int lod = (int)fmaxf(ceilf(plant->detail), 0);
    max_distance_m[lod] = fmax(max_distance_m[lod], distance_m);
    min_distance_m[lod] = fmin(min_distance_m[lod], distance_m);
    unfaded_counts[distance_m > 150] += plant->height_m > 1.99f;
    counts[distance_m > 150]++;
  }
  for (int lod = 1; lod < SWARD_MESH_DETAILS; lod++)
    assert_between(max_distance_m[lod], 1, min_distance_m[lod - 1] + 1);
  assert_between(get_max_root_distance_m(plants), 175, 200);
  assert_between(counts[1] / counts[0], 0.2, 0.6);
  assert_between(unfaded_counts[0] / counts[0], 0.85, 1);

  assert_prop_fades_gradually(plants.items[plants.count / 2].root);
}

TEST(test_only_props_outside_the_frustum_are_culled) {
  setup_prop_layer("tree", ".height=8 .height_jitter=0.5 .width_jitter=0.5 .density=0.003 .reach=150");
  for (int heading = 0; heading < 360; heading += 60) {
    OffscreenFrame params = make_perspective_view((SwardPoint){0, 3, 0}, (float)heading, 10, 96);
    const LinearImage narrow = render_image(params);
    const uint32_t plant_count = read_view_plants(SWARD_VIEW_COLOUR, params.frame.eye.position).count;
    /* The central third of a view three times as wide has the same pixels. */
    params.frame.eye.clip_from_view[0] /= 3;
    params.width *= 3;
    const LinearImage wide = render_image(params);
    uint32_t differing_count = 0;
    for (size_t i = 0; i < get_pixel_count(narrow); i++)
      differing_count += is_plant_pixel(narrow, i) != is_plant_pixel(wide, i / 96 * 288 + 96 + i % 96);
    assert_between(differing_count, 0, 10);
    assert_between(plant_count, 1, 0.35 * generate_plants_in_square(0, 0, 300).count);
  }
}

TEST(test_rocks_and_trunks_exclude_plants_from_their_footprint) {
  for (const char *const *form = INTERACTIVE_PLANTS; *form; form++) {
    const bool is_rock = (form - INTERACTIVE_PLANTS) % 2 == 0;
    setup_interactive_layer(*form, ".density=30");
    const PlantList without_props = generate_plants_in_square(0, 0, 16);
    set_look_params("layers.1.form=props layers.1.density=0.05 layers.1.mesh.name=%s layers.1.height=%d",
                    is_rock ? "rock" : "tree", is_rock ? 1 : 8);
    const PlantList with_exclusion = generate_plants_in_square(0, 0, 16);
    SwardProp props[64];
    uint32_t prop_count = 0, excluded_count = 0;
    assert_ok(
        sward_list_props(fixture.field, (SwardRect){-12, -12, 12, 12}, 2, props, ARRAY_LENGTH(props), &prop_count));
    assert_true(prop_count >= 10 && prop_count <= ARRAY_LENGTH(props));
    FOR_EACH_PLANT(plant, without_props) {
      double signed_distance_m = INFINITY;
      for (const SwardProp *prop = props; prop < props + prop_count; prop++)
        signed_distance_m =
            fmin(signed_distance_m, get_distance_to_segment_m(plant->root, prop->root, prop->root) - prop->footprint_m);
      if (fabs(signed_distance_m) > 0.01 && fmax(fabs(plant->root.x), fabs(plant->root.z)) < 8)
        assert_int_equal(find_matching_plant(plant, with_exclusion) != nullptr, signed_distance_m > 0);
      excluded_count += signed_distance_m < 0;
    }
    assert_between(excluded_count, 20, without_props.count / 2.0);
    set_look_params("layers.1.mesh.clearing=0");
    const PlantList without_exclusion = generate_plants_in_square(0, 0, 16);
    FOR_EACH_PLANT(plant, without_props) { assert_non_null(find_matching_plant(plant, without_exclusion)); }
  }
}

TEST(test_props_cast_shadows_by_default) {
  const char *meshes[] = {"rock", "tree"};
  for (size_t i = 0; i < ARRAY_LENGTH(meshes); i++) {
    setup_prop_layer(meshes[i], "");
    const SwardPoint root = isolate_prop().root;
    /* The sun is towards +x, and the prop is outside the image. */
    OffscreenFrame params = make_top_down_view(root.x - 2, root.z, 1, 32);
    offscreen_set_sun_direction(&params, 90, 17);
    params.shadow = (OffscreenShadow){root, 8, 0};
    const LinearImage shadowed = render_image(params);
    assert_true(sward_casts_shadows(fixture.field));
    set_look_params(".cast=contact");
    const LinearImage unshadowed = render_image(params);
    assert_int_equal(count_plant_pixels(unshadowed), 0);
    assert_between(get_changed_fraction(shadowed, unshadowed, 0.005f), 0.3, 1);
    assert_between(compute_mean_colour(shadowed, PIXELS_GROUND).luminance /
                       compute_mean_colour(unshadowed, PIXELS_GROUND).luminance,
                   0.2, 0.9);
  }
}

TEST(test_wind_bends_flowers_and_flutters_leaves_but_not_rocks) {
  const char *wind = "wind.strength=1 wind.direction=90 wind.steady=0.5 wind.gust=0 wind.flutter=0.1";
  setup_interactive_layer(FLOWER_MESH, wind);
  const PlantList flowers = generate_plants_in_square(0, 0, 4);
  assert_between(flowers.count, 200, 1000);
  FOR_EACH_PLANT(flower, flowers) { assert_between(flower->bend_rad[0], 0.28, 0.7); }
  for (int has_leaves = 0; has_leaves < 2; has_leaves++) {
    setup_prop_layer(has_leaves ? "bush" : "rock", wind);
    const SwardProp prop = isolate_prop();
    const LinearImage previous = render_image(make_front_view(&prop, 64));
    fixture.time_s += 0.5;
    assert_between(get_changed_fraction(previous, render_image(make_front_view(&prop, 64)), 0.01f),
                   has_leaves ? 0.02 : 0, has_leaves);
  }
}

TEST(test_only_leaves_transmit_light) {
  for (int has_leaves = 0; has_leaves < 2; has_leaves++) {
    register_quad_mesh((SwardMeshDesc){.leaves = has_leaves ? (float[]){1, 1, 1, 1} : nullptr});
    setup_prop_layer("host", ".light.translucency=1 .colour.gain=0.3");
    const SwardProp prop = isolate_prop();
    OffscreenFrame params = make_front_view(&prop, 16);
    params.light = (SwardLight){.sun = {PI, PI, PI}};
    offscreen_set_sun_direction(&params, -prop.yaw_rad * 180 / PI, 15);
    assert_between(compute_mean_colour(render_image(params), PIXELS_PLANTS).luminance, has_leaves ? 0.05 : 0,
                   has_leaves ? 1 : 0.001);
    offscreen_set_sun_direction(&params, 180 - prop.yaw_rad * 180 / PI, 15);
    assert_between(compute_mean_colour(render_image(params), PIXELS_PLANTS).luminance, 0.15, 0.4);
  }
}

TEST(test_flutter_does_not_inflate_a_flower) {
  setup_prop_layer("cornflower", "wind.strength=1 wind.steady=1 .sway=0 .height=0.5 .mesh.flutter=0");
  const SwardProp prop = isolate_prop();
  const double rest_pixel_count = count_plant_pixels(render_image(make_front_view(&prop, 256)));
  set_look_params(".mesh.flutter=0.04");
  for (int step = 0; step < 4; step++) {
    fixture.time_s += 0.3;
    assert_between(count_plant_pixels(render_image(make_front_view(&prop, 256))) / rest_pixel_count, 0.7, 1.4);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      GPU_TEST(test_custom_mesh_is_drawn_with_its_colours_and_the_listed_size_and_yaw),
      GPU_TEST(test_mesh_image_colours_and_alpha_tests_until_it_is_removed),
      GPU_TEST(test_props_align_to_the_slope_by_the_configured_weight),
      GPU_TEST(test_leaning_props_are_drawn_in_their_listed_poses),
      GPU_TEST(test_every_built_in_mesh_spans_from_its_root_to_its_height),
      GPU_TEST(test_lod_decreases_with_distance_and_props_fade_at_the_draw_distance),
      GPU_TEST(test_only_props_outside_the_frustum_are_culled),
      GPU_TEST(test_rocks_and_trunks_exclude_plants_from_their_footprint),
      GPU_TEST(test_props_cast_shadows_by_default),
      GPU_TEST(test_wind_bends_flowers_and_flutters_leaves_but_not_rocks),
      GPU_TEST(test_only_leaves_transmit_light),
      GPU_TEST(test_flutter_does_not_inflate_a_flower),
  };
  const int failure_count = RUN_GPU_TESTS(tests);
  sward_mesh_destroy(custom_mesh);
  return failure_count;
}
