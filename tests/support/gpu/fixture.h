/* The fixture of the GPU tests: one offscreen renderer per test program, and helpers that configure and render it.
 *
 * This header has no backend types. Every function fails the current test on any error, including a device error.
 * Returned arrays are valid until the test ends. */
#ifndef SWARD_TESTS_SUPPORT_GPU_FIXTURE_H
#define SWARD_TESTS_SUPPORT_GPU_FIXTURE_H

#include "common/math.h"
#include "offscreen/renderer.h"
#include "support/assertions.h"
#include "support/gpu/image_checks.h"
#include "support/gpu/instance_checks.h"

constexpr double PI = 3.14159265358979323846;
constexpr uint32_t FIXTURE_SEED = 7;
/* The wind has converged to new parameters after this time. */
constexpr double WIND_CONVERGENCE_S = 100;

#define GPU_TEST(name) cmocka_unit_test_setup_teardown(name, setup_gpu_test, teardown_gpu_test)
#define RUN_GPU_TESTS(tests) cmocka_run_group_tests(tests, setup_gpu_fixture, teardown_gpu_fixture)

/* Fails the test with `fixture.error` if `call` returns false. */
#define assert_succeeds(call)                                                                                          \
  do {                                                                                                                 \
    if (!(call)) fail_msg("%s", fixture.error.text);                                                                   \
  } while (0)

typedef struct GpuFixture {
  OffscreenRenderer *renderer;
  SwardField *field; /* owned by `renderer` */
  SwardLook *look;
  SwardMessage error;
  double time_s; /* added to the time of each frame that the helpers run */
} GpuFixture;

/* One sample of a procedural terrain. */
typedef struct GroundSample {
  float height_m, mask, winter, colour[3], splat[4];
} GroundSample;

typedef GroundSample (*GroundSampler)(double x_m, double z_m);

extern GpuFixture fixture;

/* The layer forms "blades", "tufts" and "cards", terminated by null. */
extern const char *const GRASS_FORMS[];

/* Returns whether `form` is "blades". */
bool is_blades(const char *form);

/* cmocka group setup and teardown: create and destroy the renderer and the look. */
int setup_gpu_fixture(void **state);
int teardown_gpu_fixture(void **state);

/* cmocka test setup: restores flat terrain and high quality, and removes holes, exclusions, tramplers, edits and the
 * cloud map. */
int setup_gpu_test(void **state);

/* cmocka test teardown: frees the test's memory, and fails if the device has reported an error. */
int teardown_gpu_test(void **state);

/* Returns `memory`, which must not be null, and frees it when the test ends. */
void *free_on_teardown(void *memory);

/* Sets a look with one layer of `form`: 4 identical plants per square metre, 0.6 m tall, drawn to 60 m, with almost no
 * thinning, uniform growth and no wind. Then applies `assignments` as set_look_params() does, and advances the time by
 * WIND_CONVERGENCE_S. */
void setup_single_layer(const char *form, const char *assignments);

/* Applies space-separated PATH=VALUE assignments to the look and sets it on the field. A PATH that starts with a dot is
 * relative to "layers.0". */
[[gnu::format(printf, 1, 2)]] void set_look_params(const char *format, ...);

/* Sets and returns a terrain whose callback evaluates `sampler`. `maps` has the SwardMap bits that it provides. */
SwardTerrain set_test_terrain(GroundSampler sampler, uint32_t maps);

/* Returns a square perspective frame with a field of view of 60 degrees. */
OffscreenFrame make_perspective_view(SwardPoint eye, float heading_deg, float pitch_deg, uint32_t size_px);

/* Returns a square orthographic camera aimed at `target`, whose depth range extends `half_depth_m` on each side of it.
 */
SwardCamera make_orthographic_camera(SwardPoint target, const float to_camera[3], float width_m, float half_depth_m,
                                     uint32_t size_px);

/* Returns an orthographic frame that looks straight down. In its image, +z is up and +x is left. */
OffscreenFrame make_top_down_view(double x_m, double z_m, float width_m, uint32_t size_px);

/* Returns a horizontal orthographic frame 1.6 m wide, centred on `plant->root`, without the ground. */
OffscreenFrame make_side_view(const SwardPlant *plant, double heading_rad, uint32_t size_px);

/* Generates the instances of a frame without drawing, and returns those of the colour view. */
PlantList generate_plants(OffscreenFrame params);

/* Returns every plant in the square centred on (`x_m`, `z_m`), and some just outside it. */
PlantList generate_plants_in_square(double x_m, double z_m, float width_m);

/* Returns the plants that the view of `view_kind` generated in the last frame, whose eye was at `eye`. */
PlantList read_view_plants(SwardViewKind view_kind, SwardPoint eye);

/* Renders a frame, and fails unless every channel of every pixel is in [0, 1e4]. */
LinearImage render_image(OffscreenFrame params);

/* Lowers the density of layer 0 to 0.01 per square metre, and returns a plant with no neighbour within 3 m. */
SwardPlant isolate_plant(void);

#endif
