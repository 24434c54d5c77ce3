/* The player's effects on the grass: trampling by feet and wheels, and mowing. */
#ifndef SWARD_CLI_VIEWER_INTERACTION_H
#define SWARD_CLI_VIEWER_INTERACTION_H

#include "cli/viewer/player.h"

typedef struct Mower {
  SwardPoint previous_position; /* where the last cut ended */
  double cut_volume_m3;
  bool is_enabled;
  bool is_cutting; /* enabled, and the player is not flying */
} Mower;

/* Replaces the tramplers of `field` with those of the player's movement mode. */
[[nodiscard]] SwardResult update_player_tramplers(SwardField *field, const Player *player);

/* Cuts along the mower's movement since the previous call. The mower is ahead of the player, and does not cut in
 * flight. `measures_volume` accumulates `cut_volume_m3`, which a field on a surface does not support. */
[[nodiscard]] SwardResult update_mower(SwardField *field, const Player *player, Mower *mower, bool measures_volume);

#endif
