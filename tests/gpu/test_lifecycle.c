/* Tests that long use leaks neither GPU objects nor memory, and compiles no further shaders. */
#include "support/gpu/backend_resources.h"
#include "support/gpu/fixture.h"

#include <malloc.h>
#include <stdlib.h>
#include <sward/play.h>

/* The driver's tables grow in steps, and lavapipe retains about 13 KB of each backend's shaders. */
static constexpr double HEAP_TOLERANCE_BYTES = 400e3;
static constexpr double HEAP_TOLERANCE_PER_BACKEND_BYTES = 20e3;

/* GCC provides this function but not its header. */
size_t __sanitizer_get_current_allocated_bytes(void);

typedef struct ResourceUsage {
  size_t object_count;
  double heap_bytes; /* on lavapipe, this includes GPU memory */
} ResourceUsage;

static double get_heap_bytes(void) {
#ifdef __SANITIZE_ADDRESS__
  return (double)__sanitizer_get_current_allocated_bytes();
#else
  return (double)(mallinfo2().uordblks + mallinfo2().hblkhd);
#endif
}

static ResourceUsage measure_resource_usage(void) {
  const size_t object_count = count_gpu_objects();
  return (ResourceUsage){.object_count = object_count, .heap_bytes = get_heap_bytes()};
}

static void assert_no_leak(ResourceUsage baseline, int backend_count) {
  const ResourceUsage current = measure_resource_usage();
  assert_int_equal(current.object_count, baseline.object_count);
  assert_between(current.heap_bytes - baseline.heap_bytes, -INFINITY,
                 HEAP_TOLERANCE_BYTES + backend_count * HEAP_TOLERANCE_PER_BACKEND_BYTES);
}

/* Creating a backend compiles shaders for 0.2 s, so only every 200th cycle recreates the field, and the others recreate
 * a view. With SWARD_EVERY_CYCLE=1 in the environment, every cycle recreates the field. */
TEST(test_1000_create_and_destroy_cycles_do_not_leak) {
  const int cycles_per_field = getenv("SWARD_EVERY_CYCLE") ? 1 : 200, warm_up_cycles = 200;
  setup_single_layer("blades", ".reach=4 turf.amount=0");
  OffscreenFrame params = make_perspective_view((SwardPoint){0, 1.5, 0}, 0, -45, 32);
  /* Mesa 22's lavapipe retains a copy of some shaders for each draw until their pipeline is destroyed, and the ground's
   * pipeline never is. */
  params.has_ground = false;
  ResourceUsage baseline = {};
  for (int cycle = 0; cycle <= warm_up_cycles + 1000; cycle++) {
    if (cycle % cycles_per_field == 0) {
      recreate_field();
      assert_ok(sward_set_look(fixture.field, fixture.look));
      assert_ok(sward_set_quality(fixture.field, SWARD_QUALITY_LOW));
      LinearImage image;
      assert_succeeds(offscreen_render(fixture.renderer, &params, &image, &fixture.error));
      assert_true(count_plant_pixels(image) > 0);
      free(image.pixels);
    } else {
      recreate_colour_view();
      assert_succeeds(offscreen_generate_plants(fixture.renderer, &params, &fixture.error));
    }
    if (cycle == warm_up_cycles) baseline = measure_resource_usage();
  }
  assert_no_leak(baseline, 1000 / cycles_per_field);
}

static GroundSample sample_hilly_terrain(double x_m, double z_m) {
  return (GroundSample){.height_m = (float)(2 * sin(x_m / 40 + z_m / 70))};
}

TEST(test_travelling_100_km_does_not_leak) {
  constexpr int STEP_M = 2000;
  constexpr int WARM_UP_STEPS = 5;
  constexpr int STEP_COUNT = WARM_UP_STEPS + 100000 / STEP_M;
  setup_single_layer("blades", ".reach=8");
  set_test_terrain(sample_hilly_terrain, 0);
  ResourceUsage baseline = {};
  for (int step = 0; step <= STEP_COUNT; step++) {
    const SwardPoint position = {step * STEP_M, sample_hilly_terrain(step * STEP_M, 0).height_m, 0};
    OffscreenFrame params = make_perspective_view((SwardPoint){position.x, position.y + 1.5, position.z}, 90, -30, 32);
    params.frame.seconds = fixture.time_s++;
    assert_ok(sward_stamp(fixture.field, position, 1));
    assert_succeeds(offscreen_generate_plants(fixture.renderer, &params, &fixture.error));
    assert_true(sward_stats(fixture.field).patches_baked > 0);
    SwardCounts counts;
    SwardPlant *plants = nullptr;
    assert_succeeds(offscreen_read_plants(fixture.renderer, SWARD_VIEW_COLOUR, &counts, &plants, &fixture.error));
    free(plants);
    assert_true(counts.plants > 0);
    if (step == WARM_UP_STEPS) baseline = measure_resource_usage();
  }
  assert_no_leak(baseline, 0);
}

TEST(test_changing_parameters_compiles_no_shader) {
  assert_succeeds(offscreen_recreate_backend(fixture.renderer, &fixture.error));
  setup_single_layer("blades", "turf.amount=0 .reach=5 layers.1.form=tufts layers.1.density=0");
  OffscreenFrame params = make_perspective_view((SwardPoint){0, 1.5, 0}, 0, -20, 32);
  params.shadow.width_m = 20;
  render_image(params);
  const size_t expected_count = count_gpu_programs();
  set_look_params(
      "turf.amount=1 .reach=80 .cast=all layers.1.density=9 layers.1.cast=near layers.1.tuft.cards=2 clouds.cover=0.5 "
      "season.winter=1");
  assert_ok(sward_stamp(fixture.field, (SwardPoint){0, 0, -3}, 1));
  assert_ok(sward_set_quality(fixture.field, 0.5f));
  assert_between(count_plant_pixels(render_image(params)), 10, 32 * 32);
  assert_int_equal(count_gpu_programs(), expected_count);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      GPU_TEST(test_changing_parameters_compiles_no_shader),
      GPU_TEST(test_1000_create_and_destroy_cycles_do_not_leak),
      GPU_TEST(test_travelling_100_km_does_not_leak),
  };
  return RUN_GPU_TESTS(tests);
}
