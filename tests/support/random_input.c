#include "support/random_input.h"

#include "common/camera.h"
#include "support/assertions.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

double random_between(Random *random, double min, double max) {
  random->state = random->state * 6364136223846793005u + 1442695040888963407u;
  return min + (max - min) * ldexp((double)(random->state >> 11u), -53);
}

static bool random_bool(Random *random, double probability) { return random_between(random, 0, 1) < probability; }

static double random_with_extremes(Random *random, double min, double max) {
  if (random_bool(random, 0.5)) return random_bool(random, 0.5) ? min : max;
  return min > 0 ? min * pow(max / min, random_between(random, 0, 1)) : random_between(random, min, max);
}

static void set_random_choice(Random *random, SwardLook *look, const char *path, const char *choices) {
  char choice[SWARD_MAX_TEXT];
  int choice_count = 0;
  for (const char *cursor = choices; *cursor; cursor += *cursor == '|') {
    const size_t length = strcspn(cursor, "|");
    if (random_bool(random, 1.0 / ++choice_count)) (void)snprintf(choice, sizeof choice, "%.*s", (int)length, cursor);
    cursor += length;
  }
  assert_ok(sward_look_set_text(look, path, choice));
}

static void set_random_value(Random *random, SwardLook *look, const char *path, const SwardParam *param) {
  if (param->choices) {
    set_random_choice(random, look, path, param->choices);
    return;
  }
  SwardValue value;
  assert_ok(sward_look_get(look, path, &value));
  double *numbers = value.numbers;
  for (uint32_t i = 0; i < value.count; i++) numbers[i] = random_with_extremes(random, param->min, param->max);
  if (param->type == SWARD_PARAM_INTEGER) numbers[0] = round(numbers[0]);
  if (param->type == SWARD_PARAM_RANGE)
    memcpy(numbers, (double[]){fmin(numbers[0], numbers[1]), fmax(numbers[0], numbers[1])}, 2 * sizeof *numbers);
  assert_ok(sward_look_set(look, path, &value));
}

void randomize_look(Random *random, SwardLook *look) {
  assert_ok(sward_look_load_preset(look, "none"));
  const uint32_t layer_count = random_bool(random, 0.05) ? SWARD_MAX_LAYERS : (uint32_t)random_between(random, 1, 4);
  const double probability = random_between(random, 0.05, 0.6);
  const SwardParam *param;
  for (uint32_t i = 0; (param = sward_param(i)); i++) {
    if (!param->forms && random_bool(random, probability)) set_random_value(random, look, param->name, param);
    for (uint32_t layer = 0; param->forms && layer < layer_count; layer++) {
      const bool applies_to_form = param->forms & (1u << sward_look_layer_form(look, layer));
      /* Rules are set less often, because random ones usually exclude every plant. */
      const bool is_rule = strncmp(param->name, "rules.", strlen("rules.")) == 0;
      if (strcmp(param->name, "form") != 0 &&
          !(applies_to_form && random_bool(random, is_rule ? probability / 4 : probability)))
        continue;
      char path[96];
      (void)snprintf(path, sizeof path, "layers.%u.%s", layer, param->name);
      set_random_value(random, look, path, param);
    }
  }
}

static bool sample_hills(void *user, const SwardPatch *patch) {
  (void)user;
  for (size_t i = 0; i < (size_t)patch->size * patch->size; i++) {
    const size_t row = i / patch->size;
    const double x_m = patch->x_m + (double)(i % patch->size) * patch->step_x_m,
                 z_m = patch->z_m + (double)row * patch->step_z_m;
    const float wave = (float)(sin(x_m / 31) * sin(z_m / 43));
    patch->height_m[i] = wave > 0.95f ? NAN : wave < -0.95f ? INFINITY : 20 * wave * wave * wave;
    /* The map values exceed [0, 1] on purpose. */
    const float weight = wave > 0.9f ? NAN : 0.7f + wave;
    if (patch->mask) patch->mask[i] = weight;
    if (patch->winter) patch->winter[i] = 1 - weight;
    for (size_t k = 0; patch->colour && k < 3; k++) patch->colour[3 * i + k] = weight;
    for (size_t k = 0; patch->splat && k < 4; k++) patch->splat[4 * i + k] = weight;
  }
  return true;
}

SwardTerrain make_random_terrain(Random *random) {
  SwardTerrain terrain = sward_terrain_default();
  terrain.sample = random_bool(random, 0.6) ? sample_hills : nullptr;
  terrain.maps = (uint32_t)random_between(random, 0, 16);
  terrain.split = (SwardSplit)random_between(random, 0, 3);
  terrain.occludes = random_bool(random, 0.5);
  if (random_bool(random, 0.5)) terrain.step_m = (float)random_with_extremes(random, 0.01, 64);
  return terrain;
}

SwardFrame make_random_frame(Random *random, SwardPoint *eye) {
  const double stride_m = random_bool(random, 0.7) ? 5 : random_with_extremes(random, 100, 1e7);
  eye->x += random_between(random, -stride_m, stride_m);
  eye->z += random_between(random, -stride_m, stride_m);
  eye->y = random_bool(random, 0.7) ? random_between(random, 0, 8) : random_with_extremes(random, -30, 3000);
  CameraPose pose = {.position = *eye, .heading_deg = (float)random_between(random, 0, 360)};
  pose.pitch_deg =
      (float)(random_bool(random, 0.7) ? random_between(random, -50, 0) : random_with_extremes(random, -90, 90));
  pose.fov_y_deg = random_bool(random, 0.6) ? 60 : (float)random_with_extremes(random, 0.1, 179);
  const uint32_t width = random_bool(random, 0.6) ? 1920 : (uint32_t)random_with_extremes(random, 1, 16384);
  const uint32_t height = random_bool(random, 0.6) ? 1080 : (uint32_t)random_with_extremes(random, 1, 16384);
  SwardFrame frame = {camera_create_perspective(&pose, width, height, 0.05f, INFINITY),
                      random_with_extremes(random, -1e9, 1e9)};
  if (random_bool(random, 0.2)) {
    const float *view = frame.eye.view_from_world;
    frame.eye = camera_create_sun_orthographic(*eye, (float[]){view[2], view[6], view[10]},
                                               (float)random_with_extremes(random, 0.1, 10000), 5000, 0, height);
  }
  return frame;
}
