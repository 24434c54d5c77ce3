/* Prints, as a JSON array, the instances that the native library generates in the scene of instances.test.ts.
 *
 *   web_dump_instances PRESET SEED */
#include <stdio.h>
#include <stdlib.h>

#include "common/camera.h"
#include "gpu/grass.h"

/* The terrain callback: a tilted plane. */
static bool sample_terrain([[maybe_unused]] void *user, const SwardPatch *patch) {
  for (uint32_t row = 0; row < patch->size; row++) {
    for (uint32_t column = 0; column < patch->size; column++) {
      const double x_m = patch->x_m + column * patch->step_x_m, z_m = patch->z_m + row * patch->step_z_m;
      patch->height_m[row * patch->size + column] = (float)(0.1 * x_m - 0.05 * z_m);
    }
  }
  return true;
}

static void print_plants(const SwardPlant *plants, uint32_t plant_count) {
  printf("[");
  for (uint32_t index = 0; index < plant_count; index++) {
    const SwardPlant *plant = &plants[index];
    printf("%s{\"x\":%f,\"y\":%f,\"z\":%f,\"height\":%f,\"layer\":%u}\n", index == 0 ? "" : ",", plant->root.x,
           plant->root.y, plant->root.z, plant->height_m, plant->layer);
  }
  printf("]\n");
}

/* Generates one view and prints its instances. On failure, the cause is in `error` or else in sward_error(). */
[[nodiscard]] static bool dump_instances(const GpuGrass *grass, SwardMessage *error) {
  const GpuViewDesc view_desc = {.colour_format = WGPUTextureFormat_RGBA8Unorm,
                                 .depth_format = WGPUTextureFormat_Depth32Float};
  const CameraPose pose = {.position = {30, 7, -40}, .pitch_deg = -25, .fov_y_deg = 50};
  const SwardFrame frame = {.eye = camera_create_perspective(&pose, 128, 96, 0.1f, 500)};
  GpuView view;
  if (gpu_create_view(grass, &view_desc, &view)) return false;

  gpu_begin_compute_pass(grass->gpu, nullptr);
  const bool is_recorded = !gpu_update_grass(grass, &frame) && !gpu_prepare_view(&view, &frame.eye);
  gpu_end_pass(grass->gpu);
  if (!gpu_submit(grass->gpu, error) || !is_recorded) return false;

  SwardCounts counts;
  SwardPlant *plants = nullptr;
  if (!gpu_read_plants(&view, &counts, &plants, error)) return false;
  print_plants(plants, counts.plants);
  free(plants);
  return true;
}

int main(int argc, char **argv) {
  if (argc != 3) {
    (void)fputs("usage: web_dump_instances PRESET SEED\n", stderr);
    return 2;
  }
  const char *preset = argv[1];
  const uint32_t seed = (uint32_t)strtoul(argv[2], nullptr, 10);
  SwardTerrain terrain = sward_terrain_default();
  terrain.sample = sample_terrain;

  SwardMessage error = {};
  SwardField *field = nullptr;
  GpuGrass grass = {};
  Gpu gpu;
  const bool is_gpu_open = gpu_open(&gpu, nullptr, &error);
  const bool succeeded = is_gpu_open && !sward_create(nullptr, seed, &field) && !sward_set_preset(field, preset) &&
                         !sward_set_terrain(field, &terrain) && !gpu_create_grass(&gpu, field, &grass) &&
                         dump_instances(&grass, &error);
  if (!succeeded) (void)fprintf(stderr, "%s\n", error.text[0] ? error.text : sward_error(field));
  gpu_destroy_grass(&grass);
  sward_destroy(field);
  if (is_gpu_open) gpu_close(&gpu);
  return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}
