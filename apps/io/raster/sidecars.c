/* GDAL's parsers receive only the text of each sidecar. Its own sidecar support would open the files that they name. */
#include "io/raster/sidecars.h"

#include "common/input_files.h"
#include "io/log.h"

#include <cpl_minixml.h>
#include <cpl_string.h>
#include <ctype.h>
#include <errno.h>
#include <gdal.h>
#include <limits.h>
#include <math.h>
#include <ogr_srs_api.h>
#include <string.h>
#include <sys/stat.h>

constexpr int MAX_SIDECAR_MB = 16;

typedef bool SidecarParser(Raster *raster, const char *path, const char *text);

/* Parses exactly six finite numbers that are separated by any of `separators`. They may have decimal commas. */
static bool parse_six_numbers(const char *text, const char *separators, double out_numbers[6]) {
  char **tokens = CSLTokenizeString2(text, separators, 0);
  bool is_valid = CSLCount(tokens) == 6;
  for (int i = 0; is_valid && i < 6; i++) {
    char *end;
    out_numbers[i] = CPLStrtodDelim(tokens[i], &end, strchr(tokens[i], ',') ? ',' : '.');
    is_valid = !*end && isfinite(out_numbers[i]);
  }
  CSLDestroy(tokens);
  return is_valid;
}

/* A world file locates the centre of the first pixel. */
static bool parse_world_file(Raster *raster, const char *path, const char *text) {
  double n[6];
  if (!parse_six_numbers(text, " \t\r\n", n)) return FAIL("%s: a world file must contain six numbers", path);
  const double map_from_pixel[6] = {n[4] - (n[0] + n[2]) / 2, n[0], n[2], n[5] - (n[1] + n[3]) / 2, n[1], n[3]};
  memcpy(raster->georeference.map_from_pixel, map_from_pixel, sizeof map_from_pixel);
  raster->georeference.has_transform = true;
  return true;
}

/* Accepts WKT, and the keyword format of ArcInfo. PROJ opens the files that an embedded PROJ string includes. */
static bool parse_crs(Raster *raster, const char *path, const char *text) {
  if (strstr(text, "init=") || strstr(text, "file=") || strstr(text, "model=") || strstr(text, "pipeline"))
    return FAIL("%s: the coordinate system refers to another file, which is not opened", path);
  char **lines = CSLTokenizeString2(text, "\r\n", CSLT_STRIPLEADSPACES | CSLT_STRIPENDSPACES);
  OGRSpatialReferenceH crs = OSRNewSpatialReference(nullptr);
  char *wkt = (char *)text;
  const bool is_valid = OSRImportFromWkt(crs, &wkt) == OGRERR_NONE || OSRImportFromESRI(crs, lines) == OGRERR_NONE;
  CSLDestroy(lines);
  if (!is_valid) {
    OSRRelease(crs);
    return FAIL("%s: the coordinate system is not valid WKT", path);
  }
  if (raster->georeference.crs) OSRRelease(raster->georeference.crs);
  raster->georeference.crs = crs;
  return true;
}

/* Leaves `*value` unchanged if `band` has no element `name`. */
static bool parse_band_number(const char *path, const CPLXMLNode *band, const char *name, double *value) {
  const char *text = CPLGetXMLValue(band, name, nullptr);
  if (!text) return true;
  char *end;
  *value = CPLStrtod(text, &end);
  return (end != text && !end[strspn(end, " \t\r\n")]) || FAIL("%s: %s must be a number, got \"%s\"", path, name, text);
}

static bool apply_band(Raster *raster, const char *path, const CPLXMLNode *band) {
  const long index = strtol(CPLGetXMLValue(band, "band", "1"), nullptr, 10) - 1;
  if (index < 0 || index >= raster->channels) return true;
  double nodata = raster->sidecar_nodata[index];
  if (!parse_band_number(path, band, "NoDataValue", &nodata) ||
      !parse_band_number(path, band, "Scale", &raster->scales[index]) ||
      !parse_band_number(path, band, "Offset", &raster->offsets[index]))
    return false;
  GDALCopyWords(&nodata, GDT_Float64, 0, &raster->sidecar_nodata[index], GDT_Float32, 0, 1);
  if (index > 0) return true;
  raster->has_nodata |= CPLGetXMLValue(band, "NoDataValue", nullptr) != nullptr;
  const char *unit = CPLGetXMLValue(band, "UnitType", nullptr);
  if (unit) raster->metres_per_value = raster_parse_unit_m(unit);
  return true;
}

static bool apply_pam_dataset(Raster *raster, const char *path, const CPLXMLNode *dataset) {
  const char *crs = CPLGetXMLValue(dataset, "SRS", nullptr),
             *transform = CPLGetXMLValue(dataset, "GeoTransform", nullptr);
  if (crs && !parse_crs(raster, path, crs)) return false;
  if (transform && !parse_six_numbers(transform, ", \t\r\n", raster->georeference.map_from_pixel))
    return FAIL("%s: GeoTransform must contain six numbers", path);
  raster->georeference.has_transform |= transform != nullptr;
  for (const CPLXMLNode *child = dataset->psChild; child; child = child->psNext)
    if (child->eType == CXT_Element && EQUAL(child->pszValue, "PAMRasterBand") && !apply_band(raster, path, child))
      return false;
  return true;
}

static bool parse_aux_xml(Raster *raster, const char *path, const char *text) {
  CPLErrorReset();
  CPLXMLNode *root = CPLParseXMLString(text);
  const CPLXMLNode *dataset = root ? CPLGetXMLNode(root, "=PAMDataset") : nullptr;
  const bool succeeded = dataset ? apply_pam_dataset(raster, path, dataset)
                                 : FAIL("%s: this is not the XML of a PAMDataset %s", path, CPLGetLastErrorMsg());
  CPLDestroyXMLNode(root);
  return succeeded;
}

static bool read_sidecar(Raster *raster, const char *path, size_t size, SidecarParser *parse) {
  if (size > MAX_SIDECAR_MB << 20) return FAIL("%s: the sidecar exceeds the limit of %d MB", path, MAX_SIDECAR_MB);
  FILE *file = fopen(path, "rb");
  if (!file) return FAIL("%s: %s", path, strerror(errno));
  char *text = calloc(size + 1, 1);
  bool succeeded =
      text ? fread(text, 1, size, file) == size || FAIL("%s: %s", path, strerror(errno)) : FAIL_OUT_OF_MEMORY();
  (void)fclose(file);
  if (succeeded && strlen(text) < size) succeeded = FAIL("%s: the text is not UTF-8; save it as UTF-8", path);
  if (succeeded) {
    const char *start = text + (STARTS_WITH(text, "\xef\xbb\xbf") ? 3 : 0);
    start += strspn(start, " \t\r\n");
    if (!*start) log_note("%s is empty, and is ignored", path);
    succeeded = !*start || parse(raster, path, start);
  }
  free(text);
  return succeeded;
}

/* The sidecar's path is `stem_length` bytes of the raster's, then `suffix` in lower or upper case. A null `parse` only
 * records it as an input file. */
static bool apply_sidecar(Raster *raster, int stem_length, const char *suffix, SidecarParser *parse) {
  for (int is_upper_case = 0; is_upper_case < 2; is_upper_case++) {
    char path[PATH_MAX];
    if (snprintf(path, sizeof path, "%.*s%s", stem_length, raster->path, suffix) >= PATH_MAX) return true;
    for (char *character = path + stem_length; *character; character++)
      *character = (char)(is_upper_case ? toupper : tolower)((unsigned char)*character);
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode)) continue;
    return (record_input_file(path) || FAIL_OUT_OF_MEMORY()) &&
           (!parse || read_sidecar(raster, path, (size_t)status.st_size, parse));
  }
  return true;
}

bool raster_apply_sidecars(Raster *raster) {
  raster_initialize_gdal();
  const int path_length = (int)strlen(raster->path);
  const char *dot = strrchr(CPLGetFilename(raster->path), '.');
  const int stem_length = dot ? (int)(dot - raster->path) : path_length;
  /* For example .tfw, .tifw and .wld. */
  char world_suffixes[3][16] = {".wld", ".wld", ".wld"};
  if (dot && dot[1]) {
    (void)snprintf(world_suffixes[0], sizeof *world_suffixes, ".%c%cw", dot[1], raster->path[path_length - 1]);
    (void)snprintf(world_suffixes[1], sizeof *world_suffixes, "%.14sw", dot);
  }
  for (int i = 0; i < 3; i++)
    if (!apply_sidecar(raster, stem_length, world_suffixes[i],
                       raster->georeference.has_transform ? nullptr : parse_world_file))
      return false;
  /* A .prj beside an image without a position belongs to another file with the same stem. */
  const bool needs_crs = raster->georeference.has_transform && !raster->georeference.crs;
  return apply_sidecar(raster, stem_length, ".prj", needs_crs ? parse_crs : nullptr) &&
         apply_sidecar(raster, path_length, ".aux.xml", parse_aux_xml);
}
