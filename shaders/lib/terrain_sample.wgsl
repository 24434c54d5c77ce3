// Samples the terrain clipmap under a root. The mask clipmap holds the mask (r), winter (g) and residency (a) in one
// page and the splat weights in another. The colour clipmap holds the square root of the colour.

struct SwardTerrainSample {
  altitude_m: f32,
  normal: vec3f,
  mask: f32,
  winter: f32,
  colour: vec3f,
  splat: vec4f,
  texel_m: f32,
  // 0 where the terrain has no data.
  coverage: f32,
};

// `heights` is from sward_load_cell_heights(). Returns the height on the host's triangulation, then the bilinear
// gradient per texel.
fn sward_interpolate_cell(heights: vec4f, fraction: vec2f, cell_split: u32) -> vec3f {
  var twist_weight = fraction.x * fraction.y;
  if (cell_split == SWARD_CELL_SPLIT_RISING) { twist_weight = max(fraction.x + fraction.y - 1.0, 0.0); }
  if (cell_split == SWARD_CELL_SPLIT_FALLING) { twist_weight = min(fraction.x, fraction.y); }
  let twist = (heights.w - heights.z) - (heights.y - heights.x);
  let edges = heights.yz - heights.x;
  return vec3f(heights.x + (edges.x * fraction.x + edges.y * fraction.y + twist * twist_weight),
               edges + twist * fraction.yx);
}

// Returns each channel's minimum over the four texels that a repeating bilinear sample at `uv` would read. GLSL ES 3.00
// has no textureGather().
fn sward_load_min_corner(map: texture_2d<f32>, uv: vec2f) -> vec4f {
  let size = textureDimensions(map);
  let first = vec2u(max(uv * vec2f(size) - 0.5, vec2f(0.0)));
  let last = select(first + 1u, vec2u(0u), first + 1u >= size);
  return min(min(textureLoad(map, first, 0), textureLoad(map, vec2u(last.x, first.y), 0)),
             min(textureLoad(map, vec2u(first.x, last.y), 0), textureLoad(map, last, 0)));
}

// The mask is 0 in a cell with a masked or missing corner, so no plant crosses an edge. `mask_jitter`, in texels, hides
// the cells' outlines. A level that is not resident falls back to the next.
fn sward_sample_terrain(
  clipmap: SwardClipmap, heights: texture_2d<f32>, masks: texture_2d<f32>, colours: texture_2d<f32>,
  repeat_sampler: sampler, position: vec2f, mask_jitter: vec2f
) -> SwardTerrainSample {
  var terrain: SwardTerrainSample;
  var level = sward_select_clipmap_level(clipmap, position);
  var remaining_weight = 1.0;
  var gradient = vec2f(0.0);
  for (; level.index < clipmap.height_level_count && remaining_weight > 0.0; level.index++) {
    let texel = sward_get_clipmap_texel(clipmap, position, level.index);
    let uv = sward_get_clipmap_uv(texel, level.index, clipmap.level_count);
    let texels_per_m = clipmap.texels_per_m / f32(1u << level.index);
    let jittered_texel = sward_get_clipmap_texel(clipmap, position + mask_jitter / texels_per_m, level.index);
    let jittered_uv = sward_get_mask_clipmap_uv(
      clipmap, sward_get_clipmap_uv(jittered_texel, level.index, clipmap.level_count), SWARD_MASK_PAGE);
    let mask_texel = textureSampleLevel(masks, repeat_sampler, jittered_uv, 0.0);
    let cell_uv = sward_get_mask_clipmap_uv(
      clipmap, sward_get_clipmap_uv(floor(texel) + 0.5, level.index, clipmap.level_count), SWARD_MASK_PAGE);
    let min_corner = sward_load_min_corner(masks, cell_uv);
    let residency = min_corner.a;
    let is_last_level = level.index + 1u == clipmap.height_level_count;
    let weight = remaining_weight * residency * select(level.weight, 1.0, is_last_level);
    let cell_heights = sward_load_cell_heights(heights, texel, level.index);
    remaining_weight -= weight;
    level.weight = 1.0;
    if (sward_get_min_component(cell_heights) <= SWARD_NODATA_HEIGHT) { continue; }

    let height_and_gradient = sward_interpolate_cell(cell_heights, fract(texel), clipmap.cell_split);
    terrain.coverage += weight;
    let blend = weight / max(terrain.coverage, 1e-6);
    terrain.altitude_m = mix(terrain.altitude_m, height_and_gradient.x, blend);
    gradient = mix(gradient, height_and_gradient.yz * texels_per_m, blend);
    terrain.texel_m = mix(terrain.texel_m, 1.0 / texels_per_m.x, blend);
    terrain.mask += weight * mask_texel.r * step(0.002, min_corner.r);
    terrain.winter += weight * mask_texel.g;
    if ((clipmap.map_flags & SWARD_CLIPMAP_HAS_COLOUR) != 0u) {
      terrain.colour += weight * textureSampleLevel(colours, repeat_sampler, uv, 0.0).rgb;
    }
    if ((clipmap.map_flags & SWARD_CLIPMAP_HAS_SPLAT) != 0u) {
      let splat_uv = sward_get_mask_clipmap_uv(clipmap, uv, SWARD_SPLAT_PAGE);
      terrain.splat += weight * textureSampleLevel(masks, repeat_sampler, splat_uv, 0.0);
    }
  }
  terrain.colour *= terrain.colour;
  terrain.normal = normalize(vec3f(-gradient.x, 1.0, -gradient.y));
  return terrain;
}
