/* The 2D centre lines of stems, leaves and petals in a procedural atlas.
 *
 * Lengths are in pixels, from the cell's bottom left corner with y up. Angles are in radians, clockwise from up. */
#ifndef SWARD_CORE_BUILTIN_ATLAS_CURVE_H
#define SWARD_CORE_BUILTIN_ATLAS_CURVE_H

enum {
  SW_CANVAS_PX = 256, /* the width and height of a cell */
  SW_MAX_CURVE_SEGMENTS = 16,
  SW_PROFILE_KNOT_COUNT = 9, /* samples in a stroke's width profile */
};

static constexpr float SW_CANVAS_CENTRE_PX = 0.5f * SW_CANVAS_PX;

/* Any number of multiples of this, modulo 1, are evenly distributed in [0, 1). */
static constexpr float SW_GOLDEN_RATIO_CONJUGATE = 0.618034f;

typedef struct SwVec2 {
  float x, y;
} SwVec2;

typedef struct SwCurve {
  SwVec2 root;
  float angle, length;
  float bend;               /* the rotation from root to tip, quadratic in the arc length as under gravity */
  float wave;               /* the amplitude in angle of one S-shaped wave */
  float kink_t, kink_angle; /* a break: its position as a fraction of the length, and its rotation */
} SwCurve;

typedef struct SwPolyline {
  int segment_count;
  SwVec2 points[SW_MAX_CURVE_SEGMENTS + 1];
} SwPolyline;

/* Divides `curve` into segments of equal length, more of them for a longer curve. */
void sw_tessellate_curve(SwPolyline *polyline, const SwCurve *curve);

/* Scales `polyline` about its root, on each axis, until it is `margin_px` inside the cell's sides and top. */
void sw_fit_polyline(SwPolyline *polyline, float margin_px);

/* Returns a curve of zero length that starts at the fraction `t` of `polyline` and is tangent to it. */
SwCurve sw_sample_polyline(const SwPolyline *polyline, float t);

#endif
