// Orders a triangle's area along a Sierpinski curve. The CPU subdivides positions to bound tiles, and the GPU
// subdivides barycentric coordinates to place instances.

// A part of a triangle, which holds `unit_count` area units from `first_unit` on.
struct SwardSubTriangle {
  base_start: vec3f,
  base_end: vec3f,
  apex: vec3f,
  first_unit: u32,
  unit_count: u32,
};

// Splits `triangle` from its apex to its base, and returns the first or the second half of its units.
fn sward_halve_triangle(triangle: SwardSubTriangle, is_second_half: bool) -> SwardSubTriangle {
  let first_count = triangle.unit_count >> 1u;
  let apex = mix(triangle.base_start, triangle.base_end, f32(first_count) / f32(triangle.unit_count));
  if (is_second_half) {
    return SwardSubTriangle(
      triangle.apex, triangle.base_end, apex, triangle.first_unit + first_count, triangle.unit_count - first_count);
  }
  return SwardSubTriangle(triangle.base_start, triangle.apex, apex, triangle.first_unit, first_count);
}
