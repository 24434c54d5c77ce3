/* Bins leaf area by height. A ray reaches each slice with the transmittance that Beer's law gives for those above. */
#include "core/layer/canopy.h"

enum { SLICES = SW_CANOPY_SLICES, BLADE_SAMPLES = 400, BLADE_SEGMENTS = 8, CARD_SAMPLES = 8, CURVE_KNOTS = 4 };

/* The mean projected width of an upright leaf of random yaw: 2 / pi. */
static constexpr float SIDE_PROJECTION = 0.637f;
/* From above, blades overlap within their clump, and those that the wind bends are seen edge-on. */
static constexpr float TOP_PROJECTION = 0.74f;
/* The area of a drooping head from above, over that from the side. */
static constexpr float HEAD_TOP_PROJECTION = 0.8f;
/* A sparse layer's visibility over this estimate, fitted with sward-measure: its cards occlude each other. */
static constexpr float TINT_VISIBILITY = 0.7f;
/* Curves have knots at optical depths of 0, 3, 15 and 300. A homogeneous canopy looks the same at these lower depths,
 * fitted with sward-measure: neighbours have correlated heights, so a grazing ray passes over whole low patches. */
static constexpr float EFFECTIVE_DEPTHS[CURVE_KNOTS] = {0.01f, 2.75f, 14, 95};

static int get_slice(float height_fraction) { return (int)(sw_saturate(height_fraction) * (SLICES - 0.01f)); }

static void add_leaf_area(SwCanopy *canopy, float height_fraction, float area, float gradient_position,
                          const float colour[3]) {
  const int slice = get_slice(height_fraction);
  canopy->area[slice] += area;
  canopy->gradient_position[slice] += area * gradient_position;
  for (int i = 0; i < 3; i++) canopy->colour[slice][i] += area * colour[i];
  canopy->total_area += area;
}

/* Converts the values at the knots to the first value and three increments, as the shaders read a curve. */
static void delta_encode_curve(float curve[CURVE_KNOTS]) {
  for (int knot = CURVE_KNOTS - 1; knot > 0; knot--) curve[knot] -= curve[knot - 1];
}

/* Computes the mean over the visible leaves of a quantity, which `weighted_values` holds times each slice's area. */
static void compute_visible_curve(const SwCanopy *canopy, const float weighted_values[SLICES],
                                  float out_curve[CURVE_KNOTS]) {
  for (int knot = 0; knot < CURVE_KNOTS; knot++) {
    float transmittance = 1, value_sum = 0;
    for (int slice = SLICES - 1; slice >= 0; slice--) {
      if (canopy->area[slice] <= 0) continue;
      const float intercepted =
          transmittance * (1 - expf(-EFFECTIVE_DEPTHS[knot] * canopy->area[slice] / canopy->total_area));
      value_sum += intercepted * weighted_values[slice] / canopy->area[slice];
      transmittance -= intercepted;
    }
    out_curve[knot] = value_sum / (1 - transmittance);
  }
  delta_encode_curve(out_curve);
}

/* One sampled blade, in units of the layer's height and width. */
typedef struct BladeSample {
  float length, bend_rad;
  float weight; /* its fraction of the layer's blades */
} BladeSample;

static BladeSample sample_blade(const SwardLayer *layer, uint32_t index) {
  const uint32_t hash = sward_hash_2d(index, 0, 1);
  const float clump_distance = sw_saturate(sward_get_random(hash, 1) * sward_get_random(hash, 1) * 1.2f);
  const float rest_bend_rad = sward_get_rest_bend(layer->lean_rad, sward_get_random(hash, 3));
  /* The root mean square of the rest bend, the clump's splay and a typical wind. */
  const float unlimited_bend_rad =
      sqrtf(rest_bend_rad * rest_bend_rad + 1.6f * clump_distance * layer->clump_splay * layer->clump_splay + 0.1f);
  return (BladeSample){
      .length = sward_get_relative_height(*layer, sward_get_random(hash, 0), clump_distance, sward_get_random(hash, 2)),
      .bend_rad = unlimited_bend_rad * sward_get_bend_limit_scale(unlimited_bend_rad * unlimited_bend_rad),
      .weight = 1.0f / BLADE_SAMPLES};
}

/* Adds `blade` as a leaf or as a stem with a head, and returns its area from above. */
static float add_blade(SwCanopy *canopy, const SwardLayer *layer, BladeSample blade, bool has_head) {
  const SwardHeadParams *head = &layer->head;
  const SwardLayerColours *colours = &layer->params.colours;
  const float length = blade.length * (has_head ? head->height_scale : 1);
  const float bend_rad = blade.bend_rad * (has_head ? SWARD_STEM_BEND_SCALE : 1);
  const float weight = blade.weight * (has_head ? head->fraction : 1 - head->fraction);
  float height = 0, top_area = 0;
  for (int segment = 0; weight > 0 && segment < BLADE_SEGMENTS; segment++) {
    const float length_fraction = ((float)segment + 0.5f) / BLADE_SEGMENTS;
    const float angle_rad = sward_get_arc_angle(bend_rad, length_fraction);
    const float head_overlap =
        sw_saturate(head->length_fraction * BLADE_SEGMENTS - (float)(BLADE_SEGMENTS - 1 - segment));
    const float head_width = has_head ? head->opaque_width_scale * head_overlap : 0;
    const float width = head_width + (has_head ? head->stem_width_scale * (1 - head_overlap)
                                               : sward_get_blade_width(layer->fullness, length_fraction));
    const float area = weight * length * width / BLADE_SEGMENTS, head_weight = head_width / width;
    /* Stems and heads face the camera. */
    const float side_area = area * sw_max(fabsf(cosf(angle_rad)), 0.25f) / (has_head ? SIDE_PROJECTION : 1);
    const float segment_height = cosf(angle_rad) * length / BLADE_SEGMENTS;
    const float height_fraction = (height + segment_height / 2) * layer->height_m / canopy->top_m;
    const float position = sw_mix(length_fraction, 1, head_weight) * sward_get_tip_gradient_position(blade.length);
    float colour[3];
    for (int i = 0; i < 3; i++) colour[i] = sw_mix(colours->tip[i], colours->head[i], head_weight) * position;
    add_leaf_area(canopy, height_fraction, side_area, position, colour);
    canopy->head_gradient_position[get_slice(height_fraction)] += side_area * head_weight * position;
    top_area += area * sw_mix(fabsf(sinf(angle_rad)), HEAD_TOP_PROJECTION, head_weight);
    height += segment_height;
  }
  return top_area;
}

/* Heads are at the bright end of the gradient, so their fraction is weighted by the gradient position. */
static void compute_head_curve(const SwCanopy *canopy, SwardCanopyParams *params) {
  float *curve = params->visible_head_curve, head_position = 0, position = 0;
  compute_visible_curve(canopy, canopy->head_gradient_position, curve);
  for (int knot = 0; knot < CURVE_KNOTS; knot++) {
    head_position += curve[knot];
    position += params->visible_gradient_curve[knot];
    curve[knot] = head_position / position;
  }
  delta_encode_curve(curve);
}

void sw_compute_blade_canopy(SwardLayer *layer, float head_translucency, float plants_per_m2, SwCanopy *out_canopy) {
  const float max_height = sward_get_relative_height(*layer, 1, 0, 1) * sw_max(layer->head.height_scale, 1);
  *out_canopy = (SwCanopy){.top_m = max_height * layer->height_m};
  float top_area = 0;
  for (uint32_t i = 0; i < BLADE_SAMPLES; i++) {
    const BladeSample blade = sample_blade(layer, i);
    top_area += add_blade(out_canopy, layer, blade, false) + add_blade(out_canopy, layer, blade, true);
  }
  SwardCanopyParams *params = &layer->params.canopy;
  const float area_scale = plants_per_m2 * layer->width_m * layer->height_m;
  params->side_area = area_scale * out_canopy->total_area * SIDE_PROJECTION;
  params->top_area = area_scale * top_area * TOP_PROJECTION;
  compute_visible_curve(out_canopy, out_canopy->gradient_position, params->visible_gradient_curve);
  compute_head_curve(out_canopy, params);
  const float *head_curve = params->visible_head_curve;
  params->translucency = sw_mix(params->translucency, head_translucency, head_curve[0] + head_curve[1] + head_curve[2]);
}

/* Returns the opaque fraction of the green cells at `height_fraction`, and writes its mean colour to `out_colour`,
 * which starts as zero. Reads a mip level with about one row for each slice. */
static float sample_atlas_row(const SwardAtlasInfo *atlas, const SwardLayer *layer, float height_fraction,
                              float out_colour[3]) {
  const SwardImage *image = atlas->mips;
  while (image + 1 < atlas->mips + atlas->mip_count && image->height / atlas->rows > 2 * SLICES) image++;
  const size_t width = image->width / atlas->columns, height = image->height / atlas->rows;
  float opaque_count = 1e-4f;
  for (uint32_t cell = layer->first_cells[0]; cell < layer->first_cells[0] + layer->cell_counts[0]; cell++) {
    const size_t row = cell / atlas->columns * height + (size_t)((1 - height_fraction) * (float)height);
    const uint8_t *texel = image->rgba + (row * image->width + cell % atlas->columns * width) * 4;
    for (size_t x = 0; x < width; x++, texel += 4) {
      if (texel[3] < 128) continue;
      opaque_count++;
      for (int i = 0; i < 3; i++) out_colour[i] += (float)(texel[i] * texel[i]) / (255 * 255);
    }
  }
  /* The squares and this exponent together approximate sRGB's gamma of 2.2. */
  for (int i = 0; i < 3; i++) out_colour[i] = powf(out_colour[i] / opaque_count, 1.1f);
  return opaque_count / (float)(width * layer->cell_counts[0]);
}

void sw_compute_card_canopy(SwardLayer *layer, const SwardMaterialUniforms *material, const SwardAtlasInfo *atlas,
                            float plants_per_m2, SwCanopy *out_canopy) {
  const float max_height = sward_get_relative_height(*layer, 0.5f, 0, 1);
  *out_canopy = (SwCanopy){.top_m = max_height * layer->height_m * cosf(material->cross_lean_rad)};
  for (int row = 0; row < SLICES; row++) {
    float colour[3] = {};
    const float height_fraction = ((float)row + 0.5f) / SLICES;
    const float area = sample_atlas_row(atlas, layer, height_fraction, colour) / (SLICES * CARD_SAMPLES);
    for (int card = 0; card < CARD_SAMPLES; card++) {
      const float height = sward_get_relative_height(*layer, 0.5f, 0, ((float)card + 0.5f) / CARD_SAMPLES);
      add_leaf_area(out_canopy, height_fraction * height / max_height, height * area, height_fraction, colour);
    }
  }
  const float card_area = plants_per_m2 * layer->width_m * layer->height_m * out_canopy->total_area;
  const float fan_count = sw_max((float)material->card_count - 2, 0);
  const float cross_count = (float)material->card_count - fan_count;
  SwardCanopyParams *params = &layer->params.canopy;
  params->side_area = card_area * (cross_count + fan_count * cosf(material->fan_lean_rad)) * SIDE_PROJECTION;
  params->top_area = card_area * (cross_count * sinf(material->cross_lean_rad + layer->lean_rad / 2) +
                                  fan_count * sinf(material->fan_lean_rad));
  compute_visible_curve(out_canopy, out_canopy->gradient_position, params->visible_gradient_curve);
}

static float get_area_fraction_above(const SwCanopy *canopy, float height_m) {
  float area = 0;
  for (int slice = 0; slice < SLICES; slice++)
    area += canopy->area[slice] * sw_saturate((float)slice + 1 - height_m / canopy->top_m * SLICES);
  return area / canopy->total_area;
}

SwardTintLayer sw_compute_tint_layer(const SwCanopy *sparse_canopy, const SwardLayerParams *sparse,
                                     const SwCanopy *dominant_canopy, const SwardLayerParams *dominant) {
  SwardTintLayer tint = {.decimation_pixel_m = sparse->lod.decimation_pixel_m * sparse->lod.max_width_scale,
                         .grazing_sin_elevation = sparse->lod.grazing_sin_elevation,
                         .grazing_pixel_m = sparse->lod.grazing_pixel_m,
                         .sparse_pixel_m = sparse->lod.sparse_pixel_m,
                         .min_macro_noise = sparse->rules.min_macro_noise,
                         .max_macro_noise = sparse->rules.max_macro_noise,
                         .draw_distance_m = sparse->lod.draw_distance_m,
                         .fade_fraction = sparse->lod.fade_fraction};
  /* Grazing rays mostly intersect the dominant layer's tallest patches. */
  const float dominant_height_scale = 1 + dominant->rules.growth_height_variation;
  float colour_weight = 1e-12f;
  for (int knot = 0; knot < CURVE_KNOTS; knot++) {
    const float sparse_depth = EFFECTIVE_DEPTHS[knot] * sparse->canopy.side_area / dominant->canopy.side_area;
    float transmittance = 1, visible_sum = 0;
    for (int slice = SLICES - 1; slice >= 0; slice--) {
      const float area = sparse_canopy->area[slice];
      if (area <= 0) continue;
      const float height_m = ((float)slice + 0.5f) / SLICES * sparse_canopy->top_m / dominant_height_scale;
      const float intercepted = transmittance * (1 - expf(-sparse_depth * area / sparse_canopy->total_area));
      const float visible =
          intercepted * expf(-EFFECTIVE_DEPTHS[knot] * get_area_fraction_above(dominant_canopy, height_m));
      transmittance -= intercepted;
      visible_sum += visible;
      colour_weight += visible;
      for (int i = 0; i < 3; i++) tint.colour[i] += visible * sparse_canopy->colour[slice][i] / area;
    }
    tint.visible_fraction_curve[knot] =
        TINT_VISIBILITY * visible_sum / (1 - expf(-EFFECTIVE_DEPTHS[knot] - sparse_depth));
  }
  for (int i = 0; i < 3; i++) tint.colour[i] *= sparse->colours.brightness / colour_weight;
  delta_encode_curve(tint.visible_fraction_curve);
  return tint;
}
