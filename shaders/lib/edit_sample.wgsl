// Samples the edit clipmap. Its values are the cut weight, the square root of the normalised cut height times that
// weight, and the removed and planted weights. Its tint is as sward_apply_tint() takes it.
//
// Its grooming is the lay, mapped to [0, 1] and premultiplied by its weight, then that weight and the wetness.
//
// On terrain, pages 0 to 2 hold the values, the tints and the grooming. On a surface, a texel is a row of
// SWARD_EDIT_SPANS spans. Each has a range of height bands (the first and the count, in 16 bits each), then the three.

const SWARD_EDIT_PAGES = 3.0;

struct SwardEditSample {
  values: SwardEditValues,
  tint: vec4f,
};

struct SwardGrooming {
  // Premultiplied by `lay_weight`.
  lay: vec2f,
  lay_weight: f32,
  wetness: f32,
};

struct SwardEditTexel {
  values: vec4f,
  tint: vec4f,
  grooming: vec4f,
};

// Returns the first span that contains `band`. A count of 0 ends the list, and one of 0xffff contains every band.
fn sward_load_edit_span(edit_map: texture_2d<f32>, texel: vec2u, band: u32) -> SwardEditTexel {
  for (var i = 0u; i < SWARD_EDIT_SPANS; i++) {
    let x = (texel.x * SWARD_EDIT_SPANS + i) * SWARD_EDIT_SPAN_TEXELS;
    let bytes = vec4u(textureLoad(edit_map, vec2u(x, texel.y), 0) * 255.0 + 0.5);
    let range = bytes.xz + bytes.yw * 256u;
    if (range.y == 0u) { break; }
    if (((band - range.x) & 0xffffu) < range.y || range.y == 0xffffu) {
      return SwardEditTexel(textureLoad(edit_map, vec2u(x + 1u, texel.y), 0),
                            textureLoad(edit_map, vec2u(x + 2u, texel.y), 0),
                            textureLoad(edit_map, vec2u(x + 3u, texel.y), 0));
    }
  }
  return SwardEditTexel();
}

// Interpolates the four texels around `lookup`, each on the floor that contains `band`.
fn sward_sample_edit_spans(edit_map: texture_2d<f32>, lookup: SwardClipmapLookup, band: u32) -> SwardEditTexel {
  var sum = SwardEditTexel();
  if (lookup.level >= f32(SWARD_EDIT_LEVELS)) { return sum; }
  let position = fract(lookup.uv) * f32(SWARD_CLIPMAP_TEXELS);
  for (var corner = 0u; corner < 4u; corner++) {
    let offset = vec2u(corner & 1u, corner >> 1u);
    let texel = (vec2u(position) + offset) & vec2u(SWARD_CLIPMAP_TEXELS - 1u);
    let span = sward_load_edit_span(edit_map, texel + vec2u(0u, u32(lookup.level) * SWARD_CLIPMAP_ROWS), band);
    let weights = 1.0 - abs(vec2f(offset) - fract(position));
    sum.values += span.values * (weights.x * weights.y);
    sum.tint += span.tint * (weights.x * weights.y);
    sum.grooming += span.grooming * (weights.x * weights.y);
  }
  return sum;
}

// `from_eye` is in the field's axes. The compiler removes the samples of the members that a caller ignores.
fn sward_sample_edit_texel(
  frame: SwardFrameUniforms, edit_map: texture_2d<f32>, repeat_sampler: sampler, from_eye: vec3f, has_floors: bool
) -> SwardEditTexel {
  let clipmap = frame.edit_clipmap;
  var lookup = sward_get_clipmap_lookup(clipmap, from_eye.xz, distance(from_eye.xz, clipmap.centre));
  var weight = lookup.weight;
  var sum = SwardEditTexel();
  for (var i = 0u; i < 2u; i++) {
    var texel: SwardEditTexel;
    if (has_floors) {
      let band = i32(floor((from_eye.y + frame.camera.altitude_m) / SWARD_EDIT_BAND_M + 0.5));
      texel = sward_sample_edit_spans(edit_map, lookup, bitcast<u32>(band));
    } else {
      texel.values =
        sward_sample_mask_clipmap(clipmap, edit_map, repeat_sampler, lookup, 0.0 / SWARD_EDIT_PAGES, vec4f(0.0));
      texel.tint =
        sward_sample_mask_clipmap(clipmap, edit_map, repeat_sampler, lookup, 1.0 / SWARD_EDIT_PAGES, vec4f(0.0));
      texel.grooming =
        sward_sample_mask_clipmap(clipmap, edit_map, repeat_sampler, lookup, 2.0 / SWARD_EDIT_PAGES, vec4f(0.0));
    }
    sum.values += texel.values * weight;
    sum.tint += texel.tint * weight;
    sum.grooming += texel.grooming * weight;
    if (weight >= 1.0) { break; }
    weight = 1.0 - weight;
    lookup = sward_get_coarser_lookup(lookup);
  }
  return sum;
}

fn sward_sample_grooming(
  frame: SwardFrameUniforms, edit_map: texture_2d<f32>, repeat_sampler: sampler, from_eye: vec3f, has_floors: bool
) -> SwardGrooming {
  if ((frame.patterns.flags & SWARD_HAS_GROOMING_EDITS) == 0u) { return SwardGrooming(); }
  let texel = sward_sample_edit_texel(frame, edit_map, repeat_sampler, from_eye, has_floors).grooming;
  return SwardGrooming(2.0 * texel.xy - texel.z, texel.z, texel.w);
}

fn sward_sample_edits(
  frame: SwardFrameUniforms, edit_map: texture_2d<f32>, repeat_sampler: sampler, from_eye: vec3f, has_floors: bool
) -> SwardEditSample {
  if (frame.edit_clipmap.level_count == 0u) { return SwardEditSample(); }
  let sum = sward_sample_edit_texel(frame, edit_map, repeat_sampler, from_eye, has_floors);
  let values = sum.values;
  let sqrt_height = values.g / max(values.r, 1e-4);
  let cut_height_m = sqrt_height * sqrt_height * SWARD_CUT_HEIGHT_RANGE_M;
  return SwardEditSample(SwardEditValues(values.r, cut_height_m, values.b, values.a), sum.tint);
}
