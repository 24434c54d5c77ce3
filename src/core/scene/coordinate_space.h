/* Conversions between the host's coordinates and field space: metres, with y up. */
#ifndef SWARD_CORE_SCENE_COORDINATE_SPACE_H
#define SWARD_CORE_SCENE_COORDINATE_SPACE_H

#include "sward/sward.h"

/* Fails unless the origin is finite and the axes are orthogonal, with one length from 1e-6 to 1e6. */
[[nodiscard]] SwardResult sw_validate_space(const SwardSpace *space, SwardMessage *out_error);

/* Returns the length of one metre in the host's units. */
double sw_get_units_per_metre(const SwardSpace *space);

/* Returns a camera that sees field space as `camera` sees the host's coordinates. */
SwardCamera sw_transform_camera_to_field(const SwardSpace *space, const SwardCamera *camera);

/* Rotate `direction` in place, and preserve its length. */
void sw_rotate_to_field(const SwardSpace *space, float direction[3]);
void sw_rotate_to_host(const SwardSpace *space, float direction[3]);

/* Writes the field's axes as the first three unit columns, and the units per metre as the last element. The other
 * elements are not written. */
void sw_get_host_from_field(const SwardSpace *space, float host_from_field[16]);

#endif
