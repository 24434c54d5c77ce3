/* Computes ground scales. PROJ receives only the projection and the ellipsoid, because the CRS of a file can name grid
 * files that a transformation would open. */
#include "io/raster/georeference.h"

#include "common/math.h"

#include <cpl_string.h>
#include <ogr_srs_api.h>
#include <proj.h>
#include <string.h>

constexpr double MAX_CELL_DEGREES = 0.02; /* slightly more than one minute of arc */
/* A survey projection, such as UTM, is designed to be within this of true scale, so its cells keep their round size. */
constexpr double MAX_NOMINAL_SCALE_ERROR = 0.001;
constexpr double DIFFERENCE_STEP_M = 10;

void georeference_release(Georeference *georeference) {
  if (georeference->crs) OSRRelease(georeference->crs);
  *georeference = (Georeference){};
}

bool georeference_is_in_degrees(const Georeference *georeference) {
  if (georeference->crs) return OSRIsGeographic(georeference->crs);
  const double *transform = georeference->map_from_pixel;
  return hypot(transform[1], transform[4]) < MAX_CELL_DEGREES && fabs(transform[0]) <= 360 &&
         fabs(transform[3]) <= 90.5;
}

double georeference_get_unit_m(const Georeference *georeference) {
  return georeference->crs && !OSRIsGeographic(georeference->crs) ? OSRGetLinearUnits(georeference->crs, nullptr) : 1;
}

/* Writes the ground length of one angular unit eastwards and northwards, from the prime-vertical and meridional radii
 * of curvature of the ellipsoid. A null `crs` means WGS 84 in degrees. */
static void get_angular_unit_length_m(OGRSpatialReferenceH crs, double latitude, double ground_m[2]) {
  const double unit_rad = crs ? OSRGetAngularUnits(crs, nullptr) : RADIANS_PER_DEGREE;
  const double radius_m = crs ? OSRGetSemiMajor(crs, nullptr) : SRS_WGS84_SEMIMAJOR;
  const double axis_ratio = crs ? OSRGetSemiMinor(crs, nullptr) / radius_m : 1 - 1 / SRS_WGS84_INVFLATTENING;
  const double sin_latitude = sin(latitude * unit_rad),
               w_squared = 1 - (1 - axis_ratio * axis_ratio) * sin_latitude * sin_latitude;
  ground_m[0] = unit_rad * radius_m / sqrt(w_squared) * cos(latitude * unit_rad);
  ground_m[1] = unit_rad * radius_m * axis_ratio * axis_ratio / (w_squared * sqrt(w_squared));
}

/* Returns whether a token of a PROJ string is a parameter of the projection or the ellipsoid that names no file. */
static bool is_projection_token(const char *token) {
  static const char *const word_keys[] = {"+proj=", "+ellps=", "+units=", "+axis=", "+sweep=", "+o_proj="};
  if (STARTS_WITH(token, "+proj=pipeline")) return false;
  for (size_t i = 0; i < ARRAY_LENGTH(word_keys); i++)
    if (STARTS_WITH(token, word_keys[i])) return true;
  const char *value = strchr(token, '=');
  return !value || (CPLGetValueType(value + 1) != CPL_VALUE_STRING && !strstr(token, "grid") &&
                    !strstr(token, "file") && !strstr(token, "init") && !strstr(token, "model"));
}

/* Returns the operation from longitude and latitude in radians to the map coordinates of `crs`, or null. */
static PJ *create_projection(PJ_CONTEXT *context, OGRSpatialReferenceH crs) {
  char *exported = nullptr, definition[2048] = "";
  (void)OSRExportToProj4(crs, &exported);
  char **tokens = CSLTokenizeString2(exported ? exported : "", " ", 0);
  for (int i = 0; tokens && tokens[i]; i++) {
    const char *token = tokens[i];
    if (STARTS_WITH(token, "+datum="))
      token = CPLSPrintf("+a=%.17g +b=%.17g", OSRGetSemiMajor(crs, nullptr), OSRGetSemiMinor(crs, nullptr));
    else if (!is_projection_token(token))
      continue;
    CPLStrlcat(definition, token, sizeof definition);
    CPLStrlcat(definition, " ", sizeof definition);
  }
  CSLDestroy(tokens);
  CPLFree(exported);
  return definition[0] ? proj_create(context, definition) : nullptr;
}

/* Unprojects a map position to geocentric coordinates, which have no singularity at the poles or the antimeridian. */
static void unproject_to_geocentric(PJ *projection, OGRSpatialReferenceH crs, double x, double y, double out_m[3]) {
  const PJ_LP angles = proj_trans(projection, PJ_INV, proj_coord(x, y, 0, 0)).lp;
  const double semi_major_m = OSRGetSemiMajor(crs, nullptr), axis_ratio = OSRGetSemiMinor(crs, nullptr) / semi_major_m;
  const double radius_m = semi_major_m / hypot(cos(angles.phi), axis_ratio * sin(angles.phi));
  out_m[0] = radius_m * cos(angles.phi) * cos(angles.lam);
  out_m[1] = radius_m * cos(angles.phi) * sin(angles.lam);
  out_m[2] = radius_m * axis_ratio * axis_ratio * sin(angles.phi);
}

/* Writes the ground vector of one map unit along each map axis, by central differences. It is NaN on failure. */
static void measure_map_axes(OGRSpatialReferenceH crs, const double position[2], double step, double out_axes_m[2][3]) {
  PJ_CONTEXT *context = proj_context_create();
  proj_log_level(context, PJ_LOG_NONE);
  (void)proj_context_set_enable_network(context, 0);
  PJ *projection = create_projection(context, crs);
  for (int axis = 0; axis < 2; axis++) {
    const double step_x = axis == 0 ? step : 0, step_y = step - step_x;
    double start_m[3] = {NAN, NAN, NAN}, end_m[3] = {};
    if (projection) {
      unproject_to_geocentric(projection, crs, position[0] - step_x, position[1] - step_y, start_m);
      unproject_to_geocentric(projection, crs, position[0] + step_x, position[1] + step_y, end_m);
    }
    for (int i = 0; i < 3; i++) out_axes_m[axis][i] = (end_m[i] - start_m[i]) / (2 * step);
  }
  proj_destroy(projection);
  proj_context_destroy(context);
}

static double compute_dot_product(const double a[3], const double b[3]) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

bool georeference_get_ground_from_map(const Georeference *georeference, const double position[2],
                                      double out_matrix[2][2]) {
  OGRSpatialReferenceH crs = georeference->crs;
  const double unit_m = georeference_get_unit_m(georeference);
  double unit_lengths_m[2] = {unit_m, unit_m};
  if (georeference_is_in_degrees(georeference)) get_angular_unit_length_m(crs, position[1], unit_lengths_m);
  memcpy(out_matrix, (double[2][2]){{unit_lengths_m[0], 0}, {0, unit_lengths_m[1]}}, sizeof(double[2][2]));
  if (!crs || !OSRIsProjected(crs)) return true;

  double axes_m[2][3];
  measure_map_axes(crs, position, DIFFERENCE_STEP_M / unit_m, axes_m);
  const double y_length_m = sqrt(compute_dot_product(axes_m[1], axes_m[1])),
               shear_m = compute_dot_product(axes_m[0], axes_m[1]) / y_length_m,
               x_length_m = sqrt(compute_dot_product(axes_m[0], axes_m[0]) - shear_m * shear_m);
  if (!(x_length_m > 0)) return false;
  const double error_m = fmax(fmax(fabs(x_length_m - unit_m), fabs(y_length_m - unit_m)), fabs(shear_m));
  if (error_m > MAX_NOMINAL_SCALE_ERROR * unit_m)
    memcpy(out_matrix, (double[2][2]){{x_length_m, 0}, {shear_m, y_length_m}}, sizeof(double[2][2]));
  return true;
}

bool georeference_has_same_crs(const Georeference *a, const Georeference *b) {
  if (!a->crs || !b->crs) return georeference_is_in_degrees(a) == georeference_is_in_degrees(b);
  /* A height file often adds a vertical datum, which does not affect horizontal coordinates. */
  OGRSpatialReferenceH horizontal_crs[2] = {OSRClone(a->crs), OSRClone(b->crs)};
  for (int i = 0; i < 2; i++) (void)OSRStripVertical(horizontal_crs[i]);
  const bool is_same = OSRIsSame(horizontal_crs[0], horizontal_crs[1]);
  for (int i = 0; i < 2; i++) OSRRelease(horizontal_crs[i]);
  return is_same;
}
