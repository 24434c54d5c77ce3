/* The radiance of the clear sky, and the light and fog that are derived from it. */
#ifndef SWARD_APPS_RENDERER_SKY_H
#define SWARD_APPS_RENDERER_SKY_H

#include <sward/sward.h>

constexpr int SKY_COLUMNS = 24; /* from the sun's azimuth to the opposite one */
constexpr int SKY_ROWS = 32;    /* from the horizon to the zenith, spaced by the square root of the elevation */

/* All values include the exposure: a sunlit white surface has a radiance of about 1. */
typedef struct Sky {
  float radiance[SKY_ROWS][SKY_COLUMNS][3];
  float cloud_sun_irradiance[3]; /* at the height of the clouds */
  SwardLight light;              /* its cascades and fog density are not set */
} Sky;

/* Computes `sky` for a sun direction. `exposure_ev` is in stops above the automatic exposure. */
void sky_compute(Sky *sky, float sun_azimuth_deg, float sun_elevation_deg, float exposure_ev);

#endif
