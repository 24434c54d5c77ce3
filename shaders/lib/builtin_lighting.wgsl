// The built-in lighting: a sun, a hemisphere of ambient light and fog. It is evaluated at the vertices, because plants
// are thin and overdraw is high.

struct SwardLitColour {
  // Attenuated by the fog.
  surface: vec3f,
  // The light that the fog scatters in.
  fog: vec3f,
};

fn sward_get_direction_to_camera(view: SwardViewUniforms, position: vec3f) -> vec3f {
  let ray = position - view.camera_position;
  return select(ray / -max(length(ray), 1e-4), -view.forward, view.is_orthographic > 0.0);
}

// `shadow_visibility` is 0 in the shadow maps' shadow and 1 outside it.
fn sward_apply_builtin_lighting(
  view: SwardViewUniforms, material: SwardMaterialUniforms, vertex: SwardVertex, shadow_visibility: f32
) -> SwardLitColour {
  let light = view.light;
  let ray = vertex.position - view.camera_position;
  let to_camera = sward_get_direction_to_camera(view, vertex.position);
  let linear_fog = saturate((dot(ray, view.forward) - light.fog_start_m) * light.fog_gain);
  let transmittance = (1.0 - linear_fog) * exp(-light.fog_density * length(ray));
  var glow = max(-dot(to_camera, light.to_sun), 0.0);
  glow *= glow;
  glow *= glow;
  let fog_colour = light.fog_colour + light.fog_glow_colour * (glow * glow);

  let sun = light.sun_colour * mix(material.shadow_tint, vec3f(1.0), shadow_visibility * vertex.cloud_transmittance);
  let ambient = mix(light.ground_colour, light.sky_colour, 0.5 + 0.5 * vertex.normal.y);
  let leaf = sward_create_leaf(
    material, vertex.normal, vertex.face_normal, vertex.tangent, vertex.blade_normal_weight, vertex.translucency_scale);
  let colour = sward_leaf_light(leaf, vertex.albedo, light.to_sun, to_camera) * sun + vertex.albedo * ambient;
  return SwardLitColour(colour * transmittance, fog_colour * (1.0 - transmittance));
}
