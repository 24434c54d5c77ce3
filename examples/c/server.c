/* A game server without a GPU. It mows a strip, checks the cover as the grass regrows, and saves the edits. */
#include <sward/play.h>

#include <stdio.h>
#include <stdlib.h>

enum { TICKS_PER_SECOND = 20 };

static void check_result(const SwardField *field, SwardResult result) {
  if (result == SWARD_OK) return;
  fprintf(stderr, "%s\n", sward_error(field));
  exit(EXIT_FAILURE);
}

int main(void) {
  /* The seed, the look and the terrain must be those of the clients. */
  SwardField *field = NULL;
  if (sward_create(NULL, 1, &field)) return EXIT_FAILURE;
  check_result(field, sward_set_preset(field, "meadow"));

  SwardEdit mow = sward_edit_default(SWARD_EDIT_CUT);
  mow.to.x = 10;
  mow.regrow_s = 60;
  float cut_m3 = 0;
  check_result(field, sward_edit(field, &mow, &cut_m3));
  printf("mowed %.1f cubic metres\n", cut_m3);

  for (int tick = 0; tick <= 30 * TICKS_PER_SECOND; tick++) {
    check_result(field, sward_update(field, &(SwardFrame){.seconds = (double)tick / TICKS_PER_SECOND}));
    if (tick % (10 * TICKS_PER_SECOND) != 0) continue;
    SwardGrassAt grass;
    check_result(field, sward_grass_at(field, 5, 0, &grass));
    printf("after %2d s, layer %d is %.2f m tall\n", tick / TICKS_PER_SECOND, (int)grass.layer, grass.height_m);
  }

  /* A client that joins now passes these bytes to sward_load_edits(). */
  size_t byte_count = 0;
  check_result(field, sward_save_edits(field, NULL, 0, &byte_count));
  void *buffer = malloc(byte_count);
  if (!buffer) return EXIT_FAILURE;
  check_result(field, sward_save_edits(field, buffer, byte_count, &byte_count));
  printf("saved %lu bytes of edits\n", (unsigned long)byte_count);
  free(buffer);
  sward_destroy(field);
  return EXIT_SUCCESS;
}
