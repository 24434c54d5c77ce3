/* A spatial hash table of the props near the main camera, in which shaders/passes/surface_footprints.wgsl finds those
 * around a plant. A surface's cells follow a space-filling curve, so the shader cannot compute them from a position.
 * The table lists candidates, and the shader applies their rules, so edits never invalidate it. */
#ifndef SWARD_CORE_LAYER_FOOTPRINT_TABLE_H
#define SWARD_CORE_LAYER_FOOTPRINT_TABLE_H

#include "core/layer/compiled_look.h"
#include "core/surface/upload.h"

/* Two texels. */
typedef struct SwFootprintEntry {
  float position[3];
  uint16_t next_entry; /* in the same bucket: its index plus 1, or 0 at the end */
  uint16_t layer_index;
  SwardCell cell;
  uint32_t part_index, area_unit;
} SwFootprintEntry;

static constexpr uint32_t SW_MAX_FOOTPRINT_ENTRIES = (SW_FOOTPRINT_TABLE_ROWS - 1) * SWARD_SURFACE_TEXTURE_WIDTH / 2;

/* Valid when zeroed. */
typedef struct SwFootprintTable {
  /* These two are the rows that are uploaded. A bucket refers to its first entry as `next_entry` does. */
  uint32_t buckets[SWARD_FOOTPRINT_BUCKETS];
  SwFootprintEntry entries[SW_MAX_FOOTPRINT_ENTRIES];
  uint32_t entry_count;
  float cells_per_m;
  /* It lists the candidates within `radius_m` of `centre`, or of the line through it along `axis` if that is not zero.
   */
  float centre[3], axis[3], radius_m;
  bool is_up_to_date; /* clear it when the surface, the layers or the backend change */
} SwFootprintTable;

/* Rebuilds and uploads `table` if the main camera has moved too far, and completes `frame->surface`. */
void sw_update_footprint_table(SwFootprintTable *table, const SwardSurface *surface, const SwCompiledLook *look,
                               SwardFrameUniforms *frame, SwCommandRecorder *commands);

#endif
