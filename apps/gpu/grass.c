/* Dispatches grass.h to the device's API, and decodes the readback of a view. */
#include <stdlib.h>

#include "common/error.h"
#include "gpu/backend.h"

SwardResult gpu_create_grass(Gpu *gpu, SwardField *field, GpuGrass *out_grass) {
  *out_grass = (GpuGrass){.gpu = gpu};
  const SwardResult result = gpu->backend->create_grass(out_grass, field);
  if (result != SWARD_OK) *out_grass = (GpuGrass){};
  return result;
}

void gpu_destroy_grass(GpuGrass *grass) {
  if (grass->gpu) grass->gpu->backend->destroy_grass(grass);
  *grass = (GpuGrass){};
}

SwardResult gpu_set_shadow_maps(const GpuGrass *grass, const GpuTexture *shadow_maps) {
  return grass->gpu->backend->set_shadow_maps(grass, shadow_maps);
}

SwardResult gpu_create_view(const GpuGrass *grass, const GpuViewDesc *desc, GpuView *out_view) {
  *out_view = (GpuView){};
  const SwardResult result = grass->gpu->backend->create_view(grass, desc, out_view);
  if (result == SWARD_OK) out_view->gpu = grass->gpu;
  return result;
}

void gpu_destroy_view(GpuView *view) {
  if (view->gpu) view->gpu->backend->destroy_view(view);
  *view = (GpuView){};
}

SwardResult gpu_update_grass(const GpuGrass *grass, const SwardFrame *frame) {
  return grass->gpu->backend->update_grass(grass, frame);
}

SwardResult gpu_prepare_view(const GpuView *view, const SwardCamera *camera) {
  return view->gpu->backend->prepare_view(view, camera);
}

SwardResult gpu_draw_view(const GpuView *view) { return view->gpu->backend->draw_view(view); }

static bool check_result(SwardResult result, SwardMessage *out_error) {
  return result == SWARD_OK ||
         FAIL_WITH_MESSAGE(out_error, "cannot read back a view's instances: %s", sward_result_text(result));
}

static bool decode_plants(const void *mapped, size_t bytes, uint32_t count, SwardPlant **out_plants,
                          SwardMessage *out_error) {
  *out_plants = calloc(count ? count : 1, sizeof **out_plants);
  if (check_result(*out_plants ? sward_read_plants(mapped, bytes, *out_plants, count) : SWARD_ERROR_MEMORY, out_error))
    return true;
  free(*out_plants);
  *out_plants = nullptr;
  return false;
}

static bool begin_readback(const GpuView *view, bool with_plants, GpuReadback *readback, SwardMessage *out_error) {
  return check_result(view->gpu->backend->begin_readback(view, with_plants, readback), out_error) &&
         gpu_check_errors(view->gpu, out_error);
}

static bool decode_readback(Gpu *gpu, GpuReadback *readback, SwardCounts *out_counts, SwardPlant **out_plants,
                            SwardMessage *out_error) {
  const void *mapped = gpu->backend->map_readback(gpu, readback);
  return gpu_check_errors(gpu, out_error) &&
         check_result(sward_read_counts(mapped, readback->bytes, out_counts), out_error) &&
         (!out_plants || decode_plants(mapped, readback->bytes, out_counts->plants, out_plants, out_error));
}

void gpu_end_readback(Gpu *gpu, GpuReadback *readback) {
  if (readback->bytes) gpu->backend->end_readback(gpu, readback);
  *readback = (GpuReadback){};
}

bool gpu_read_plants(const GpuView *view, SwardCounts *out_counts, SwardPlant **out_plants, SwardMessage *out_error) {
  GpuReadback readback = {};
  const bool is_read = begin_readback(view, out_plants != nullptr, &readback, out_error) &&
                       decode_readback(view->gpu, &readback, out_counts, out_plants, out_error);
  gpu_end_readback(view->gpu, &readback);
  return is_read;
}

bool gpu_poll_counts(const GpuView *view, GpuReadback *readback, SwardCounts *out_counts, SwardMessage *out_error) {
  Gpu *gpu = view->gpu;
  if (readback->bytes && !gpu->backend->is_readback_ready(gpu, readback)) return true;
  const bool is_read = !readback->bytes || decode_readback(gpu, readback, out_counts, nullptr, out_error);
  gpu_end_readback(gpu, readback);
  return is_read && begin_readback(view, false, readback, out_error);
}
