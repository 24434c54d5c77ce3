/* Detects settings that are each valid, but that together do not give what they describe. */
#include "core/field/field.h"

/* Returns the number of splat channels that the ground provides, from red on. */
static uint32_t count_splat_channels(const SwSettings *settings) {
  if (settings->surface) return settings->surface->map_flags & SWARD_MAP_SPLAT ? 4 : 0;
  const SwardTerrain *terrain = &settings->terrain;
  if (terrain->sample && (terrain->maps & SWARD_MAP_SPLAT)) return 4;
  return terrain->splat.data ? terrain->splat.channels : 0;
}

/* Writes a warning and returns true if `channel`, which is 0 for none and 1 for red, is not among `channel_count`. */
static bool check_splat_channel(uint32_t layer_index, const char *parameter, uint32_t channel, uint32_t channel_count,
                                const char *effect, SwardMessage *out_warning) {
  if (channel <= channel_count) return false;
  sw_set_error(out_warning, SWARD_OK, "layers.%u.%s is \"%c\", but %s, so %s", layer_index, parameter,
               "rgba"[channel - 1], channel_count ? "the splat map has no such channel" : "the ground has no splat map",
               effect);
  return true;
}

const char *sward_get_warning(SwardField *field) {
  if (!field) return "";
  const SwParams *look = &field->settings.look;
  const uint32_t channel_count = count_splat_channels(&field->settings);
  for (uint32_t i = 0; i < look->layer_count; i++) {
    const SwLayerParams *layer = &look->layers[i];
    if (layer->density <= 0) continue;
    if (check_splat_channel(i, "rules.splat", layer->splat.index, channel_count, "the layer does not grow",
                            &field->warning) ||
        check_splat_channel(i, "dry.splat", layer->dry_splat.index, channel_count, "it has no effect", &field->warning))
      return field->warning.text;
  }
  return "";
}
