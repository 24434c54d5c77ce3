// Fades plants out in holes.

// A prop reaches its full size at most this far outside a hole.
const SWARD_MAX_PROP_HOLE_MARGIN_M: f32 = 0.25;

// Returns the distance from a hole at which a layer's plants have their full size.
fn sward_get_hole_margin(layer: SwardLayer) -> f32 {
  let margin_m = 0.3 * layer.height_m + layer.width_m;
  return select(margin_m, min(margin_m, SWARD_MAX_PROP_HOLE_MARGIN_M), layer.form == SWARD_LAYER_FORM_PROPS);
}

// Returns 0 for a root inside `box`, rising to 1 at the layer's margin.
fn sward_get_hole_fade(box: SwardExclusionBox, layer: SwardLayer, x: f32, y: f32, z: f32) -> f32 {
  if (y < box.min_y || y > box.max_y) { return 1.0; }
  let offset_x = x - box.centre.x;
  let offset_z = z - box.centre.y;
  let outside_m = max(abs(offset_x * box.cos_yaw - offset_z * box.sin_yaw) - box.half_extent.x,
                      abs(offset_x * box.sin_yaw + offset_z * box.cos_yaw) - box.half_extent.y);
  return saturate(outside_m / sward_get_hole_margin(layer));
}
