#include "core/surface/upload.h"

/* A triangle or a part is one texel of the geometry texture. */
static constexpr uint32_t TEXELS_PER_VERTEX = sizeof(SwSurfaceVertex) / sizeof(SwSurfaceTriangle);

static_assert(sizeof(SwardSurfacePart) == sizeof(SwSurfaceTriangle), "a part must be one texel");
static_assert(SWARD_MAX_SURFACE_TRIANGLES + SWARD_MAX_SURFACE_VERTICES * TEXELS_PER_VERTEX + SWARD_MAX_SURFACE_PARTS <
                  SWARD_SURFACE_TEXTURE_WIDTH * (SWARD_SURFACE_TEXTURE_WIDTH - SW_FOOTPRINT_TABLE_ROWS),
              "the largest surface must fit its texture");

static uint32_t get_first_part_texel(const SwardSurface *surface) {
  return surface->triangle_count + surface->vertex_count * TEXELS_PER_VERTEX;
}

uint32_t sw_get_footprint_table_row(const SwardSurface *surface) {
  return (get_first_part_texel(surface) + surface->part_count) / SWARD_SURFACE_TEXTURE_WIDTH + 1;
}

/* Uploads the whole rows, and then the partial last row, so that the array needs no padding. */
static void upload_geometry(const SwardSurface *surface, SwCommandRecorder *commands) {
  const uint32_t width = SWARD_SURFACE_TEXTURE_WIDTH;
  sw_ensure_resource(
      commands, SW_RESOURCE_SURFACE_TRIANGLES,
      (SwardResource){.kind = SWARD_RESOURCE_RGBA32_UINT,
                      .width = surface ? width : 1,
                      .height = surface ? sw_get_footprint_table_row(surface) + SW_FOOTPRINT_TABLE_ROWS : 1,
                      .mips = 1});
  if (!surface) return;
  const uint32_t texel_count = get_first_part_texel(surface) + surface->part_count;
  const uint32_t row_count = texel_count / width, remainder = texel_count % width;
  if (row_count)
    sw_record_texture_write(commands, SW_RESOURCE_SURFACE_TRIANGLES,
                            (SwTextureRegion){.width = width, .height = row_count}, surface->triangles);
  if (remainder)
    sw_record_texture_write(commands, SW_RESOURCE_SURFACE_TRIANGLES,
                            (SwTextureRegion){.y = row_count, .width = remainder, .height = 1},
                            surface->triangles + (texel_count - remainder));
}

static void upload_maps(const SwSurfaceMap *maps, int map_count, SwResourceId id, SwCommandRecorder *commands) {
  SwardResource texture = {.kind = SWARD_RESOURCE_RGBA8, .width = 1, .height = 1, .mips = 1};
  for (int i = 0; i < map_count; i++) {
    const SwTextureRegion *region = &maps[i].region;
    if (region->x + region->width > texture.width) texture.width = region->x + region->width;
    if (region->y + region->height > texture.height) texture.height = region->y + region->height;
  }
  sw_ensure_resource(commands, id, texture);
  for (int i = 0; i < map_count; i++) {
    if (maps[i].rgba) sw_record_texture_write(commands, id, maps[i].region, maps[i].rgba);
  }
}

void sw_upload_surface(const SwardSurface *surface, SwCommandRecorder *commands) {
  static const SwSurfaceMap NO_MAPS[SW_SURFACE_MAP_COUNT] = {};
  const SwSurfaceMap *maps = surface ? surface->maps : NO_MAPS;
  upload_geometry(surface, commands);
  upload_maps(maps, SW_SURFACE_COLOUR_MAP, SW_RESOURCE_SURFACE_DENSITY, commands);
  upload_maps(maps + SW_SURFACE_COLOUR_MAP, 1, SW_RESOURCE_SURFACE_COLOUR, commands);
}

static void store_region(const SwSurfaceMap *map, float out_region[4]) {
  const SwTextureRegion *region = &map->region;
  memcpy(out_region, (float[]){(float)region->x, (float)region->y, (float)region->width, (float)region->height},
         sizeof(float[4]));
}

SwardSurfaceUniforms sw_compute_surface_uniforms(const SwardSurface *surface, SwardPoint eye) {
  if (!surface) return (SwardSurfaceUniforms){};
  const SwardPoint *origin = &surface->origin;
  SwardSurfaceUniforms uniforms = {
      .eye = {(float)(eye.x - origin->x), (float)(eye.y - origin->y), (float)(eye.z - origin->z)},
      .triangle_count = surface->triangle_count,
      .normal_alignment = surface->normal_alignment,
      .is_radial = surface->is_radial,
      .first_part_texel = get_first_part_texel(surface)};
  store_region(&surface->maps[SW_SURFACE_DENSITY_MAP], uniforms.density_region);
  store_region(&surface->maps[SW_SURFACE_SPLAT_MAP], uniforms.splat_region);
  store_region(&surface->maps[SW_SURFACE_WINTER_MAP], uniforms.winter_region);
  store_region(&surface->maps[SW_SURFACE_COLOUR_MAP], uniforms.colour_region);
  return uniforms;
}
