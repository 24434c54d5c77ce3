#include "cli/viewer/interaction.h"

#include "common/math.h"

#include <sward/play.h>

/* A sphere at a fixed horizontal offset from the player, present in one movement mode. */
typedef struct AttachedSphere {
  MovementMode mode;
  float forward_m, right_m, radius_m;
} AttachedSphere;

static const AttachedSphere TRAMPLER_SPHERES[] = {
    {MOVEMENT_WALK, 0.1f, 0, 0.45f},       {MOVEMENT_FLY, 0, 0, 0.6f},
    {MOVEMENT_DRIVE, 1.5f, -0.85f, 0.4f},  {MOVEMENT_DRIVE, 1.5f, 0.85f, 0.4f},
    {MOVEMENT_DRIVE, -1.2f, -0.85f, 0.4f}, {MOVEMENT_DRIVE, -1.2f, 0.85f, 0.4f},
};

static const AttachedSphere MOWER_SPHERES[] = {{MOVEMENT_WALK, 1.6f, 0, 0.7f}, {MOVEMENT_DRIVE, 3, 0, 1.4f}};

static SwardPoint get_sphere_position(const Player *player, const AttachedSphere *sphere) {
  const double heading_deg = player->mode == MOVEMENT_DRIVE ? player->car_heading_deg : player->pose.heading_deg;
  return offset_along_heading(player->pose.position, heading_deg, sphere->forward_m, sphere->right_m);
}

SwardResult update_player_tramplers(SwardField *field, const Player *player) {
  SwardTrampler tramplers[ARRAY_LENGTH(TRAMPLER_SPHERES)];
  uint32_t count = 0;
  for (uint32_t i = 0; i < ARRAY_LENGTH(TRAMPLER_SPHERES); i++) {
    if (TRAMPLER_SPHERES[i].mode != player->mode) continue;
    SwardPoint position = get_sphere_position(player, &TRAMPLER_SPHERES[i]);
    /* Feet and wheels are partly below the ground, so that almost their full diameter tramples. */
    if (player->mode != MOVEMENT_FLY)
      position.y = sample_terrain_height(player->terrain, position.x, position.z) + TRAMPLER_SPHERES[i].radius_m / 4;
    if (!isnan(position.y))
      tramplers[count++] = (SwardTrampler){position, position, TRAMPLER_SPHERES[i].radius_m, i + 1};
  }
  return sward_set_tramplers(field, tramplers, count);
}

SwardResult update_mower(SwardField *field, const Player *player, Mower *mower, bool measures_volume) {
  const bool was_cutting = mower->is_cutting;
  mower->is_cutting = mower->is_enabled && player->mode != MOVEMENT_FLY;
  if (!mower->is_cutting) return SWARD_OK;
  const AttachedSphere *sphere = &MOWER_SPHERES[player->mode == MOVEMENT_DRIVE];
  SwardEdit edit = sward_edit_default(SWARD_EDIT_CUT);
  edit.to = get_sphere_position(player, sphere);
  edit.from = was_cutting ? mower->previous_position : edit.to;
  edit.radius_m = sphere->radius_m;
  if (was_cutting && edit.from.x == edit.to.x && edit.from.z == edit.to.z) return SWARD_OK;
  float cut_volume_m3 = 0;
  const SwardResult result = sward_edit(field, &edit, measures_volume ? &cut_volume_m3 : nullptr);
  mower->previous_position = edit.to;
  mower->cut_volume_m3 += cut_volume_m3;
  return result;
}
