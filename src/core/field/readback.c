/* Decodes a copy of a view's instance texture, with the functions of shaders/shared/instance_data.wgsl. */
#include "core/base/shader_types.h"
#include "sward/sward.h"

#include <string.h>

static constexpr uint64_t TEXEL_BYTES = sizeof(uint32_t[4]);
static constexpr uint64_t ROW_BYTES = SWARD_DATA_TEXTURE_WIDTH * TEXEL_BYTES;

/* The start of row 0. */
typedef struct FirstRow {
  SwardDrawRange ranges[SWARD_MAX_LAYERS][SWARD_LOD_COUNT];
  SwardInstanceHeader header;
} FirstRow;

static_assert(offsetof(FirstRow, header) == SWARD_INSTANCE_HEADER_TEXEL * TEXEL_BYTES,
              "the header must follow the draw ranges");

static SwardResult read_first_row(const void *readback, size_t bytes, FirstRow *out_row) {
  if (!readback) return SWARD_ERROR_NULL;
  if (bytes < offsetof(FirstRow, header.eye_bits) + sizeof(SwardPoint)) return SWARD_ERROR_FORMAT;
  memcpy(out_row, readback, offsetof(FirstRow, header.eye_bits) + sizeof(SwardPoint));
  return out_row->header.layer_count <= SWARD_MAX_LAYERS ? SWARD_OK : SWARD_ERROR_FORMAT;
}

SwardResult sward_read_counts(const void *readback, size_t bytes, SwardCounts *counts) {
  FirstRow row;
  const SwardResult result = counts ? read_first_row(readback, bytes, &row) : SWARD_ERROR_NULL;
  if (result) return result;
  *counts = (SwardCounts){};
  for (uint32_t layer_index = 0; layer_index < row.header.layer_count; layer_index++) {
    for (uint32_t lod = 0; lod < SWARD_LOD_COUNT; lod++) {
      const SwardDrawRange *range = &row.ranges[layer_index][lod];
      counts->plants += range->instance_count;
      counts->triangles += range->instance_count * range->triangles_per_instance;
      counts->layer_plants[layer_index] += range->instance_count;
    }
  }
  return SWARD_OK;
}

static uint64_t get_instance_offset(uint64_t instance_index) {
  return ROW_BYTES + instance_index * sizeof(SwardPackedInstance);
}

static uint64_t get_motion_data_offset(const SwardInstanceHeader *header, uint64_t instance_index) {
  return header->motion_row * ROW_BYTES + instance_index * TEXEL_BYTES;
}

static bool do_ranges_fit(const FirstRow *row, size_t bytes) {
  for (uint32_t i = 0; i < row->header.layer_count * SWARD_LOD_COUNT; i++) {
    const SwardDrawRange *range = &row->ranges[i / SWARD_LOD_COUNT][i % SWARD_LOD_COUNT];
    if (range->instance_count == 0) continue;
    const uint64_t end = (uint64_t)range->first_instance + range->instance_count;
    if (get_instance_offset(end) > bytes) return false;
    if (row->header.is_on_surface && get_motion_data_offset(&row->header, end) > bytes) return false;
  }
  return true;
}

static SwardPlant decode_plant(const char *readback, const SwardInstanceHeader *header, uint64_t instance_index,
                               uint32_t layer_index, uint32_t lod) {
  SwardPoint eye;
  SwardPackedInstance bits;
  memcpy(&eye, header->eye_bits, sizeof eye);
  memcpy(&bits, readback + get_instance_offset(instance_index), sizeof bits);
  const SwardInstanceData data = sward_unpack_instance(bits);
  SwardPlant plant = {.root = {eye.x + data.root[0], eye.y + data.root[1], eye.z + data.root[2]},
                      .height_m = data.height_m,
                      .width_m = 2 * sqrtf(data.side[0] * data.side[0] + data.side[1] * data.side[1]),
                      .bend_rad = {data.bend[0], data.bend[1]},
                      .tip_colour = {data.tip_colour[0], data.tip_colour[1], data.tip_colour[2]},
                      .detail = (float)lod - 1 + data.lod_morph,
                      .sun = data.cloud_transmittance,
                      .up = {0, 1, 0},
                      .layer = layer_index,
                      .cell = sward_decode_card_attributes(data.attributes).first_cell};
  if (header->is_on_surface) {
    uint32_t texel[4];
    memcpy(texel, readback + get_motion_data_offset(header, instance_index), sizeof texel);
    const SwardInstanceMotionData motion = sward_unpack_motion_data(texel);
    memcpy(plant.up, motion.up, sizeof plant.up);
  }
  return plant;
}

SwardResult sward_read_plants(const void *readback, size_t bytes, SwardPlant *plants, uint32_t capacity) {
  FirstRow row;
  const SwardResult result = plants || !capacity ? read_first_row(readback, bytes, &row) : SWARD_ERROR_NULL;
  if (result) return result;
  if (!do_ranges_fit(&row, bytes)) return SWARD_ERROR_FORMAT;
  uint32_t plant_count = 0;
  for (uint32_t layer_index = 0; layer_index < row.header.layer_count; layer_index++) {
    for (uint32_t lod = SWARD_LOD_COUNT; lod-- > 0;) {
      const SwardDrawRange *range = &row.ranges[layer_index][lod];
      for (uint64_t i = 0; i < range->instance_count && plant_count < capacity; i++)
        plants[plant_count++] = decode_plant(readback, &row.header, range->first_instance + i, layer_index, lod);
    }
  }
  return SWARD_OK;
}
