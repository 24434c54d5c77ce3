#include "core/layer/heads.h"

#include "core/layer/layer_compiler.h"

static constexpr float MAX_HEAD_LENGTH_FRACTION = 0.8f;
/* The area of a head's core over that of its bounding rectangle. */
static constexpr float CORE_FILL = 0.65f;
/* A head's translucency is a multiple of the material's, which therefore must not be 0. */
static constexpr float MIN_TRANSLUCENCY = 1e-3f;

typedef struct HeadType {
  SwardHeadShape shape;
  float lod_thresholds_px[3]; /* the projected sizes of the head at which LODs 1, 2 and 3 start */
} HeadType;

/* In the order of the choices of "head.shape": ear, panicle, plume, flower. */
static const HeadType HEAD_TYPES[] = {
    {{.floret_rows = {0.14f, 0.32f},
      .floret_half_widths = {0.5f, 0.06f},
      .floret_count = SW_COMPACT_HEAD_FLORETS,
      .floret_turns = 0.382f,
      .floret_span = 0.78f,
      .floret_rise = 0.85f,
      .floret_reach = 3.4f,
      .floret_taper = 0.35f,
      .floret_jitter = 0.12f,
      .coarse_width_scale = 1.1f,
      .core_half_width = 0.72f,
      .core_length = 1,
      .proxy_half_width = 1.1f,
      .normal_weight = 1},
     {12, 22, 52}},
    {{.floret_rows = {0.4f, 0.68f},
      .floret_half_widths = {0.012f, 0.075f},
      .floret_count = SW_FEATHERY_HEAD_FLORETS,
      .floret_turns = 0.382f,
      .floret_span = 0.86f,
      .floret_rise = 0.2f,
      .floret_reach = 1.25f,
      .floret_taper = 0.85f,
      .floret_jitter = 0.5f,
      .floret_sag = 0.15f,
      .coarse_width_scale = 1.9f,
      .core_half_width = 0.04f,
      .core_length = 1,
      .proxy_half_width = 0.28f,
      .normal_weight = 0.4f},
     {15, 23, 55}},
    {{.floret_rows = {0.35f, 0.7f},
      .floret_half_widths = {0.1f, 0.065f},
      .floret_count = SW_FEATHERY_HEAD_FLORETS,
      .floret_turns = 0.382f,
      .floret_span = 0.8f,
      .floret_rise = 0.33f,
      .floret_reach = 1,
      .floret_taper = 0.6f,
      .floret_jitter = 0.3f,
      .floret_sag = 0.9f,
      .coarse_width_scale = 1.9f,
      .core_half_width = 0.12f,
      .core_length = 1,
      .proxy_half_width = 0.56f,
      .normal_weight = 0.55f},
     {16, 32, 80}},
    {{.floret_rows = {0.5f, 0.88f},
      .floret_half_widths = {0.17f, 0.17f},
      .floret_count = SW_COMPACT_HEAD_FLORETS,
      .floret_turns = 1.0f / SW_COMPACT_HEAD_FLORETS,
      .floret_rise = 0.8f,
      .floret_reach = 1,
      .floret_jitter = 0.1f,
      .coarse_width_scale = 1.8f,
      .core_half_width = 0.27f,
      .core_length = 0.5f,
      .proxy_half_width = 0.7f,
      .normal_weight = 0.4f,
      .is_flower = 1},
     {5, 7.2f, 24}},
};

SwPlantGeometry sw_get_head_geometry(const SwLayerParams *source) {
  const bool is_compact = HEAD_TYPES[source->head_shape.index].shape.floret_count == SW_COMPACT_HEAD_FLORETS;
  return is_compact ? SW_GEOMETRY_COMPACT_HEAD : SW_GEOMETRY_FEATHERY_HEAD;
}

static float get_plant_length_m(const SwLayerParams *source) { return (float)(source->height * source->head_height); }

void sw_compile_heads(const SwLayerParams *source, SwardLayer *layer, SwardMaterialUniforms *material) {
  SwardHeadShape *shape = &material->head;
  *shape = HEAD_TYPES[source->head_shape.index].shape;
  shape->length_fraction = sw_min((float)source->head_length / get_plant_length_m(source), MAX_HEAD_LENGTH_FRACTION);
  shape->stem_half_width = (float)(source->head_stem_width / source->head_width);
  shape->droop_rad = (float)source->head_droop;
  material->translucency = sw_max(material->translucency, MIN_TRANSLUCENCY);
  shape->translucency_scale = (float)source->head_translucency / material->translucency;
  sw_convert_colour(source->head_centre_colour, shape->centre_colour);

  SwardHeadParams *head = &layer->head;
  *head = (SwardHeadParams){.fraction = (float)source->head_fraction,
                            .height_scale = (float)source->head_height,
                            .width_scale = (float)(source->head_width / source->width),
                            .second_colour_fraction = (float)source->head_second_fraction,
                            .length_fraction = shape->length_fraction,
                            .stem_width_scale = (float)(source->head_stem_width / source->width)};
  head->opaque_width_scale = head->width_scale * shape->proxy_half_width * CORE_FILL;
  sw_convert_colour(source->head_colour, head->colour);
  sw_convert_colour(source->head_second_colour, head->second_colour);
  for (int i = 0; i < 3; i++)
    layer->params.colours.head[i] = sw_mix(head->colour[i], head->second_colour[i], head->second_colour_fraction);
  layer->max_height_m *= sw_max(head->height_scale, 1) * (1 + shape->length_fraction / 2);
  layer->max_height_m += (float)source->head_width;
}

float sw_get_head_lod_threshold_px(const SwLayerParams *source, uint32_t lod) {
  const double head_size_m = fmax(source->head_length, source->head_width);
  return HEAD_TYPES[source->head_shape.index].lod_thresholds_px[lod - 1] * (float)(source->height / head_size_m);
}
