// The bindings that the passes read on every backend. A program's layout has only those that it uses.

@group(0) @binding(0) var<uniform> frame: SwardFrameUniforms;
@group(0) @binding(1) var<uniform> layers: array<SwardLayer, 16>;
@group(0) @binding(2) var<uniform> view: SwardViewUniforms;
@group(0) @binding(3) var noise: texture_2d<f32>;
@group(0) @binding(4) var repeat_sampler: sampler;
@group(0) @binding(5) var height_clipmap: texture_2d<f32>;
// On a surface, these two hold its maps.
@group(0) @binding(6) var mask_clipmap: texture_2d<f32>;
@group(0) @binding(7) var colour_clipmap: texture_2d<f32>;
@group(0) @binding(8) var<uniform> sward_turf_layers: array<SwardTurfLayer, 16>;
@group(0) @binding(10) var horizon_map: texture_2d<u32>;
@group(0) @binding(14) var edit_clipmap: texture_2d<f32>;
@group(0) @binding(15) var sparse_map: texture_2d<u32>;
// A surface's triangles, then its vertices, as src/core/surface/surface.h lays them out.
@group(0) @binding(17) var surface_triangles: texture_2d<u32>;
