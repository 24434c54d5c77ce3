#include "cli/scene_options.h"

#include "common/enum_names.h"
#include "common/math.h"
#include "renderer/renderer.h"

#include <math.h>
#include <string.h>

bool parse_circle(const char *text, Circle *out_circle) {
  double numbers[3];
  if (!args_parse_tuple(text, -MAX_COORDINATE_M, MAX_COORDINATE_M, 3, numbers)) return false;
  *out_circle = (Circle){.x_m = numbers[0], .z_m = numbers[1], .radius_m = numbers[2]};
  return out_circle->radius_m > 0;
}

bool parse_stroke(const char *text, Stroke *out_stroke) {
  double numbers[5];
  if (!args_parse_tuple(text, -MAX_COORDINATE_M, MAX_COORDINATE_M, 5, numbers)) return false;
  *out_stroke = (Stroke){{numbers[0], 0, numbers[1]}, {numbers[2], 0, numbers[3]}, numbers[4]};
  return out_stroke->size > 0;
}

static bool validate_stroke(const ArgsOption *, const char *text, void *) { return parse_stroke(text, &(Stroke){}); }
static bool validate_circle(const ArgsOption *, const char *text, void *) { return parse_circle(text, &(Circle){}); }

static bool validate_assignment(const ArgsOption *, const char *text, void *) {
  return strchr(text, '=') && text[0] != '=';
}

static bool parse_sun_angles(const ArgsOption *option, const char *text, void *member) {
  double *angles_deg = member;
  return args_parse_number_pair(option, text, angles_deg) && fabs(angles_deg[1]) <= 90;
}

static bool parse_sample_count(const ArgsOption *option, const char *text, void *member) {
  return find_enum_index(option->value_name, text) >= 0 && args_parse_integer(&(ArgsOption){.max = 4}, text, member);
}

#define MEMBER(name) .offset = offsetof(SceneOptions, name)

const ArgsOption SCENE_OPTIONS[] = {
    {"--look", "NAME|FILE.json|none", "a preset or a look file; `sward looks` lists the presets", MEMBER(look),
     args_parse_string},
    {"--set", "PATH=VALUE", "override one look parameter; may be repeated", MEMBER(overrides), validate_assignment,
     .is_repeatable = true},
    {"--quality", QUALITY_NAMES, "quality level, or a number from 0 to 3 (high)", MEMBER(quality), args_parse_quality},
    {"--seed", "N", "integer random seed of the plants (1)", MEMBER(seed), args_parse_integer, 0, UINT32_MAX},
    {"--size", "WxH", "image size in pixels (1280x720)", MEMBER(size_px), args_parse_integer_pair, 1,
     RENDERER_MAX_SIZE_PX},
    {"--msaa", "1|4", "samples per pixel (4)", MEMBER(sample_count), parse_sample_count},
    {"--backend", GPU_API_NAMES, GPU_API_HELP, MEMBER(api), args_parse_enum},
    {"--at", "X,Z", "camera position in metres east and south (automatic)", MEMBER(position_m), args_parse_number_pair,
     -MAX_COORDINATE_M, MAX_COORDINATE_M},
    {"--eye", "M", "camera height above the ground (1.7)", MEMBER(eye_height_m), args_parse_number, 0.01, 1e5},
    {"--heading", "DEG", "camera heading: 0 is north and 90 is east", MEMBER(heading_deg), args_parse_number, -720,
     720},
    {"--pitch", "DEG", "camera pitch: positive looks up (follows the ground)", MEMBER(pitch_deg), args_parse_number,
     -90, 90},
    {"--fov", "DEG", "vertical field of view (55)", MEMBER(fov_y_deg), args_parse_number, 1, 150},
    {"--sun", "AZIMUTH,ELEVATION", "sun angles in degrees; the elevation is -90 to 90 (295,28)", MEMBER(sun_angles_deg),
     parse_sun_angles, -720, 720},
    {"--exposure", "STOPS", "brightness above the automatic exposure (0)", MEMBER(exposure_ev), args_parse_number, -10,
     10},
    {"--fog", "M", "visibility: the distance at which fog hides 95 % (40000)", MEMBER(visibility_m), args_parse_number,
     1, 1e9},
    {"--step", "M", "finest spacing of terrain and map samples (automatic)", MEMBER(step_m), args_parse_number, 0.01,
     64},
    {"--time", "S", "wind animation time in seconds (0)", MEMBER(time_s), args_parse_number, 0, 1e9},
    {"--stamp", "X,Z,RADIUS", "flatten a circle; may be repeated", MEMBER(stamps), validate_circle,
     .is_repeatable = true},
    {"--cut", "X,Z,RADIUS", "mow a circle; may be repeated", MEMBER(cuts), validate_circle, .is_repeatable = true},
    {"--mow", "X1,Z1,X2,Z2,RADIUS", "mow and lay a stroke; may be repeated", MEMBER(mown_strokes), validate_stroke,
     .is_repeatable = true},
    {"--lay", "X1,Z1,X2,Z2,RADIUS", "lay grass along a stroke; may be repeated", MEMBER(laid_strokes), validate_stroke,
     .is_repeatable = true},
    {"--wet", "X,Z,RADIUS", "soak a circle; may be repeated", MEMBER(wet_circles), validate_circle,
     .is_repeatable = true},
    {"--line", "X1,Z1,X2,Z2,WIDTH", "paint a white line; may be repeated", MEMBER(lines), validate_stroke,
     .is_repeatable = true},
    {"--arc", "X,Z,MID_X,MID_Z,DEG", "paint a white arc, 12 cm wide; may be repeated", MEMBER(arcs), validate_stroke,
     .is_repeatable = true},
    {"--downwash", "X,Z,RADIUS", "add a rotor's wind; may be repeated", MEMBER(downwashes), validate_circle,
     .is_repeatable = true},
    {"--blast", "X,Z,RADIUS", "add a blast at time 0; may be repeated", MEMBER(blasts), validate_circle,
     .is_repeatable = true},
    {},
};

SceneOptions get_default_scene_options(void) {
  const RendererOptions target = renderer_get_default_options();
  const FrameParams frame = renderer_get_default_frame();
  return (SceneOptions){.terrain = get_default_terrain_source(),
                        .look = sward_preset_name(0),
                        .position_m = {NAN, NAN},
                        .eye_height_m = frame.pose.position.y,
                        .heading_deg = NAN,
                        .pitch_deg = NAN,
                        .fov_y_deg = frame.pose.fov_y_deg,
                        .sun_angles_deg = {frame.sun_azimuth_deg, frame.sun_elevation_deg},
                        .visibility_m = frame.visibility_m,
                        .step_m = NAN,
                        .quality = SWARD_QUALITY_HIGH,
                        .size_px = {target.width, target.height},
                        .sample_count = target.sample_count,
                        .seed = 1,
                        .api = GPU_API_AUTOMATIC};
}

bool is_look_file(const char *look) { return strpbrk(look, "./") != nullptr; }
