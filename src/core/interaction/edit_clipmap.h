/* The edits around the main camera, rasterised from the edit store into a clipmap texture. */
#ifndef SWARD_CORE_INTERACTION_EDIT_CLIPMAP_H
#define SWARD_CORE_INTERACTION_EDIT_CLIPMAP_H

#include "core/interaction/edit_texels.h"
#include "core/terrain/clipmap_grid.h"

/* A range of a patch's texels, in x and z. It is empty unless `min[0]` is below `end[0]`. */
typedef struct SwTexelRange {
  uint8_t min[2], end[2];
} SwTexelRange;

typedef struct SwEditPatch {
  int64_t x, z;
  double forward_s; /* of the store's clock, when its regrowing texels were rasterised */
  float min_regrow_s;
  int32_t eye_band; /* when spans were dropped */
  SwTexelRange dirty;
  bool is_used, has_dropped_spans, has_uploaded_edits[SW_EDIT_PAGE_COUNT];
} SwEditPatch;

typedef struct SwEditClipmap {
  SwEditPatch patches[SWARD_EDIT_LEVELS][SW_LEVEL_SLOTS];
  bool is_on_surface;
  uint8_t texels[]; /* of each patch, as they are uploaded */
} SwEditClipmap;

/* Allocates `*clipmap` once the store has edits, and again when the kind of ground changes. Returns false, and changes
 * nothing, if that fails. */
[[nodiscard]] bool sw_ensure_edit_clipmap(SwEditClipmap **clipmap, const SwEditStore *store,
                                          const SwardAllocator *allocator);

/* Marks every patch to be rasterised again. `clipmap` may be null. */
void sw_invalidate_all_edits(SwEditClipmap *clipmap);

/* Marks `area` to be rasterised again. `clipmap` may be null. */
void sw_invalidate_edit_area(SwEditClipmap *clipmap, SwardRect area);

/* Rasterises and uploads the patches that are missing, edited or regrowing, and returns the uniforms. A null `clipmap`
 * gives a placeholder texture and no levels. */
SwardClipmap sw_update_edit_clipmap(SwEditClipmap *clipmap, const SwEditStore *store, const double centre_m[2],
                                    SwardPoint eye, SwCommandRecorder *commands);

#endif
