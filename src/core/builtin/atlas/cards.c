/* The built-in atlas "cards": bunches of grass. */
#include "core/builtin/atlases.h"

#include "core/base/math.h"
#include "core/builtin/atlas/flower_stem.h"

enum : uint32_t { FIRST_DRY_CELL = 8, FLOWER_CELL = 14, PLUME_CELL = 15 };

constexpr float GREEN_LUMINANCE = 0.18f;
constexpr float DRY_LUMINANCE = 0.21f;
constexpr int CROWN_COUNT = 5; /* points on the ground from which a bunch's blades fan out */
constexpr float CROWN_SPREAD_PX = 66.0f;
constexpr float FRONT_BLADE_LENGTH_PX = 103.0f;
constexpr float BACK_BLADE_LENGTH_PX = 256.0f;
constexpr float MAX_STEM_LENGTH_PX = 246.0f;
constexpr float FLOWER_SCALE = 0.6f;
constexpr int FLOWER_STEM_COUNT = 8;

typedef struct Bunch {
  uint16_t blade_count;
  uint8_t seed_stem_count;
  float half_width;   /* of a medium blade */
  float bend;         /* scales the bend angle of the blades */
  float lean;         /* the angle that all blades have in common */
  float hue;          /* 0 is blue-green, or bleached if dry; 1 is yellow-green, or russet if dry */
  float dry_fraction; /* of the blades */
} Bunch;

static const Bunch BUNCHES[] = {
    {200, 0, 2.3f, 0.9f, 0.0f, 0.5f, 0.04f},    {290, 3, 1.35f, 0.8f, 0.05f, 0.35f, 0.06f},
    {140, 0, 3.1f, 1.3f, -0.03f, 0.55f, 0.03f}, {210, 5, 1.9f, 0.7f, -0.05f, 0.7f, 0.07f},
    {180, 2, 2.5f, 1.4f, 0.06f, 0.25f, 0.04f},  {270, 0, 1.7f, 1.1f, -0.07f, 0.6f, 0.08f},
    {160, 4, 2.7f, 0.9f, 0.02f, 0.4f, 0.05f},   {220, 2, 1.9f, 1.1f, 0.04f, 0.8f, 0.12f},
    {250, 5, 1.6f, 0.9f, 0.04f, 0.5f, 0.92f},   {190, 3, 2.3f, 1.2f, -0.05f, 0.75f, 0.85f},
    {290, 6, 1.35f, 0.7f, -0.02f, 0.2f, 0.95f}, {180, 2, 2.5f, 1.0f, 0.06f, 0.45f, 0.72f},
    {260, 4, 1.55f, 1.3f, 0.07f, 0.85f, 0.9f},  {220, 7, 1.8f, 0.8f, -0.06f, 0.35f, 0.8f},
    {170, 0, 2.1f, 1.0f, 0.02f, 0.5f, 0.03f},   {180, 0, 1.9f, 1.0f, -0.03f, 0.55f, 0.08f},
};
/* Root and tip colours at the values 0 and 1 of `hue`. */
typedef struct Palette {
  SwColour root[2], tip[2];
} Palette;

static const Palette GREEN_PALETTE = {{{{0.08f, 0.17f, 0.035f}}, {{0.13f, 0.2f, 0.025f}}},
                                      {{{0.15f, 0.3f, 0.06f}}, {{0.28f, 0.37f, 0.055f}}}};
static const Palette DRY_PALETTE = {{{{0.22f, 0.22f, 0.075f}}, {{0.24f, 0.185f, 0.045f}}},
                                    {{{0.46f, 0.42f, 0.19f}}, {{0.47f, 0.35f, 0.1f}}}};

static const SwStrokeStyle SPIKELET = {
    &sw_leaf_profile, 1.0f, {{0.24f, 0.23f, 0.07f}}, {{0.44f, 0.39f, 0.17f}}, .fold = 0.1f};

/* A tight spike, as of timothy, and an open panicle, as of meadow grass. */
static const SwSideStrokes SEED_HEADS[] = {
    {&SPIKELET, .count = 22, .start_t = 0.85f, .end_t = 1, .length = 6.5f, .taper = 0.3f, .angle = 0.45f,
     .jitter = 0.5f},
    {&SPIKELET, .count = 13, .start_t = 0.8f, .end_t = 1, .length = 16, .taper = 0.7f, .angle = 0.4f, .bend = 0.7f,
     .jitter = 0.8f},
};

/* `depth` is 0 at the front of the bunch and 1 at its back. */
static SwStrokeStyle choose_blade_style(SwCanvas *canvas, const Bunch *bunch, float depth, bool is_dry) {
  const Palette *palette = is_dry ? &DRY_PALETTE : &GREEN_PALETTE;
  const float hue = sw_saturate(bunch->hue + sw_next_uniform(canvas, -0.35f, 0.35f));
  SwStrokeStyle style = {
      .profile = &sw_blade_profile,
      .root_colour = sw_mix_colours(palette->root[0], palette->root[1], hue),
      .tip_colour = sw_mix_colours(palette->tip[0], palette->tip[1], hue),
      .sheen = 0.35f,
      .occlusion = sw_mix(0.2f, 0.82f, sqrtf(depth)),
      .shadow = 0.33f,
  };
  const float tip_dryness = sw_saturate(sw_next_uniform(canvas, -3.0f, 0.7f));
  style.tip_colour = sw_mix_colours(style.tip_colour, DRY_PALETTE.tip[1], tip_dryness);
  const float width_random = sw_next_uniform(canvas, 0.0f, 1.0f);
  style.half_width = bunch->half_width * sw_mix(0.6f, 1.5f, width_random * width_random);
  if (is_dry && bunch->dry_fraction < 0.5f) style.half_width = sw_mix(0.8f, 1.5f, width_random);
  style.fold = sw_next_uniform(canvas, -0.15f, 0.3f);
  style.rib = style.half_width > 2.0f ? 0.3f : 0.0f;
  style.twist = sw_max(sw_next_uniform(canvas, -4.0f, 4.5f), 0.0f);
  sw_scale_brightness(&style, sw_jitter_value(canvas, 1.0f, 0.27f));
  return style;
}

static void draw_blade(SwCanvas *canvas, const Bunch *bunch, int index) {
  const float depth = (float)index / (float)bunch->blade_count;
  const float crown_x = 2.0f * (float)(index % CROWN_COUNT) / (CROWN_COUNT - 1) - 1.0f;
  const float side = sw_next_uniform(canvas, -1.0f, 1.0f);
  const bool is_dry = sw_next_uniform(canvas, 0.0f, 1.0f) < bunch->dry_fraction;
  SwCurve curve = {.root = {SW_CANVAS_CENTRE_PX + crown_x * CROWN_SPREAD_PX + side * 14.0f, -2.0f}};
  curve.root.x += sw_next_uniform(canvas, -9.0f, 9.0f);
  curve.angle = bunch->lean + 0.04f * crown_x + side * sw_mix(0.4f, 0.15f, sqrtf(depth));
  curve.length =
      sw_mix(FRONT_BLADE_LENGTH_PX, BACK_BLADE_LENGTH_PX, sqrtf(depth)) * sw_next_uniform(canvas, 0.74f, 1.04f);
  curve.length *= 1.0f - 0.17f * crown_x * crown_x;

  /* Most blades bend slightly, and a few bend over completely. */
  const float bend_random = sw_next_uniform(canvas, 0.0f, 1.0f);
  const float bend_sign = curve.angle + sw_next_uniform(canvas, -0.28f, 0.28f) < 0.0f ? -1.0f : 1.0f;
  curve.bend = bend_sign * bunch->bend * (0.15f + 0.45f * bend_random + 1.7f * sw_smoothstep(0.75f, 1.0f, bend_random));
  const float kink_probability = is_dry ? 0.1f : 0.035f;
  if (sw_next_uniform(canvas, 0.0f, 1.0f) < kink_probability) {
    curve.bend *= 0.2f;
    curve.kink_t = sw_next_uniform(canvas, 0.6f, 0.8f);
    curve.kink_angle = bend_sign * sw_next_uniform(canvas, 1.1f, 2.0f);
  }
  const SwStrokeStyle style = choose_blade_style(canvas, bunch, depth, is_dry);
  SwPolyline polyline;
  sw_tessellate_curve(&polyline, &curve);
  /* The margin is random, so that the tips do not line up along the cell's edge. */
  sw_fit_polyline(&polyline, sw_next_uniform(canvas, 4.0f, 24.0f));
  sw_draw_polyline(canvas, &polyline, &style);
}

/* Returns the curve of stem `index` of `count`, whose roots are stratified across the bunch. */
static SwCurve choose_stem_curve(SwCanvas *canvas, int index, int count, float min_length_px) {
  const float signed_x = 2.0f * ((float)index + sw_next_uniform(canvas, 0.1f, 0.9f)) / (float)count - 1.0f;
  SwCurve curve = {.root = {SW_CANVAS_CENTRE_PX + signed_x * CROWN_SPREAD_PX, -1.0f}, .angle = 0.14f * signed_x};
  curve.length = sw_next_uniform(canvas, min_length_px, MAX_STEM_LENGTH_PX) * (1.0f - 0.1f * signed_x * signed_x);
  curve.bend = 0.2f * signed_x + sw_next_uniform(canvas, -0.35f, 0.35f);
  return curve;
}

static void draw_seed_stem(SwCanvas *canvas, const Bunch *bunch, int index) {
  const Palette *palette = bunch->dry_fraction < 0.5f ? &GREEN_PALETTE : &DRY_PALETTE;
  const SwStrokeStyle style = {&sw_stem_profile, 0.85f, palette->root[1], DRY_PALETTE.tip[0], .occlusion = 0.5f};
  const SwCurve curve = choose_stem_curve(canvas, index, bunch->seed_stem_count, 200.0f);
  SwPolyline polyline;
  sw_tessellate_curve(&polyline, &curve);
  sw_fit_polyline(&polyline, 12.0f);
  sw_draw_side_strokes(canvas, &polyline, &SEED_HEADS[bunch->seed_stem_count % 2]);
  sw_draw_polyline(canvas, &polyline, &style);
}

static void draw_stems(SwCanvas *canvas, uint32_t cell_index) {
  for (int i = 0; i < BUNCHES[cell_index].seed_stem_count; i++) draw_seed_stem(canvas, &BUNCHES[cell_index], i);
  const bool has_plumes = cell_index == PLUME_CELL;
  for (int i = 0; i < FLOWER_STEM_COUNT && cell_index >= FLOWER_CELL; i++) {
    const SwCurve curve = choose_stem_curve(canvas, i, FLOWER_STEM_COUNT, has_plumes ? 205.0f : 185.0f);
    const SwFlowerType flower_type = i % 3 == 1 ? SW_FLOWER_BUTTERCUP : SW_FLOWER_DAISY;
    sw_draw_flower_stem(canvas, has_plumes ? SW_FLOWER_PLUME : flower_type, &curve, FLOWER_SCALE);
  }
}

static float draw_bunch_cell(SwCanvas *canvas, uint32_t cell_index, [[maybe_unused]] const void *user) {
  const Bunch *bunch = &BUNCHES[cell_index];
  for (int i = 0; i < bunch->blade_count; i++) {
    /* The stems are behind the front quarter of the blades, which occlude their bases but not their heads. */
    if (i == bunch->blade_count / 4) draw_stems(canvas, cell_index);
    draw_blade(canvas, bunch, i);
  }
  return cell_index >= FIRST_DRY_CELL && cell_index < FLOWER_CELL ? DRY_LUMINANCE : GREEN_LUMINANCE;
}

SwardAtlas *sw_generate_card_atlas(const SwardAllocator *allocator) {
  return sw_generate_atlas(allocator, 4, draw_bunch_cell, nullptr);
}
