#include "core/surface/maps.h"

#include "core/base/error.h"

static const SwardImage *get_image(const SwardSurfaceDesc *desc, int map_index) {
  const SwardImage *images[] = {&desc->density_map, &desc->splat_map, &desc->winter_map, &desc->colour_map};
  return images[map_index];
}

static SwTextureRegion get_image_extent(const SwardImage *image) {
  return image->rgba ? (SwTextureRegion){.width = image->width, .height = image->height} : (SwTextureRegion){};
}

static size_t get_region_bytes(SwTextureRegion region) { return 4 * (size_t)region.width * region.height; }

/* Packs the maps that share a texture into rows, and returns the total height. */
static uint32_t pack_maps(const SwardSurfaceDesc *desc, SwTextureRegion out_regions[SW_SURFACE_MAP_COUNT]) {
  uint32_t x = 0, y = 0, height = 0;
  for (int i = 0; i < SW_SURFACE_COLOUR_MAP; i++) {
    SwTextureRegion *region = &out_regions[i];
    *region = get_image_extent(get_image(desc, i));
    if (region->width == 0) continue;
    if (x + region->width > SWARD_MAX_DENSITY_PX) {
      x = 0;
      y = height;
    }
    region->x = x;
    region->y = y;
    x += region->width;
    if (y + region->height > height) height = y + region->height;
  }
  out_regions[SW_SURFACE_COLOUR_MAP] = get_image_extent(&desc->colour_map);
  return height;
}

SwardResult sw_validate_surface_maps(const SwardSurfaceDesc *desc, SwardMessage *out_error) {
  static const char *const NAMES[] = {"density_map", "splat_map", "winter_map", "colour_map"};
  for (int i = 0; i < SW_SURFACE_MAP_COUNT; i++) {
    const SwardImage *image = get_image(desc, i);
    if (!image->rgba) continue;
    if (image->width - 1 >= SWARD_MAX_DENSITY_PX || image->height - 1 >= SWARD_MAX_DENSITY_PX)
      return sw_set_error(out_error, SWARD_ERROR_LIMIT, "%s must be 1 to %d pixels on each side, got %u x %u", NAMES[i],
                          SWARD_MAX_DENSITY_PX, image->width, image->height);
    if (!desc->uvs) return sw_set_error(out_error, SWARD_ERROR_RANGE, "%s requires uvs, which is null", NAMES[i]);
  }
  SwTextureRegion regions[SW_SURFACE_MAP_COUNT];
  if (pack_maps(desc, regions) <= SWARD_MAX_DENSITY_PX) return SWARD_OK;
  return sw_set_error(out_error, SWARD_ERROR_LIMIT,
                      "density_map (%u x %u), splat_map (%u x %u) and winter_map (%u x %u) must fit together in a "
                      "square of %d pixels; reduce each to at most %d",
                      regions[0].width, regions[0].height, regions[1].width, regions[1].height, regions[2].width,
                      regions[2].height, SWARD_MAX_DENSITY_PX, SWARD_MAX_DENSITY_PX / 2);
}

size_t sw_get_surface_map_bytes(const SwardSurfaceDesc *desc) {
  size_t bytes = 0;
  for (int i = 0; i < SW_SURFACE_MAP_COUNT; i++) bytes += get_region_bytes(get_image_extent(get_image(desc, i)));
  return bytes;
}

static void convert_srgb_to_square_root(uint8_t *channels, size_t count) {
  uint8_t table[256];
  for (int i = 0; i < 256; i++) table[i] = sw_pack_unorm8(sqrtf(sw_linear_from_srgb((float)i / 255)));
  for (size_t i = 0; i < count; i++) channels[i] = table[channels[i]];
}

void sw_copy_surface_maps(const SwardSurfaceDesc *desc, SwardSurface *surface, uint8_t *storage) {
  SwTextureRegion regions[SW_SURFACE_MAP_COUNT];
  pack_maps(desc, regions);
  for (int i = 0; i < SW_SURFACE_MAP_COUNT; i++) {
    const size_t bytes = get_region_bytes(regions[i]);
    if (bytes == 0) continue;
    surface->maps[i] = (SwSurfaceMap){memcpy(storage, get_image(desc, i)->rgba, bytes), regions[i]};
    if (i == SW_SURFACE_COLOUR_MAP) convert_srgb_to_square_root(storage, bytes);
    storage += bytes;
  }
  surface->map_flags = (desc->density || desc->density_map.rgba ? SWARD_MAP_MASK : 0u) |
                       (desc->colour || desc->colour_map.rgba ? SWARD_MAP_COLOUR : 0u) |
                       (desc->splat || desc->splat_map.rgba ? SWARD_MAP_SPLAT : 0u) |
                       (desc->winter || desc->winter_map.rgba ? SWARD_MAP_WINTER : 0u);
}

void sw_sample_surface_map(const SwSurfaceMap *map, const float uv[2], float default_value, float out_channels[4]) {
  for (int channel = 0; channel < 4; channel++) out_channels[channel] = map->rgba ? 0 : default_value;
  if (!map->rgba) return;
  const uint32_t width = map->region.width, height = map->region.height;
  const float x = (uv[0] - floorf(uv[0]) + 1) * (float)width - 0.5f,
              y = (uv[1] - floorf(uv[1]) + 1) * (float)height - 0.5f;
  const float fraction_x = x - floorf(x), fraction_y = y - floorf(y);
  for (uint32_t corner = 0; corner < 4; corner++) {
    const size_t column = ((uint32_t)x + (corner & 1)) % width, row = ((uint32_t)y + (corner >> 1)) % height;
    const float weight = (corner & 1 ? fraction_x : 1 - fraction_x) * (corner >> 1 ? fraction_y : 1 - fraction_y) / 255;
    for (size_t channel = 0; channel < 4; channel++)
      out_channels[channel] += weight * (float)map->rgba[4 * (row * width + column) + channel];
  }
}
