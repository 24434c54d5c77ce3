/* The built-in atlas "tufts": sparse rows of near-white blades. */
#include "core/builtin/atlases.h"

#include "core/base/math.h"
#include "core/builtin/atlas/stroke_rasterizer.h"

constexpr float MEAN_LUMINANCE = 0.8f;
constexpr float ROOT_SPREAD_PX = 94.0f;
constexpr float MIN_LENGTH_PX = 182.0f;
constexpr float MAX_LENGTH_PX = 258.0f;
constexpr float OUTER_LEAN_RAD = 0.07f;
constexpr float BRIGHTNESS_RANGE = 0.17f; /* of the front and back blades, above and below the mean */

/* Returns the parabola through 1 at the root, `taper` at half height and 0 at the tip. */
static SwWidthProfile compute_tapered_profile(float taper) {
  SwWidthProfile profile;
  for (int i = 0; i < SW_PROFILE_KNOT_COUNT; i++) {
    const float t = (float)i / (SW_PROFILE_KNOT_COUNT - 1), width = (1.0f - t) * (1.0f + (4.0f * taper - 2.0f) * t);
    profile.percentages[i] = (uint8_t)(100.0f * sw_clamp(width, 0.06f, 2.0f) + 0.5f);
  }
  return profile;
}

static float draw_tuft_cell(SwCanvas *canvas, uint32_t cell_index, const void *user) {
  const SwTuftShape *shape = user;
  const SwWidthProfile profile = compute_tapered_profile(shape->taper);
  for (uint32_t i = 0; i < shape->blade_count; i++) {
    /* The golden-ratio sequence spaces the roots evenly, and gives neighbours different depths and so brightnesses. */
    const float depth = ((float)i + 0.5f) / (float)shape->blade_count;
    const float sequence = (float)(i + 7 * cell_index) * SW_GOLDEN_RATIO_CONJUGATE;
    const float signed_x = 2.0f * (sequence - floorf(sequence)) - 1.0f;
    SwCurve curve = {.root = {SW_CANVAS_CENTRE_PX + signed_x * ROOT_SPREAD_PX, -1.0f}};
    curve.angle = signed_x * OUTER_LEAN_RAD + sw_next_uniform(canvas, -0.09f, 0.09f);
    curve.bend = signed_x * 0.08f + sw_next_uniform(canvas, -0.7f, 0.7f);
    curve.length = sw_mix(MIN_LENGTH_PX, MAX_LENGTH_PX, 0.35f * depth + sw_next_uniform(canvas, 0.0f, 0.65f));
    curve.length *= 1.0f - 0.2f * signed_x * signed_x;

    SwStrokeStyle style = {
        .profile = &profile, .root_colour = {{1, 1, 1}}, .tip_colour = {{1, 1, 1}}, .rib = -0.05f, .shadow = 0.14f};
    style.half_width = sw_jitter_value(canvas, shape->root_half_width * SW_CANVAS_PX, shape->width_jitter);
    style.fold = curve.bend < 0.0f ? -0.06f : 0.06f;
    sw_scale_brightness(&style, 1.0f + BRIGHTNESS_RANGE * (1.0f - 2.0f * depth));
    sw_draw_curve(canvas, &curve, &style);
  }
  return MEAN_LUMINANCE;
}

SwardAtlas *sw_generate_tuft_atlas(const SwardAllocator *allocator, SwTuftShape shape) {
  return sw_generate_atlas(allocator, 1, draw_tuft_cell, &shape);
}
