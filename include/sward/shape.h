/* Shapes on the ground: the outlines of exclusions, and the brushes of edits. */
#ifndef SWARD_SHAPE_H
#define SWARD_SHAPE_H

#include "terrain.h"

#define SWARD_MAX_SHAPE_POINTS 1000000 /* of a polygon; a mesh may have as many triangles */

typedef enum SwardGroundShapeKind {
  SWARD_SHAPE_BOX,     /* `centre`, `half_x_m`, `half_z_m` and `yaw_rad` */
  SWARD_SHAPE_POLYGON, /* `points`, in either winding order, convex or not, filled by the even-odd rule */
  SWARD_SHAPE_MESH,    /* the footprint of `mesh`: the union of its triangles, projected along the field's y */
} SwardGroundShapeKind;

/* An outline on the ground. Positions are in the host's coordinates, and a call copies what it needs of the arrays.
 *
 * On terrain, heights are ignored. On a surface, which may have several floors, the shape covers the heights from its
 * lowest to its highest point, extended both ways by `half_y_m`. */
typedef struct SwardGroundShape {
  SwardGroundShapeKind kind;
  SwardPoint centre;
  float half_x_m, half_z_m;
  float yaw_rad; /* about the field's y, from its z towards its x */
  const SwardPoint *points;
  uint32_t point_count;
  SwardTriangles mesh;
  float margin_m; /* moves the outline outwards, or inwards if negative; -100 to 100 */
  float half_y_m; /* 0 selects 1 m */
} SwardGroundShape;

#endif
