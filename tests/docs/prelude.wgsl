// Declares the names that the manual's WGSL blocks use without declaring.

const PI = 3.14159265;

var<private> from_eye: vec3f;
var<private> normal: vec3f;
var<private> ground_albedo: vec3f;
var<private> to_sun: vec3f;
var<private> sun_irradiance: vec3f;
var<private> ambient: vec3f;
var<private> shadow: f32;
