#include "core/layer/footprint_table.h"

#include "core/base/vector.h"
#include "core/surface/placement.h"

static_assert(sizeof(uint32_t[SWARD_FOOTPRINT_BUCKETS]) == SWARD_SURFACE_TEXTURE_WIDTH * sizeof(SwFootprintEntry) / 2,
              "the buckets must fill one row");
static_assert(SW_MAX_FOOTPRINT_ENTRIES < UINT16_MAX, "next_entry must hold every index");

/* The table is rebuilt when the camera has moved by this fraction of its radius. */
static constexpr float REBUILD_DISTANCE_FRACTION = 0.125f;

/* The radius is multiplied by this until the candidates fit. */
static constexpr float RADIUS_REDUCTION = 0.7f;

/* It bounds the cell coordinates of any valid position to the range of an int32_t. */
static constexpr float MAX_CELLS_PER_M = 4;

typedef struct TableBuilder {
  SwFootprintTable *table;
  uint32_t layer_index;
} TableBuilder;

static float get_distance_from_centre(const SwFootprintTable *table, const float position[3]) {
  float offset[3];
  sw_vec_subtract(offset, position, table->centre);
  sw_vec_add_scaled(offset, table->axis, -sw_vec_dot(offset, table->axis));
  return sw_length(offset);
}

static bool test_region_overlap(void *user, const SwBox *box) {
  const SwFootprintTable *table = ((const TableBuilder *)user)->table;
  float centre[3], diagonal[3];
  sw_vec_mix(centre, box->min, box->max, 0.5f);
  sw_vec_subtract(diagonal, box->max, box->min);
  return get_distance_from_centre(table, centre) < table->radius_m + sw_length(diagonal) / 2;
}

static bool insert_candidate(void *user, const SwSurfaceCandidate *candidate) {
  const TableBuilder *builder = user;
  SwFootprintTable *table = builder->table;
  if (table->entry_count == SW_MAX_FOOTPRINT_ENTRIES) return false;
  const float *position = candidate->position;
  uint32_t cell[3];
  for (int axis = 0; axis < 3; axis++) cell[axis] = (uint32_t)(int32_t)floorf(position[axis] * table->cells_per_m);
  uint32_t *bucket = &table->buckets[sward_get_footprint_bucket(cell[0], cell[1], cell[2])];
  table->entries[table->entry_count++] = (SwFootprintEntry){.position = {position[0], position[1], position[2]},
                                                            .next_entry = (uint16_t)*bucket,
                                                            .layer_index = (uint16_t)builder->layer_index,
                                                            .cell = candidate->cell,
                                                            .part_index = candidate->part_index,
                                                            .area_unit = candidate->area_unit};
  *bucket = table->entry_count;
  return true;
}

/* Returns false if the candidates within the table's radius do not fit. */
static bool fill_table(SwFootprintTable *table, const SwardSurface *surface, const SwCompiledLook *look) {
  memset(table->buckets, 0, sizeof table->buckets);
  table->entry_count = 0;
  const SwardLayer *layers = look->layers;
  for (uint32_t i = 0; i < look->layer_count; i++) {
    const SwCandidateVisitor visitor = {test_region_overlap, insert_candidate, &(TableBuilder){table, i}};
    if (layers[i].exclusion_radius > 0 && layers[i].params.lod.draw_distance_m >= SW_MIN_DRAW_DISTANCE_M &&
        !sw_visit_surface_candidates(surface, layers[i].area_units_per_cell, layers[i].seed, &visitor))
      return false;
  }
  return true;
}

static void rebuild_table(SwFootprintTable *table, const SwardSurface *surface, const SwCompiledLook *look) {
  float max_footprint_m = 0, draw_distance_m = 0;
  for (const SwardLayer *layer = look->layers; layer < look->layers + look->layer_count; layer++) {
    max_footprint_m = sw_max(max_footprint_m, sward_get_max_footprint_radius(*layer));
    if (layer->exclusion_radius == 0) draw_distance_m = sw_max(draw_distance_m, layer->params.lod.draw_distance_m);
  }
  /* A footprint then overlaps only the eight cells that are nearest to its centre. */
  table->cells_per_m = 1 / sw_max(2 * max_footprint_m, 1 / MAX_CELLS_PER_M);
  const float full_radius_m = (draw_distance_m + max_footprint_m) / (1 - REBUILD_DISTANCE_FRACTION);
  /* Starting near the previous radius avoids repeating attempts that overflowed. */
  table->radius_m = table->is_up_to_date ? sw_min(table->radius_m / RADIUS_REDUCTION, full_radius_m) : full_radius_m;
  while (!fill_table(table, surface, look)) table->radius_m *= RADIUS_REDUCTION;
  table->is_up_to_date = true;
}

void sw_update_footprint_table(SwFootprintTable *table, const SwardSurface *surface, const SwCompiledLook *look,
                               SwardFrameUniforms *frame, SwCommandRecorder *commands) {
  const uint32_t width = SWARD_SURFACE_TEXTURE_WIDTH, first_row = sw_get_footprint_table_row(surface);
  float axis[3], axis_change[3];
  sw_vec_scale(axis, frame->camera.to_camera, frame->camera.pixel_slope == 0);
  sw_vec_subtract(axis_change, axis, table->axis);
  if (!table->is_up_to_date || sw_length(axis_change) > 0.01f ||
      get_distance_from_centre(table, frame->surface.eye) > REBUILD_DISTANCE_FRACTION * table->radius_m) {
    sw_vec_copy(table->centre, frame->surface.eye);
    sw_vec_copy(table->axis, axis);
    rebuild_table(table, surface, look);
    const uint32_t row_count = 1 + (2 * table->entry_count + width - 1) / width;
    sw_record_texture_write(commands, SW_RESOURCE_SURFACE_TRIANGLES,
                            (SwTextureRegion){.y = first_row, .width = width, .height = row_count}, table);
  }
  frame->surface.footprint_table_texel = table->entry_count ? first_row * width : 0;
  frame->surface.footprint_cells_per_m = table->cells_per_m;
}
