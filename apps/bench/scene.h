/* The benchmark scene and its camera paths, parsed from the embedded bench/baselines/scene.json. */
#ifndef SWARD_BENCH_SCENE_H
#define SWARD_BENCH_SCENE_H

#include "common/camera.h"

constexpr uint32_t SCENE_MAX_ITEM_COUNT = 8; /* of waves, mesh bands and rocks */
constexpr uint32_t SCENE_MAX_VIEW_COUNT = 16;

/* One term of the height: amplitude * sin(x / x_scale + x_phase) * sin(z / z_scale + z_phase). */
typedef struct SceneWave {
  double amplitude_m, x_scale_m, x_phase_rad, z_scale_m, z_phase_rad;
} SceneWave;

/* The ground mesh has a vertex spacing of `step_m` up to `end_m` from its centre. */
typedef struct SceneMeshBand {
  double step_m, end_m;
} SceneMeshBand;

typedef struct SceneRock {
  double x_m, z_m, size_m[3], cos_yaw, sin_yaw;
} SceneRock;

/* The terrain height decreases by `drop_m` between `x_m` and `x_m + run_m`. */
typedef struct SceneCliff {
  double x_m, run_m, drop_m;
} SceneCliff;

/* If `spacing_m` is positive, grass grows only on a grid of squares of `size_m`. */
typedef struct SceneLawns {
  double size_m, spacing_m;
} SceneLawns;

/* A camera path. At time 0 the camera is `forward_offset_m` from (`x_m`, `z_m`) along its heading. */
typedef struct SceneView {
  char name[16];
  double x_m, z_m, forward_offset_m, speed_m_per_s, eye_height_m, pitch_deg, heading_deg, turn_deg_per_s, fov_y_deg;
  double cascade_widths_m[SWARD_MAX_CASCADES];
  SceneCliff cliff;
  SceneLawns lawns;
  uint32_t cascade_count;
  int frames_per_move; /* the camera is stationary in between */
} SceneView;

typedef struct Scene {
  SceneWave waves[SCENE_MAX_ITEM_COUNT];
  SceneMeshBand bands[SCENE_MAX_ITEM_COUNT];
  SceneRock rocks[SCENE_MAX_ITEM_COUNT];
  SceneView views[SCENE_MAX_VIEW_COUNT]; /* the standard views, then the wide views */
  SwardRaster heightmap;                 /* if it has data, it replaces the waves and the cliff */
  uint32_t wave_count, band_count, rock_count, view_count, standard_view_count;
  SwardLight light; /* without the cascades, which follow the camera */
  float ground_albedo[3], rock_albedo[3];
  double frame_duration_s, fov_y_deg, near_m, far_m, mesh_snap_m, rock_depth_m;
  double shadow_width_m, shadow_distance_m, shadow_near_m, shadow_far_m, shadow_bias;
  int shadow_map_size_px, path_frame_count;
} Scene;

/* The camera, time and light of one frame. */
typedef struct SceneFrameState {
  SwardFrame frame;
  SwardLight light;
} SceneFrameState;

/* Parses the embedded scene. `scene` owns no memory until a heightmap is loaded into it. */
[[nodiscard]] bool scene_load(Scene *scene, SwardMessage *out_error);

/* Evaluates the path of `view` at `frame_index`, for an image of `width` x `height` pixels. */
SceneFrameState scene_get_frame_state(const Scene *scene, const SceneView *view, uint32_t frame_index, uint32_t width,
                                      uint32_t height);

#endif
