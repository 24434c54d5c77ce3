/* A triangle mesh whose area is parameterised by one integer coordinate, in an order that keeps neighbours together. */
#ifndef SWARD_CORE_SURFACE_SURFACE_H
#define SWARD_CORE_SURFACE_SURFACE_H

#include "core/base/shader_types.h"
#include "core/gpu/command_list.h"

/* This, SwSurfaceVertex and SwardSurfacePart have the layout that shaders/passes/place_on_surface.wgsl reads. The edge
 * between the first two vertices is the longest. */
typedef struct SwSurfaceTriangle {
  uint32_t vertex_indices[3];
  uint32_t first_area_unit; /* within its part */
} SwSurfaceTriangle;

typedef struct SwSurfaceVertex {
  float position[3]; /* relative to the surface's origin */
  int8_t normal[3], winter;
  float uv[2];
  uint8_t sqrt_colour[3], density, splat[4];
} SwSurfaceVertex;

typedef struct SwBox {
  float min[3], max[3];
} SwBox;

typedef struct SwSurfaceBounds {
  SwBox positions, normals;
} SwSurfaceBounds;

/* The maps before SW_SURFACE_COLOUR_MAP share one texture. */
typedef enum SwSurfaceMapIndex {
  SW_SURFACE_DENSITY_MAP,
  SW_SURFACE_SPLAT_MAP,
  SW_SURFACE_WINTER_MAP,
  SW_SURFACE_COLOUR_MAP, /* holds the square root of the linear colour */
  SW_SURFACE_MAP_COUNT
} SwSurfaceMapIndex;

typedef struct SwSurfaceMap {
  const uint8_t *rgba;    /* null if the map is absent */
  SwTextureRegion region; /* in its texture; empty if the map is absent */
} SwSurfaceMap;

struct SwardSurface {
  SwardAllocator allocator;
  SwardPoint origin;
  double area_unit_m2;
  /* These three are consecutive in memory, so that one upload has them all. A triangle with no density has no area
   * units, and serves only queries. */
  SwSurfaceTriangle *triangles;
  SwSurfaceVertex *vertices;
  SwardSurfacePart *parts;
  /* The triangles of each part form an implicit k-d tree. A node of two or more is split at `(first + end) / 2`, and
   * that is also the index of its bounds. */
  SwSurfaceBounds *node_bounds;
  uint32_t triangle_count, vertex_count, part_count;
  SwSurfaceMap maps[SW_SURFACE_MAP_COUNT];
  uint32_t map_flags; /* the SwardMap bits of what the maps or the vertices provide */
  float normal_alignment;
  bool is_radial;
};

/* A node of a part's tree, or a piece of one triangle. */
typedef struct SwSurfaceNode {
  uint32_t part_index, first_triangle, end_triangle;
  SwSurfaceBounds bounds;
  SwardSubTriangle area; /* the node's area units; the corners are set only within one triangle */
} SwSurfaceNode;

SwSurfaceNode sw_get_surface_root(const SwardSurface *surface, uint32_t part_index);

/* `node` must have two or more triangles, or two or more area units. */
SwSurfaceNode sw_get_surface_child(const SwardSurface *surface, const SwSurfaceNode *node, bool is_second);

/* Returns the first area unit of triangle `index` of `part`, or the part's unit count if `index` is its end. */
static inline uint32_t sw_get_first_area_unit(const SwardSurface *surface, const SwardSurfacePart *part,
                                              uint32_t index) {
  return index < part->end_triangle ? surface->triangles[index].first_area_unit : part->unit_count;
}

/* Returns the bounds of the tree node that has the triangles from `first` up to `end`. */
SwSurfaceBounds sw_get_surface_node_bounds(const SwardSurface *surface, uint32_t first, uint32_t end);

/* Returns the bounding box of three points. */
SwBox sw_get_triangle_box(float points[3][3]);

/* Sorts a part's triangles into a k-d tree, and fills its `node_bounds`. It overwrites their `first_area_unit`. */
void sw_build_surface_tree(SwardSurface *surface, const SwardSurfacePart *part);

/* Adapts a compiled layer's grid to the surface's area units. */
void sw_fit_layer_to_surface(const SwardSurface *surface, SwardLayer *layer, SwardMaterialUniforms *material);

#endif
