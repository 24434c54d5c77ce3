/* Implements the GPU fixture on the backend-independent interface of the offscreen renderer. */
#include "support/gpu/fixture.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sward/json.h>
#include <sward/play.h>

static constexpr size_t MAX_ALLOCATION_COUNT = 8192;
/* An eye with this resolution thins nothing and selects the finest LOD. */
static constexpr uint32_t UNTHINNED_RESOLUTION_PX = 65536;

GpuFixture fixture;
const char *const GRASS_FORMS[] = {"blades", "tufts", "cards", nullptr};

static void *allocations[MAX_ALLOCATION_COUNT];
static size_t allocation_count;

int setup_gpu_fixture(void **) {
  fixture.renderer = offscreen_create(FIXTURE_SEED, &fixture.error);
  assert_succeeds(fixture.renderer);
  fixture.field = offscreen_get_field(fixture.renderer);
  return (int)sward_look_create(nullptr, &fixture.look);
}

int teardown_gpu_fixture(void **) {
  sward_look_destroy(fixture.look);
  offscreen_destroy(fixture.renderer);
  return 0;
}

int setup_gpu_test(void **) {
  const SwardTerrain flat_terrain = sward_terrain_default();
  return sward_set_terrain(fixture.field, &flat_terrain) || sward_set_quality(fixture.field, SWARD_QUALITY_HIGH) ||
         sward_set_holes(fixture.field, nullptr, 0) || sward_clear_exclusions(fixture.field) ||
         sward_set_tramplers(fixture.field, nullptr, 0) || sward_clear_edits(fixture.field) ||
         sward_set_cloud_map(fixture.field, nullptr);
}

int teardown_gpu_test(void **) {
  while (allocation_count) free(allocations[--allocation_count]);
  assert_succeeds(offscreen_check_device(fixture.renderer, &fixture.error));
  return 0;
}

bool is_blades(const char *form) { return strcmp(form, "blades") == 0; }

void *free_on_teardown(void *memory) {
  assert_non_null(memory);
  assert_true(allocation_count < MAX_ALLOCATION_COUNT);
  return allocations[allocation_count++] = memory;
}

static void apply_assignments(const char *assignments) {
  for (const char *cursor = assignments; *(cursor += strspn(cursor, " ")); cursor += strcspn(cursor, " ")) {
    char assignment[128];
    (void)snprintf(assignment, sizeof assignment, "%s%.*s", *cursor == '.' ? "layers.0" : "", (int)strcspn(cursor, " "),
                   cursor);
    assert_succeeds(sward_json_assign(fixture.look, assignment, &fixture.error) == SWARD_OK);
  }
}

void set_look_params(const char *format, ...) {
  char assignments[1024];
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(assignments, sizeof assignments, format, arguments);
  va_end(arguments);
  apply_assignments(assignments);
  if (sward_set_look(fixture.field, fixture.look)) fail_msg("%s", sward_error(fixture.field));
}

void setup_single_layer(const char *form, const char *assignments) {
  assert_ok(sward_look_load_preset(fixture.look, "none"));
  assert_ok(sward_look_set_text(fixture.look, "layers.0.form", form));
  apply_assignments(
      "wind.strength=0 wind.sheen=0 field.growth=1 field.fine=0 field.wide=0 season.dry=0 season.winter=0 "
      "shadow.tint=0,0,0 turf.amount=1 turf.shade=0 turf.grain=0 relief.height=0 relief.shadow=0 "
      ".density=4 .height=0.6 .height_jitter=0 .width=0.6 .width_jitter=0 .lean=0.1 .sway=1 .root_depth=0 "
      ".reach=60 .fade=0.2 .thin_px=0.1 .widen=4 .blend_px=0 .growth.height=0 .rules.slope=0,90 "
      ".colour.root=0.05,0.1,0.02 .colour.tip=0.1,0.3,0.04 .colour.pale=0.1,0.3,0.04 .colour.gain=1 "
      ".colour.jitter=0 .colour.patch=0 .colour.macro=0 .colour.ground=0 .dry.patches=0 .dry.share=0 "
      ".gate.amount=0 .gate.density=1 .light.translucency=0");
  if (is_blades(form))
    apply_assignments(
        ".width=0.04 .clump.splay=0 .clump.height=0 .clump.dome=0 .clump.tint=0 .dry.tips=0 .light.sheen=0");
  set_look_params("%s", assignments);
  fixture.time_s += WIND_CONVERGENCE_S;
}

static bool fill_terrain_patch(void *user, const SwardPatch *patch) {
  for (size_t i = 0; i < (size_t)patch->size * patch->size; i++) {
    const size_t column = i % patch->size, row = i / patch->size;
    const GroundSample sample = (*(GroundSampler *)user)(patch->x_m + (double)column * patch->step_x_m,
                                                         patch->z_m + (double)row * patch->step_z_m);
    patch->height_m[i] = sample.height_m;
    if (patch->mask) patch->mask[i] = sample.mask;
    if (patch->winter) patch->winter[i] = sample.winter;
    if (patch->colour) memcpy(patch->colour + 3 * i, sample.colour, sizeof sample.colour);
    if (patch->splat) memcpy(patch->splat + 4 * i, sample.splat, sizeof sample.splat);
  }
  return true;
}

SwardTerrain set_test_terrain(GroundSampler sampler, uint32_t maps) {
  static GroundSampler current_sampler;
  current_sampler = sampler;
  SwardTerrain terrain = sward_terrain_default();
  terrain.sample = fill_terrain_patch;
  terrain.user = &current_sampler;
  terrain.maps = maps;
  assert_ok(sward_set_terrain(fixture.field, &terrain));
  return terrain;
}

OffscreenFrame make_perspective_view(SwardPoint eye, float heading_deg, float pitch_deg, uint32_t size_px) {
  return offscreen_make_frame(&(CameraPose){eye, heading_deg, pitch_deg, 60}, size_px, size_px);
}

SwardCamera make_orthographic_camera(SwardPoint target, const float to_camera[3], float width_m, float half_depth_m,
                                     uint32_t size_px) {
  const SwardPoint position = {target.x + to_camera[0] * half_depth_m, target.y + to_camera[1] * half_depth_m,
                               target.z + to_camera[2] * half_depth_m};
  return camera_create_sun_orthographic(position, to_camera, width_m, 2 * half_depth_m, 0, size_px);
}

OffscreenFrame make_top_down_view(double x_m, double z_m, float width_m, uint32_t size_px) {
  OffscreenFrame params = make_perspective_view((SwardPoint){}, 0, 0, size_px);
  params.frame.eye = make_orthographic_camera((SwardPoint){x_m, 0, z_m}, (float[]){0, 1, 0}, width_m, 100, size_px);
  return params;
}

PlantList read_view_plants(SwardViewKind view_kind, SwardPoint eye) {
  SwardCounts counts;
  SwardPlant *plants = nullptr;
  assert_succeeds(offscreen_read_plants(fixture.renderer, view_kind, &counts, &plants, &fixture.error));
  return make_plant_list(free_on_teardown(plants), counts.plants, eye);
}

PlantList generate_plants(OffscreenFrame params) {
  params.frame.seconds += fixture.time_s;
  assert_succeeds(offscreen_generate_plants(fixture.renderer, &params, &fixture.error));
  return read_view_plants(SWARD_VIEW_COLOUR, params.frame.eye.position);
}

LinearImage render_image(OffscreenFrame params) {
  params.frame.seconds += fixture.time_s;
  LinearImage image;
  assert_succeeds(offscreen_render(fixture.renderer, &params, &image, &fixture.error));
  free_on_teardown(image.pixels);
  for (size_t i = 0; i < (size_t)image.width * image.height * 4; i++)
    assert_between(image.pixels[i / 4][i % 4], 0, 1e4);
  return image;
}

PlantList generate_plants_in_square(double x_m, double z_m, float width_m) {
  return generate_plants(make_top_down_view(x_m, z_m, width_m, UNTHINNED_RESOLUTION_PX));
}

SwardPlant isolate_plant(void) {
  set_look_params(".density=0.01");
  const PlantList plants = generate_plants_in_square(0, 0, 40);
  FOR_EACH_PLANT(plant, plants) {
    const SwardPoint root = plant->root;
    if (hypot(root.x, root.z) < 15 &&
        count_plants_in(plants, (SwardRect){root.x - 3, root.z - 3, root.x + 3, root.z + 3}) == 1)
      return *plant;
  }
  fail_msg("%s", "isolate_plant: every plant within 15 m of the origin has a neighbour within 3 m");
  return (SwardPlant){};
}

OffscreenFrame make_side_view(const SwardPlant *plant, double heading_rad, uint32_t size_px) {
  OffscreenFrame params = make_perspective_view(plant->root, 0, 0, size_px);
  params.frame.eye = make_orthographic_camera(
      plant->root, (float[]){-sinf((float)heading_rad), 0, cosf((float)heading_rad)}, 1.6f, 1, size_px);
  params.has_ground = false;
  return params;
}
