/* Image metrics that keep a speed comparison fair. They match those of the baselines in bench/baselines. */
#ifndef SWARD_BENCH_IMAGE_METRICS_H
#define SWARD_BENCH_IMAGE_METRICS_H

#include "common/image.h"

typedef struct ImageMetrics {
  double coverage; /* the fraction of pixels that differ from the background; less grass lowers it */
  /* For each third of those pixels in row-major order: the mean absolute luma difference to the next pixel, divided by
   * the mean luma. Coarser grass lowers it. */
  double detail[3];
} ImageMetrics;

/* `image` and `background` must have the same size. */
ImageMetrics compute_image_metrics(const Image *image, const Image *background);

/* Returns the mean absolute luma difference between horizontally adjacent blocks in the lower part of `image`, divided
 * by the blocks' mean luma. Flatter light and shade between clumps lowers it. */
double compute_relief(const Image *image);

#endif
