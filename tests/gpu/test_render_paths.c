/* Tests that instances depend only on the seed and the position, not on the camera path, the view or the backend
 * object. */
#include "offscreen/renderer_state.h"
#include "support/gpu/interaction.h"

static GroundSample sample_hilly_terrain(double x_m, double z_m) {
  return (GroundSample){.height_m = (float)(sin(x_m / 9) * cos(z_m / 14)),
                        .mask = (float)(0.7 + 0.5 * sin(x_m / 5 + z_m / 7))};
}

static void setup_varied_look(void) {
  setup_single_layer("blades",
                     ".density=30 .thin_px=2 .widen=8 .blend_px=20 .height_jitter=0.3 .clump.splay=0.5 .clump.tint=0.2 "
                     "field.growth=0.6 field.fine=0.2 field.wide=0.2 season.dry=0.3 .dry.patches=0.5 "
                     "layers.1.form=cards layers.1.reach=150 layers.1.density=0.2");
}

static OffscreenFrame make_view_at(double x_m, double z_m) {
  return make_perspective_view((SwardPoint){x_m, 3, z_m}, 70, -15, 360);
}

static PlantList travel_to_origin_from(double x_m, double z_m) {
  for (int remaining_steps = 40; remaining_steps > 0; remaining_steps--) {
    const OffscreenFrame params = make_view_at(x_m * remaining_steps / 40, z_m * remaining_steps / 40);
    assert_succeeds(offscreen_record_frame(fixture.renderer, &params, &fixture.error));
  }
  return generate_plants(make_view_at(0, 0));
}

TEST(test_plants_are_independent_of_the_camera_path) {
  set_test_terrain(sample_hilly_terrain, SWARD_MAP_MASK);
  setup_varied_look();
  const PlantList expected = generate_plants(make_view_at(0, 0));
  assert_same_plants(expected, travel_to_origin_from(0, 0));
  assert_same_plants(expected, travel_to_origin_from(300, -20));
  assert_same_plants(expected, travel_to_origin_from(-35, 90));
  generate_plants(make_view_at(-52000, 7000));
  assert_same_plants(expected, generate_plants(make_view_at(0, 0)));
}

TEST(test_seed_determines_the_plants) {
  setup_varied_look();
  const OffscreenFrame params = make_view_at(0, 0);
  const PlantList expected = generate_plants(params);
  for (uint32_t seed = FIXTURE_SEED; seed <= FIXTURE_SEED + 1; seed++) {

    SwardCounts counts = {};
    SwardPlant *plants = nullptr;
    OffscreenRenderer *renderer = offscreen_create(seed, &fixture.error);
    assert_succeeds(renderer);
    assert_ok(sward_set_look(offscreen_get_field(renderer), fixture.look));
    assert_succeeds(offscreen_generate_plants(renderer, &params, &fixture.error));
    assert_succeeds(offscreen_read_plants(renderer, SWARD_VIEW_COLOUR, &counts, &plants, &fixture.error));
    offscreen_destroy(renderer);
    const PlantList actual = make_plant_list(free_on_teardown(plants), counts.plants, expected.eye);
    uint32_t matching_count = 0;
    FOR_EACH_PLANT(plant, actual) { matching_count += find_matching_plant(plant, expected) != nullptr; }
    if (seed == FIXTURE_SEED)
      assert_same_plants(expected, actual);
    else
      assert_between(matching_count, 0, 0.01 * expected.count);
  }
}

TEST(test_plants_are_stable_1000_km_from_the_origin) {
  set_test_terrain(sample_hilly_terrain, 0);
  setup_single_layer(
      "blades", ".density=30 .height_jitter=0.3 .clump.splay=0.5 field.growth=0.6 field.fine=0.3 .growth.height=0.4 "
                ".growth.floor=1 wind.strength=1");
  const SwardPoint eye = {1e6 + 0.123, 3, -1e6 - 0.456};
  const PlantList before = generate_plants(make_perspective_view(eye, 0, -90, 8192));
  const PlantList after =
      generate_plants(make_perspective_view((SwardPoint){eye.x + 0.0137, 3, eye.z - 0.3}, 0, -90, 8192));
  const SwardRect below_eye = {eye.x - 1, eye.z - 1, eye.x + 1, eye.z + 1};
  assert_between(get_density_in(before, below_eye), 26, 34);
  FOR_EACH_PLANT(plant, before) {
    if (hypot(plant->root.x - eye.x, plant->root.z - eye.z) > 1) continue;
    const SwardPlant *match = find_matching_plant(plant, after);
    assert_non_null(match);
    assert_between(plant->root.y - sample_hilly_terrain(plant->root.x, plant->root.z).height_m, -0.002, 0.002);
    assert_between(match->height_m - plant->height_m, -0.005, 0.005);
    assert_between(hypotf(match->bend_rad[0] - plant->bend_rad[0], match->bend_rad[1] - plant->bend_rad[1]), 0, 0.01);
  }
}

TEST(test_orthographic_plants_are_independent_of_the_camera_distance) {
  setup_single_layer("tufts", ".reach=30");
  const SwardPoint centre = {40, 0, -25};
  const PlantList top_down = generate_plants_in_square(centre.x, centre.z, 12);
  const float depths_m[] = {20, 900};
  double plant_pixel_counts[2];
  for (size_t i = 0; i < 2; i++) {
    OffscreenFrame params = make_top_down_view(0, 0, 1, 96);
    params.frame.eye = make_orthographic_camera(centre, (float[]){0.6f, 0.64f, 0.48f}, 8, depths_m[i], 96);
    plant_pixel_counts[i] = count_plant_pixels(render_image(params));
    const PlantList oblique = read_view_plants(SWARD_VIEW_COLOUR, params.frame.eye.position);
    FOR_EACH_PLANT(plant, top_down) {
      assert_true(get_distance_m(plant->root, centre) > 3 || find_matching_plant(plant, oblique));
    }
  }
  assert_between(plant_pixel_counts[0], 0.2 * 96 * 96, 96 * 96);
  assert_between(plant_pixel_counts[1] / plant_pixel_counts[0], 0.97, 1.03);
}

static constexpr int VIEW_COUNT = 3;
static constexpr int VIEW_PX = 48;

/* Creates a view for each camera, and prepares and draws them all in one command buffer. */
static void render_in_one_submission(const SwardFrame *frame, const SwardCamera cameras[VIEW_COUNT],
                                     GpuView views[VIEW_COUNT], GpuTarget targets[VIEW_COUNT]) {
  Gpu *gpu = &fixture.renderer->gpu;
  const SwardLight light = sward_light_default();
  assert_ok(sward_set_light(fixture.field, &light));
  gpu_begin_compute_pass(gpu, nullptr);
  assert_ok(gpu_update_grass(&fixture.renderer->grass, frame));
  for (int i = 0; i < VIEW_COUNT; i++) {
    assert_ok(gpu_create_view(&fixture.renderer->grass, &OFFSCREEN_COLOUR_VIEW_DESC, &views[i]));
    assert_ok(gpu_prepare_view(&views[i], &cameras[i]));
  }
  gpu_end_pass(gpu);
  const GpuTargetDesc desc = {.colour_format = OFFSCREEN_COLOUR_FORMAT,
                              .depth_format = OFFSCREEN_DEPTH_FORMAT,
                              .width = VIEW_PX,
                              .height = VIEW_PX,
                              .sample_count = 1};
  for (int i = 0; i < VIEW_COUNT; i++) {
    targets[i] = gpu_create_target(gpu, &desc);
    gpu_begin_render_pass(gpu, &(GpuPassDesc){.target = &targets[i]});
    assert_ok(gpu_draw_view(&views[i]));
    gpu_end_pass(gpu);
  }
  assert_succeeds(gpu_submit(gpu, &fixture.error));
}

TEST(test_views_in_one_submission_are_independent) {
  setup_varied_look();
  const SwardFrame frame = {make_view_at(0, 0).frame.eye, fixture.time_s};
  SwardCamera cameras[VIEW_COUNT];
  /* Each field of view is wider than the previous one, so shared buffers are reallocated between the views. */
  for (int i = 0; i < VIEW_COUNT; i++)
    cameras[i] =
        offscreen_make_frame(&(CameraPose){{i, 3, 0}, 120.0f * (float)i, -20, 10 + 55.0f * (float)i}, VIEW_PX, VIEW_PX)
            .frame.eye;
  GpuView views[VIEW_COUNT];
  GpuTarget targets[VIEW_COUNT];
  render_in_one_submission(&frame, cameras, views, targets);

  Gpu *gpu = &fixture.renderer->gpu;
  PlantList actual_plants[VIEW_COUNT];
  for (int i = 0; i < VIEW_COUNT; i++) {
    SwardCounts counts = {};
    SwardPlant *plants = nullptr;
    assert_succeeds(gpu_read_plants(&views[i], &counts, &plants, &fixture.error));
    actual_plants[i] = make_plant_list(free_on_teardown(plants), counts.plants, frame.eye.position);
  }
  for (int i = 0; i < VIEW_COUNT; i++) {
    static float pixels[VIEW_PX * VIEW_PX][4];
    assert_succeeds(gpu_read_texture(gpu, &targets[i].colour, pixels, &fixture.error));
    gpu_release_target(gpu, &targets[i]);
    gpu_destroy_view(&views[i]);
    const LinearImage expected = render_image((OffscreenFrame){
        .frame.eye = frame.eye, .camera = &cameras[i], .width = VIEW_PX, .light = sward_light_default()});
    assert_true(count_plant_pixels(expected) > VIEW_PX);
    assert_between(get_changed_fraction(expected, (LinearImage){pixels, VIEW_PX, VIEW_PX}, 1e-5f), 0, 0);
    assert_same_plants(read_view_plants(SWARD_VIEW_COLOUR, frame.eye.position), actual_plants[i]);
  }
}

TEST(test_recreated_backend_renders_the_same_image) {
  set_test_terrain(sample_hilly_terrain, SWARD_MAP_MASK | SWARD_MAP_COLOUR | SWARD_MAP_SPLAT);
  setup_varied_look();
  set_look_params(".cast=near layers.1.colour.ground=0");
  OffscreenFrame params = make_perspective_view((SwardPoint){0, 3, 0}, 70, -15, 96);
  params.shadow.width_m = 20;
  const LinearImage expected = render_image(params);
  assert_true(count_plant_pixels(expected) > 500);
  assert_succeeds(offscreen_recreate_backend(fixture.renderer, &fixture.error));
  assert_between(get_changed_fraction(expected, render_image(params), 0), 0, 0);
}

TEST(test_recreated_device_generates_the_same_edited_plants) {
  set_test_terrain(sample_hilly_terrain, SWARD_MAP_MASK);
  setup_varied_look();
  apply_edit(make_stroke(SWARD_EDIT_CUT, (SwardPoint){0, 0, -3}, (SwardPoint){2, 0, -8}, 1));
  const PlantList expected = generate_plants(make_view_at(0, 0));
  assert_succeeds(offscreen_recreate_device(fixture.renderer, &fixture.error));
  assert_same_plants(expected, generate_plants(make_view_at(0, 0)));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      GPU_TEST(test_plants_are_independent_of_the_camera_path),
      GPU_TEST(test_seed_determines_the_plants),
      GPU_TEST(test_plants_are_stable_1000_km_from_the_origin),
      GPU_TEST(test_orthographic_plants_are_independent_of_the_camera_distance),
      GPU_TEST(test_views_in_one_submission_are_independent),
      GPU_TEST(test_recreated_backend_renders_the_same_image),
      GPU_TEST(test_recreated_device_generates_the_same_edited_plants),
  };
  return RUN_GPU_TESTS(tests);
}
