// The uniforms of a compiled layer. A `_gain` is the reciprocal of the width of a linear ramp.

// Where a layer grows, how tall and how dry. sward_compute_local_density() applies these rules.
struct SwardPlacementRules {
  // One-hot selectors of the splat channels that control density and dryness; zero for none.
  splat_selector: vec4f,
  dry_splat_selector: vec4f,
  // Density rises from `low_growth_density` to 1 as growth rises from `min_growth`, and is 0 below `bare_growth`.
  min_growth: f32,
  growth_gain: f32,
  low_growth_density: f32,
  bare_growth: f32,
  growth_height_variation: f32,
  // The slope limits, as cosines.
  min_normal_y: f32,
  min_normal_y_gain: f32,
  max_normal_y: f32,
  max_normal_y_gain: f32,
  // 0 if the minimum slope and the altitude, dryness, macro noise, splat and snow rules all have no effect.
  has_optional_rules: f32,
  min_altitude_m: f32,
  max_altitude_m: f32,
  altitude_gain: f32,
  min_dryness: f32,
  max_dryness: f32,
  min_macro_noise: f32,
  max_macro_noise: f32,
  // Added to the selected splat weight: 1 if no channel is selected.
  splat_bias: f32,
  // In snow, density is scaled by `snow_cluster_density` inside clusters, and by 1 - `snow_cluster_amount` outside.
  snow_cluster_threshold: f32,
  snow_cluster_gain: f32,
  snow_cluster_amount: f32,
  snow_cluster_density: f32,
  height_m: f32,
  // The response to trampling, edits and footprints, in [0, 1].
  interaction_weight: f32,
  // 1 if a cut removes the plant, 0 if it shortens it.
  is_removed_by_cut: f32,
  // The fraction of dry plants is `dry_fraction` + `dry_patch_weight` * dryness, plus the splat and altitude terms.
  dry_patch_weight: f32,
  dry_fraction: f32,
  dry_altitude_m: f32,
  dry_altitude_gain: f32,
};

// Colours are linear albedos.
struct SwardLayerColours {
  root: vec3f,
  atlas_colour_weight: f32,
  tip: vec3f,
  atlas_luminance: f32,
  // The tip colour where growth is low.
  low_growth: vec3f,
  ground_tint: f32,
  dry: vec3f,
  brightness: f32,
  // The mean colours of the atlas's green and dry cells.
  atlas_green: vec3f,
  fine_brightness_variation: f32,
  atlas_dry: vec3f,
  macro_brightness_variation: f32,
  // The mean colour of the heads.
  head: vec3f,
  // How far growth (1) rather than noise (0) selects `low_growth`, and how far low growth lightens the root.
  low_growth_weight: f32,
  low_growth_root_lift: f32,
  // The fraction of the visible leaf area that is dry tips.
  dry_tip_fraction: f32,
  // Ambient occlusion at the root, and the factor on it at zero density.
  occlusion: f32,
  sparse_occlusion_scale: f32,
};

// The aggregate optical properties of a layer.
struct SwardCanopyParams {
  // The mean visible position on the root-to-tip gradient, as a curve over optical depth.
  visible_gradient_curve: vec4f,
  // The weight of the heads in the visible colour, likewise.
  visible_head_curve: vec4f,
  // Projected leaf area per ground area at full growth, from the side and from above.
  side_area: f32,
  top_area: f32,
  // The leaf area of the canopy that the layer forms with similar layers, over its own. At least 1.
  shared_depth_scale: f32,
  face_normal_weight: f32,
  translucency: f32,
  sheen: f32,
};

// How a layer is decimated. A `_pixel_m` is the size of a pixel, in metres, at which an effect starts.
struct SwardLodParams {
  decimation_pixel_m: f32,
  turf_blend_pixel_m: f32,
  cull_pixel_m: f32,
  max_keep_fraction: f32,
  max_width_scale: f32,
  // The `min_scale` of sward_get_grazing_lod_scale(), for decimation.
  grazing_decimation_scale: f32,
  // Below this sine of the view elevation, plants mostly occlude each other, so fewer are drawn.
  grazing_sin_elevation: f32,
  grazing_pixel_m: f32,
  // From this size on, the turf replaces more of the plants.
  sparse_pixel_m: f32,
  draw_distance_m: f32,
  start_distance_m: f32,
  // The length of the fade before each of those two distances, as a fraction of the distance.
  fade_fraction: f32,
};

// The parameters that a layer's instances and its part of the turf have in common.
struct SwardLayerParams {
  rules: SwardPlacementRules,
  colours: SwardLayerColours,
  canopy: SwardCanopyParams,
  lod: SwardLodParams,
};

// The blades that are stems with a head. A `_scale` is relative to the layer's other blades.
struct SwardHeadParams {
  colour: vec3f,
  // The fraction of blades that have a head.
  fraction: f32,
  second_colour: vec3f,
  // The fraction of clumps whose heads have `second_colour`.
  second_colour_fraction: f32,
  height_scale: f32,
  width_scale: f32,
  // For the canopy: the width of a rectangle with the head's length and area, the stem's width, and the head's length
  // over the plant's.
  opaque_width_scale: f32,
  stem_width_scale: f32,
  length_fraction: f32,
};

// The shape of a head. Lateral sizes are in half-widths of the head, and axial ones in its lengths.
struct SwardHeadShape {
  // The colour of a flower's core.
  centre_colour: vec3f,
  // 1 if the florets are petals.
  is_flower: f32,
  // For the two inner rows of a floret's strip: their fractions of its length, and their half-widths.
  floret_rows: vec2f,
  floret_half_widths: vec2f,
  // At LOD 3. It is 0 in a layer without heads.
  floret_count: f32,
  // The angle around the axis between consecutive florets.
  floret_turns: f32,
  // The part of the axis that has florets.
  floret_span: f32,
  // The axial and the radial extent of a floret.
  floret_rise: f32,
  floret_reach: f32,
  // How far the reach falls towards both ends of the head, and its random variation.
  floret_taper: f32,
  floret_jitter: f32,
  // How far a floret's tip hangs down and to the lee.
  floret_sag: f32,
  // The factor on the width of the florets at LOD 2, which has half as many.
  coarse_width_scale: f32,
  // The core among florets, and alone.
  core_half_width: f32,
  core_length: f32,
  proxy_half_width: f32,
  stem_half_width: f32,
  // The head's length over the plant's.
  length_fraction: f32,
  droop_rad: f32,
  // Factors on the blade normal weight and on the layer's translucency.
  normal_weight: f32,
  translucency_scale: f32,
};

// Everything that the compute passes read of a layer.
struct SwardLayer {
  params: SwardLayerParams,
  head: SwardHeadParams,
  // For each LOD.
  first_indices: vec4u,
  triangle_counts: vec4u,
  // The atlas's cell ranges, for green, dry, flower and plume cells.
  first_cells: vec4u,
  cell_counts: vec4u,
  // A SwardForm.
  form: u32,
  seed: u32,
  clump_size_cells: u32,
  // The number of consecutive atlas cells that the cards of one tuft cycle through.
  cells_per_tuft: u32,
  // The size of a grid cell, which holds one candidate.
  spacing_m: f32,
  // The grid's density over the density at full growth. Snow clusters use the surplus.
  max_density_scale: f32,
  height_m: f32,
  height_jitter: f32,
  width_m: f32,
  width_jitter: f32,
  max_height_m: f32,
  lean_rad: f32,
  fullness: f32,
  sway: f32,
  root_depth_m: f32,
  clump_splay: f32,
  clump_height_variation: f32,
  clump_dome: f32,
  clump_tint: f32,
  colour_jitter: f32,
  blunt_fraction: f32,
  flower_fraction: f32,
  plume_fraction: f32,
  shadow_distance_m: f32,
  // The distance from a view's camera within which plants shrink; 0 for none.
  camera_fade_m: f32,
  // The number of plants in one hardware instance.
  batch_size: u32,
  // Multiplies the view's `budget_fraction`, so that props are decimated last.
  budget_priority: f32,
  // How far a prop's up axis follows the ground's normal, in [0, 1].
  normal_alignment: f32,
  // The radius within which a prop excludes other plants, as a fraction of its horizontal scale.
  exclusion_radius: f32,
  // The `min_scale` of sward_get_grazing_lod_scale(), for LOD selection.
  grazing_lod_scale: f32,
  // On a surface, the number of area units in a cell.
  area_units_per_cell: u32,
  // The projected heights at which LODs 1, 2 and 3 start. LOD 3 is the finest.
  lod_thresholds_px: vec3f,
};

// Everything that the draw stages read of a layer.
struct SwardMaterialUniforms {
  head: SwardHeadShape,
  dry_colour: vec3f,
  layer_index: u32,
  shadow_tint: vec3f,
  fullness: f32,
  atlas_cell_size: vec2f,
  face_normal_weight: f32,
  translucency: f32,
  sheen: f32,
  dome_normal_weight: f32,
  atlas_column_count: u32,
  card_count: u32,
  cross_lean_rad: f32,
  fan_lean_rad: f32,
  alpha_cutoff: f32,
  inverse_atlas_luminance: f32,
  // If `samples_shadow_at_root` is 1, shadows are sampled this far above the root instead of at the vertex.
  shadow_sample_height_m: f32,
  samples_shadow_at_root: f32,
  // The vertices of one blade, in one byte for each LOD.
  vertex_counts: u32,
  twist_rad: f32,
  curl: f32,
  // 0 unless the layer's geometry is the folded blade.
  fold: f32,
  flutter: f32,
  is_mesh: f32,
  // 1 if instances have individual up vectors.
  has_up_vectors: f32,
};
