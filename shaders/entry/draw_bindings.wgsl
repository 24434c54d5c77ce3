// The bindings of the draw pipelines. tools/shadergen derives the C tables from these declarations.

// For each view.
@group(0) @binding(0) var<uniform> sward_view: SwardViewUniforms;
@group(0) @binding(1) var sward_instances: texture_2d<u32>;
@group(0) @binding(2) var sward_shadow_maps: texture_depth_2d_array;
@group(0) @binding(3) var sward_shadow_sampler: sampler_comparison;

// For each layer.
@group(1) @binding(0) var<uniform> sward_material: SwardMaterialUniforms;
@group(1) @binding(1) var sward_atlas: texture_2d<f32>;
// The atlas's outlines, or a prop's vertices.
@group(1) @binding(2) var sward_geometry_data: texture_2d<u32>;
@group(1) @binding(3) var sward_atlas_sampler: sampler;
