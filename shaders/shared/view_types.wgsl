// The uniforms and buffers of one view.

// The built-in lighting. Colours of lights are irradiance over pi.
struct SwardLightUniforms {
  // For each cascade, to texture coordinates and biased depth.
  shadow_map_from_eye: array<mat4x4f, 4>,
  to_sun: vec3f,
  cascade_count: u32,
  sun_colour: vec3f,
  fog_start_m: f32,
  sky_colour: vec3f,
  // The reciprocal of the linear fog's depth; 0 for none.
  fog_gain: f32,
  ground_colour: vec3f,
  fog_density: f32,
  fog_colour: vec3f,
  has_reversed_depth: f32,
  fog_glow_colour: vec3f,
};

// A SwardHole.
struct SwardExclusionBox {
  centre: vec2f,
  cos_yaw: f32,
  sin_yaw: f32,
  half_extent: vec2f,
  // The heights that it covers, which are unbounded on terrain.
  min_y: f32,
  max_y: f32,
};

// A layer's part of the view's tile buffer and instance texture.
struct SwardLayerRange {
  first_tile: u32,
  tile_count: u32,
  first_instance: u32,
  instance_capacity: u32,
};

// The eye on a layer's grid, as a cell and the position within that cell.
struct SwardLayerGrid {
  eye_cell: vec2u,
  eye_fraction: vec2f,
};

// The instances of one layer and LOD: one texel in row 0 of the instance texture.
struct SwardDrawRange {
  first_instance: u32,
  instance_count: u32,
  triangles_per_instance: u32,
  // As in SwardInstanceHeader.
  motion_row: u32,
};

// Describes the instance texture to a read-back.
struct SwardInstanceHeader {
  layer_count: u32,
  // The first row of motion data, or 0 if the view has none.
  motion_row: u32,
  is_on_surface: u32,
  // The eye, as three doubles.
  eye_bits: array<vec4u, 2>,
};

struct SwardViewUniforms {
  clip_from_eye: mat4x4f,
  previous_clip_from_eye: mat4x4f,
  host_from_field: mat4x4f,
  // The view's four side planes, followed in a shadow view by the main camera's. A zero plane culls nothing.
  planes: array<vec4f, 8>,
  camera_position: vec3f,
  is_orthographic: f32,
  forward: vec3f,
  // 0 unless this is a shadow view.
  shadow_texel_m: f32,
  // The fraction of instances that fits the instance budget.
  budget_fraction: f32,
  // Horizon map steps per doubling of distance; 0 disables horizon culling.
  horizon_steps_per_octave: f32,
  first_draw: u32,
  exclusion_box_count: u32,
  // Bit `i` is set if the footprints of the props of layer `i` exclude other plants.
  footprint_layer_mask: u32,
  header: SwardInstanceHeader,
  layer_ranges: array<SwardLayerRange, 16>,
  layer_grids: array<SwardLayerGrid, 16>,
  exclusion_boxes: array<SwardExclusionBox, 8>,
  light: SwardLightUniforms,
};

// 32 x 32 nodes of one level of a layer's quadtree.
struct SwardTile {
  // On terrain, the x and z of the first node. On a surface, the first and the last area unit.
  origin: vec2u,
  level: u32,
  layer_index: u32,
  // Bit 0 reverses the order along x and bit 1 along z, so that near instances come first. On a surface, the
  // index of the tile's part.
  flip_bits: u32,
  // No candidate with this rank or a higher one is drawn.
  max_rank: f32,
  // A tile fills two texels.
  padding: vec2u,
};

// The cull and scan passes' output for a tile. Each vector has one component for each LOD.
struct SwardTileVisibility {
  // The output index of the tile's first instance.
  first_instances: vec4u,
  // For each block, its instance counts, one byte for each LOD.
  block_counts: array<u32, 16>,
  // For each half of each block, one bit for each visible node.
  masks: array<vec4u, 32>,
};
