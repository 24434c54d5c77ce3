/* The CPU state that SceneOptions describes: field, look, terrain and camera. Failures print their own error. */
#ifndef SWARD_CLI_SCENE_H
#define SWARD_CLI_SCENE_H

#include "cli/look_loader.h"
#include "cli/scene_options.h"
#include "renderer/renderer.h"

typedef struct Scene {
  SwardField *field;
  LoadedLook loaded_look;
  LoadedTerrain heightfield; /* unused if the terrain is a model */
  ModelGround *model;        /* null unless the terrain is a model */
  SwardTerrain terrain;      /* of the heightfield or the model; it gives the ground height under the camera */
  const GroundMesh *mesh;    /* of the model, or null */
  FrameParams frame;         /* the parameters of the next frame */
} Scene;

/* Loads the scene and places the camera. Call scene_destroy() even if this fails. Do not copy or move `scene`. */
[[nodiscard]] bool scene_load(Scene *scene, const SceneOptions *options);

/* Frees everything that `scene` owns. */
void scene_destroy(Scene *scene);

/* Replaces the look through loaded_look_replace(), and updates the ground's appearance to match. */
[[nodiscard]] bool scene_set_look(Scene *scene, const char *look, const StringList *overrides);

/* Sets the ground's snow from `season.winter`, and tints the ground green to the extent that `look` has no turf. */
void scene_match_ground_to_look(Scene *scene, const SwardLook *look);

/* Returns whether `result`, from a call on the scene's field, is SWARD_OK. */
[[nodiscard]] bool scene_check_result(const Scene *scene, SwardResult result);

/* Returns whether the position given with `option_name` is within the terrain's bounds. */
[[nodiscard]] bool scene_check_position(const Scene *scene, const char *option_name, double x_m, double z_m);

/* Prints the --json output for the last frame that `renderer` drew, whose size is `width` x `height` pixels. */
[[nodiscard]] bool scene_print_json(const Scene *scene, const Gpu *gpu, Renderer *renderer, uint32_t width,
                                    uint32_t height);

#endif
