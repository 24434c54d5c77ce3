// Conversions between the host's space, the field's (y up, metres) and a plant's local space.

fn sward_get_rotation(host_from_field: mat4x4f) -> mat3x3f {
  return mat3x3f(host_from_field[0].xyz, host_from_field[1].xyz, host_from_field[2].xyz);
}

fn sward_get_units_per_m(host_from_field: mat4x4f) -> f32 {
  return host_from_field[3].w;
}

// The result is finite for a zero matrix, because a material may run before the first update.
fn sward_transform_offset_to_field(host_from_field: mat4x4f, host_offset: vec3f) -> vec3f {
  return host_offset * sward_get_rotation(host_from_field) / max(sward_get_units_per_m(host_from_field), 1e-12);
}

// Returns the shortest rotation from +y to the unit vector `up`, which must not be exactly -y.
fn sward_get_rotation_from_up(up: vec3f) -> mat3x3f {
  let scaled = up.xz * (1.0 - up.y) / max(dot(up.xz, up.xz), 1e-12);
  return mat3x3f(vec3f(1.0 - scaled.x * up.x, -up.x, -scaled.x * up.z), up,
                 vec3f(-scaled.y * up.x, -up.z, 1.0 - scaled.y * up.z));
}

// Rotates `vector` by a quarter turn, from +x towards +z.
fn sward_get_perpendicular(vector: vec2f) -> vec2f {
  return vec2f(-vector.y, vector.x);
}

fn sward_get_unit_vector(angle_turns: f32) -> vec2f {
  return vec2f(cos(angle_turns * SWARD_TAU), sin(angle_turns * SWARD_TAU));
}
