/* The parts of each flower species in the procedural atlases. Units are those of curve.h. */
#ifndef SWARD_CORE_BUILTIN_ATLAS_FLOWER_TABLE_H
#define SWARD_CORE_BUILTIN_ATLAS_FLOWER_TABLE_H

#include "core/builtin/atlas/stroke_rasterizer.h"

/* The first eight are also the cell indices of the atlas "flowers". */
typedef enum SwFlowerType {
  SW_FLOWER_DAISY,
  SW_FLOWER_BUTTERCUP,
  SW_FLOWER_CLOVER,
  SW_FLOWER_CORNFLOWER,
  SW_FLOWER_POPPY,
  SW_FLOWER_HEATHER,
  SW_FLOWER_PLUME,
  SW_FLOWER_WHEAT,
  SW_FLOWER_KNAPWEED,
  SW_FLOWER_TYPE_COUNT,
} SwFlowerType;

/* A ring of petals. */
typedef struct SwWhorl {
  const SwStrokeStyle *style;
  int petal_count;
  float length;
  float elevation;    /* the petals' angle above the flower's plane */
  float axial_offset; /* of their roots, along the flower's axis */
  int lobe_count;     /* additional strokes that fan out beside each petal */
} SwWhorl;

/* An ellipsoid on the flower's axis. */
typedef struct SwEllipsoid {
  const SwStrokeStyle *style;
  float half_length, axial_offset;
} SwEllipsoid;

/* The parts are listed from front to back. A part with a null style is absent. */
typedef struct SwFlowerSpecies {
  float head_radius;   /* the margin that the head needs around the stem's tip */
  float tilt_range[2]; /* the minimum and maximum angle of the head's axis, from up towards the viewer */
  int branch_count;    /* each branch has a smaller head */
  float branch_length;
  SwEllipsoid eye;
  SwWhorl whorls[3];
  SwEllipsoid calyx;
  SwSideStrokes florets[2]; /* on the stem and its branches */
  SwSideStrokes leaves[2];  /* on the stem only */
  const SwStrokeStyle *stem;
} SwFlowerSpecies;

extern const SwFlowerSpecies *const sw_flower_species[SW_FLOWER_TYPE_COUNT];

#endif
