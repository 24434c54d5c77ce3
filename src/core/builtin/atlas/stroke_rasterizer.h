/* Rasterises the strokes that make up every plant in a procedural atlas. Units are those of curve.h.
 *
 * Strokes are composited front to back: each goes under the earlier ones and receives their drop shadows. */
#ifndef SWARD_CORE_BUILTIN_ATLAS_STROKE_RASTERIZER_H
#define SWARD_CORE_BUILTIN_ATLAS_STROKE_RASTERIZER_H

#include "core/atlas/builder.h"
#include "core/builtin/atlas/curve.h"

/* The state of the cell being drawn. */
typedef struct SwCanvas {
  SwTexel *texels;
  uint32_t random_state;
  uint8_t shadow[SW_CANVAS_PX * (SW_CANVAS_PX + 1)]; /* with a row of padding, because it is read 8 bytes at a time */
} SwCanvas;

/* Linear albedo. */
typedef struct SwColour {
  float rgb[3];
} SwColour;

/* A stroke's width at equal intervals from root to tip, as percentages of its nominal width. */
typedef struct SwWidthProfile {
  uint8_t percentages[SW_PROFILE_KNOT_COUNT];
} SwWidthProfile;

extern const SwWidthProfile sw_blade_profile, sw_stem_profile, sw_leaf_profile, sw_oval_profile;

/* The shape and baked shading of a stroke. Differences in brightness are fractions. */
typedef struct SwStrokeStyle {
  const SwWidthProfile *profile;
  float half_width;
  SwColour root_colour, tip_colour;
  float fold;      /* brightness added to the left half and removed from the right */
  float rib;       /* brightness added along the centre line */
  float twist;     /* rotation about its axis from root to tip; it is narrower edge-on and darker on its back */
  float sheen;     /* brightness added where it is horizontal and so faces the sky */
  float occlusion; /* brightness removed at the centre of the bunch */
  float shadow;    /* opacity of the drop shadow that it casts on later strokes */
} SwStrokeStyle;

/* Small strokes on alternating sides of a stem: leaves, florets, grains or awns. */
typedef struct SwSideStrokes {
  const SwStrokeStyle *style;
  int count;
  float start_t, end_t; /* their range, as fractions of the stem's length */
  float length, taper;  /* the first one's length, and the fraction by which the last is shorter */
  float angle, bend;    /* away from the stem */
  float jitter;         /* random variation of position, length, angle, bend and brightness, as a fraction */
} SwSideStrokes;

/* Draws one cell, and returns the mean luminance to normalise it to, or 0 to leave its colours unchanged. */
typedef float SwCellGenerator(SwCanvas *canvas, uint32_t cell_index, const void *user);

/* Returns an atlas of 4 x `row_count` cells from `draw_cell`, or null if out of memory. */
[[nodiscard]] SwardAtlas *sw_generate_atlas(const SwardAllocator *allocator, uint32_t row_count,
                                            SwCellGenerator *draw_cell, const void *user);

/* Returns the next number in [min, max) of the cell's deterministic sequence. Call it at most once in an expression or
 * initialiser, because the order of evaluation differs between compilers. */
float sw_next_uniform(SwCanvas *canvas, float min, float max);

/* Returns `value` times a random factor within `fraction` of 1. It calls sw_next_uniform() once. */
float sw_jitter_value(SwCanvas *canvas, float value, float fraction);

/* Interpolates linearly from `a` to `b`. */
SwColour sw_mix_colours(SwColour a, SwColour b, float t);

/* Multiplies both colours of `style` by `gain`. */
void sw_scale_brightness(SwStrokeStyle *style, float gain);

/* Draws a stroke along `polyline`, clipped to the cell's margin. */
void sw_draw_polyline(SwCanvas *canvas, const SwPolyline *polyline, const SwStrokeStyle *style);

/* Tessellates `curve`, fits it inside the cell's margin, and draws it. */
void sw_draw_curve(SwCanvas *canvas, const SwCurve *curve, const SwStrokeStyle *style);

/* Draws `strokes` along `stem`, but not the stem itself. */
void sw_draw_side_strokes(SwCanvas *canvas, const SwPolyline *stem, const SwSideStrokes *strokes);

#endif
