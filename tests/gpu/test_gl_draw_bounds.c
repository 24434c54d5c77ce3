/* Tests that no plant is missing on OpenGL, where read-backs of earlier frames tighten the draws' instance counts.
 *
 * Each frame is compared with the same frame in a new view, which has had no read-back. */
#include "gpu/gl/gl.h"
#include "offscreen/renderer_state.h"
#include "support/gpu/interaction.h"

static constexpr double FRAME_DURATION_S = 1.0 / 60;

/* This many frames give a view a completed read-back. */
static constexpr int WARM_UP_FRAME_COUNT = 3;

/* The ground is bare where x is negative, and a ridge at z = -12 hides what is north of it. */
static GroundSample sample_uneven_terrain(double x_m, double z_m) {
  return (GroundSample){.height_m = (float)fmax(3 - 0.6 * fabs(z_m + 12), 0), .mask = x_m < 0 ? 0.02f : 1};
}

static void setup_scene(void) {
  assert_int_equal(fixture.renderer->gpu.api, GPU_API_GL);
  setup_single_layer("blades",
                     ".density=40 .reach=30 .thin_px=0.3 layers.1.form=tufts layers.1.density=1 layers.1.reach=30");
  SwardTerrain terrain = set_test_terrain(sample_uneven_terrain, SWARD_MAP_MASK);
  terrain.occludes = true;
  assert_ok(sward_set_terrain(fixture.field, &terrain));
}

static OffscreenFrame make_next_frame(SwardPoint eye, float heading_deg) {
  fixture.time_s += FRAME_DURATION_S;
  OffscreenFrame params = make_perspective_view(eye, heading_deg, -15, 64);
  params.has_ground = false;
  return params;
}

static void warm_up(SwardPoint eye, float heading_deg) {
  for (int i = 0; i < WARM_UP_FRAME_COUNT; i++) render_image(make_next_frame(eye, heading_deg));
}

/* `*out_count` includes the degenerate triangles of surplus instances. */
static LinearImage render_and_count_triangles(OffscreenFrame params, GLuint64 *out_count) {
  GpuGlLoader *load = fixture.renderer->gpu.gl->loader;
  GLuint query;
  gl.GenQueries(1, &query);
  ((PFNGLBEGINQUERYPROC)load("glBeginQuery"))(GL_PRIMITIVES_GENERATED, query);
  const LinearImage image = render_image(params);
  ((PFNGLENDQUERYPROC)load("glEndQuery"))(GL_PRIMITIVES_GENERATED);
  gl.GetQueryObjectui64v(query, GL_QUERY_RESULT, out_count);
  gl.DeleteQueries(1, &query);
  return image;
}

/* Returns the number of triangles drawn, relative to the new view. */
static double assert_no_plant_is_missing(SwardPoint eye, float heading_deg) {
  OffscreenRenderer *renderer = fixture.renderer;
  const OffscreenFrame params = make_next_frame(eye, heading_deg);
  GLuint64 actual_triangle_count, expected_triangle_count;
  const LinearImage actual = render_and_count_triangles(params, &actual_triangle_count);
  const uint32_t actual_plant_count = read_view_plants(SWARD_VIEW_COLOUR, eye).count;

  const GpuView tested_view = renderer->colour_view;
  assert_ok(gpu_create_view(&renderer->grass, &OFFSCREEN_COLOUR_VIEW_DESC, &renderer->colour_view));
  const LinearImage expected = render_and_count_triangles(params, &expected_triangle_count);
  const uint32_t expected_plant_count = read_view_plants(SWARD_VIEW_COLOUR, eye).count;
  gpu_destroy_view(&renderer->colour_view);
  renderer->colour_view = tested_view;

  assert_true(expected_plant_count > 0);
  assert_int_equal(actual_plant_count, expected_plant_count);
  assert_between(get_changed_fraction(expected, actual, 0), 0, 0);
  return (double)actual_triangle_count / (double)expected_triangle_count;
}

TEST(test_no_plant_is_missing_after_a_camera_cut) {
  setup_scene();
  const SwardPoint bare_eye = {-3, 1.7, 10};
  const struct {
    SwardPoint eye;
    float heading_deg;
  } cuts[] = {{bare_eye, 90}, {{40, 1.7, 10}, 270}, {{-3, 8, 10}, 300}};
  for (size_t i = 0; i < ARRAY_LENGTH(cuts); i++) {
    warm_up(bare_eye, 270);
    assert_between(assert_no_plant_is_missing(bare_eye, 270), 0, 0.9);
    for (int frame_index = 0; frame_index < 2; frame_index++)
      assert_no_plant_is_missing(cuts[i].eye, cuts[i].heading_deg);
  }
}

TEST(test_no_plant_is_missing_in_steady_motion) {
  setup_scene();
  /* Driving from the bare ground into the grass, turning towards it, and rising above the ridge. */
  const struct {
    SwardPoint start, step;
    float heading_deg, turn_deg;
  } paths[] = {{{-8, 1.7, 10}, {0.25, 0, 0}, 90, 0}, {{-1, 1.7, 10}, {}, 225, -3}, {{30, 2.7, -8}, {0, 0.08, 0}, 0, 0}};
  double min_triangle_ratio = 1;
  for (size_t i = 0; i < ARRAY_LENGTH(paths); i++) {
    SwardPoint eye = paths[i].start;
    warm_up(eye, paths[i].heading_deg);
    for (int frame_index = 1; frame_index <= 12; frame_index++) {
      eye = (SwardPoint){eye.x + paths[i].step.x, eye.y + paths[i].step.y, eye.z + paths[i].step.z};
      const float heading_deg = paths[i].heading_deg + paths[i].turn_deg * (float)frame_index;
      min_triangle_ratio = fmin(min_triangle_ratio, assert_no_plant_is_missing(eye, heading_deg));
    }
  }
  assert_between(min_triangle_ratio, 0, 0.9);
}

TEST(test_no_plant_is_missing_after_edits_are_cleared) {
  setup_scene();
  const SwardPoint eye = {40, 1.7, 10};
  apply_edit(make_stroke(SWARD_EDIT_REMOVE, (SwardPoint){40, 0, 10}, (SwardPoint){40, 0, 20}, 10));
  warm_up(eye, 180);
  assert_between(assert_no_plant_is_missing(eye, 180), 0, 0.9);
  assert_ok(sward_clear_edits(fixture.field));
  assert_no_plant_is_missing(eye, 180);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      GPU_TEST(test_no_plant_is_missing_after_a_camera_cut),
      GPU_TEST(test_no_plant_is_missing_in_steady_motion),
      GPU_TEST(test_no_plant_is_missing_after_edits_are_cleared),
  };
  return RUN_GPU_TESTS(tests);
}
