/* Statistics and comparisons of rendered images. */
#include "support/gpu/image_checks.h"

#include "support/assertions.h"

#include <math.h>

MeanColour compute_mean_colour(LinearImage image, PixelClass pixel_class) {
  double sum[3] = {}, count = 0;
  for (size_t i = 0; i < get_pixel_count(image); i++) {
    if (!(pixel_class & (is_plant_pixel(image, i) ? PIXELS_PLANTS : PIXELS_GROUND))) continue;
    for (int channel = 0; channel < 3; channel++) sum[channel] += image.pixels[i][channel];
    count++;
  }
  assert_true(count > 0);
  MeanColour mean = {{(float)(sum[0] / count), (float)(sum[1] / count), (float)(sum[2] / count)}, 0};
  mean.luminance = compute_luminance(mean.rgb);
  return mean;
}

uint32_t count_plant_pixels(LinearImage image) {
  uint32_t count = 0;
  for (size_t i = 0; i < get_pixel_count(image); i++) count += is_plant_pixel(image, i);
  return count;
}

LinearImage crop_rows(LinearImage image, uint32_t first_row, uint32_t end_row) {
  return (LinearImage){image.pixels + (size_t)first_row * image.width, image.width, end_row - first_row};
}

bool colours_differ(const float a[3], const float b[3], float tolerance) {
  return fabsf(a[0] - b[0]) > tolerance || fabsf(a[1] - b[1]) > tolerance || fabsf(a[2] - b[2]) > tolerance;
}

double get_changed_fraction(LinearImage a, LinearImage b, float tolerance) {
  assert_int_equal(get_pixel_count(a), get_pixel_count(b));
  double changed_count = 0;
  for (size_t i = 0; i < get_pixel_count(a); i++) changed_count += colours_differ(a.pixels[i], b.pixels[i], tolerance);
  return changed_count / (double)get_pixel_count(a);
}
