/* Statistics and comparisons of rendered images. */
#ifndef SWARD_TESTS_SUPPORT_GPU_IMAGE_CHECKS_H
#define SWARD_TESTS_SUPPORT_GPU_IMAGE_CHECKS_H

#include "offscreen/renderer.h"

/* A bit mask that selects pixels. PIXELS_GROUND includes the sky. */
typedef enum PixelClass { PIXELS_GROUND = 1, PIXELS_PLANTS = 2, PIXELS_ALL = 3 } PixelClass;

typedef struct MeanColour {
  float rgb[3], luminance;
} MeanColour;

static inline size_t get_pixel_count(LinearImage image) { return (size_t)image.width * image.height; }
static inline bool is_plant_pixel(LinearImage image, size_t pixel_index) { return image.pixels[pixel_index][3] > 0; }

/* Returns the mean colour of the pixels of `pixel_class`. Fails if there are none. */
MeanColour compute_mean_colour(LinearImage image, PixelClass pixel_class);

/* Returns the number of pixels whose alpha is > 0. */
uint32_t count_plant_pixels(LinearImage image);

/* Returns the rows [`first_row`, `end_row`) as an image that aliases the pixels of `image`. */
LinearImage crop_rows(LinearImage image, uint32_t first_row, uint32_t end_row);

/* Returns the fraction of pixels in which any RGB channel differs by more than `tolerance`. */
double get_changed_fraction(LinearImage a, LinearImage b, float tolerance);

/* Returns whether any channel differs by more than `tolerance`. */
bool colours_differ(const float a[3], const float b[3], float tolerance);

#endif
