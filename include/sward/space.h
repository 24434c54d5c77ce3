/* The transform between a field and the host's world, for any axes, handedness, units and origin.
 *
 * Field space is in metres, with y up. Terrain, surfaces, rectangles, and every member whose name ends in `_m` are in
 * field space. Cameras, the light, and every SwardPoint passed to a field are in the host's coordinates. By default the
 * two are the same. */
#ifndef SWARD_SPACE_H
#define SWARD_SPACE_H

#include "base.h"

typedef enum SwardUp { SWARD_UP_Y, SWARD_UP_Z } SwardUp;

typedef struct SwardSpace {
  SwardPoint origin; /* the field's origin, in the host's coordinates */
  /* One metre along the field's x, y and z, in the host's coordinates. The axes must be orthogonal and have one length,
   * from 1e-6 to 1e6. Either handedness is valid. */
  SwardPoint axes[3];
  bool left_handed; /* orthographic cameras face +z in view space, not -z */
} SwardSpace;

/* Returns the space of a host with the given up axis. With z up, the field's x, y and z are the host's x, z and y. */
SWARD_API SwardSpace sward_space(SwardUp up, double units_per_metre);

/* Convert a point between the host's coordinates and field space. A null `space` is the identity. */
SWARD_API SwardPoint sward_to_field(const SwardSpace *space, SwardPoint point);
SWARD_API SwardPoint sward_to_host(const SwardSpace *space, SwardPoint point_m);

#endif
