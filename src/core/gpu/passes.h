/* Records the passes of a view, as dispatches or, for a backend without compute, as full-screen passes. */
#ifndef SWARD_CORE_GPU_PASSES_H
#define SWARD_CORE_GPU_PASSES_H

#include "core/base/shader_types.h"
#include "core/gpu/command_list.h"

typedef struct SwViewPasses {
  uint32_t view_index;
  const SwardViewUniforms *uniforms;
  const SwardTile *tiles; /* readable up to the next multiple of SWARD_TILES_PER_ROW */
  uint32_t tile_count;
  uint32_t instance_count;    /* the end of the last layer's range */
  uint32_t instance_capacity; /* of the view's instance texture */
} SwViewPasses;

/* Ensure the intermediate resources, upload the tiles, and record the horizon map, cull, scan and generate. The view's
 * uniforms and instance texture must exist. */
void sw_record_compute_passes(SwCommandRecorder *commands, const SwViewPasses *view);
void sw_record_raster_passes(SwCommandRecorder *commands, const SwViewPasses *view);

static inline uint32_t sw_divide_rounding_up(uint32_t value, uint32_t divisor) {
  return (value + divisor - 1) / divisor;
}

static inline uint32_t sw_round_up(uint32_t value, uint32_t multiple) {
  return sw_divide_rounding_up(value, multiple) * multiple;
}

/* An instance has two texels. */
static inline uint32_t sw_count_instance_rows(uint32_t instance_count) {
  return sw_divide_rounding_up(2 * instance_count, SWARD_DATA_TEXTURE_WIDTH);
}

#endif
