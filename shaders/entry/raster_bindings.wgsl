// The bindings that only the full-screen passes use. All but `tiles` are targets of the pass of the same name.

// These hold a rectangle of texels for each tile, SWARD_TILES_PER_ROW tiles to a row. A vec4u has a count per LOD.
@group(0) @binding(40) var tiles: texture_2d<u32>;
// 32 x 32: the result of cull_candidate().
@group(0) @binding(41) var candidate_lods: texture_2d<u32>;
// 8 x 4: for each half of each block, one bit for each visible node.
@group(0) @binding(42) var visibility_masks: texture_2d<u32>;
// 4 x 4: the number of the tile's instances up to the end of each block.
@group(0) @binding(43) var block_offsets: texture_2d<u32>;
// 1 x 1: the number of instances in all earlier tiles. It has one more entry than there are tiles.
@group(0) @binding(44) var tile_offsets: texture_2d<u32>;
// The same layout, with one texel for each SWARD_TILES_PER_GROUP tiles: their number of instances.
@group(0) @binding(45) var group_counts: texture_2d<u32>;

// The members of GeneratedInstance, in blocks of 8 x 8 instances.
@group(0) @binding(46) var staged_transforms: texture_2d<u32>;
@group(0) @binding(47) var staged_materials: texture_2d<u32>;
@group(0) @binding(48) var staged_motion: texture_2d<u32>;

// Laid out as `horizon_map`.
@group(0) @binding(49) var terrain_slopes: texture_2d<u32>;
