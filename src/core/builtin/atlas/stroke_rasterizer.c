/* Rasterises antialiased, shaded strokes. A polyline's segments meet at mitre joints, so each texel is written once per
 * stroke, and front-to-back compositing lets occluded texels be skipped. */
#include "core/builtin/atlas/stroke_rasterizer.h"

#include "core/base/allocator.h"
#include "core/base/math.h"

#include <string.h>

enum {
  COLUMN_COUNT = 4,
  MARGIN_PX = 2,  /* left transparent at the sides and the top */
  OCCLUDED = 255, /* the value in the shadow buffer of a texel that later strokes cannot change */
  MAX_TESTED_SPAN_PX = 8,
  FRACTION_BITS = 10, /* of fixed-point coordinates */
  SHADOW_OFFSET_RIGHT_PX = 2,
  SHADOW_OFFSET_DOWN_PX = 5,
};

constexpr float OCCLUDING_ALPHA = 0.97f;
constexpr float MAX_HORIZONTAL_DIRECTION_Y = 0.2f;
/* The radii of the ellipse, around the centre of the bottom edge, inside which a style's occlusion applies. */
constexpr float OCCLUSION_RADIUS_X_PX = 150.0f;
constexpr float OCCLUSION_RADIUS_Y_PX = 185.0f;
constexpr float EDGE_ON_WIDTH_SCALE = 0.45f;
constexpr float MIN_HALF_WIDTH_PX = 0.55f;           /* a thinner stroke breaks into dots under the alpha test */
constexpr float ZERO_COVERAGE_HALF_WIDTH_PX = -0.5f; /* so a thinner tip fades to nothing instead */
constexpr float BACK_FACE_DARKENING = 0.12f;
constexpr float MIN_MITRE_COSINE = 0.5f; /* of half the angle between two segments */

const SwWidthProfile sw_blade_profile = {{80, 92, 100, 100, 95, 84, 68, 46, 10}};
const SwWidthProfile sw_stem_profile = {{100, 96, 92, 88, 84, 80, 77, 74, 72}};
const SwWidthProfile sw_leaf_profile = {{20, 52, 84, 100, 100, 88, 68, 40, 6}};
const SwWidthProfile sw_oval_profile = {{22, 68, 87, 97, 100, 97, 87, 68, 22}};

/* A stroke's attributes at one point of its polyline. */
typedef struct Joint {
  SwVec2 position, tangent;
  float half_width, fold;
  SwColour colour;
} Joint;

typedef struct Segment {
  Joint start, end;
  SwVec2 direction;
  float rib;
  float shadow; /* 0 to 255 */
} Segment;

float sw_next_uniform(SwCanvas *canvas, float min, float max) {
  /* PCG's RXS-M-XS output on a 32-bit state (O'Neill, 2014). */
  const uint32_t state = canvas->random_state = canvas->random_state * 747796405U + 2891336453U;
  const uint32_t bits = ((state >> ((state >> 28) + 4)) ^ state) * 277803737U;
  return sw_mix(min, max, (float)((bits ^ (bits >> 22)) >> 8) * 0x1p-24f);
}

float sw_jitter_value(SwCanvas *canvas, float value, float fraction) {
  return value * sw_next_uniform(canvas, 1.0f - fraction, 1.0f + fraction);
}

SwColour sw_mix_colours(SwColour a, SwColour b, float t) {
  for (int c = 0; c < 3; c++) a.rgb[c] = sw_mix(a.rgb[c], b.rgb[c], t);
  return a;
}

void sw_scale_brightness(SwStrokeStyle *style, float gain) {
  for (int c = 0; c < 3; c++) {
    style->root_colour.rgb[c] *= gain;
    style->tip_colour.rgb[c] *= gain;
  }
}

/* Returns the unit vector from `start` to `end`, or up if they coincide. */
static SwVec2 get_direction(SwVec2 start, SwVec2 end) {
  const float x = end.x - start.x, y = end.y - start.y, length = sqrtf(x * x + y * y);
  return length > 0.0f ? (SwVec2){x / length, y / length} : (SwVec2){0.0f, 1.0f};
}

static Joint evaluate_joint(const SwPolyline *polyline, int index, const SwStrokeStyle *style) {
  const bool is_tip = index == polyline->segment_count;
  const float t = (float)index / (float)polyline->segment_count, knot_position = t * (SW_PROFILE_KNOT_COUNT - 1);
  const int knot = (int)sw_min(knot_position, SW_PROFILE_KNOT_COUNT - 2);
  const uint8_t *percentages = style->profile->percentages + knot;
  const float cos_twist = style->twist == 0.0f ? 1.0f : cosf(style->twist * t * t);
  Joint joint = {
      .position = polyline->points[index],
      .tangent =
          get_direction(polyline->points[index > 0 ? index - 1 : index], polyline->points[is_tip ? index : index + 1]),
      .half_width = style->half_width * 0.01f * sw_mix(percentages[0], percentages[1], knot_position - (float)knot) *
                    sw_mix(EDGE_ON_WIDTH_SCALE, 1.0f, fabsf(cos_twist)),
      .fold = style->fold * cos_twist,
      .colour = sw_mix_colours(style->root_colour, style->tip_colour, t),
  };
  if (joint.half_width < MIN_HALF_WIDTH_PX) joint.half_width = is_tip ? ZERO_COVERAGE_HALF_WIDTH_PX : MIN_HALF_WIDTH_PX;
  const float x = (joint.position.x - SW_CANVAS_CENTRE_PX) / OCCLUSION_RADIUS_X_PX;
  const float y = joint.position.y / OCCLUSION_RADIUS_Y_PX;
  const float brightness = (1.0f - style->occlusion * (1.0f - sw_smoothstep(0.1f, 1.0f, sqrtf(x * x + y * y)))) *
                           (1.0f + style->sheen * joint.tangent.x * joint.tangent.x) *
                           (1.0f - BACK_FACE_DARKENING * (1.0f - cos_twist));
  for (int c = 0; c < 3; c++) joint.colour.rgb[c] *= brightness;
  return joint;
}

/* Returns the signed distance of a point from a joint's mitre line. Both segments at the joint compute the identical
 * value, so no texel is drawn twice or missed. */
static inline float get_mitre_distance(const Joint *joint, float x, float y) {
  return (x - joint->position.x) * joint->tangent.x + (y - joint->position.y) * joint->tangent.y;
}

/* Returns whether a short span is fully occluded, without a branch per texel. Longer spans return false. */
static inline bool is_span_occluded(const uint8_t *shadow, int count) {
  static const uint8_t masks[2 * MAX_TESTED_SPAN_PX] = {255, 255, 255, 255, 255, 255, 255, 255};
  if (count > MAX_TESTED_SPAN_PX) return false;
  uint64_t span, mask;
  memcpy(&span, shadow, sizeof span);
  memcpy(&mask, masks + MAX_TESTED_SPAN_PX - count, sizeof mask);
  return (span & mask) == mask;
}

/* `row` counts from the bottom, whereas the canvas is stored top row first. */
static int get_texel_index(int row, int column) { return (SW_CANVAS_PX - 1 - row) * SW_CANVAS_PX + column; }

/* Clamps with absolute values, because compilers turn comparisons into branches, which are unpredictable here. */
static void rasterize_span(SwCanvas *canvas, const Segment *segment, int row, int first_column, int end_column) {
  const Joint *a = &segment->start, *b = &segment->end;
  const int shadow_offset =
      row < SHADOW_OFFSET_DOWN_PX ? 0 : SHADOW_OFFSET_DOWN_PX * SW_CANVAS_PX + SHADOW_OFFSET_RIGHT_PX;
  const float y = (float)row + 0.5f;
  SwTexel *texel = &canvas->texels[get_texel_index(row, first_column)];
  uint8_t *shadow = &canvas->shadow[get_texel_index(row, first_column)];
  for (int column = first_column; column < end_column; column++, texel++, shadow++) {
    if (*shadow == OCCLUDED) continue;
    const float x = (float)column + 0.5f;
    const float start_distance = get_mitre_distance(a, x, y), end_distance = get_mitre_distance(b, x, y);
    if (start_distance < 0.0f || end_distance >= 0.0f) continue;
    const float t = start_distance / (start_distance - end_distance);
    const float lateral = (x - a->position.x) * segment->direction.y - (y - a->position.y) * segment->direction.x;
    const float edge_distance = sw_mix(a->half_width, b->half_width, t) + 0.5f - fabsf(lateral);
    const float ramp = edge_distance + fabsf(edge_distance);
    const float coverage = 0.25f * (ramp + 2.0f - fabsf(ramp - 2.0f));         /* clamp(edge_distance, 0, 1) */
    const float side = 0.5f * (fabsf(lateral + 1.0f) - fabsf(lateral - 1.0f)); /* clamp(lateral, -1, 1) */

    const float added_alpha = coverage * (1.0f - texel->alpha), alpha = texel->alpha + added_alpha;
    const float weight = added_alpha *
                         (1.0f - sw_mix(a->fold, b->fold, t) * side + segment->rib * (1.0f - fabsf(side))) *
                         (1.0f - (float)*shadow * (1.0f / 255.0f));
    texel->rgb[0] += weight * sw_mix(a->colour.rgb[0], b->colour.rgb[0], t);
    texel->rgb[1] += weight * sw_mix(a->colour.rgb[1], b->colour.rgb[1], t);
    texel->rgb[2] += weight * sw_mix(a->colour.rgb[2], b->colour.rgb[2], t);
    texel->alpha = alpha;
    *shadow |= (uint8_t)((alpha > OCCLUDING_ALPHA) * OCCLUDED);
    shadow[shadow_offset] = (uint8_t)sw_max_int(shadow[shadow_offset], sw_round_to_int(segment->shadow * coverage));
  }
}

static int32_t convert_to_fixed(float px) { return sw_round_to_int(px * (1 << FRACTION_BITS)); }

/* Scans the rows of the segment's bounding box, each only near the centre line. */
static void rasterize_segment(SwCanvas *canvas, const Segment *segment) {
  const Joint *a = &segment->start, *b = &segment->end;
  const SwVec2 direction = segment->direction;
  const float radius = sw_max(a->half_width, b->half_width) + 0.5f, max_px = SW_CANVAS_PX - MARGIN_PX;
  const float mitre_cosine = sw_min(direction.x * a->tangent.x + direction.y * a->tangent.y,
                                    direction.x * b->tangent.x + direction.y * b->tangent.y);
  const float mitre_length = radius / sw_max(mitre_cosine, MIN_MITRE_COSINE);
  const float pad_x = mitre_length * sw_max(fabsf(a->tangent.y), fabsf(b->tangent.y));
  const float pad_y = mitre_length * sw_max(fabsf(a->tangent.x), fabsf(b->tangent.x)) + 0.01f;
  const int32_t left = convert_to_fixed(sw_max(sw_min(a->position.x, b->position.x) - pad_x, MARGIN_PX) + 0.5f);
  const int32_t right = convert_to_fixed(sw_min(sw_max(a->position.x, b->position.x) + pad_x, max_px) + 0.5f);
  const int bottom = sw_round_to_int(sw_max(sw_min(a->position.y, b->position.y) - pad_y, 0.0f));
  const int top = sw_round_to_int(sw_min(sw_max(a->position.y, b->position.y) + pad_y, max_px));

  /* A nearly horizontal segment scans the full width of its box in every row. */
  const bool is_horizontal = fabsf(direction.y) < MAX_HORIZONTAL_DIRECTION_Y;
  const float x_per_row = is_horizontal ? 0.0f : direction.x / direction.y;
  const int32_t step = convert_to_fixed(x_per_row);
  const int32_t half_span = convert_to_fixed(is_horizontal ? SW_CANVAS_PX : radius / fabsf(direction.y));
  int32_t centre = convert_to_fixed(a->position.x + ((float)bottom + 0.5f - a->position.y) * x_per_row + 0.5f);
  for (int row = bottom; row < top; row++, centre += step) {
    const int first = sw_max_int(centre - half_span, left) >> FRACTION_BITS;
    const int end = sw_max_int(sw_min_int(centre + half_span, right), 0) >> FRACTION_BITS;
    if (first < end && !is_span_occluded(&canvas->shadow[get_texel_index(row, first)], end - first))
      rasterize_span(canvas, segment, row, first, end);
  }
}

void sw_draw_polyline(SwCanvas *canvas, const SwPolyline *polyline, const SwStrokeStyle *style) {
  Segment segment = {.end = evaluate_joint(polyline, 0, style), .rib = style->rib, .shadow = 255.0f * style->shadow};
  for (int i = 1; i <= polyline->segment_count; i++) {
    segment.start = segment.end;
    segment.end = evaluate_joint(polyline, i, style);
    segment.direction = get_direction(segment.start.position, segment.end.position);
    rasterize_segment(canvas, &segment);
  }
}

void sw_draw_curve(SwCanvas *canvas, const SwCurve *curve, const SwStrokeStyle *style) {
  SwPolyline polyline;
  sw_tessellate_curve(&polyline, curve);
  sw_fit_polyline(&polyline, MARGIN_PX + 1.0f);
  sw_draw_polyline(canvas, &polyline, style);
}

void sw_draw_side_strokes(SwCanvas *canvas, const SwPolyline *stem, const SwSideStrokes *strokes) {
  float side = sw_next_uniform(canvas, -1.0f, 1.0f) < 0.0f ? -1.0f : 1.0f;
  for (int i = 0; i < strokes->count; i++) {
    const float t = ((float)i + sw_jitter_value(canvas, 0.5f, strokes->jitter)) / (float)strokes->count;
    SwCurve curve = sw_sample_polyline(stem, sw_mix(strokes->start_t, strokes->end_t, t));
    curve.angle += side * sw_jitter_value(canvas, strokes->angle, strokes->jitter);
    curve.bend = side * sw_jitter_value(canvas, strokes->bend, strokes->jitter);
    curve.length = sw_jitter_value(canvas, strokes->length * (1.0f - strokes->taper * t), 0.4f * strokes->jitter);
    SwStrokeStyle style = *strokes->style;
    sw_scale_brightness(&style, sw_jitter_value(canvas, 1.0f - 0.1f * side, 0.3f * strokes->jitter));
    sw_draw_curve(canvas, &curve, &style);
    side = -side;
  }
}

SwardAtlas *sw_generate_atlas(const SwardAllocator *allocator, uint32_t row_count, SwCellGenerator *draw_cell,
                              const void *user) {
  SwCanvas *canvas = sw_allocate(allocator, sizeof *canvas);
  if (!canvas) return nullptr;
  SwAtlasBuilder *builder =
      sw_begin_atlas(allocator, (SwAtlasGrid){COLUMN_COUNT, row_count, SW_CANVAS_PX, SW_CANVAS_PX});
  for (uint32_t index = 0; builder && index < COLUMN_COUNT * row_count; index++) {
    canvas->texels = builder->canvas;
    canvas->random_state = (row_count * SWARD_MAX_ATLAS_CELLS + index) * 0x9e3779b9U;
    memset(canvas->shadow, 0, sizeof canvas->shadow);
    sw_append_atlas_cell(builder, draw_cell(canvas, index, user), 0.0f);
  }
  sw_release(allocator, canvas);
  return builder ? sw_finish_atlas(builder) : nullptr;
}
