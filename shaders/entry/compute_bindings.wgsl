// The bindings that only the compute entry points use.

@group(0) @binding(40) var<storage, read> tiles: array<SwardTile>;
@group(0) @binding(41) var<storage, read_write> tile_visibility: array<SwardTileVisibility>;
@group(0) @binding(42) var<storage, read_write> draw_arguments: array<u32>;
@group(0) @binding(43) var instances_output: texture_storage_2d<rgba32uint, write>;
@group(0) @binding(44) var horizon_map_output: texture_storage_2d<r32uint, write>;
@group(0) @binding(45) var baked_turf_output: texture_storage_2d<rgba8unorm, write>;
