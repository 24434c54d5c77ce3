#include "core/terrain/clipmap_grid.h"

/* The largest radius that eight patches cover from any centre, less a margin. */
static constexpr double PREFETCH_RADIUS_TEXELS = 110;

/* Returns the distance along one axis from `texel` to a patch, or 0 inside it. */
static double get_distance_to_patch(double texel, int64_t patch) {
  const double distance = fabs(texel - ((double)patch + 0.5) * SW_PATCH_TEXELS) - SW_PATCH_TEXELS / 2.0;
  return distance > 0 ? distance : 0;
}

uint32_t sw_list_level_patches(const SwClipmapGrid *grid, uint32_t level,
                               SwPatchLocation out_locations[SW_LEVEL_SLOTS]) {
  const double u = sw_get_texel_coordinate(grid, level, 0, grid->centre_m[0]);
  const double v = sw_get_texel_coordinate(grid, level, 1, grid->centre_m[1]);
  const int64_t first_x = (int64_t)floor((u - PREFETCH_RADIUS_TEXELS) / SW_PATCH_TEXELS);
  const int64_t first_z = (int64_t)floor((v - PREFETCH_RADIUS_TEXELS) / SW_PATCH_TEXELS);
  uint32_t count = 0;
  for (uint32_t i = 0; i < SW_LEVEL_SLOTS; i++) {
    const int64_t x = first_x + i % SW_LEVEL_PATCHES, z = first_z + i / SW_LEVEL_PATCHES;
    const double distance_x = get_distance_to_patch(u, x), distance_z = get_distance_to_patch(v, z);
    const double squared_distance = distance_x * distance_x + distance_z * distance_z;
    out_locations[count] = (SwPatchLocation){x, z, sw_get_patch_slot(x, z),
                                             squared_distance <= SW_REQUIRED_RADIUS_TEXELS * SW_REQUIRED_RADIUS_TEXELS};
    count += squared_distance <= PREFETCH_RADIUS_TEXELS * PREFETCH_RADIUS_TEXELS;
  }
  return count;
}

SwardClipmap sw_compute_grid_uniforms(const SwClipmapGrid *grid, uint32_t level_count, SwardPoint eye) {
  SwardClipmap uniforms = {.level_count = level_count};
  const double eye_m[2] = {eye.x, eye.z}, period_texels = SWARD_CLIPMAP_TEXELS / 2.0 * (1u << level_count);
  for (int axis = 0; axis < 2; axis++) {
    const double texel = sw_get_texel_coordinate(grid, 0, axis, eye_m[axis]);
    uniforms.eye_texel[axis] = (uint32_t)(int64_t)floor(texel);
    uniforms.eye_fraction[axis] = (float)(texel - floor(texel));
    uniforms.texels_per_m[axis] = (float)(1 / grid->step_m[axis]);
    const double uv = (texel - floor(texel / period_texels) * period_texels) / SWARD_CLIPMAP_TEXELS;
    uniforms.eye_period[axis] = (float)floor(uv);
    uniforms.eye_uv[axis] = (float)(uv - floor(uv));
    uniforms.uv_per_m[axis] = uniforms.texels_per_m[axis] / SWARD_CLIPMAP_TEXELS;
    uniforms.centre[axis] = (float)(grid->centre_m[axis] - eye_m[axis]);
  }
  return uniforms;
}

SwTextureRegion sw_get_patch_region(uint32_t level, uint32_t slot) {
  return (SwTextureRegion){.x = slot % SW_LEVEL_PATCHES * SW_PATCH_TEXELS,
                           .y = level * SWARD_CLIPMAP_ROWS + slot / SW_LEVEL_PATCHES * SW_PATCH_TEXELS,
                           .width = SW_PATCH_TEXELS,
                           .height = SW_PATCH_TEXELS};
}

void sw_upload_filtered_patch(SwCommandRecorder *commands, uint32_t id, SwTextureRegion region, const void *texels) {
  if (!texels) return;
  sw_record_texture_write(commands, id, region, texels);
  if (region.y % SWARD_CLIPMAP_ROWS != 0) return;
  region.y += SWARD_CLIPMAP_TEXELS;
  region.height = 1;
  sw_record_texture_write(commands, id, region, texels);
}

bool sw_ensure_clipmap_texture(SwCommandRecorder *commands, uint32_t id, SwardResourceKind kind, uint32_t level_count) {
  return sw_ensure_resource(commands, id,
                            (SwardResource){.kind = kind,
                                            .width = level_count ? SWARD_CLIPMAP_TEXELS : 1,
                                            .height = level_count ? level_count * SWARD_CLIPMAP_ROWS : 1,
                                            .mips = 1});
}
