/* Fixture helpers for the tests of trampling, edits, props and clouds. */
#include "support/gpu/interaction.h"

const char FLOWER_MESH[] = "daisy";
const char *const INTERACTIVE_PLANTS[] = {"blades", "tufts", "cards", FLOWER_MESH, nullptr};

void setup_prop_layer(const char *mesh, const char *assignments) {
  setup_single_layer("blades", "");
  set_look_params(
      ".form=props .mesh.name=%s .density=0.1 .height=1 .height_jitter=0 .width_jitter=0 .lean=0 .root_depth=0 "
      ".reach=60 .rules.slope=0,90 .colour.jitter=0 .light.translucency=0 %s",
      mesh, assignments);
}

void setup_interactive_layer(const char *plant, const char *assignments) {
  if (plant == FLOWER_MESH)
    setup_prop_layer(plant, ".soft=1 .sway=1 .height=0.6");
  else
    setup_single_layer(plant, "");
  set_look_params(".density=16 .lean=0 %s", assignments);
}

OffscreenFrame apply_uniform_light(OffscreenFrame params) {
  params.light = (SwardLight){.to_sun = {0, 1, 0}, .sky = {PI, PI, PI}, .ground = {PI, PI, PI}};
  return params;
}

double get_distance_to_segment_m(SwardPoint point, SwardPoint from, SwardPoint to) {
  const double segment_x = to.x - from.x, segment_z = to.z - from.z, x = point.x - from.x, z = point.z - from.z;
  const double fraction =
      fmin(fmax((x * segment_x + z * segment_z) / fmax(segment_x * segment_x + segment_z * segment_z, 1e-12), 0), 1);
  return hypot(x - fraction * segment_x, z - fraction * segment_z);
}

SwardEdit make_stroke(SwardEditKind kind, SwardPoint from, SwardPoint to, float radius_m) {
  SwardEdit edit = sward_edit_default(kind);
  edit.from = from;
  edit.to = to;
  edit.radius_m = radius_m;
  edit.softness = 0;
  return edit;
}

void apply_edit(SwardEdit edit) {
  if (sward_edit(fixture.field, &edit, nullptr)) fail_msg("%s", sward_error(fixture.field));
}
