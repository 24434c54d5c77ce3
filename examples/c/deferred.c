/* A deferred renderer with its own lighting, written to deferred.ppm: lanterns in a meadow at dusk.
 *
 * Its world is z-up and in centimetres. Sward and the ground write to the same G-buffer, and the lighting pass has no
 * code for grass. */
#include "draw.h"

#include <stdio.h>
#include <stdlib.h>

/* The camera faces +y, with a lens shift that raises the horizon. */
#define CAMERA_HEIGHT_CM 135
#define FOCAL_X 1.35
#define FOCAL_Y 2.4
#define HORIZON_NDC_Y 0.42
#define NEAR_CM 10

#define HALF_FLOAT_FORMAT WGPUTextureFormat_RGBA16Float
#define GBUFFER_FORMATS {WGPUTextureFormat_RGBA8UnormSrgb, HALF_FLOAT_FORMAT, HALF_FLOAT_FORMAT}

/* clang-format off */
#define TARGETS \
  struct SwardTargets { @location(0) albedo: vec4f, @location(1) normal: vec4f, @location(2) from_eye: vec4f }

static const char grass_wgsl[] = WGSL(
  TARGETS
  fn sward_shade(fragment: SwardFragment) -> SwardTargets {
    return SwardTargets(vec4f(fragment.albedo, 1), vec4f(fragment.normal, 0), vec4f(fragment.from_eye, 1));
  }
);

static const char ray_wgsl[] = WGSL(
  fn get_ray(ndc: vec2f) -> vec3f { return normalize(vec3f(ndc.x / FOCAL_X, 1, (ndc.y - HORIZON_NDC_Y) / FOCAL_Y)); }
);

/* A ground plane. The w of `from_eye` is 0 for sky pixels. */
static const char ground_wgsl[] = WGSL(
  TARGETS
  @fragment fn fragment(@location(0) ndc: vec2f) -> SwardTargets {
    let ray = get_ray(ndc);
    let from_eye = ray * CAMERA_HEIGHT_CM / max(-ray.z, 0.003);
    let turf = sward_turf(from_eye, vec3f(0, 0, 1), vec3f(0.06, 0.04, 0.02));
    return SwardTargets(vec4f(turf.albedo, 1), vec4f(0, 0, 1, 0), vec4f(from_eye, f32(ray.z < 0)));
  }
);

static const char lighting_wgsl[] = WGSL(
  @group(0) @binding(1) var albedos: texture_2d<f32>;
  @group(0) @binding(2) var normals: texture_2d<f32>;
  @group(0) @binding(3) var positions: texture_2d<f32>;

  fn get_sky_colour(ray: vec3f) -> vec3f {
    let glow = exp(-3 * abs(ray.x + 0.25)) * exp(-16 * abs(ray.z));
    return mix(vec3f(0.012, 0.022, 0.1), vec3f(0.2, 0.1, 0.19), exp(-9 * abs(ray.z))) + vec3f(1.3, 0.42, 0.06) * glow;
  }

  @fragment fn fragment(in: Fullscreen) -> @location(0) vec4f {
    let albedo = textureLoad(albedos, vec2u(in.pixel.xy), 0).rgb;
    let normal = textureLoad(normals, vec2u(in.pixel.xy), 0).xyz;
    let position = textureLoad(positions, vec2u(in.pixel.xy), 0);
    let ray = get_ray(in.ndc);
    let is_hill = ray.z < 0.018 + 0.011 * sin(7 * ray.x + 0.4) + 0.004 * sin(23 * ray.x);
    let fog_colour = vec3f(0.012, 0.014, 0.035) + 0.03 * get_sky_colour(vec3f(ray.xy, 0));
    let transmittance = position.w * exp(-length(position.xyz) / 6000);
    var colour = mix(select(get_sky_colour(ray), fog_colour, is_hill || position.w > 0), albedo * vec3f(0.04, 0.08, 0.3), transmittance);

    /* Each is a position and a colour. */
    var lanterns = array(mat2x3f(-95, 330, 78, 2.4, 1.0, 0.3), mat2x3f(165, 430, 82, 0.2, 0.8, 3.2),
                         mat2x3f(15, 760, 88, 3.4, 0.25, 1.3), mat2x3f(-560, 1050, 90, 0.4, 1.6, 1.6),
                         mat2x3f(760, 1500, 95, 3.0, 1.3, 0.4), mat2x3f(-480, 2400, 100, 3.0, 1.3, 0.4));
    for (var i = 0; i < 6; i++) {
      let lantern = lanterns[i][0] - vec3f(0, 0, CAMERA_HEIGHT_CM);
      let to_light = lantern - position.xyz;
      let wrapped_diffuse = 0.25 + 0.75 * max(dot(normal, normalize(to_light)), 0);
      colour += transmittance * albedo * lanterns[i][1] * wrapped_diffuse * 16000 / (dot(to_light, to_light) + 900);
      let ray_distance = dot(lantern, ray);
      let closest_distance = distance(lantern, ray * ray_distance);
      let visibility = smoothstep(-120, 0, length(position.xyz) - ray_distance);
      colour += lanterns[i][1] * visibility * (8 * saturate(3.5 - closest_distance) + 22 / (closest_distance * closest_distance + 40) + 0.008 * exp(-closest_distance / 60));
    }
    return vec4f(1 - exp(-colour), 1);
  }
);
/* clang-format on */

static SwardField *field;

static void check_result(SwardResult result) {
  if (result == SWARD_OK) return;
  fprintf(stderr, "Sward: %s\n", field ? sward_error(field) : sward_result_text(result));
  exit(EXIT_FAILURE);
}

int main(void) {
  Canvas canvas = canvas_open();
  SwardWgpu *grass;
  SwardWgpuView *view;
  const SwardSpace space = sward_space(SWARD_UP_Z, 100);
  const SwardWgpuViewDesc view_desc = {.depth_format = CANVAS_DEPTH_FORMAT,
                                       .shading = {grass_wgsl, .formats = GBUFFER_FORMATS}};
  check_result(sward_create(NULL, 1, &field));
  check_result(sward_set_space(field, &space));
  check_result(sward_wgpu_create(field, canvas.device, &grass));
  check_result(sward_wgpu_view_create(grass, &view_desc, &view));

  const SwardCamera camera = {
      .position = {0, 0, CAMERA_HEIGHT_CM},
      .view_from_world = {[0] = 1, [6] = -1, [9] = 1, [15] = 1},
      .clip_from_view = {[0] = FOCAL_X, [5] = FOCAL_Y, [9] = -HORIZON_NDC_Y, [10] = -1, [11] = -1, [14] = -NEAR_CM},
      .height_px = CANVAS_HEIGHT};
  WGPUComputePassEncoder compute_pass = wgpuCommandEncoderBeginComputePass(canvas.encoder, NULL);
  check_result(sward_wgpu_update(grass, &(SwardFrame){.eye = camera, .seconds = 0}, compute_pass));
  check_result(sward_wgpu_prepare(view, &camera, compute_pass));
  wgpuComputePassEncoderEnd(compute_pass);
  wgpuComputePassEncoderRelease(compute_pass);

  DrawDesc lighting = {.wgsl = {lighting_wgsl, ray_wgsl}, .formats = {CANVAS_COLOUR_FORMAT}};
  WGPUTextureView *gbuffer = lighting.textures;
  for (int i = 0; i < 3; i++) gbuffer[i] = canvas_create_target(&canvas, view_desc.shading.formats[i]);
  WGPURenderPassEncoder render_pass = canvas_begin_pass_with_targets(&canvas, gbuffer, 3);
  check_result(sward_wgpu_draw(view, render_pass));
  record_draw(&canvas, render_pass,
              &(DrawDesc){.wgsl = {ground_wgsl, ray_wgsl, sward_wgpu_turf_source(grass, 1)},
                          .formats = GBUFFER_FORMATS,
                          .layout = sward_wgpu_turf_layout(grass),
                          .group = sward_wgpu_turf_group(grass)});
  wgpuRenderPassEncoderEnd(render_pass);
  wgpuRenderPassEncoderRelease(render_pass);

  render_pass = canvas_begin_pass(&canvas);
  record_draw(&canvas, render_pass, &lighting);
  wgpuRenderPassEncoderEnd(render_pass);
  wgpuRenderPassEncoderRelease(render_pass);

  for (int i = 0; i < 3; i++) wgpuTextureViewRelease(gbuffer[i]);
  sward_wgpu_destroy(grass);
  sward_destroy(field);
  canvas_finish(&canvas, "deferred.ppm");
  return 0;
}
