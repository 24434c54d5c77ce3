// The vertex format and bindings of a GroundMesh.

const ALPHA_CUTOFF = 0.5;

struct MeshVertex {
  @location(0) position: vec3f,
  @location(1) normal: vec3f,
  @location(2) colour: vec4f,
  @location(3) uv: vec2f,
  @location(4) mask_uv: vec2f,
  @location(5) density: f32,
}

struct MeshUniforms {
  origin: vec3f,
  is_radial: f32, // 1 if up points away from `origin`, else 0
  align: f32,
}

@group(1) @binding(0) var<uniform> mesh: MeshUniforms;
@group(1) @binding(1) var mesh_texture: texture_2d<f32>;
@group(1) @binding(2) var mesh_sampler: sampler;

fn get_position_from_camera(vertex: MeshVertex) -> vec3f {
  return vertex.position + (mesh.origin - frame.camera_position);
}

// Returns the texture's colour, or discards the fragment if it fails the alpha test.
fn sample_alpha_tested(uv: vec2f) -> vec3f {
  let texel = textureSample(mesh_texture, mesh_sampler, uv);
  if (texel.a < ALPHA_CUTOFF) {
    discard;
  }
  return texel.rgb;
}
