/* The built-in atlas "flowers": one group of stems for each species. */
#include "core/builtin/atlases.h"

#include "core/base/math.h"
#include "core/builtin/atlas/flower_stem.h"

constexpr float ROOT_SPREAD_PX = 46.0f;
constexpr float MIN_KNAPWEED_DEPTH = 0.6f; /* in the clover cell, the taller stems at the back are knapweed */

typedef struct StemGroup {
  int stem_count;
  float min_length_px, max_length_px;
  float outer_lean; /* the angle of the outermost stems */
  float max_bend, max_wave;
} StemGroup;

static const StemGroup STEM_GROUPS[] = {
    [SW_FLOWER_DAISY] = {7, 115, 232, 0.22f, 0.35f, 0.06f}, [SW_FLOWER_BUTTERCUP] = {5, 130, 238, 0.2f, 0.3f, 0.06f},
    [SW_FLOWER_CLOVER] = {7, 85, 228, 0.22f, 0.3f, 0.06f},  [SW_FLOWER_CORNFLOWER] = {5, 140, 236, 0.2f, 0.25f, 0.04f},
    [SW_FLOWER_POPPY] = {5, 120, 230, 0.22f, 0.45f, 0.14f}, [SW_FLOWER_HEATHER] = {7, 130, 240, 0.3f, 0.2f, 0.08f},
    [SW_FLOWER_PLUME] = {6, 175, 256, 0.12f, 1.15f, 0.0f},  [SW_FLOWER_WHEAT] = {7, 180, 232, 0.14f, 0.4f, 0.0f},
};

static float draw_flower_cell(SwCanvas *canvas, uint32_t cell_index, [[maybe_unused]] const void *user) {
  const StemGroup *group = &STEM_GROUPS[cell_index];
  for (int i = 0; i < group->stem_count; i++) {
    /* Short stems are in front. The golden-ratio sequence separates heads of similar height and centres the tallest. */
    const float depth = (float)i / (float)(group->stem_count - 1);
    const float sequence = (float)(group->stem_count - 1 - i) * SW_GOLDEN_RATIO_CONJUGATE + 0.5f;
    const float signed_x = (2.0f * (sequence - floorf(sequence)) - 1.0f) * (cell_index % 2 ? -1.0f : 1.0f);
    SwCurve curve = {.root = {SW_CANVAS_CENTRE_PX + signed_x * ROOT_SPREAD_PX, -1.0f}};
    curve.angle = signed_x * group->outer_lean + sw_next_uniform(canvas, -0.04f, 0.04f);
    curve.length = sw_jitter_value(canvas, sw_mix(group->min_length_px, group->max_length_px, depth), 0.03f);
    curve.bend = group->max_bend * (0.5f * signed_x + sw_next_uniform(canvas, -0.7f, 0.7f));
    curve.wave = sw_next_uniform(canvas, -group->max_wave, group->max_wave);
    const bool is_knapweed = cell_index == SW_FLOWER_CLOVER && depth > MIN_KNAPWEED_DEPTH;
    sw_draw_flower_stem(canvas, is_knapweed ? SW_FLOWER_KNAPWEED : (SwFlowerType)cell_index, &curve, 1.0f);
  }
  return 0.0f;
}

SwardAtlas *sw_generate_flower_atlas(const SwardAllocator *allocator) {
  return sw_generate_atlas(allocator, 2, draw_flower_cell, nullptr);
}
