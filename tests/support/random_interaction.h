/* Seeded random edits and trampling for property tests. All of it is valid. */
#ifndef SWARD_TESTS_SUPPORT_RANDOM_INTERACTION_H
#define SWARD_TESTS_SUPPORT_RANDOM_INTERACTION_H

#include "support/assertions.h"
#include "support/random_input.h"

#include <math.h>
#include <sward/play.h>

static inline SwardPoint make_random_point_near(Random *random, SwardPoint centre) {
  centre.x += random_between(random, -10, 10);
  centre.y = random_between(random, -2, 2);
  centre.z += random_between(random, -10, 10);
  return centre;
}

/* Applies an edit and a stamp near `eye`, and replaces the tramplers. */
static inline void apply_random_interaction(Random *random, SwardField *field, SwardPoint eye) {
  SwardEdit edit = sward_edit_default((SwardEditKind)random_between(random, 0, SWARD_EDIT_WET + 1));
  edit.from = make_random_point_near(random, eye);
  edit.to = make_random_point_near(random, eye);
  edit.radius_m = (float)exp2(random_between(random, -10, 3));
  edit.softness = (float)round(random_between(random, 0, 2)) / 2;
  edit.strength = (float)round(random_between(random, 0, 2)) / 2;
  edit.height_m = (float)round(random_between(random, 0, 8)) / 4;
  edit.regrow_s = (float)floor(exp2(random_between(random, -10, 23)));
  assert_ok(sward_edit(field, &edit, nullptr));
  assert_ok(sward_stamp(field, make_random_point_near(random, eye), (float)exp2(random_between(random, -10, 4))));

  SwardTrampler tramplers[4];
  const uint32_t count = (uint32_t)random_between(random, 0, 5);
  for (uint32_t i = 0; i < count; i++) {
    tramplers[i] = (SwardTrampler){.a = make_random_point_near(random, eye), .id = i};
    tramplers[i].b = i % 2 ? tramplers[i].a : make_random_point_near(random, eye);
    tramplers[i].radius_m = (float)exp2(random_between(random, -10, 4));
  }
  assert_ok(sward_set_tramplers(field, tramplers, count));
}

#endif
