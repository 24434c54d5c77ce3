#include "core/interaction/edit_stroke.h"

#include "core/base/error.h"
#include "core/base/validation.h"

static constexpr double MAX_STROKE_LENGTH_M = 2000;
static constexpr double MAX_STROKE_AREA_M2 = 100000;

/* A shape may touch at most this many tiles. */
static constexpr uint32_t MAX_SHAPE_TILES = 1u << 17;

/* A smaller weight rounds to no edit. */
static constexpr float MIN_WEIGHT = 0.002f;

/* The falloff is one texel wider than the soft edge, so a hard edge is antialiased, with half weight on the outline. */
static constexpr float ANTIALIAS_M = (float)SW_EDIT_STEP_M / 2;

SwardEdit sward_edit_default(SwardEditKind kind) {
  return (SwardEdit){
      .kind = kind, .radius_m = 1, .softness = 0.1f, .strength = 1, .height_m = 0.06f, .colour = {1, 1, 1}, .lay = 1};
}

SwardResult sw_validate_edit(const SwardEdit *edit, SwardMessage *out_error) {
  const struct {
    const char *name;
    double value, max;
  } members[] = {{"edit.kind", (uint32_t)edit->kind, SWARD_EDIT_WET},
                 {"edit.lay", edit->lay, 1},
                 {"edit.radius_m", edit->radius_m, SWARD_MAX_EDIT_RADIUS_M},
                 {"edit.softness", edit->softness, 1},
                 {"edit.strength", edit->strength, 1},
                 {"edit.height_m", edit->height_m, SWARD_CUT_HEIGHT_RANGE_M},
                 {"edit.regrow_s", edit->regrow_s, SW_MAX_REGROW_S},
                 {"edit.colour[0]", edit->colour[0], 1},
                 {"edit.colour[1]", edit->colour[1], 1},
                 {"edit.colour[2]", edit->colour[2], 1}};
  SwardResult result = sw_validate_point(edit->from, "edit.from", out_error);
  if (!result) result = sw_validate_point(edit->to, "edit.to", out_error);
  for (size_t i = 0; i < SW_COUNT(members) && !result; i++)
    result = sw_validate_range(members[i].value, 0, members[i].max, members[i].name, out_error);
  if (!result) result = sw_validate_range(edit->heading_rad, -1e6, 1e6, "edit.heading_rad", out_error);
  if (result) return result;
  const double length_m = hypot(edit->to.x - edit->from.x, edit->to.z - edit->from.z),
               area_m2 = length_m * 2 * edit->radius_m;
  if (length_m <= MAX_STROKE_LENGTH_M && area_m2 <= MAX_STROKE_AREA_M2) return SWARD_OK;
  return sw_set_error(out_error, SWARD_ERROR_LIMIT,
                      "a stroke must be at most %g m long and %g square metres, got %g and %g", MAX_STROKE_LENGTH_M,
                      MAX_STROKE_AREA_M2, length_m, area_m2);
}

SwardRect sw_get_brush_bounds(const SwEditBrush *brush) {
  const SwardEdit *edit = &brush->edit;
  if (brush->shape) return sw_pad_rect(brush->shape->bounds, SW_EDIT_STEP_M);
  const SwardRect axis_bounds = {fmin(edit->from.x, edit->to.x), fmin(edit->from.z, edit->to.z),
                                 fmax(edit->from.x, edit->to.x), fmax(edit->from.z, edit->to.z)};
  return sw_pad_rect(axis_bounds, edit->radius_m + SW_EDIT_STEP_M);
}

/* A stroke's axis, relative to a point near it, in single precision. */
typedef struct Segment {
  float start[3], axis[3], inverse_length_squared;
} Segment;

/* With a NaN `origin.y`, the segment is projected on to the ground. */
static Segment make_segment(const SwardEdit *edit, SwardPoint origin) {
  const bool has_height = !isnan(origin.y);
  Segment segment = {.start = {(float)(edit->from.x - origin.x), has_height ? (float)(edit->from.y - origin.y) : 0,
                               (float)(edit->from.z - origin.z)},
                     .axis = {(float)(edit->to.x - edit->from.x), has_height ? (float)(edit->to.y - edit->from.y) : 0,
                              (float)(edit->to.z - edit->from.z)}};
  const float length_m = sw_length(segment.axis);
  segment.inverse_length_squared = 1 / (length_m * length_m + 1e-12f);
  return segment;
}

static inline float get_distance_to_segment(const Segment *segment, float x_m, float z_m) {
  const float *axis = segment->axis, x = x_m - segment->start[0], y = -segment->start[1], z = z_m - segment->start[2];
  const float t = sw_saturate((x * axis[0] + y * axis[1] + z * axis[2]) * segment->inverse_length_squared);
  return sw_length((float[]){x - axis[0] * t, y - axis[1] * t, z - axis[2] * t});
}

float sw_get_brush_distance(const SwEditBrush *brush, SwardPoint position, float limit_m) {
  if (brush->shape) return sw_get_shape_distance(brush->shape, position.x, position.z, limit_m);
  const Segment segment = make_segment(&brush->edit, position);
  return get_distance_to_segment(&segment, 0, 0) - brush->edit.radius_m;
}

static void rasterize_brush(const SwEditBrush *brush, int32_t x, int32_t z, int32_t band,
                            uint16_t out_weights[SW_EDIT_AREA]) {
  const SwardEdit *edit = &brush->edit;
  const SwardPoint origin = {x * SW_EDIT_TILE_M, band == SW_ALL_BANDS ? NAN : band * (double)SWARD_EDIT_BAND_M,
                             z * SW_EDIT_TILE_M};
  const float inner_m = edit->radius_m * edit->softness + ANTIALIAS_M, tile_radius_m = 0.71f * (float)SW_EDIT_TILE_M;
  const SwardPoint centre = {origin.x + SW_EDIT_TILE_M / 2, origin.y, origin.z + SW_EDIT_TILE_M / 2};
  const float centre_distance_m = sw_get_brush_distance(brush, centre, inner_m + 2 * tile_radius_m);
  if (centre_distance_m < -inner_m - tile_radius_m || centre_distance_m > ANTIALIAS_M + tile_radius_m) {
    const uint16_t weight = centre_distance_m < 0 && edit->strength >= MIN_WEIGHT ? sw_pack_unorm16(edit->strength) : 0;
    for (int i = 0; i < SW_EDIT_AREA; i++) out_weights[i] = weight;
    return;
  }
  const Segment segment = make_segment(edit, origin);
  const float inverse_width = 1 / (inner_m + ANTIALIAS_M);
  for (int i = 0; i < SW_EDIT_AREA; i++) {
    const int column = i % SW_EDIT_TEXELS, row = i / SW_EDIT_TEXELS;
    const float x_m = (float)column * (float)SW_EDIT_STEP_M, z_m = (float)row * (float)SW_EDIT_STEP_M;
    const float distance_m = brush->shape ? sw_get_shape_distance(brush->shape, origin.x + x_m, origin.z + z_m, inner_m)
                                          : get_distance_to_segment(&segment, x_m, z_m) - edit->radius_m;
    const float weight = edit->strength * sw_smoothstep(0, 1, (ANTIALIAS_M - distance_m) * inverse_width);
    out_weights[i] = weight < MIN_WEIGHT ? 0 : sw_pack_unorm16(weight);
  }
}

bool sw_stage_brush_tile(SwEditBatch *batch, const SwEditBrush *brush, int32_t x, int32_t z, int32_t band) {
  uint16_t weights[SW_EDIT_AREA];
  rasterize_brush(brush, x, z, band, weights);
  return sw_stage_edit(batch, x, z, band, weights);
}

typedef struct Traversal {
  const SwEditBrush *brush;
  SwEditTileVisitor visit;
  void *user;
  uint32_t tile_count;
} Traversal;

/* Visits a square of `size` x `size` tiles as a quadtree. */
static SwardResult visit_square(Traversal *traversal, int32_t x, int32_t z, int32_t size) {
  const float radius_m = 0.71f * (float)SW_EDIT_TILE_M * (float)size + ANTIALIAS_M;
  const SwardPoint centre = {(x + size / 2.0) * SW_EDIT_TILE_M, NAN, (z + size / 2.0) * SW_EDIT_TILE_M};
  if (sw_get_brush_distance(traversal->brush, centre, 1.1f * radius_m) > radius_m) return SWARD_OK;
  if (size == 1) {
    if (++traversal->tile_count > MAX_SHAPE_TILES) return SWARD_ERROR_LIMIT;
    return traversal->visit(traversal->user, x, z) ? SWARD_OK : SWARD_ERROR_MEMORY;
  }
  SwardResult result = SWARD_OK;
  for (int i = 0; i < 4 && !result; i++)
    result = visit_square(traversal, x + i % 2 * (size / 2), z + i / 2 * (size / 2), size / 2);
  return result;
}

SwardResult sw_visit_brush_tiles(const SwEditBrush *brush, SwEditTileVisitor visit, void *user,
                                 SwardMessage *out_error) {
  const SwardRect bounds = sw_get_brush_bounds(brush);
  const double extent_m = fmax(bounds.max_x_m - bounds.min_x_m, bounds.max_z_m - bounds.min_z_m);
  int32_t size = 1;
  while ((size - 1) * SW_EDIT_TILE_M < extent_m) size *= 2;
  const SwardResult result =
      visit_square(&(Traversal){brush, visit, user, 0}, (int32_t)floor(bounds.min_x_m / SW_EDIT_TILE_M),
                   (int32_t)floor(bounds.min_z_m / SW_EDIT_TILE_M), size);
  if (result == SWARD_ERROR_LIMIT)
    return sw_set_error(out_error, result, "shape must touch at most %u tiles of %g x %g m", MAX_SHAPE_TILES,
                        SW_EDIT_TILE_M, SW_EDIT_TILE_M);
  return result ? sw_set_error(out_error, result, "out of memory for an edit that is %g m wide", extent_m) : SWARD_OK;
}
