/* The position of a raster in map coordinates, and the ground length of one map unit.
 *
 * An affine transform is six numbers in the order of a GDAL geotransform. Pixel coordinates are 0 at the outer edge of
 * the first pixel. */
#ifndef SWARD_IO_RASTER_GEOREFERENCE_H
#define SWARD_IO_RASTER_GEOREFERENCE_H

typedef struct Georeference {
  double map_from_pixel[6];
  void *crs;          /* an OGRSpatialReferenceH, or null if the file declares none */
  bool has_transform; /* whether `map_from_pixel` is valid */
} Georeference;

/* Releases the CRS and zeroes `georeference`. */
void georeference_release(Georeference *georeference);

/* Returns whether the map coordinates are longitude and latitude. Without a CRS, this is inferred from a cell size far
 * below any survey's in metres and an origin within the range of geographic coordinates. */
bool georeference_is_in_degrees(const Georeference *georeference);

/* Returns the linear unit of a projected CRS in metres, or 1 for any other CRS. */
double georeference_get_unit_m(const Georeference *georeference);

/* Writes the matrix, by rows, that converts a step in map coordinates at `position` to metres on the ground. The map's
 * y axis stays along the second row. Returns false, and uses the map's unit, if `position` cannot be unprojected. */
[[nodiscard]] bool georeference_get_ground_from_map(const Georeference *georeference, const double position[2],
                                                    double out_matrix[2][2]);

/* Returns whether `a` and `b` have the same horizontal coordinate system. */
bool georeference_has_same_crs(const Georeference *a, const Georeference *b);

#endif
