// The wind of rotors and blasts.

// Returns the sum of the rings' bends at `from_eye`, in radians along the field's axes.
fn sward_sample_local_wind(frame: SwardFrameUniforms, from_eye: vec3f, turbulence: f32) -> vec3f {
  var bend = vec3f(0.0);
  if ((frame.patterns.flags & SWARD_HAS_LOCAL_WIND) == 0u) { return bend; }
  // The bound is constant so that the loop unrolls, because a dynamic index into `frame` would copy it.
  for (var i = 0u; i < SWARD_WIND_SOURCE_SLOTS; i++) {
    let ring = frame.patterns.wind_rings[i];
    if (ring.bend_rad > 0.0) {
      let offset = (from_eye - ring.centre) * vec3f(1.0, frame.patterns.ring_height_weight, 1.0);
      bend += offset * sward_get_ring_bend_per_m(ring, offset, turbulence);
    }
  }
  return bend;
}
