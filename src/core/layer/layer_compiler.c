/* Compiles one layer's parameters into its SwardLayer and SwardMaterialUniforms. */
#include "core/layer/layer_compiler.h"

#include "core/layer/heads.h"
#include "core/look/quality.h"

/* A distance or pixel size that is never reached. */
static constexpr float UNLIMITED_M = 1e9f;
/* An altitude limit of this magnitude has no effect. */
static constexpr double UNLIMITED_ALTITUDE_M = 100000;
static constexpr float SLOPE_BLEND_DEG = 10;
/* Distant plants are decimated where a view ray's optical depth exceeds this. */
static constexpr float SUFFICIENT_OPTICAL_DEPTH = 3.6f;
/* Plants start to be culled at this projected height, and are all culled at half of it. */
static constexpr float CULL_HEIGHT_PX = 2.4f;
/* The projected heights at which a blade gets 2, 4 and 8 segments, and a card 2. */
static constexpr float BLADE_LOD_THRESHOLDS_PX[3] = {42, 95, 240};
static constexpr float CARD_LOD_THRESHOLD_PX = 90;
/* The threshold of a LOD that reference mode always selects. */
static constexpr float ALWAYS_PX = 1e-6f;
/* The factors on the projected size at grazing angles, in a canopy with at least CLOSED_CANOPY_AREA of side leaf area.
 * For tufts the factor selects fewer cards and does not decimate. */
static constexpr float BLADE_GRAZING_SCALE = 0.55f;
static constexpr float TUFT_GRAZING_SCALE = 0.3f;
static constexpr float CLOSED_CANOPY_AREA = 0.7f;
/* A prop uses a finer LOD where the current one's geometric error would exceed this. */
static constexpr float MAX_PROP_ERROR_PX = 1.5f;
static constexpr float PROP_BUDGET_PRIORITY = 16;
static constexpr float PROP_ALPHA_CUTOFF = 0.5f;
static constexpr float BLADE_SPARSE_OCCLUSION_SCALE = 0.45f;
/* Beyond this, the lower half of a curled blade would bend backwards. */
static constexpr float MAX_CURL = 0.75f;
/* The sheen that soaked blades gain. */
static constexpr float WET_SHEEN = 1.2f;

/* The components of SwardLayer.first_cells and cell_counts. */
enum { CELLS_GREEN, CELLS_DRY, CELLS_FLOWER, CELLS_PLUME, CELL_SET_COUNT };

typedef struct LayerInputs {
  const SwLayerParams *source;
  const SwardAtlasInfo *atlas; /* null unless the layer has cards or tufts */
  const SwardMeshInfo *mesh;   /* null unless it has props */
  SwQualitySettings quality;
  float reference_distance_m;
} LayerInputs;

static float get_ramp_gain(double start, double end) { return (float)(1 / fmax(end - start, 1e-3)); }
static float get_cosine(double angle_deg) { return (float)cos(angle_deg * SW_PI / 180); }

/* Widens a subrange of [0, 1] by half of its soft edge, so that adjacent ranges cross at a weight of 0.5. */
static void compile_noise_range(const double range[2], float *out_min, float *out_max) {
  const float half_edge = 0.5f / SWARD_NOISE_RANGE_GAIN;
  *out_min = range[0] > 0 ? (float)range[0] - half_edge : -1;
  *out_max = range[1] < 1 ? (float)range[1] + half_edge : 2;
}

static bool has_optional_rules(const SwLayerParams *source) {
  return source->slope[0] > 0 || source->altitude[0] > -UNLIMITED_ALTITUDE_M ||
         source->altitude[1] < UNLIMITED_ALTITUDE_M || source->dryness[0] > 0 || source->dryness[1] < 1 ||
         source->distribution_range[0] > 0 || source->distribution_range[1] < 1 || source->splat.index ||
         source->dry_splat.index || source->snow_cluster_amount > 0 || source->snow_cluster_density != 1 ||
         source->dry_altitude[0] < UNLIMITED_ALTITUDE_M;
}

static void compile_slope_rules(const double slope_deg[2], SwardPlacementRules *rules) {
  const bool has_min_slope = slope_deg[0] > 0;
  const double blend_deg = fmin(SLOPE_BLEND_DEG, (slope_deg[1] - slope_deg[0]) / (has_min_slope ? 2 : 1));
  rules->min_normal_y = get_cosine(slope_deg[1]);
  rules->min_normal_y_gain = get_ramp_gain(rules->min_normal_y, get_cosine(slope_deg[1] - blend_deg));
  rules->max_normal_y = has_min_slope ? get_cosine(slope_deg[0]) : 3;
  rules->max_normal_y_gain =
      has_min_slope ? get_ramp_gain(get_cosine(slope_deg[0] + blend_deg), rules->max_normal_y) : 1;
}

static SwardPlacementRules compile_rules(const SwLayerParams *source) {
  SwardPlacementRules rules = {.min_growth = (float)source->growth_range[0],
                               .growth_gain = get_ramp_gain(source->growth_range[0], source->growth_range[1]),
                               .low_growth_density = (float)source->growth_floor,
                               .bare_growth = source->growth_bare > 0 ? (float)source->growth_bare : -1,
                               .growth_height_variation = (float)source->growth_height,
                               .has_optional_rules = has_optional_rules(source),
                               .min_altitude_m = (float)source->altitude[0],
                               .max_altitude_m = (float)source->altitude[1],
                               .altitude_gain = (float)(1 / source->altitude_blend),
                               .splat_bias = source->splat.index == 0,
                               .snow_cluster_threshold = (float)source->snow_cluster_range[0],
                               .snow_cluster_gain =
                                   get_ramp_gain(source->snow_cluster_range[0], source->snow_cluster_range[1]),
                               .snow_cluster_amount = (float)source->snow_cluster_amount,
                               .snow_cluster_density = (float)source->snow_cluster_density,
                               .height_m = (float)source->height,
                               .interaction_weight = (float)source->interaction_weight,
                               .dry_patch_weight = (float)source->dry_patches,
                               .dry_fraction = (float)source->dry_fraction,
                               .dry_altitude_m = (float)source->dry_altitude[0],
                               .dry_altitude_gain = get_ramp_gain(source->dry_altitude[0], source->dry_altitude[1])};
  compile_slope_rules(source->slope, &rules);
  compile_noise_range(source->dryness, &rules.min_dryness, &rules.max_dryness);
  compile_noise_range(source->distribution_range, &rules.min_macro_noise, &rules.max_macro_noise);
  if (source->splat.index) rules.splat_selector[source->splat.index - 1] = 1;
  if (source->dry_splat.index) rules.dry_splat_selector[source->dry_splat.index - 1] = 1;
  return rules;
}

static SwardLayerColours compile_colours(const LayerInputs *inputs, bool has_ground_colour) {
  const SwLayerParams *source = inputs->source;
  SwardLayerColours colours = {.atlas_colour_weight = (float)sw_get_atlas_colour_weight(source),
                               .ground_tint = has_ground_colour ? (float)source->ground_tint : 0,
                               .brightness = (float)source->brightness,
                               .fine_brightness_variation = (float)source->fine_brightness_variation,
                               .macro_brightness_variation = (float)source->macro_brightness_variation,
                               .low_growth_weight = (float)source->growth_pale,
                               .low_growth_root_lift = (float)source->growth_lift,
                               .dry_tip_fraction = (float)source->dry_tips * SWARD_DRY_TIP_VISIBLE_FRACTION,
                               .occlusion = (float)source->occlusion,
                               .sparse_occlusion_scale = inputs->atlas ? 1 : BLADE_SPARSE_OCCLUSION_SCALE};
  sw_convert_colour(source->root_colour, colours.root);
  sw_convert_colour(inputs->mesh ? source->mesh_colour : source->tip_colour, colours.tip);
  sw_convert_colour(source->low_growth_colour, colours.low_growth);
  sw_convert_colour(source->dry_colour, colours.dry);
  return colours;
}

float sw_get_layer_draw_distance(const SwLayerParams *layer, float reference_distance_m) {
  if (layer->density <= 0 || (reference_distance_m > 0 && layer->start_distance_m > 0)) return 0;
  return reference_distance_m > 0 ? reference_distance_m : (float)layer->draw_distance_m;
}

/* Requires the layer's canopy parameters. */
static void compile_decimation(const LayerInputs *inputs, SwardLayer *layer) {
  const SwLayerParams *source = inputs->source;
  SwardLodParams *lod = &layer->params.lod;
  const bool is_reference = inputs->reference_distance_m > 0, has_blades = !inputs->mesh && !inputs->atlas;
  const float side_area = layer->params.canopy.side_area * layer->params.canopy.shared_depth_scale;
  const float width_m = layer->width_m * sw_mix(1, layer->head.opaque_width_scale, layer->head.fraction);
  lod->decimation_pixel_m =
      is_reference || inputs->mesh ? UNLIMITED_M : width_m / ((float)source->thin_px * inputs->quality.lod_bias);
  lod->turf_blend_pixel_m =
      is_reference || source->blend_px <= 0 ? UNLIMITED_M : layer->height_m / (float)source->blend_px;
  lod->cull_pixel_m = is_reference ? UNLIMITED_M : layer->height_m / CULL_HEIGHT_PX;
  lod->max_width_scale = sw_max((float)source->max_width_scale, 1);
  /* The quality level does not remove more near plants than their width can compensate for. */
  lod->max_keep_fraction =
      is_reference ? SWARD_FULL_KEEP_FRACTION
                   : sw_clamp(inputs->quality.max_keep_fraction, 2 / lod->max_width_scale, SWARD_FULL_KEEP_FRACTION);
  /* In an open canopy whole plants are visible from any angle. */
  const float closure = is_reference ? 0 : sw_saturate(side_area / CLOSED_CANOPY_AREA);
  lod->grazing_decimation_scale = sw_mix(1, has_blades ? BLADE_GRAZING_SCALE : 1, closure);
  layer->grazing_lod_scale =
      inputs->atlas && source->card_count > 1 ? sw_mix(1, TUFT_GRAZING_SCALE, closure) : lod->grazing_decimation_scale;
  lod->grazing_sin_elevation = sw_clamp(side_area / SUFFICIENT_OPTICAL_DEPTH, 1e-3f, 0.9f);
  lod->grazing_pixel_m = lod->decimation_pixel_m;
  lod->sparse_pixel_m = lod->turf_blend_pixel_m;
  lod->draw_distance_m = sw_max(sw_get_layer_draw_distance(source, inputs->reference_distance_m), 1e-3f);
  lod->start_distance_m = sw_max((float)source->start_distance_m, 1e-6f);
  lod->fade_fraction = is_reference ? 0.01f : (float)source->fade;
  const float shadow_distances_m[] = {
      [SW_CAST_CONTACT] = 0, [SW_CAST_NEAR] = (float)source->shadow_distance_m, [SW_CAST_ALL] = UNLIMITED_M};
  layer->shadow_distance_m = shadow_distances_m[source->shadow_mode.index];
}

static void compile_lod_thresholds(const LayerInputs *inputs, float out_thresholds_px[3]) {
  const bool is_reference = inputs->reference_distance_m > 0, has_fans = inputs->source->card_count > 1;
  const float lod_bias = inputs->quality.lod_bias;
  if (inputs->mesh) {
    for (int i = 0; i < 3; i++) {
      const float threshold_px = MAX_PROP_ERROR_PX * lod_bias / sw_max(inputs->mesh->error[i], 1e-6f);
      out_thresholds_px[i] = sw_max(is_reference ? ALWAYS_PX : threshold_px, i ? out_thresholds_px[i - 1] : 0);
    }
    return;
  }
  const float fan_px = has_fans ? (float)inputs->source->fan_px : CARD_LOD_THRESHOLD_PX;
  const float card_px[3] = {has_fans ? 0.45f * fan_px : fan_px, fan_px, sw_max(CARD_LOD_THRESHOLD_PX, 1.5f * fan_px)};
  const float *thresholds_px = inputs->atlas ? card_px : BLADE_LOD_THRESHOLDS_PX;
  const float head_fraction = (float)inputs->source->head_fraction;
  for (uint32_t i = 0; i < 3; i++) {
    const float head_px = head_fraction > 0 ? sw_get_head_lod_threshold_px(inputs->source, i + 1) : 0;
    out_thresholds_px[i] =
        is_reference && i < 2 ? ALWAYS_PX : sw_mix(thresholds_px[i], head_px, head_fraction) * lod_bias;
  }
}

/* A cell range that starts beyond the atlas falls back to the green cells. */
static void compile_atlas_cells(const SwardAtlasInfo *atlas, const SwLayerParams *source, SwardLayer *layer) {
  const double *ranges[CELL_SET_COUNT] = {source->green_cells, source->dry_cells, source->flower_cells,
                                          source->plume_cells};
  float means[CELL_SET_COUNT][3] = {};
  for (int set = 0; set < CELL_SET_COUNT; set++) {
    const double *range = ranges[set][0] < atlas->cell_count ? ranges[set] : ranges[CELLS_GREEN];
    const uint32_t last = (uint32_t)fmin(range[1], atlas->cell_count - 1);
    const uint32_t first = range[0] > last ? 0 : (uint32_t)range[0];
    layer->first_cells[set] = first;
    layer->cell_counts[set] = last - first + 1;
    for (uint32_t cell = first; cell <= last; cell++) {
      for (int i = 0; i < 3; i++) means[set][i] += atlas->cells[cell].colour[i] / (float)layer->cell_counts[set];
    }
  }
  layer->flower_fraction = (float)source->flower_fraction;
  layer->plume_fraction = sw_min((float)source->plume_fraction, 1 - layer->flower_fraction);
  const float green_fraction = 1 - layer->flower_fraction - layer->plume_fraction;
  SwardLayerColours *colours = &layer->params.colours;
  for (int i = 0; i < 3; i++) {
    colours->atlas_green[i] = means[CELLS_GREEN][i] * green_fraction + means[CELLS_FLOWER][i] * layer->flower_fraction +
                              means[CELLS_PLUME][i] * layer->plume_fraction;
    colours->atlas_dry[i] = means[CELLS_DRY][i];
  }
  colours->atlas_luminance = sw_max(sw_luminance(colours->atlas_green), 1e-3f);
  /* A tuft mixes cells that the layer colours, but uses a single cell if the atlas supplies the colour. */
  layer->cells_per_tuft = source->card_count > 1 && sw_get_atlas_colour_weight(source) < 0.5 ? 4 : 1;
}

static void compile_prop(const SwardMeshInfo *mesh, const SwLayerParams *source, SwardLayer *layer) {
  layer->batch_size = 1;
  layer->budget_priority = PROP_BUDGET_PRIORITY;
  layer->normal_alignment = (float)source->align;
  layer->exclusion_radius =
      source->interaction_weight < 0.5 ? mesh->footprint * (float)source->exclusion_radius_scale : 0;
  layer->width_m = mesh->radius * layer->max_height_m * (1 + (float)source->growth_height);
  layer->params.rules.is_removed_by_cut = 1;
  for (uint32_t lod = 0, first_index = 0; lod < SWARD_LOD_COUNT; first_index += 3 * mesh->triangles[lod++]) {
    layer->first_indices[lod] = first_index;
    layer->triangle_counts[lod] = mesh->triangles[lod];
  }
}

static SwardMaterialUniforms compile_material(const LayerInputs *inputs, const SwParams *look, uint32_t layer_index) {
  const SwLayerParams *source = inputs->source;
  const bool is_single_card = source->form.index == SWARD_FORM_CARDS;
  SwardMaterialUniforms material = {.layer_index = layer_index,
                                    .fullness = (float)source->fullness,
                                    .twist_rad = (float)source->twist,
                                    .curl = (float)source->curl * MAX_CURL,
                                    .fold = source->head_fraction > 0 ? 0 : (float)source->fold,
                                    .flutter = (float)source->flutter,
                                    .face_normal_weight = (float)source->face_normal_weight,
                                    .translucency = (float)source->translucency,
                                    .sheen = (float)source->sheen,
                                    .dome_normal_weight = (float)source->dome,
                                    .card_count = is_single_card ? 1 : (uint32_t)source->card_count,
                                    .cross_lean_rad = (float)source->cross_lean,
                                    .fan_lean_rad = (float)source->fan_lean,
                                    .alpha_cutoff = inputs->mesh ? PROP_ALPHA_CUTOFF : (float)source->alpha_cutoff,
                                    .shadow_sample_height_m = (float)source->root_lift,
                                    .samples_shadow_at_root = is_single_card,
                                    .is_mesh = inputs->mesh != nullptr};
  sw_convert_colour(source->dry_colour, material.dry_colour);
  sw_convert_colour(look->shadow_tint, material.shadow_tint);
  if (!inputs->atlas) return material;
  material.atlas_column_count = inputs->atlas->columns;
  material.atlas_cell_size[0] = 1 / (float)inputs->atlas->columns;
  material.atlas_cell_size[1] = 1 / (float)inputs->atlas->rows;
  return material;
}

/* Returns a layer with the members that follow from `source` alone. */
static SwardLayer create_base_layer(const SwLayerParams *source) {
  const double max_density_scale = fmax(source->snow_cluster_density, 1);
  const double spacing_m = 1 / sqrt(fmax(source->density, 1e-6) * max_density_scale);
  return (SwardLayer){.params = {.rules = compile_rules(source),
                                 .canopy = {.face_normal_weight = (float)source->face_normal_weight,
                                            .translucency = (float)source->translucency,
                                            .sheen = (float)source->sheen}},
                      .form = source->form.index,
                      .clump_size_cells = (uint32_t)fmax(round(source->clump_size / spacing_m), 1),
                      .spacing_m = (float)spacing_m,
                      .max_density_scale = (float)max_density_scale,
                      .height_m = (float)source->height,
                      .height_jitter = (float)source->height_jitter,
                      .width_m = (float)source->width,
                      .width_jitter = (float)source->width_jitter,
                      .lean_rad = (float)source->lean,
                      .fullness = (float)source->fullness,
                      .sway = (float)source->sway,
                      .root_depth_m = (float)source->root_depth,
                      .clump_splay = (float)source->clump_splay,
                      .clump_height_variation = (float)source->clump_height,
                      .clump_dome = (float)source->clump_dome,
                      .clump_tint = (float)source->clump_tint,
                      .blunt_fraction = (float)source->blunt_fraction,
                      .colour_jitter = (float)source->brightness_jitter,
                      .batch_size = SWARD_BATCH_SIZE,
                      .budget_priority = 1};
}

static SwPlantGeometry select_geometry(const SwLayerParams *source, const SwardMaterialUniforms *material) {
  if (source->head_fraction > 0) return sw_get_head_geometry(source);
  return material->fold > 0 ? SW_GEOMETRY_FOLDED_BLADE : (SwPlantGeometry)material->card_count;
}

static void compile_geometry(const SwBladeIndices *indices, SwPlantGeometry geometry, SwardLayer *layer,
                             SwardMaterialUniforms *material) {
  for (uint32_t lod = 0; lod < SWARD_LOD_COUNT; lod++) {
    layer->first_indices[lod] = indices->first_index[geometry][lod];
    layer->triangle_counts[lod] = indices->triangle_count[geometry][lod];
    material->vertex_counts |= indices->vertex_count[geometry][lod] << (8 * lod);
  }
}

static SwPipelineVariant get_pipeline_variant(const LayerInputs *inputs) {
  if (inputs->mesh) return inputs->mesh->atlas ? SW_VARIANT_TEXTURED_PROP : SW_VARIANT_PROP;
  return inputs->atlas ? SW_VARIANT_CARD : SW_VARIANT_BLADE;
}

static LayerInputs get_layer_inputs(const SwLookInputs *inputs, uint32_t layer_index) {
  const SwLayerParams *source = &inputs->look->layers[layer_index];
  const SwAsset *asset = sw_find_layer_asset(inputs->assets, source);
  return (LayerInputs){.source = source,
                       .atlas = asset && asset->atlas ? sward_atlas_info(asset->atlas) : nullptr,
                       .mesh = asset && asset->mesh ? sward_mesh_info(asset->mesh) : nullptr,
                       .quality = sw_get_quality_settings(inputs->quality),
                       .reference_distance_m = inputs->reference_distance_m};
}

void sw_compile_decimation(const SwLookInputs *inputs, uint32_t layer_index, SwardLayer *layer) {
  const LayerInputs layer_inputs = get_layer_inputs(inputs, layer_index);
  compile_decimation(&layer_inputs, layer);
}

void sw_compile_layer(const SwLookInputs *inputs, uint32_t layer_index, SwCompiledLook *out_look) {
  const LayerInputs layer_inputs = get_layer_inputs(inputs, layer_index);
  const SwLayerParams *source = layer_inputs.source;
  SwardLayer *layer = &out_look->layers[layer_index];
  SwardMaterialUniforms *material = &out_look->materials[layer_index];
  SwCanopy *canopy = &out_look->canopies[layer_index];
  out_look->shapes[layer_index] = get_pipeline_variant(&layer_inputs);
  *material = compile_material(&layer_inputs, inputs->look, layer_index);
  *layer = create_base_layer(source);
  if (source->form.index == SWARD_FORM_BLADES) material->sheen += WET_SHEEN * (float)inputs->look->wetness;
  layer->params.canopy.sheen = material->sheen;
  layer->seed = sward_hash_2d(layer_index, 0, inputs->seed);
  layer->params.colours = compile_colours(&layer_inputs, inputs->has_ground_colour);
  layer->max_height_m = layer->height_m * sward_get_relative_height(*layer, 1, 0, 1) *
                        (1 + sinf(sw_max(material->fan_lean_rad, material->cross_lean_rad)) / 2);
  layer->camera_fade_m = source->interaction_weight >= 0.5 ? (float)inputs->look->camera_fade_m : 0;
  compile_geometry(inputs->blade_indices, select_geometry(source, material), layer, material);
  if (layer_inputs.mesh) {
    compile_prop(layer_inputs.mesh, source, layer);
  } else if (layer_inputs.atlas) {
    compile_atlas_cells(layer_inputs.atlas, source, layer);
    sw_compute_card_canopy(layer, material, layer_inputs.atlas, (float)source->density, canopy);
    material->inverse_atlas_luminance = 1 / layer->params.colours.atlas_luminance;
  } else {
    if (source->head_fraction > 0) sw_compile_heads(source, layer, material);
    sw_compute_blade_canopy(layer, (float)source->head_translucency, (float)source->density, canopy);
  }
  compile_lod_thresholds(&layer_inputs, layer->lod_thresholds_px);
}
