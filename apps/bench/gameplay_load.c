#include "bench/gameplay_load.h"

#include <math.h>

#include "bench/terrain.h"

constexpr double GOLDEN_ANGLE_RAD = 2.399963229728653;
constexpr float TRAMPLER_RADIUS_M = 0.4f;
constexpr double TRAMPLER_SPEED_M_PER_S = 3.0;
constexpr double MIN_EDIT_RADIUS_M = 0.3;
constexpr double MAX_EDIT_RADIUS_M = 1.5;

void generate_tramplers(const Scene *scene, const SceneView *view, const SwardFrame *frame, SwardTrampler *tramplers,
                        uint32_t count) {
  for (uint32_t i = 0; i < count; i++) {
    const double distance_m = GAMEPLAY_MAX_TRAMPLER_DISTANCE_M * sqrt((i + 0.5) / count);
    const double angle_rad =
        i * GOLDEN_ANGLE_RAD + (i % 2 ? 1 : -1) * TRAMPLER_SPEED_M_PER_S * frame->seconds / distance_m;
    SwardPoint centre = {frame->eye.position.x + distance_m * sin(angle_rad), 0,
                         frame->eye.position.z - distance_m * cos(angle_rad)};
    centre.y = get_scene_height(scene, view, centre.x, centre.z) + TRAMPLER_RADIUS_M;
    tramplers[i] = (SwardTrampler){centre, centre, TRAMPLER_RADIUS_M, i + 1};
  }
}

/* Returns a uniform number in [0, 1) from SplitMix64 (Steele, Lea and Flood). */
static double next_random(uint64_t *state) {
  uint64_t bits = *state += 0x9e3779b97f4a7c15u;
  bits = (bits ^ bits >> 30u) * 0xbf58476d1ce4e5b9u;
  bits = (bits ^ bits >> 27u) * 0x94d049bb133111ebu;
  return (double)((bits ^ bits >> 31u) >> 11u) * 0x1p-53;
}

SwardEdit generate_edit(const Scene *scene, const SceneView *view, uint32_t seed, uint32_t index) {
  static const SwardEditKind kinds[] = {SWARD_EDIT_CUT, SWARD_EDIT_REMOVE, SWARD_EDIT_PLANT, SWARD_EDIT_TINT};
  uint64_t state = (uint64_t)seed << 32u | index;
  const uint32_t frame_index = (uint32_t)(next_random(&state) * scene->path_frame_count);
  const SwardPoint camera_position = scene_get_frame_state(scene, view, frame_index, 1, 1).frame.eye.position;
  const double distance_m = GAMEPLAY_MAX_EDIT_DISTANCE_M * sqrt(next_random(&state)),
               angle_rad = 2 * M_PI * next_random(&state);
  SwardEdit edit = sward_edit_default(kinds[index % (sizeof kinds / sizeof *kinds)]);
  edit.from = edit.to =
      (SwardPoint){camera_position.x + distance_m * cos(angle_rad), 0, camera_position.z + distance_m * sin(angle_rad)};
  edit.radius_m = (float)(MIN_EDIT_RADIUS_M + (MAX_EDIT_RADIUS_M - MIN_EDIT_RADIUS_M) * next_random(&state));
  return edit;
}
