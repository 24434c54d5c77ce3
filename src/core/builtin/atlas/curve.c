/* Tessellates, fits and samples the centre lines of strokes. */
#include "core/builtin/atlas/curve.h"

#include "core/base/math.h"

constexpr float SHORT_CURVE_PX = 70.0f; /* up to this length, one segment per interval of a profile is smooth enough */
constexpr float TINY_CURVE_PX = 8.0f;   /* and up to this length, half as many */

void sw_tessellate_curve(SwPolyline *polyline, const SwCurve *curve) {
  polyline->segment_count = curve->length > SHORT_CURVE_PX  ? SW_MAX_CURVE_SEGMENTS
                            : curve->length > TINY_CURVE_PX ? SW_PROFILE_KNOT_COUNT - 1
                                                            : SW_PROFILE_KNOT_COUNT / 2;
  const float segment_length = curve->length / (float)polyline->segment_count;
  SwVec2 point = polyline->points[0] = curve->root;
  for (int i = 0; i < polyline->segment_count; i++) {
    const float t = ((float)i + 0.5f) / (float)polyline->segment_count;
    const float wave_weight = 1.0f - 8.0f * t * (1.0f - t); /* 1 at both ends and -1 at t = 0.5 */
    const float angle =
        curve->angle + curve->bend * t * t + curve->wave * wave_weight + (t > curve->kink_t ? curve->kink_angle : 0);
    point.x += segment_length * sinf(angle);
    point.y += segment_length * cosf(angle);
    polyline->points[i + 1] = point;
  }
}

void sw_fit_polyline(SwPolyline *polyline, float margin_px) {
  SwVec2 *points = polyline->points;
  const SwVec2 root = points[0];
  const float max_px = SW_CANVAS_PX - margin_px;
  SwVec2 scale = {1.0f, 1.0f};
  for (int i = 1; i <= polyline->segment_count; i++) {
    const SwVec2 point = points[i];
    const float clamped_x = sw_clamp(point.x, sw_min(margin_px, root.x), sw_max(max_px, root.x));
    if (clamped_x != point.x) scale.x = sw_min(scale.x, (clamped_x - root.x) / (point.x - root.x));
    if (point.y > sw_max(max_px, root.y)) scale.y = sw_min(scale.y, sw_max(max_px - root.y, 0.0f) / (point.y - root.y));
  }
  for (int i = 1; i <= polyline->segment_count; i++)
    points[i] = (SwVec2){sw_mix(root.x, points[i].x, scale.x), sw_mix(root.y, points[i].y, scale.y)};
}

SwCurve sw_sample_polyline(const SwPolyline *polyline, float t) {
  const float position = sw_saturate(t) * (float)polyline->segment_count;
  const int index = (int)sw_min(position, (float)polyline->segment_count - 1.0f);
  const float fraction = position - (float)index;
  const SwVec2 start = polyline->points[index], end = polyline->points[index + 1];
  return (SwCurve){.root = {sw_mix(start.x, end.x, fraction), sw_mix(start.y, end.y, fraction)},
                   .angle = atan2f(end.x - start.x, end.y - start.y)};
}
