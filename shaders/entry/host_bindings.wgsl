// The bindings of host_api.wgsl. The backend replaces the placeholder with the host's group index.
// tools/shadergen derives the C table from these declarations.

@group(#) @binding(0) var<uniform> sward_frame: SwardFrameUniforms;
@group(#) @binding(1) var sward_noise: texture_2d<f32>;
@group(#) @binding(2) var sward_mask_clipmap: texture_2d<f32>;
@group(#) @binding(3) var<uniform> sward_turf_layers: array<SwardTurfLayer, 16>;
@group(#) @binding(4) var sward_repeat_sampler: sampler;
@group(#) @binding(5) var sward_edit_clipmap: texture_2d<f32>;
@group(#) @binding(6) var sward_sparse_map: texture_2d<u32>;
@group(#) @binding(7) var sward_baked_turf: texture_2d<f32>;
