/* The look that the tests of edits share. */
#ifndef SWARD_TESTS_SUPPORT_UNIFORM_LOOK_H
#define SWARD_TESTS_SUPPORT_UNIFORM_LOOK_H

#include "support/assertions.h"

/* Sets one layer of blades, 100 per square metre and 0.5 m tall at any growth. */
static inline void set_uniform_look(SwardField *field) {
  SwardLook *look = nullptr;
  assert_ok(sward_look_create(nullptr, &look));
  assert_ok(sward_look_set_text(look, "layers.0.form", "blades"));
  assert_ok(sward_look_set_number(look, "layers.0.density", 100));
  assert_ok(sward_look_set_number(look, "layers.0.height", 0.5));
  assert_ok(sward_look_set_number(look, "layers.0.growth.height", 0));
  assert_ok(sward_look_set_number(look, "field.growth", 1));
  assert_ok(sward_set_look(field, look));
  sward_look_destroy(look);
}

#endif
