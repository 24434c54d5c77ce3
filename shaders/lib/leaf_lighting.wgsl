// The leaves' response to a light. Each term has a form for one blade and a mean over many, so that near blades, far
// blades and the turf have the same brightness from every direction.
// A `terms` vector holds reflection, transmission and sheen. A `weights` vector holds their weights: SwardLeaf's
// `relief`, `translucency` and `sheen`.

// The colour of transmitted light relative to the albedo.
const SWARD_TRANSMISSION_TINT = vec3f(1.2, 1.1, 0.45);

// Part of the public interface.
struct SwardLeaf {
  // The normal for diffuse lighting: the ground's, or that of a tuft's dome.
  normal: vec3f,
  // The blade's face normal and tangent. A card's are zero and the ground's normal.
  face: vec3f,
  tangent: vec3f,
  // The blade normal weight: 1 to use `face` and `tangent`, 0 to use the mean over many blades.
  crisp: f32,
  // The face normal weight: 1 for lighting by the leaves' orientation, 0 for diffuse lighting by `normal`.
  relief: f32,
  translucency: f32,
  sheen: f32,
  // 1 if `normal` is a mesh's, so that a light behind it is not below the ground.
  meshed: f32,
};

// Returns the mean of max(dot(face, to_light), 0) over visible leaves of uniform orientation: a fit to the phase
// function of a Lambert sphere, as in Ross, "The Radiation Regime and Architecture of Plant Stands" (1981).
fn sward_evaluate_leaf_phase(cos_phase: f32) -> f32 {
  return 0.212 + cos_phase * (0.333 + cos_phase * 0.121);
}

// Kajiya and Kay, "Rendering Fur with Three Dimensional Textures" (1989), with an exponent of 32. `half_vector` need
// not be normalised.
fn sward_evaluate_strand_sheen(tangent: vec3f, half_vector: vec3f) -> f32 {
  let t_dot_h = dot(tangent, half_vector);
  var sheen = 1.0 - t_dot_h * t_dot_h / max(dot(half_vector, half_vector), 1e-4);
  sheen *= sheen;
  sheen *= sheen;
  sheen *= sheen;
  return sheen * sheen;
}

// Returns the mean terms of a canopy. Blades are mostly vertical, so the sheen is lowest for a vertical half vector.
fn sward_get_canopy_terms(cos_phase: f32, n_dot_l: f32, n_dot_v: f32) -> vec3f {
  let sin_squared = saturate(1.0 - (n_dot_l + n_dot_v) * (n_dot_l + n_dot_v) / (2.001 + 2.0 * cos_phase));
  return vec3f(sward_evaluate_leaf_phase(cos_phase), 1.06 * sward_evaluate_leaf_phase(-cos_phase),
               0.02 + (0.3 + 0.12 * cos_phase) * sin_squared * sin_squared * sin_squared);
}

// Returns a factor on the albedo in rgb, and a factor on its luminance in alpha.
fn sward_combine_leaf_terms(terms: vec3f, weights: vec3f, n_dot_l: f32, cos_phase: f32) -> vec4f {
  let backlight = min(cos_phase, 0.0) * cos_phase;
  let forward_scatter = backlight * backlight;
  // A low light reaches only the top of the canopy.
  let lit_fraction = saturate(min(0.3 + 2.5 * n_dot_l, 0.3 + 6.0 * n_dot_l));
  let scaled_terms = vec3f(1.55 * terms.x, terms.y + 0.6 * forward_scatter, terms.z * (1.0 + 3.0 * forward_scatter));
  let weighted = weights * scaled_terms * lit_fraction;
  let reflection = max(n_dot_l, 0.0) * (1.0 - weights.x) + weighted.x;
  return vec4f(reflection + weighted.y * SWARD_TRANSMISSION_TINT, weighted.z);
}

// Returns 1 if the front of `face` is visible and -1 if its back is. The transition is smooth, because an edge-on blade
// is still drawn.
fn sward_get_visible_side(face: vec3f, to_eye: vec3f) -> f32 {
  return clamp(6.0 * dot(face, to_eye), -1.0, 1.0);
}

// Part of the public interface. Returns the factor on a light's irradiance over pi, which for a diffuse surface is
// albedo * max(dot(normal, to_light), 0).
fn sward_leaf_light(leaf: SwardLeaf, albedo: vec3f, to_light: vec3f, to_eye: vec3f) -> vec3f {
  let cos_phase = dot(to_light, to_eye);
  let face_dot_l = dot(leaf.face, to_light);
  let reflection = 0.5 * (abs(face_dot_l) + face_dot_l * sward_get_visible_side(leaf.face, to_eye));
  let sheen = sward_evaluate_strand_sheen(leaf.tangent, to_light + to_eye);
  let blade_terms = vec3f(reflection, abs(face_dot_l) - reflection, sheen);
  let n_dot_l = dot(leaf.normal, to_light);
  let terms = mix(sward_get_canopy_terms(cos_phase, n_dot_l, dot(leaf.normal, to_eye)), blade_terms, leaf.crisp);
  // The side of a tuft's dome that faces away from a low light is not below the ground, and transmits it.
  let sin_elevation = select(n_dot_l, dot(leaf.tangent, to_light), dot(leaf.face, leaf.face) == 0.0);
  let weights = vec3f(leaf.relief, leaf.translucency, leaf.sheen);
  let light = sward_combine_leaf_terms(terms, weights, sin_elevation, cos_phase);
  let dome_reflection = (max(n_dot_l, 0.0) - max(sin_elevation, 0.0)) * (1.0 - leaf.relief);
  let mesh_transmission = leaf.meshed * leaf.translucency * max(-n_dot_l, 0.0) * SWARD_TRANSMISSION_TINT;
  return albedo * (light.rgb + dome_reflection + mesh_transmission) + sward_get_luminance(albedo) * light.a;
}

// Returns the term of the edge between the unit vectors `start` and `end` in a polygon's vector irradiance.
fn sward_integrate_edge(start: vec3f, end: vec3f) -> vec3f {
  let axis = cross(start, end);
  let sin_angle = max(length(axis), 1e-7);
  return axis * (0.5 * atan2(sin_angle, dot(start, end)) / sin_angle);
}

// Returns the direction times the irradiance of the directional light that is equivalent to a rectangle of unit
// radiance, by Lambert's formula for polygons. The rectangle emits towards -cross(half_width, half_height).
fn sward_get_rectangle_irradiance(to_centre: vec3f, half_width: vec3f, half_height: vec3f) -> vec3f {
  if (dot(cross(half_width, half_height), to_centre) <= 0.0) { return vec3f(0.0); }
  let a = normalize(to_centre - half_width - half_height);
  let b = normalize(to_centre + half_width - half_height);
  let c = normalize(to_centre + half_width + half_height);
  let d = normalize(to_centre - half_width + half_height);
  return sward_integrate_edge(a, b) + sward_integrate_edge(b, c) + sward_integrate_edge(c, d) +
         sward_integrate_edge(d, a);
}
