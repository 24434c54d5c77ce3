/* A small planet, written to planet.ppm: grass and trees on a mesh, with up pointing away from its centre.
 *
 * A per-vertex density leaves a path bare. The ground's shader passes the same density to the turf. */
#include "draw.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define RADIUS_M 5
#define DISTANCE_M 18
#define TO_SUN -0.6, 0.55, 0.58
#define SUN 5.6, 4.9, 3.7
#define AMBIENT 0.5, 0.7, 1.3

enum { RING_COUNT = 64, SECTOR_COUNT = 2 * RING_COUNT, VERTEX_COUNT = 6 * RING_COUNT * SECTOR_COUNT, SEED = 5 };

/* clang-format off */
static const char ground_wgsl[] = WGSL(
  @group(0) @binding(0) var<uniform> clip_from_eye: mat4x4f;
  struct Ground { @builtin(position) clip: vec4f, @location(0) from_eye: vec3f, @location(1) attributes: vec4f }

  @vertex fn vertex(@location(0) attributes: vec4f) -> Ground {
    let from_eye = attributes.xyz * RADIUS_M - vec3f(0, 0, DISTANCE_M);
    return Ground(clip_from_eye * vec4f(from_eye, 1), from_eye, attributes);
  }

  @fragment fn fragment(ground: Ground) -> @location(0) vec4f {
    let normal = normalize(ground.attributes.xyz);
    let soil = mix(vec3f(0.42, 0.29, 0.15), vec3f(0.06, 0.05, 0.02), smoothstep(0, 1, ground.attributes.w));
    let turf = sward_turf_on(ground.from_eye, normal, soil, ground.attributes.w, vec2f(0));
    let sun = sward_turf_sun(turf, normal, normalize(vec3f(TO_SUN)), -normalize(ground.from_eye), 1);
    return vec4f(turf.albedo / radians(180) * (vec3f(SUN) * sun + vec3f(AMBIENT)), 1);
  }
);

static const char sky_wgsl[] = WGSL(
  @fragment fn fragment(in: Fullscreen) -> @location(0) vec4f {
    let ndc = in.ndc * vec2f(CANVAS_WIDTH, CANVAS_HEIGHT) / CANVAS_HEIGHT;
    let atmosphere = exp(-6 * max(length(ndc) - 0.7, 0)) * (1.15 + dot(normalize(ndc), vec3f(TO_SUN).xy));
    let cell = floor(in.pixel.xy / 24);
    let random = fract(sin(cell * mat3x2f(12.9, 78.2, 39.3, 11.1, 73.1, 52.2)) * 4375.85);
    let star = pow(random.z, 12) * saturate(1.6 - distance(in.pixel.xy, (cell + 0.1 + 0.8 * random.xy) * 24));
    return vec4f(vec3f(0.002, 0.003, 0.012) + atmosphere * vec3f(0.06, 0.17, 0.42) + star, 1);
  }
);
/* clang-format on */

static SwardField *field;

static void check_result(SwardResult result) {
  if (result == SWARD_OK) return;
  fprintf(stderr, "Sward: %s\n", field ? sward_error(field) : sward_result_text(result));
  exit(EXIT_FAILURE);
}

/* A unit sphere as a triangle list. `vertex_attributes` interleaves direction and density for the host's own draw. */
static float directions[VERTEX_COUNT][3], densities[VERTEX_COUNT], vertex_attributes[VERTEX_COUNT][4];

static void build_planet_mesh(void) {
  const int quad_offsets[6][2] = {{0, 0}, {1, 0}, {0, 1}, {1, 0}, {1, 1}, {0, 1}};
  const float step_rad = acosf(-1) / RING_COUNT;
  for (int i = 0; i < VERTEX_COUNT; i++) {
    const int sector = i / 6 % SECTOR_COUNT + quad_offsets[i % 6][0],
              ring = i / 6 / SECTOR_COUNT + quad_offsets[i % 6][1];
    const float longitude_rad = step_rad * (float)sector, colatitude_rad = step_rad * (float)ring;
    const float direction[3] = {sinf(colatitude_rad) * cosf(longitude_rad), cosf(colatitude_rad),
                                sinf(colatitude_rad) * sinf(longitude_rad)};
    const float path_distance = fabsf(direction[0] + 0.5f * direction[1] + 0.1f - 0.22f * sinf(5 * direction[1]));
    for (int axis = 0; axis < 3; axis++) vertex_attributes[i][axis] = directions[i][axis] = direction[axis];
    vertex_attributes[i][3] = densities[i] = fminf(fmaxf(10 * (path_distance - 0.05f), 0), 1);
  }
}

/* Scales down the preset's trees, bushes and rocks, which are sized for a landscape. */
static void set_planet_look(void) {
  const struct {
    const char *path;
    double value;
  } overrides[] = {{"layers.0.height", 2.1},   {"layers.0.density", 0.06}, {"layers.1.height", 0.8},
                   {"layers.1.density", 0.05}, {"layers.2.height", 0.6},   {"layers.2.density", 0.1},
                   {"field.fine_size", 2},     {"field.wide_size", 6},     {"field.macro_size", 10},
                   {"clouds.cover", 0},        {"layers.7.thin_px", 1.2},  {"wind.strength", 0.2}};
  SwardLook *look;
  check_result(sward_look_create(NULL, &look));
  check_result(sward_look_load_preset(look, "wildflowers"));
  for (size_t i = 0; i < sizeof overrides / sizeof *overrides; i++)
    check_result(sward_look_set_number(look, overrides[i].path, overrides[i].value));
  check_result(sward_set_look(field, look));
  sward_look_destroy(look);
}

int main(void) {
  Canvas canvas = canvas_open();
  build_planet_mesh();
  const SwardSurfaceDesc planet = {
      .mesh = {.world_from_mesh = {[0] = RADIUS_M, [5] = RADIUS_M, [10] = RADIUS_M, [15] = 1},
               .positions = directions[0],
               .vertex_count = VERTEX_COUNT},
      .normals = directions[0],
      .density = densities,
      .radial = true};
  const SwardLight light = {.to_sun = {TO_SUN}, .sun = {SUN}, .sky = {AMBIENT}, .ground = {AMBIENT}};
  const SwardWgpuViewDesc view_desc = {.colour_format = CANVAS_COLOUR_FORMAT, .depth_format = CANVAS_DEPTH_FORMAT};
  SwardSurface *surface;
  SwardWgpu *grass;
  SwardWgpuView *view;
  check_result(sward_surface_create(&planet, NULL, &surface, NULL));
  check_result(sward_create(NULL, SEED, &field));
  check_result(sward_set_surface(field, surface));
  check_result(sward_set_light(field, &light));
  set_planet_look();
  check_result(sward_wgpu_create(field, canvas.device, &grass));
  check_result(sward_wgpu_view_create(grass, &view_desc, &view));

  const SwardCamera camera = canvas_make_camera((SwardPoint){0, 0, DISTANCE_M}, 0, CANVAS_WIDTH);
  WGPUComputePassEncoder compute_pass = wgpuCommandEncoderBeginComputePass(canvas.encoder, NULL);
  check_result(sward_wgpu_update(grass, &(SwardFrame){.eye = camera, .seconds = 0}, compute_pass));
  check_result(sward_wgpu_prepare(view, &camera, compute_pass));
  wgpuComputePassEncoderEnd(compute_pass);
  wgpuComputePassEncoderRelease(compute_pass);

  WGPURenderPassEncoder render_pass = canvas_begin_pass(&canvas);
  check_result(sward_wgpu_draw(view, render_pass));
  record_draw(&canvas, render_pass,
              &(DrawDesc){.wgsl = {ground_wgsl, sward_wgpu_turf_source(grass, 1)},
                          .formats = {CANVAS_COLOUR_FORMAT},
                          .vertices = vertex_attributes[0],
                          .vertex_count = VERTEX_COUNT,
                          .matrix = camera.clip_from_view,
                          .layout = sward_wgpu_turf_layout(grass),
                          .group = sward_wgpu_turf_group(grass)});
  record_draw(&canvas, render_pass, &(DrawDesc){.wgsl = {sky_wgsl}, .formats = {CANVAS_COLOUR_FORMAT}});
  wgpuRenderPassEncoderEnd(render_pass);
  wgpuRenderPassEncoderRelease(render_pass);

  sward_wgpu_destroy(grass);
  sward_destroy(field);
  sward_surface_destroy(surface);
  canvas_finish(&canvas, "planet.ppm");
  return 0;
}
