/* Fixture helpers for the tests of trampling, edits, props and clouds. */
#ifndef SWARD_TESTS_SUPPORT_GPU_INTERACTION_H
#define SWARD_TESTS_SUPPORT_GPU_INTERACTION_H

#include "support/gpu/fixture.h"

#include <sward/play.h>

/* The plants that respond to trampling and edits: each grass form and a flower mesh, terminated by null. */
extern const char *const INTERACTIVE_PLANTS[];

/* The name of the prop mesh in INTERACTIVE_PLANTS. It compares equal to that element as a pointer. */
extern const char FLOWER_MESH[];

/* As setup_single_layer(), with vertical props of `mesh`: 0.1 per square metre, 1 m tall, unaffected by wind. */
void setup_prop_layer(const char *mesh, const char *assignments);

/* As setup_single_layer(), with an element of INTERACTIVE_PLANTS: vertical, 0.6 m tall, 16 per square metre. */
void setup_interactive_layer(const char *plant, const char *assignments);

/* Returns `params` with a uniform ambient light in which a pixel's value equals its albedo. */
OffscreenFrame apply_uniform_light(OffscreenFrame params);

/* Returns the magnitude of the plant's bend. */
static inline float get_bend_rad(const SwardPlant *plant) { return hypotf(plant->bend_rad[0], plant->bend_rad[1]); }

/* Returns the horizontal distance from `point` to the segment between `from` and `to`. */
double get_distance_to_segment_m(SwardPoint point, SwardPoint from, SwardPoint to);

/* Returns the default edit of `kind` along a segment, with a hard edge. */
SwardEdit make_stroke(SwardEditKind kind, SwardPoint from, SwardPoint to, float radius_m);

/* Applies `edit` to the fixture's field. */
void apply_edit(SwardEdit edit);

#endif
