/* Rasterises a stroke or a shape into the tiles of the edit store. */
#ifndef SWARD_CORE_INTERACTION_EDIT_STROKE_H
#define SWARD_CORE_INTERACTION_EDIT_STROKE_H

#include "core/interaction/edit_batch.h"
#include "core/interaction/shape.h"

/* In field space. */
typedef struct SwEditBrush {
  SwardEdit edit;
  const SwShape *shape; /* replaces the edit's stroke, unless it is null */
} SwEditBrush;

/* Returns false if an allocation fails. */
typedef bool (*SwEditTileVisitor)(void *user, int32_t x, int32_t z);

/* `edit` is in field space. */
[[nodiscard]] SwardResult sw_validate_edit(const SwardEdit *edit, SwardMessage *out_error);

/* Returns a rectangle that contains every texel that `brush` can change. */
SwardRect sw_get_brush_bounds(const SwEditBrush *brush);

/* Returns the signed distance to the brush's outline, which may be clamped beyond `limit_m`. It is horizontal for a
 * shape, and if `position.y` is NaN. */
float sw_get_brush_distance(const SwEditBrush *brush, SwardPoint position, float limit_m);

/* Calls `visit` for each tile that `brush` may touch, until it fails or the tiles exceed their limit. */
[[nodiscard]] SwardResult sw_visit_brush_tiles(const SwEditBrush *brush, SwEditTileVisitor visit, void *user,
                                               SwardMessage *out_error);

/* Stages `brush` in a tile, as sw_stage_edit() does. In any band but SW_ALL_BANDS, a stroke is a capsule in three
 * dimensions. */
[[nodiscard]] bool sw_stage_brush_tile(SwEditBatch *batch, const SwEditBrush *brush, int32_t x, int32_t z,
                                       int32_t band);

#endif
