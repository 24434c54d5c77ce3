// The uniforms that are constant during one frame.

struct SwardWind {
  // The gust noise is sampled at (dot(position, u_axis), dot(position, v_axis)) + uv_offset.
  u_axis: vec2f,
  v_axis: vec2f,
  uv_offset: vec2f,
  direction: vec2f,
  steady_bend_rad: f32,
  gust_bend_rad: f32,
  flutter_rad: f32,
  sway_phase_rad: f32,
};

struct SwardWindUniforms {
  current: SwardWind,
  // The previous frame's wind, relative to this frame's eye.
  previous: SwardWind,
  // Every `_mip_level` is the level for a footprint of one metre.
  gust_mip_level: f32,
  gust_sheen: f32,
  padding: vec2f,
};

// Maps a horizontal position to noise coordinates.
struct SwardNoiseTransform {
  // A complex factor.
  rotation_scale: vec2f,
  offset: vec2f,
};

struct SwardNoiseUniforms {
  fine_transform: SwardNoiseTransform,
  coarse_transform: SwardNoiseTransform,
  macro_transform: SwardNoiseTransform,
  detail_transform: SwardNoiseTransform,
  fine_mip_level: f32,
  coarse_mip_level: f32,
  macro_mip_level: f32,
  detail_mip_level: f32,
};

struct SwardCloudUniforms {
  transform: SwardNoiseTransform,
  // Opacity is saturate(opacity_bias + opacity_scale * texel).
  opacity_bias: f32,
  opacity_scale: f32,
  // The fraction of sunlight that an opaque cloud blocks; 0 disables cloud shadows.
  darkness: f32,
  mip_level: f32,
  // 1 if the clouds come from the host's map, and 0 if from the noise.
  has_map: u32,
  padding: vec2f,
};

struct SwardSeasonUniforms {
  snow_root_colour: vec3f,
  winter: f32,
  snow_tip_colour: vec3f,
  // Added to the sum of the dryness noises.
  dryness_bias: f32,
  // Growth is this bias plus the two growth noises, each times its scale.
  growth_bias: f32,
  fine_growth_scale: f32,
  coarse_growth_scale: f32,
};

struct SwardClipmap {
  // The eye in texels of level 0, as integer and fractional parts.
  eye_texel: vec2u,
  eye_fraction: vec2f,
  texels_per_m: vec2f,
  // The eye, or the ground that an orthographic camera looks at.
  centre: vec2f,
  // The terrain's bounds.
  bounds_min: vec2f,
  bounds_max: vec2f,
  // The same mapping in widths of level 0, for lookups that need less precision. The eye is at `eye_period` plus
  // `eye_uv`, an integer and a fraction.
  eye_period: vec2f,
  eye_uv: vec2f,
  uv_per_m: vec2f,
  level_count: u32,
  height_level_count: u32,
  // A SwardSplit.
  cell_split: u32,
  // SwardMap bits.
  map_flags: u32,
  // The width of a level over that of the mask clipmap's texture.
  mask_u_scale: f32,
  padding: f32,
};

// A sparse layer, such as flowers, that only tints the turf. It costs far less there than a full layer.
struct SwardTintLayer {
  // Its fraction of the visible leaf area, as a curve over optical depth.
  visible_fraction_curve: vec4f,
  colour: vec3f,
  // The rest are as in SwardLodParams and SwardPlacementRules.
  decimation_pixel_m: f32,
  grazing_sin_elevation: f32,
  grazing_pixel_m: f32,
  sparse_pixel_m: f32,
  min_macro_noise: f32,
  max_macro_noise: f32,
  draw_distance_m: f32,
  fade_fraction: f32,
};

// Element i of the turf's full layers, and element i of its tint layers. Both lists descend in leaf area.
// The block `sward_turf_layers` is an array of these. It is apart from SwardFrameUniforms, because functions take that
// by value, and a dynamic index into a value copies the array. WebGL allows no further struct around these.
struct SwardTurfLayer {
  params: SwardLayerParams,
  tint: SwardTintLayer,
  // Markings 2 i and 2 i + 1, which need a dynamic index too.
  markings: array<SwardMarkingData, 2>,
};

struct SwardTurfUniforms {
  shadow_tint: vec3f,
  opacity: f32,
  // The opacity of the shaded undergrowth.
  shade: f32,
  detail_noise_amplitude: f32,
  // The thatch's weight, and its noise's frequency over the detail noise's, which is an integer.
  thatch: f32,
  thatch_frequency: f32,
  layer_count: u32,
  tint_layer_count: u32,
};

// See lib/relief.wgsl. Its hummocks are the detail noise.
struct SwardReliefUniforms {
  // The change of the albedo's factor per unit of the sun's visibility.
  visibility_gain: vec3f,
  // The fraction of its light that bare ground loses in the canopy's shadow.
  ground_shadow: f32,
  broad_transform: SwardNoiseTransform,
  // Horizontal offsets towards the sun: of the last step of the shadow ray, and for the broad noise's slope.
  shadow_step: vec2f,
  broad_step: vec2f,
  broad_mip_level: f32,
  // The canopy's mean height, and its relative amplitude in the geometry and in the shading.
  height_m: f32,
  height_variation: f32,
  shading_variation: f32,
  // Each noise is omitted above its footprint.
  max_hummock_log2_footprint: f32,
  max_broad_log2_footprint: f32,
  is_enabled: u32,
};

// The region that the baked turf covers.
struct SwardTurfBake {
  // 0 until the frame's first view has baked the turf.
  level_count: f32,
  texels_per_m: f32,
  // The eye in texels of level 0, modulo a texel of the coarsest level.
  eye_texel: vec2f,
  // The size of one level's page, in texture coordinates.
  page_size: vec2f,
  max_distance_m: f32,
  // The main camera's side planes.
  planes: array<vec4f, 4>,
};

// The mesh that replaces the terrain.
struct SwardSurfaceUniforms {
  // Relative to the mesh's origin.
  eye: vec3f,
  // 0 on terrain.
  triangle_count: u32,
  normal_alignment: f32,
  is_radial: f32,
  // Indices into the geometry texture. The footprint table's is 0 if there is none.
  first_part_texel: u32,
  footprint_table_texel: u32,
  // The x, y, width and height of each map in its texture, or zeros if it is absent.
  density_region: vec4f,
  splat_region: vec4f,
  winter_region: vec4f,
  colour_region: vec4f,
  footprint_cells_per_m: f32,
};

struct SwardMainCamera {
  // The direction towards an orthographic camera.
  to_camera: vec3f,
  altitude_m: f32,
  // A pixel covers pixel_m + distance * pixel_slope metres. `pixel_slope` is 0 for an orthographic camera.
  pixel_m: f32,
  pixel_slope: f32,
};

struct SwardTrampleUniforms {
  // Multiplies the colour of trampled plants.
  tint: vec3f,
  // The height of the tallest layer that can be trampled.
  max_height_m: f32,
  // The largest `interaction_weight` of the layers that are not props.
  turf_weight: f32,
};

// The decay of trampling since the field was created, in units of a sample's values. The members wrap around.
struct SwardTrampleClock {
  flatness: u32,
  // At the update before.
  previous_flatness: u32,
  discolouration: u32,
  update_index: u32,
};

struct SwardSparseMapUniforms {
  trample_clock: SwardTrampleClock,
  // The eye in tiles of level 0 and in height bands, each as integer and fractional parts.
  eye_tile: vec2u,
  eye_fraction: vec2f,
  eye_band: u32,
  eye_band_fraction: f32,
  // The centre of the exclusion levels, as in SwardClipmap.
  centre: vec2f,
  bucket_mask: u32,
  // Both are 0 in a field that does not use the feature.
  has_trampling: u32,
  exclusion_level_count: u32,
};

struct SwardFrameUniforms {
  // First, because it is rewritten alone once the turf has been baked.
  turf_bake: SwardTurfBake,
  // The field's axes as unit columns. The last element holds the host's units per metre.
  host_from_field: mat4x4f,
  camera: SwardMainCamera,
  surface: SwardSurfaceUniforms,
  wind: SwardWindUniforms,
  terrain_clipmap: SwardClipmap,
  // `level_count` is 0 until the first edit.
  edit_clipmap: SwardClipmap,
  noise: SwardNoiseUniforms,
  relief: SwardReliefUniforms,
  clouds: SwardCloudUniforms,
  season: SwardSeasonUniforms,
  patterns: SwardPatternUniforms,
  trample: SwardTrampleUniforms,
  sparse_map: SwardSparseMapUniforms,
  // 0 if `host_from_field` is the identity.
  has_host_transform: u32,
  turf: SwardTurfUniforms,
};
