/* The flower species of the procedural atlases. Colours are linear albedos. Heads are about 1.5 times life size, so
 * that they are recognisable at a distance. */
#include "core/builtin/atlas/flower_table.h"

static const SwWidthProfile strap_profile = {{45, 62, 80, 92, 100, 100, 96, 82, 40}};
static const SwWidthProfile fan_profile = {{14, 38, 62, 83, 96, 100, 94, 74, 30}};

static const SwStrokeStyle green_stem = {
    &sw_stem_profile, 1.15f, {{0.07f, 0.14f, 0.03f}}, {{0.17f, 0.27f, 0.055f}}, .fold = 0.2f};
static const SwStrokeStyle grey_stem = {
    &sw_stem_profile, 1.05f, {{0.08f, 0.15f, 0.05f}}, {{0.18f, 0.28f, 0.11f}}, .fold = 0.2f};
static const SwStrokeStyle narrow_leaf = {
    &sw_leaf_profile, 1.7f, {{0.05f, 0.12f, 0.025f}}, {{0.12f, 0.23f, 0.045f}}, .fold = 0.2f};
static const SwStrokeStyle lance_leaf = {&sw_leaf_profile,         2.5f,         {{0.05f, 0.12f, 0.025f}},
                                         {{0.12f, 0.23f, 0.045f}}, .fold = 0.2f, .rib = 0.25f};
static const SwStrokeStyle grey_leaf = {
    &sw_leaf_profile, 1.6f, {{0.08f, 0.15f, 0.055f}}, {{0.15f, 0.26f, 0.1f}}, .fold = 0.2f};

/* Leucanthemum vulgare */
static const SwStrokeStyle daisy_disc = {
    &sw_oval_profile, 6.2f, {{0.62f, 0.3f, 0.01f}}, {{0.92f, 0.66f, 0.03f}}, .fold = 0.06f};
static const SwStrokeStyle daisy_ray = {
    &strap_profile, 2.2f, {{0.62f, 0.64f, 0.54f}}, {{0.88f, 0.88f, 0.85f}}, .fold = 0.06f};
static const SwFlowerSpecies daisy = {
    .head_radius = 23,
    .tilt_range = {0.35f, 1.2f},
    .eye = {&daisy_disc, .half_length = 4.7f, .axial_offset = 1.5f},
    .whorls = {{&daisy_ray, .petal_count = 18, .length = 21, .elevation = 0.08f}},
    .leaves = {{&lance_leaf, .count = 5, .start_t = 0.05f, .end_t = 0.7f, .length = 30, .taper = 0.6f, .angle = 0.55f,
                .bend = 0.7f, .jitter = 0.5f}},
    .stem = &green_stem,
};

/* Ranunculus acris */
static const SwStrokeStyle buttercup_eye = {
    &sw_oval_profile, 2.9f, {{0.3f, 0.28f, 0.01f}}, {{0.58f, 0.56f, 0.04f}}, .fold = 0.06f};
static const SwStrokeStyle buttercup_petal = {
    &fan_profile, 5.1f, {{0.7f, 0.37f, 0.004f}}, {{0.92f, 0.72f, 0.015f}}, .rib = 0.08f};
static const SwFlowerSpecies buttercup = {
    .head_radius = 15,
    .tilt_range = {0.6f, 1.35f},
    .branch_count = 2,
    .branch_length = 62,
    .eye = {&buttercup_eye, .half_length = 2.6f, .axial_offset = 1},
    .whorls = {{&buttercup_petal, .petal_count = 5, .length = 13.5f, .elevation = 0.35f}},
    .leaves = {{&narrow_leaf, .count = 6, .start_t = 0.2f, .end_t = 0.22f, .length = 18, .angle = 0.9f, .bend = 0.3f,
                .jitter = 0.9f},
               {&narrow_leaf, .count = 2, .start_t = 0.45f, .end_t = 0.5f, .length = 15, .angle = 0.7f, .bend = 0.4f,
                .jitter = 0.5f}},
    .stem = &green_stem,
};

/* Trifolium pratense */
static const SwStrokeStyle clover_floret = {
    &sw_leaf_profile, 1.6f, {{0.3f, 0.025f, 0.11f}}, {{0.82f, 0.27f, 0.52f}}, .fold = 0.06f};
static const SwStrokeStyle clover_ball = {
    &sw_oval_profile, 9.0f, {{0.2f, 0.02f, 0.07f}}, {{0.45f, 0.07f, 0.22f}}, .fold = 0.06f};
static const SwStrokeStyle clover_leaf = {&sw_oval_profile,       4.6f,          {{0.04f, 0.11f, 0.03f}},
                                          {{0.1f, 0.22f, 0.05f}}, .fold = 0.15f, .rib = 0.3f};
static const SwFlowerSpecies clover = {
    .head_radius = 26,
    .tilt_range = {0.15f, 0.4f},
    .whorls = {{&clover_floret, .petal_count = 13, .length = 13, .elevation = 0.4f, .axial_offset = 2},
               {&clover_floret, .petal_count = 13, .length = 14, .elevation = 0.55f, .axial_offset = 7},
               {&clover_floret, .petal_count = 11, .length = 12, .elevation = 0.95f, .axial_offset = 13}},
    .calyx = {&clover_ball, .half_length = 11, .axial_offset = 9},
    .leaves = {{&clover_leaf, .count = 2, .start_t = 0.96f, .end_t = 0.98f, .length = 16, .angle = 1.7f, .bend = 0.3f,
                .jitter = 0.2f},
               {&clover_leaf, .count = 3, .start_t = 0.55f, .end_t = 0.57f, .length = 17, .angle = 1.0f, .bend = 0.2f,
                .jitter = 0.7f}},
    .stem = &green_stem,
};

/* Centaurea nigra */
static const SwStrokeStyle knapweed_bracts = {
    &sw_oval_profile, 4.8f, {{0.07f, 0.09f, 0.025f}}, {{0.14f, 0.075f, 0.04f}}, .fold = 0.2f};
static const SwStrokeStyle knapweed_floret = {
    &strap_profile, 1.0f, {{0.27f, 0.02f, 0.22f}}, {{0.64f, 0.17f, 0.6f}}, .fold = 0.06f};
static const SwFlowerSpecies knapweed = {
    .head_radius = 25,
    .tilt_range = {0.15f, 0.5f},
    .branch_count = 1,
    .branch_length = 60,
    .eye = {&knapweed_bracts, .half_length = 5.8f},
    .whorls = {{&knapweed_floret, .petal_count = 15, .length = 18, .elevation = 1.0f, .axial_offset = 4},
               {&knapweed_floret, .petal_count = 11, .length = 19, .elevation = 0.35f, .axial_offset = 5,
                .lobe_count = 1}},
    .leaves = {{&lance_leaf, .count = 4, .start_t = 0.1f, .end_t = 0.8f, .length = 30, .taper = 0.5f, .angle = 0.5f,
                .bend = 0.5f, .jitter = 0.5f}},
    .stem = &green_stem,
};

/* Centaurea cyanus */
static const SwStrokeStyle cornflower_disc = {
    &strap_profile, 1.2f, {{0.05f, 0.01f, 0.16f}}, {{0.24f, 0.07f, 0.55f}}, .fold = 0.06f};
static const SwStrokeStyle cornflower_ray = {
    &fan_profile, 1.6f, {{0.03f, 0.04f, 0.42f}}, {{0.11f, 0.24f, 0.9f}}, .fold = 0.06f};
static const SwStrokeStyle cornflower_bracts = {
    &sw_oval_profile, 3.8f, {{0.09f, 0.15f, 0.05f}}, {{0.1f, 0.12f, 0.06f}}, .fold = 0.2f};
static const SwFlowerSpecies cornflower = {
    .head_radius = 20,
    .tilt_range = {0.35f, 1.3f},
    .branch_count = 1,
    .branch_length = 66,
    .whorls = {{&cornflower_disc, .petal_count = 12, .length = 7.5f, .elevation = 0.6f},
               {&cornflower_ray, .petal_count = 8, .length = 18.5f, .elevation = 0.25f, .lobe_count = 2}},
    .calyx = {&cornflower_bracts, .half_length = 5.5f, .axial_offset = -6},
    .leaves = {{&grey_leaf, .count = 5, .start_t = 0.1f, .end_t = 0.75f, .length = 38, .taper = 0.5f, .angle = 0.4f,
                .bend = 0.5f, .jitter = 0.5f}},
    .stem = &grey_stem,
};

/* Papaver rhoeas */
static const SwStrokeStyle poppy_capsule = {
    &sw_oval_profile, 2.6f, {{0.08f, 0.11f, 0.04f}}, {{0.26f, 0.32f, 0.13f}}, .fold = 0.06f};
static const SwStrokeStyle poppy_stamen = {
    &strap_profile, 1.3f, {{0.01f, 0.008f, 0.012f}}, {{0.03f, 0.012f, 0.03f}}, .fold = 0.06f};
static const SwStrokeStyle poppy_petal = {
    &fan_profile, 9.5f, {{0.26f, 0.003f, 0.004f}}, {{0.88f, 0.055f, 0.015f}}, .fold = 0.07f};
static const SwFlowerSpecies poppy = {
    .head_radius = 30,
    .tilt_range = {0.5f, 1.25f},
    .eye = {&poppy_capsule, .half_length = 2.4f, .axial_offset = 4},
    .whorls = {{&poppy_stamen, .petal_count = 16, .length = 7, .elevation = 0.4f, .axial_offset = 2},
               {&poppy_petal, .petal_count = 4, .length = 24, .elevation = 0.3f, .lobe_count = 2}},
    .leaves = {{&lance_leaf, .count = 3, .start_t = 0.05f, .end_t = 0.4f, .length = 36, .taper = 0.4f, .angle = 0.55f,
                .bend = 0.7f, .jitter = 0.5f}},
    .stem = &green_stem,
};

/* Calluna vulgaris */
static const SwStrokeStyle heather_bell = {
    &sw_oval_profile, 1.7f, {{0.2f, 0.04f, 0.17f}}, {{0.6f, 0.25f, 0.54f}}, .fold = 0.06f};
static const SwStrokeStyle heather_shoot = {
    &sw_leaf_profile, 1.25f, {{0.03f, 0.06f, 0.02f}}, {{0.1f, 0.17f, 0.04f}}, .fold = 0.06f};
static const SwStrokeStyle heather_wood = {
    &sw_stem_profile, 1.1f, {{0.07f, 0.045f, 0.025f}}, {{0.13f, 0.08f, 0.05f}}, .fold = 0.2f};
static const SwFlowerSpecies heather = {
    .head_radius = 9,
    .branch_count = 3,
    .branch_length = 80,
    .florets = {{&heather_bell, .count = 36, .start_t = 0.58f, .end_t = 1.0f, .length = 8, .taper = 0.45f,
                 .angle = 1.0f, .bend = 0.7f, .jitter = 1.0f},
                {&heather_shoot, .count = 24, .start_t = 0.2f, .end_t = 0.7f, .length = 10, .taper = 0.2f,
                 .angle = 0.6f, .bend = -0.3f, .jitter = 0.6f}},
    .leaves = {{&heather_shoot, .count = 16, .start_t = 0.03f, .end_t = 0.45f, .length = 24, .taper = 0.2f,
                .angle = 0.6f, .bend = -0.4f, .jitter = 0.7f}},
    .stem = &heather_wood,
};

/* Calamagrostis */
static const SwStrokeStyle plume_hair = {
    &sw_leaf_profile, 0.72f, {{0.36f, 0.28f, 0.15f}}, {{0.72f, 0.63f, 0.44f}}, .fold = 0.06f};
static const SwStrokeStyle plume_leaf = {
    &sw_blade_profile, 1.5f, {{0.1f, 0.17f, 0.04f}}, {{0.27f, 0.3f, 0.08f}}, .fold = 0.2f};
static const SwStrokeStyle plume_stem = {
    &sw_stem_profile, 0.95f, {{0.14f, 0.2f, 0.05f}}, {{0.44f, 0.36f, 0.17f}}, .fold = 0.15f};
static const SwFlowerSpecies plume = {
    .head_radius = 14,
    .florets = {{&plume_hair, .count = 58, .start_t = 0.68f, .end_t = 1.0f, .length = 27, .taper = 0.65f,
                 .angle = 0.24f, .bend = 0.55f, .jitter = 1.0f},
                {&plume_hair, .count = 12, .start_t = 0.6f, .end_t = 0.7f, .length = 17, .taper = -0.5f, .angle = 0.16f,
                 .bend = 0.3f, .jitter = 1.0f}},
    .leaves = {{&plume_leaf, .count = 2, .start_t = 0.05f, .end_t = 0.45f, .length = 70, .taper = 0.3f, .angle = 0.25f,
                .bend = 1.3f, .jitter = 0.5f}},
    .stem = &plume_stem,
};

/* Triticum aestivum */
static const SwStrokeStyle wheat_grain = {
    &sw_leaf_profile, 2.9f, {{0.3f, 0.17f, 0.04f}}, {{0.76f, 0.57f, 0.23f}}, .fold = 0.12f};
static const SwStrokeStyle wheat_awn = {
    &sw_stem_profile, 0.68f, {{0.58f, 0.42f, 0.15f}}, {{0.72f, 0.58f, 0.28f}}, .fold = 0.06f};
static const SwStrokeStyle wheat_leaf = {&sw_blade_profile,       2.2f,          {{0.36f, 0.27f, 0.08f}},
                                         {{0.55f, 0.42f, 0.17f}}, .fold = 0.15f, .twist = 3};
static const SwStrokeStyle wheat_straw = {
    &sw_stem_profile, 1.35f, {{0.33f, 0.25f, 0.07f}}, {{0.6f, 0.45f, 0.15f}}, .fold = 0.18f};
static const SwFlowerSpecies wheat = {
    .head_radius = 28,
    .florets = {{&wheat_grain, .count = 16, .start_t = 0.76f, .end_t = 1.0f, .length = 12, .taper = 0.25f,
                 .angle = 0.55f, .bend = -0.35f, .jitter = 0.15f},
                {&wheat_awn, .count = 13, .start_t = 0.8f, .end_t = 1.0f, .length = 36, .taper = 0.2f, .angle = 0.3f,
                 .jitter = 0.6f}},
    .leaves = {{&wheat_leaf, .count = 2, .start_t = 0.15f, .end_t = 0.6f, .length = 66, .taper = 0.2f, .angle = 0.3f,
                .bend = 1.9f, .jitter = 0.6f}},
    .stem = &wheat_straw,
};

const SwFlowerSpecies *const sw_flower_species[SW_FLOWER_TYPE_COUNT] = {
    [SW_FLOWER_DAISY] = &daisy,           [SW_FLOWER_BUTTERCUP] = &buttercup, [SW_FLOWER_CLOVER] = &clover,
    [SW_FLOWER_CORNFLOWER] = &cornflower, [SW_FLOWER_POPPY] = &poppy,         [SW_FLOWER_HEATHER] = &heather,
    [SW_FLOWER_PLUME] = &plume,           [SW_FLOWER_WHEAT] = &wheat,         [SW_FLOWER_KNAPWEED] = &knapweed,
};
