// Addresses a clipmap: nested toroidal levels around the eye, stacked in one texture, as in Losasso and Hoppe,
// "Geometry Clipmaps" (2004).

struct SwardClipmapLevel {
  index: u32,
  // The weight of this level against the next coarser one.
  weight: f32,
};

fn sward_select_clipmap_level(clipmap: SwardClipmap, position: vec2f) -> SwardClipmapLevel {
  let radii = length((position - clipmap.centre) * clipmap.texels_per_m) / SWARD_CLIPMAP_RADIUS;
  let index = floor(log2(max(2.0 * radii, 1.0)));
  return SwardClipmapLevel(u32(index), 1.0 - smoothstep(SWARD_CLIPMAP_BLEND_START, 1.0, radii * exp2(-index)));
}

// Returns texel coordinates in [0, SWARD_CLIPMAP_TEXELS).
fn sward_get_clipmap_texel(clipmap: SwardClipmap, position: vec2f, level: u32) -> vec2f {
  let eye_remainder = vec2f(clipmap.eye_texel & vec2u((1u << level) - 1u));
  let offset = eye_remainder + clipmap.eye_fraction + position * clipmap.texels_per_m;
  let eye_texel = (clipmap.eye_texel >> vec2u(level)) & vec2u(SWARD_CLIPMAP_TEXELS - 1u);
  let texel = vec2f(eye_texel) + offset / f32(1u << level);
  let size = f32(SWARD_CLIPMAP_TEXELS);
  return min(texel - floor(texel / size) * size, vec2f(size - 1e-4));
}

fn sward_get_clipmap_uv(texel: vec2f, level: u32, level_count: u32) -> vec2f {
  let texel_centre = texel + vec2f(0.5, 0.5 + f32(level * SWARD_CLIPMAP_ROWS));
  return texel_centre / vec2f(f32(SWARD_CLIPMAP_TEXELS), f32(level_count * SWARD_CLIPMAP_ROWS));
}

// Returns the heights of a cell's corners, in the order (0, 0), (1, 0), (0, 1), (1, 1) of (x, z).
fn sward_load_cell_heights(heights: texture_2d<f32>, texel: vec2f, level: u32) -> vec4f {
  let first_row = vec2u(0u, level * SWARD_CLIPMAP_ROWS);
  let first = vec2u(texel) + first_row;
  let last = ((vec2u(texel) + 1u) & vec2u(SWARD_CLIPMAP_TEXELS - 1u)) + first_row;
  return vec4f(textureLoad(heights, first, 0).r, textureLoad(heights, vec2u(last.x, first.y), 0).r,
               textureLoad(heights, vec2u(first.x, last.y), 0).r, textureLoad(heights, last, 0).r);
}

fn sward_get_min_component(vector: vec4f) -> f32 {
  return min(min(vector.x, vector.y), min(vector.z, vector.w));
}

// An address that needs no integer arithmetic, for filtered lookups that need no exact texel.
struct SwardClipmapLookup {
  // In widths of the level, unwrapped.
  uv: vec2f,
  level: f32,
  // As in SwardClipmapLevel.
  weight: f32,
};

// `distance_m` is from the clipmap's centre.
fn sward_get_clipmap_lookup(clipmap: SwardClipmap, position: vec2f, distance_m: f32) -> SwardClipmapLookup {
  let radii = distance_m * max(clipmap.texels_per_m.x, clipmap.texels_per_m.y) / SWARD_CLIPMAP_RADIUS;
  let level = floor(log2(max(2.0 * radii, 1.0)));
  let scale = exp2(-level);
  // Two widths of this level are one of the next, whose lookup halves these coordinates.
  let period_uv = 2.0 * fract(clipmap.eye_period * (0.5 * scale));
  return SwardClipmapLookup(period_uv + (clipmap.eye_uv + position * clipmap.uv_per_m) * scale, level,
                            saturate((1.0 - radii * scale) / (1.0 - SWARD_CLIPMAP_BLEND_START)));
}

fn sward_get_coarser_lookup(lookup: SwardClipmapLookup) -> SwardClipmapLookup {
  return SwardClipmapLookup(0.5 * lookup.uv, lookup.level + 1.0, 1.0);
}

// The pages of the mask clipmap's texture, as offsets along u.
const SWARD_MASK_PAGE = 0.0;
const SWARD_SPLAT_PAGE = 0.5;

// Maps coordinates from sward_get_clipmap_uv() to a page of the mask clipmap.
fn sward_get_mask_clipmap_uv(clipmap: SwardClipmap, uv: vec2f, page: f32) -> vec2f {
  return vec2f(uv.x * clipmap.mask_u_scale + page, uv.y);
}

// Samples a page of the mask clipmap, or of the edit clipmap. Returns `fallback` beyond the last level.
fn sward_sample_mask_clipmap(
  clipmap: SwardClipmap, masks: texture_2d<f32>, repeat_sampler: sampler, lookup: SwardClipmapLookup, page: f32,
  fallback: vec4f
) -> vec4f {
  let level_uv = sward_get_clipmap_uv(fract(lookup.uv) * f32(SWARD_CLIPMAP_TEXELS), 0u, 1u);
  let level_count = f32(clipmap.level_count);
  let uv = sward_get_mask_clipmap_uv(clipmap, vec2f(level_uv.x, (lookup.level + level_uv.y) / level_count), page);
  return select(fallback, textureSampleLevel(masks, repeat_sampler, uv, 0.0), lookup.level < level_count);
}

fn sward_is_in_bounds(clipmap: SwardClipmap, position: vec2f) -> bool {
  return all(position == clamp(position, clipmap.bounds_min, clipmap.bounds_max));
}
