/* Draws flower heads, as orthographic projections of cones of petals, and the stems that carry them. */
#include "core/builtin/atlas/flower_stem.h"

#include "core/base/math.h"

constexpr float RAD_PER_TURN = 2.0f * (float)SW_PI;
constexpr float BRANCH_HEAD_SCALE = 0.8f;
constexpr float LOBE_SPACING = 0.25f; /* as a fraction of the angle between petals */
/* Petals are curved, so their projected length and width never fall below these fractions. */
constexpr float MIN_PROJECTED_LENGTH = 0.3f;
constexpr float MIN_PROJECTED_WIDTH = 0.6f;

typedef struct HeadPose {
  SwVec2 centre;
  float roll;               /* the angle of its axis in the image plane */
  float sin_tilt, cos_tilt; /* of the angle of its axis towards the viewer */
  float scale;
} HeadPose;

static SwVec2 get_axis_point(const HeadPose *head, float distance) {
  distance *= head->scale;
  return (SwVec2){head->centre.x + distance * sinf(head->roll), head->centre.y + distance * cosf(head->roll)};
}

static void draw_ellipsoid(SwCanvas *canvas, const HeadPose *head, const SwEllipsoid *ellipsoid) {
  if (!ellipsoid->style) return;
  const SwCurve curve = {.root =
                             get_axis_point(head, ellipsoid->axial_offset * head->cos_tilt - ellipsoid->half_length),
                         .angle = head->roll,
                         .length = 2.0f * ellipsoid->half_length * head->scale};
  SwStrokeStyle style = *ellipsoid->style;
  style.half_width *= head->scale;
  sw_draw_curve(canvas, &curve, &style);
}

/* `azimuth` is the petal's angle in the flower's plane, from the side nearest the viewer. */
static void draw_petal(SwCanvas *canvas, const HeadPose *head, const SwWhorl *whorl, float azimuth, float brightness) {
  const float sin_azimuth = sinf(azimuth), cos_azimuth = cosf(azimuth), cos_elevation = cosf(whorl->elevation);
  const SwVec2 projected = {cos_elevation * sin_azimuth,
                            sinf(whorl->elevation) * head->cos_tilt - cos_elevation * cos_azimuth * head->sin_tilt};
  const float length_scale = sw_max(sqrtf(projected.x * projected.x + projected.y * projected.y), MIN_PROJECTED_LENGTH);
  const float width_scale =
      fabsf(cos_azimuth * projected.y - sin_azimuth * head->sin_tilt * projected.x) / length_scale;

  SwCurve curve = {.root = get_axis_point(head, whorl->axial_offset * head->cos_tilt),
                   .angle = head->roll + atan2f(projected.x, projected.y)};
  curve.length = sw_jitter_value(canvas, whorl->length * head->scale * length_scale, 0.08f);
  SwStrokeStyle style = *whorl->style;
  style.half_width *= head->scale * sw_max(width_scale, MIN_PROJECTED_WIDTH);
  sw_scale_brightness(&style, brightness);
  sw_draw_curve(canvas, &curve, &style);
}

/* Maps 0, 1, 2, 3, 4... to 0, 1, -1, 2, -2..., which orders the petals from front to back. */
static int decode_zigzag(int i) { return i % 2 ? (i + 1) / 2 : -i / 2; }

static void draw_whorl(SwCanvas *canvas, const HeadPose *head, const SwWhorl *whorl) {
  const float phase = sw_next_uniform(canvas, -0.5f, 0.5f);
  for (int i = 0; i < whorl->petal_count; i++) {
    const float spacing = RAD_PER_TURN / (float)whorl->petal_count;
    const float azimuth = spacing * ((float)decode_zigzag(i) + phase + sw_next_uniform(canvas, -0.12f, 0.12f));
    const float brightness = sw_jitter_value(canvas, 0.94f - 0.08f * sinf(azimuth), 0.1f);
    for (int lobe = 0; lobe <= whorl->lobe_count; lobe++)
      draw_petal(canvas, head, whorl, azimuth + LOBE_SPACING * spacing * (float)decode_zigzag(lobe),
                 brightness * (lobe ? 0.85f : 1.0f));
  }
}

static void draw_head(SwCanvas *canvas, const SwFlowerSpecies *species, const SwPolyline *stem, float scale) {
  const SwCurve tip = sw_sample_polyline(stem, 1.0f);
  const float tilt = sw_next_uniform(canvas, species->tilt_range[0], species->tilt_range[1]);
  HeadPose head = {.centre = tip.root, .sin_tilt = sinf(tilt), .cos_tilt = cosf(tilt)};
  head.roll = tip.angle + sw_next_uniform(canvas, -0.3f, 0.3f);
  head.scale = scale * sw_next_uniform(canvas, 0.82f, 1.05f);
  draw_ellipsoid(canvas, &head, &species->eye);
  for (size_t i = 0; i < SW_COUNT(species->whorls); i++) draw_whorl(canvas, &head, &species->whorls[i]);
  draw_ellipsoid(canvas, &head, &species->calyx);
}

static void draw_scaled_side_strokes(SwCanvas *canvas, const SwPolyline *stem, const SwSideStrokes sets[2],
                                     float scale) {
  for (int i = 0; i < 2; i++) {
    SwSideStrokes strokes = sets[i];
    strokes.length *= scale;
    strokes.count = (int)ceilf((float)strokes.count * scale);
    sw_draw_side_strokes(canvas, stem, &strokes);
  }
}

static void draw_stem_with_head(SwCanvas *canvas, const SwFlowerSpecies *species, const SwPolyline *stem, float scale) {
  draw_head(canvas, species, stem, scale);
  draw_scaled_side_strokes(canvas, stem, species->florets, scale);
  sw_draw_polyline(canvas, stem, species->stem);
}

void sw_draw_flower_stem(SwCanvas *canvas, SwFlowerType type, const SwCurve *curve, float scale) {
  const SwFlowerSpecies *species = sw_flower_species[type];
  SwPolyline stem, branch;
  sw_tessellate_curve(&stem, curve);
  sw_fit_polyline(&stem, species->head_radius * scale);
  draw_stem_with_head(canvas, species, &stem, scale);
  draw_scaled_side_strokes(canvas, &stem, species->leaves, scale);

  float side = curve->bend < 0.0f ? 1.0f : -1.0f;
  for (int i = 0; i < species->branch_count; i++) {
    SwCurve branch_curve = sw_sample_polyline(&stem, sw_next_uniform(canvas, 0.35f, 0.65f));
    branch_curve.angle += side * sw_next_uniform(canvas, 0.4f, 0.7f);
    branch_curve.bend = -side * 0.5f;
    branch_curve.length = sw_jitter_value(canvas, species->branch_length * scale, 0.25f);
    sw_tessellate_curve(&branch, &branch_curve);
    sw_fit_polyline(&branch, species->head_radius * scale);
    draw_stem_with_head(canvas, species, &branch, BRANCH_HEAD_SCALE * scale);
    side = -side;
  }
}
