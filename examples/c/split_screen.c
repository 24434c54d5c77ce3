/* Split screen: two players in one render pass, written to split_screen.ppm.
 *
 * A field's LOD follows its one main camera, and players may be far apart, so each player has a field. With the same
 * seed and look, the two fields generate the same grass. */
#include "canvas.h"

#include <stdio.h>
#include <stdlib.h>

enum { PLAYER_COUNT = 2, SEED = 1, GAP_PX = 4, WIDTH_PX = (CANVAS_WIDTH - GAP_PX) / PLAYER_COUNT };

typedef struct Player {
  SwardCamera camera;
  SwardField *field;
  SwardWgpu *grass;
  SwardWgpuView *view;
} Player;

static void check_result(const Player *player, SwardResult result) {
  if (result == SWARD_OK) return;
  fprintf(stderr, "Sward: %s\n", player->field ? sward_error(player->field) : sward_result_text(result));
  exit(EXIT_FAILURE);
}

int main(void) {
  Canvas canvas = canvas_open();
  Player players[PLAYER_COUNT] = {{.camera = canvas_make_camera((SwardPoint){0, 1.2, 0}, 0.55f, WIDTH_PX)},
                                  {.camera = canvas_make_camera((SwardPoint){800, 2.5, -300}, 0.9f, WIDTH_PX)}};
  const SwardWgpuViewDesc view_desc = {.colour_format = CANVAS_COLOUR_FORMAT, .depth_format = CANVAS_DEPTH_FORMAT};
  for (Player *player = players; player < players + PLAYER_COUNT; player++) {
    check_result(player, sward_create(NULL, SEED, &player->field));
    check_result(player, sward_wgpu_create(player->field, canvas.device, &player->grass));
    check_result(player, sward_wgpu_view_create(player->grass, &view_desc, &player->view));
  }

  WGPUComputePassEncoder compute_pass = wgpuCommandEncoderBeginComputePass(canvas.encoder, NULL);
  for (Player *player = players; player < players + PLAYER_COUNT; player++) {
    check_result(player,
                 sward_wgpu_update(player->grass, &(SwardFrame){.eye = player->camera, .seconds = 0}, compute_pass));
    check_result(player, sward_wgpu_prepare(player->view, &player->camera, compute_pass));
  }
  wgpuComputePassEncoderEnd(compute_pass);
  wgpuComputePassEncoderRelease(compute_pass);

  /* A draw does not change the viewport. */
  WGPURenderPassEncoder render_pass = canvas_begin_pass(&canvas);
  for (int i = 0; i < PLAYER_COUNT; i++) {
    wgpuRenderPassEncoderSetViewport(render_pass, (float)(i * (WIDTH_PX + GAP_PX)), 0, WIDTH_PX, CANVAS_HEIGHT, 0, 1);
    check_result(&players[i], sward_wgpu_draw(players[i].view, render_pass));
  }
  wgpuRenderPassEncoderEnd(render_pass);
  wgpuRenderPassEncoderRelease(render_pass);

  for (Player *player = players; player < players + PLAYER_COUNT; player++) {
    sward_wgpu_destroy(player->grass);
    sward_destroy(player->field);
  }
  canvas_finish(&canvas, "split_screen.ppm");
  return 0;
}
