/* Tests that rendering and queries are invariant under the host's axes, handedness, units and origin. */
#include "support/gpu/custom_passes.h"
#include "support/gpu/interaction.h"

#include <string.h>

static const SwardPoint EYE = {12.5, 3, -7.25}, TRAMPLER_CENTRE = {13, 0.3, -11};

static GroundSample sample_hilly_terrain(double x_m, double z_m) {
  return (GroundSample){.height_m = (float)(0.3 * sin(x_m / 2) * cos(z_m / 3))};
}

/* The bits of `index` select z up (1), centimetres (2) and a left-handed view (4). */
static SwardSpace make_host_space(int index) {
  SwardSpace space = sward_space(index & 1 ? SWARD_UP_Z : SWARD_UP_Y, index & 2 ? 100 : 1);
  space.left_handed = index & 4;
  space.origin = (SwardPoint){-4e6 * index, 250, 1e5};
  /* Space 8 is rotated about z and measured in feet. */
  if (index == 8)
    memcpy(space.axes, (SwardPoint[]){{2.624, 1.968, 0}, {-1.968, 2.624, 0}, {0, 0, 3.28}}, sizeof space.axes);
  return space;
}

static double get_units_per_metre(const SwardSpace *space) { return get_distance_m(space->axes[0], (SwardPoint){}); }

/* Rotates a vector from the field's axes to the host's, and preserves its length. */
static void rotate_to_host(const SwardSpace *space, const float from[3], float to[3]) {
  SwardSpace linear_space = *space;
  linear_space.origin = (SwardPoint){};
  const SwardPoint rotated = sward_to_host(&linear_space, (SwardPoint){from[0], from[1], from[2]});
  const double units_per_metre = get_units_per_metre(space);
  memcpy(to,
         (float[]){(float)(rotated.x / units_per_metre), (float)(rotated.y / units_per_metre),
                   (float)(rotated.z / units_per_metre)},
         3 * sizeof *to);
}

/* Converts a field-space camera to the host's axes and units. Its view faces +z if the host is left-handed. */
static SwardCamera convert_camera_to_host(const SwardSpace *space, SwardCamera camera) {
  camera.position = sward_to_host(space, camera.position);
  for (size_t row = 0; row < 3; row++) {
    float *view_row = camera.view_from_world + row, rotated[3];
    const float sign = row == 2 && space->left_handed ? -1 : 1;
    rotate_to_host(space, (float[]){view_row[0], view_row[4], view_row[8]}, rotated);
    for (size_t i = 0; i < 3; i++) view_row[4 * i] = sign * rotated[i];
    for (size_t i = 0; i < 4; i++) camera.clip_from_view[4 * row + i] *= sign / (float)get_units_per_metre(space);
  }
  return camera;
}

static void setup_scene(void) {
  set_test_terrain(sample_hilly_terrain, 0);
  setup_single_layer(
      "blades",
      ".density=60 .reach=20 .thin_px=0.5 .light.sheen=0.5 wind.strength=1 layers.1.form=props layers.1.mesh.name=rock "
      "layers.1.density=0.2 layers.1.height=0.5 layers.1.mesh.align=1");
}

/* Sets `space`, then a light, an edit, a hole and a trampler in its coordinates. Returns the frame of `eye` in them. */
static SwardFrame set_scene_in_space(const SwardSpace *space, SwardCamera eye) {
  assert_ok(sward_set_space(fixture.field, space));
  SwardLight light = sward_light_default();
  light.fog_density = 0.05f;
  rotate_to_host(space, light.to_sun, light.to_sun);
  assert_ok(sward_set_light(fixture.field, &light));
  assert_ok(sward_clear_edits(fixture.field));
  apply_edit(make_stroke(SWARD_EDIT_CUT, sward_to_host(space, (SwardPoint){10.01, 0, -10.02}),
                         sward_to_host(space, (SwardPoint){11.03, 0, -14.01}), 0.5f));
  assert_ok(
      sward_set_holes(fixture.field, &(SwardHole){sward_to_host(space, (SwardPoint){15, 0, -12}), 1, 0.5f, 0.4f}, 1));
  const SwardPoint trampler_centre = sward_to_host(space, TRAMPLER_CENTRE);
  assert_ok(sward_set_tramplers(fixture.field, &(SwardTrampler){trampler_centre, trampler_centre, 0.6f, 1}, 1));
  return (SwardFrame){convert_camera_to_host(space, eye), 0};
}

static int teardown_space_test(void **state) {
  const SwardSpace field_space = sward_space(SWARD_UP_Y, 1);
  return sward_set_space(fixture.field, &field_space) || teardown_gpu_test(state);
}

/* Counts the channels in which `actual`, in the coordinates of `space`, differs from `expected`, in the field's. RGB is
 * the eye-relative position, and alpha the cosine between the normal and the view direction. */
static uint32_t count_g_buffer_mismatches(const SwardSpace *space, LinearImage expected, LinearImage actual) {
  uint32_t mismatch_count = 0;
  for (size_t i = 0; i < get_pixel_count(expected); i++) {
    float expected_position[3];
    rotate_to_host(space, expected.pixels[i], expected_position);
    for (int axis = 0; axis < 3; axis++)
      mismatch_count += fabs(actual.pixels[i][axis] / get_units_per_metre(space) - expected_position[axis]) > 0.01;
    mismatch_count += fabsf(actual.pixels[i][3] - expected.pixels[i][3]) > 0.02f;
  }
  return mismatch_count;
}

TEST(test_images_and_props_are_invariant_under_the_host_space) {
  setup_scene();
  CustomPass *custom_pass = create_custom_pass((CustomPassDesc){
      .body = "return SwardTargets(vec4f(in.colour, 1.0), vec4f(in.from_eye, dot(in.normal, in.to_camera)));"});
  SwardCamera cameras[] = {
      make_perspective_view(EYE, 0, -35, CUSTOM_TARGET_PX).frame.eye,
      camera_create_sun_orthographic(TRAMPLER_CENTRE, (float[]){0, 0.8f, 0.6f}, 8, 20, -20, CUSTOM_TARGET_PX)};
  for (size_t camera_index = 0; camera_index < ARRAY_LENGTH(cameras); camera_index++) {
    const SwardSpace field_space = sward_space(SWARD_UP_Y, 1);
    const CustomTargets expected =
        render_custom_pass(custom_pass, set_scene_in_space(&field_space, cameras[camera_index]));
    SwardProp expected_prop, actual_prop;
    uint32_t count = 0;
    assert_ok(sward_list_props(fixture.field, (SwardRect){0, 0, 9, 9}, 2, &expected_prop, 1, &count));
    assert_true(count_plant_pixels(expected.images[0]) > 1500 && count > 0);
    for (int space_index = 1; space_index <= 8; space_index++) {
      const SwardSpace space = make_host_space(space_index);
      const CustomTargets actual = render_custom_pass(custom_pass, set_scene_in_space(&space, cameras[camera_index]));
      assert_between(get_changed_fraction(expected.images[0], actual.images[0], 0.003f), 0, 0.004);
      assert_between(count_g_buffer_mismatches(&space, expected.images[1], actual.images[1]), 0, 100);
      assert_ok(sward_list_props(fixture.field, (SwardRect){0, 0, 9, 9}, 2, &actual_prop, 1, &count));
      assert_between(get_distance_m(sward_to_field(&space, actual_prop.root), expected_prop.root), 0, 1e-5);
      float expected_up[3];
      rotate_to_host(&space, expected_prop.up, expected_up);
      for (int axis = 0; axis < 3; axis++) assert_between(actual_prop.up[axis] - expected_up[axis], -1e-4, 1e-4);
    }
  }
  destroy_custom_pass(custom_pass);
}

TEST(test_host_shader_functions_use_host_axes_and_units) {
  setup_scene();
  CustomPass *custom_pass = create_custom_pass((CustomPassDesc){.body = "return SwardTargets();"});
  const char *const expressions[2][2] = {
      {"vec4f(sward_turf(from_eye * 90.0, vec3f(0.0, 1.0, 0.0), vec3f(0.1)).albedo, 0.0)",
       "vec4f(sward_wind(from_eye, 0.3), sward_trample(from_eye).z)"},
      {"vec4f(sward_turf(from_eye * 90.0, vec3f(0.0, 0.0, 1.0), vec3f(0.1)).albedo, 0.0)",
       "vec4f(sward_wind(from_eye, 0.3), sward_trample(from_eye).z)"}};
  const SwardSpace spaces[] = {sward_space(SWARD_UP_Y, 1), make_host_space(3)};
  float results[2][2][4];
  for (int space_index = 0; space_index < 2; space_index++) {
    render_custom_pass(custom_pass, set_scene_in_space(&spaces[space_index],
                                                       make_perspective_view(EYE, 0, -35, CUSTOM_TARGET_PX).frame.eye));
    for (int i = 0; i < 2; i++)
      evaluate_shader_expression(expressions[space_index][i],
                                 space_index ? (float[]){60, -375, -300} : (float[]){0.6f, -3, -3.75f},
                                 results[space_index][i]);
  }
  assert_between(results[0][0][1] / results[0][0][2], 1.2, 10);
  assert_between(results[0][1][3], 0.9, 1);
  for (int i = 0; i < 8; i++) assert_between(results[1][i / 4][i % 4] - results[0][i / 4][i % 4], -1e-3, 1e-3);
  destroy_custom_pass(custom_pass);
}

TEST(test_origin_shift_changes_no_pixel_or_motion_vector_and_loads_no_patch) {
  setup_scene();
  CustomPass *custom_pass = create_custom_pass(
      (CustomPassDesc){.body = "return SwardTargets(vec4f(in.colour, 1.0), vec4f(in.motion, 0.0, 0.0));"});
  const SwardCamera eye = make_perspective_view((SwardPoint){1e6 + 0.375, 3, -1e6}, 0, -35, CUSTOM_TARGET_PX).frame.eye;
  SwardSpace space = sward_space(SWARD_UP_Y, 1);
  const SwardPoint trampler_centre = {1e6, 0.3, -1e6 - 4};
  assert_ok(sward_set_tramplers(fixture.field, &(SwardTrampler){trampler_centre, trampler_centre, 1, 1}, 1));
  CustomTargets before;
  do {
    before = render_custom_pass(custom_pass, (SwardFrame){eye, 0});
  } while (sward_stats(fixture.field).patches_baked > 0);
  space.origin = (SwardPoint){-1e6, -64, 1e6 + 128};
  assert_ok(sward_set_space(fixture.field, &space));
  const CustomTargets after = render_custom_pass(custom_pass, (SwardFrame){convert_camera_to_host(&space, eye), 0});
  assert_true(count_plant_pixels(after.images[0]) > 1500);
  assert_int_equal(sward_stats(fixture.field).patches_baked, 0);
  for (int i = 0; i < CUSTOM_TARGET_COUNT; i++)
    assert_between(get_changed_fraction(before.images[i], after.images[i], 0), 0, 0);
  destroy_custom_pass(custom_pass);
}

TEST(test_stereo_views_have_the_same_plants_and_lods) {
  setup_single_layer("blades", ".density=200 .thin_px=2");
  OffscreenFrame params = make_perspective_view((SwardPoint){0, 1.7, 0}, 0, -20, 256);
  PlantList view_plants[2];
  for (int i = 0; i < 2; i++) {
    const SwardCamera camera = make_perspective_view((SwardPoint){i ? 0.5 : -0.5, 1.7, 0}, 0, -20, 256).frame.eye;
    params.camera = &camera;
    view_plants[i] = generate_plants(params);
  }
  uint32_t matching_count = 0;
  FOR_EACH_PLANT(plant, view_plants[0]) {
    const SwardPlant *match = find_matching_plant(plant, view_plants[1]);
    if (!match) assert_true(plant->root.x < 0.5 * plant->root.z || plant->root.z > -2);
    if (match) assert_true(match->detail == plant->detail && match->height_m == plant->height_m);
    matching_count += match != nullptr;
  }
  assert_between(matching_count, 0.7 * view_plants[0].count, 0.99 * view_plants[0].count);
}

#define SPACE_TEST(name) cmocka_unit_test_setup_teardown(name, setup_gpu_test, teardown_space_test)

int main(void) {
  const struct CMUnitTest tests[] = {
      SPACE_TEST(test_images_and_props_are_invariant_under_the_host_space),
      SPACE_TEST(test_host_shader_functions_use_host_axes_and_units),
      SPACE_TEST(test_origin_shift_changes_no_pixel_or_motion_vector_and_loads_no_patch),
      GPU_TEST(test_stereo_views_have_the_same_plants_and_lods),
  };
  return RUN_GPU_TESTS(tests);
}
