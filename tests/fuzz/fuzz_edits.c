/* Fuzzes serialised edits, with a valid CRC. A buffer is either rejected with no change, or can be used and saved
 * again. */
#include "fuzz/fuzz.h"
#include "support/saved_edits.h"

#include <math.h>
#include <sward/backend.h>

/* One input in this many is followed by an update, which takes as long as hundreds of loads. */
enum { UPDATE_INTERVAL = 256 };

static void update_field(SwardField *field) {
  static SwardFrame frame = {.eye = {.position = {0, 2, 0},
                                     .view_from_world = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1},
                                     .clip_from_view = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, -1, 0, 0, 0.1f, 0},
                                     .height_px = 64}};
  SwardCommandList plan;
  frame.seconds++;
  REQUIRE(sward_record_update(field, &frame, &plan) == SWARD_OK);
}

static void edit_and_query(SwardField *field) {
  for (SwardEditKind kind = SWARD_EDIT_CUT; kind <= SWARD_EDIT_WET; kind++) {
    SwardEdit edit = sward_edit_default(kind);
    edit.radius_m = 0.15f;
    edit.strength = 0.5f;
    float cut_m3 = NAN;
    SwardGrassAt grass;
    REQUIRE(sward_edit(field, &edit, &cut_m3) == SWARD_OK && cut_m3 >= 0 && cut_m3 < 1);
    REQUIRE(sward_grass_at(field, 0, 0, &grass) == SWARD_OK);
    REQUIRE(grass.height_m >= 0 && grass.height_m < 1 && grass.density >= 0 && grass.density < 1000);
  }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static SwardField *field;
  if (!field) {
    REQUIRE(!sward_create(nullptr, 1, &field) && !sward_set_preset(field, "blades") &&
            !sward_attach_backend(field, &(SwardBackendDesc){}));
    update_field(field);
  }
  SwardEdit initial_edit = sward_edit_default(SWARD_EDIT_REMOVE);
  initial_edit.from = initial_edit.to = (SwardPoint){1, 0, 1};
  initial_edit.radius_m = 0.1f;
  REQUIRE(!sward_clear_edits(field) && !sward_edit(field, &initial_edit, nullptr));

  const SavedEdits previous = save_edits(field), input = {copy_of(data, size, size == 0), size};
  recompute_crc(input);
  const SwardResult result = sward_load_edits(field, input.bytes, size);
  const SavedEdits current = save_edits(field);
  if (result) {
    REQUIRE(result == SWARD_ERROR_FORMAT);
    REQUIRE(current.size == previous.size && memcmp(current.bytes, previous.bytes, current.size) == 0);
  } else {
    size_t resaved_size = 0;
    REQUIRE((current.size <= size || input.bytes[4] == 1) &&
            sward_load_edits(field, current.bytes, current.size) == SWARD_OK);
    REQUIRE(sward_save_edits(field, nullptr, 0, &resaved_size) == SWARD_OK && resaved_size == current.size);
    edit_and_query(field);
    if (input.bytes[size - 1] % UPDATE_INTERVAL == 0) update_field(field);
  }
  free(input.bytes);
  free(previous.bytes);
  free(current.bytes);
  return 0;
}
