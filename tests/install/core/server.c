/* Edits and queries the default look's grass without a GPU. Exits with 0 if a removal at the origin regrows. */
#include <sward/play.h>

#include <stdio.h>

int main(void) {
  SwardField *field = NULL;
  SwardEdit edit = sward_edit_default(SWARD_EDIT_REMOVE);
  edit.regrow_s = 10;
  SwardGrassAt removed = {0}, regrown = {0};
  if (sward_create(NULL, 1, &field) || sward_update(field, &(SwardFrame){.seconds = 0}) ||
      sward_edit(field, &edit, NULL) || sward_grass_at(field, 0, 0, &removed) ||
      sward_update(field, &(SwardFrame){.seconds = 20}) || sward_grass_at(field, 0, 0, &regrown))
    fprintf(stderr, "%s\n", sward_error(field));
  sward_destroy(field);
  return removed.density == 0 && regrown.density > 0 ? 0 : 1;
}
