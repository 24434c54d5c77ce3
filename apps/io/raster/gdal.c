/* Reads rasters through GDAL. Each file is the only entry of an in-memory directory, so GDAL finds no sidecar files.
 *
 * Overviews are never requested, because searching for them opens any file that the metadata names. */
#include "common/args.h"
#include "common/math.h"
#include "io/log.h"
#include "io/raster/bmp_header.h"
#include "io/raster/raster.h"

#include <cpl_conv.h>
#include <gdal.h>
#include <math.h>
#include <ogr_srs_api.h>
#include <regex.h>
#include <string.h>
#include <strings.h>

constexpr int SPARE_CACHE_BYTES = 8 << 20;
/* A pixel of a lossless WebP can refer to any earlier one, so libwebp decodes the whole image. GDAL also keeps a copy
 * of the pixels and of the file. */
constexpr uint32_t MAX_WEBP_SIDE = 8193;
constexpr uint32_t MAX_WEBP_FILE_MB = 300;

static const char *const DRIVERS[] = {"GTiff", "SRTMHGT", "PNG", "JPEG", "WEBP", "BMP", nullptr};

typedef struct GdalReader {
  GDALDatasetH dataset;
  GDALColorTableH palette;
  GDALRasterBandH mask;
  uint8_t mask_row[RASTER_MAX_SIDE];
  int band_count;
  int padding_columns; /* at the right of the dataset, which are not part of the image */
  float nodata[3];
  bool has_signed_bytes, needs_byte_swap;
  char virtual_path[48]; /* under /vsimem */
} GdalReader;

void raster_initialize_gdal(void) {
  if (GDALGetDriverCount() > 0) return;
  CPLSetErrorHandler(CPLQuietErrorHandler);
  CPLSetConfigOption("GDAL_PAM_ENABLED", "NO");
  CPLSetConfigOption("GDAL_DRIVER_PATH", "disable");
  CPLSetConfigOption("GDAL_ERROR_ON_LIBJPEG_WARNING", "YES");
  CPLSetConfigOption("GTIFF_REPORT_COMPD_CS", "YES");
  OSRSetPROJEnableNetwork(0);
  GDALAllRegister();
}

/* Logs GDAL's last error without its leading in-memory path, and returns false. */
static bool fail_with_gdal_error(const Raster *raster) {
  const GdalReader *reader = raster->reader;
  const char *message = CPLGetLastErrorMsg();
  for (const char *match; (match = strstr(message, reader->virtual_path));)
    message = match + strlen(reader->virtual_path);
  return FAIL("%s: the file is corrupt or truncated (%s)", raster->path, message + strspn(message, ":, "));
}

static void close_reader(void *user) {
  GdalReader *reader = user;
  if (reader->dataset) GDALClose(reader->dataset);
  (void)VSIUnlink(reader->virtual_path);
  free(reader);
}

static void expand_palette(Raster *raster, GDALColorTableH palette) {
  for (uint32_t column = 0; column < raster->columns; column++) {
    const float index = raster->row[0][column];
    const GDALColorEntry *entry = index >= 0 && index <= UINT8_MAX ? GDALGetColorEntry(palette, (int)index) : nullptr;
    const GDALColorEntry colour = entry ? *entry : (GDALColorEntry){};
    raster->row[0][column] = colour.c1;
    raster->row[1][column] = colour.c2;
    raster->row[2][column] = colour.c3;
    raster->row[3][column] = colour.c4;
  }
}

/* An RGB pixel is nodata only if all three channels match. */
static void mark_nodata(Raster *raster, const float nodata[3]) {
  const int channels = raster->is_colour ? 3 : 1;
  for (uint32_t column = 0; column < raster->columns; column++) {
    bool matches = true;
    for (int i = 0; i < channels; i++) matches &= raster->row[i][column] == nodata[i];
    if (matches) raster->row[0][column] = NAN;
  }
}

static bool mark_masked(Raster *raster, GdalReader *reader, uint32_t row) {
  const int columns = (int)raster->columns;
  if (GDALRasterIO(reader->mask, GF_Read, 0, (int)row, columns, 1, reader->mask_row, columns, 1, GDT_Byte, 0, 0) !=
      CE_None)
    return fail_with_gdal_error(raster);
  for (uint32_t i = 0; i < raster->channels; i++)
    for (int column = 0; column < columns; column++)
      if (reader->mask_row[column] == 0) raster->row[i][column] = NAN;
  return true;
}

static bool read_row(Raster *raster, uint32_t row) {
  GdalReader *reader = raster->reader;
  const int columns = (int)raster->columns;
  if (GDALDatasetRasterIO(reader->dataset, GF_Read, 0, (int)row, columns, 1, raster->row[0], columns, 1, GDT_Float32,
                          reader->band_count, nullptr, 0, 0, 0) != CE_None)
    return fail_with_gdal_error(raster);
  for (int i = 0; reader->needs_byte_swap && i < columns * reader->band_count; i++)
    raster->row[0][i] = CPL_SWAP16((GUInt16)raster->row[0][i]);
  if (reader->has_signed_bytes)
    for (int i = 0; i < columns; i++) raster->row[0][i] -= raster->row[0][i] > INT8_MAX ? 256.0f : 0.0f;
  if (reader->palette)
    expand_palette(raster, reader->palette);
  else if (raster->has_nodata && isnan(raster->sidecar_nodata[0]))
    mark_nodata(raster, reader->nodata);
  return !reader->mask || mark_masked(raster, reader, row);
}

/* An SRTM tile has no header, and seven characters of its file name encode its position. Returns a pointer to them, or
 * null. */
static const char *find_tile_name(const char *name) {
  regex_t pattern;
  regmatch_t match;
  if (regcomp(&pattern, "[NS][0-9]{2}[EW][0-9]{3}", REG_EXTENDED | REG_ICASE) != 0) return nullptr;
  const bool has_match = regexec(&pattern, name, 1, &match, 0) == 0;
  regfree(&pattern);
  return has_match ? name + match.rm_so : nullptr;
}

static GDALDatasetH open_virtual_file(const GdalReader *reader) {
  CPLErrorReset();
  return GDALOpenEx(reader->virtual_path, GDAL_OF_RASTER | GDAL_OF_READONLY, DRIVERS, nullptr, nullptr);
}

static bool open_dataset(Raster *raster, GdalReader *reader) {
  static unsigned dataset_count;
  const bool is_srtm = path_has_extension(raster->path, ".hgt");
  const char *tile = is_srtm ? find_tile_name(CPLGetFilename(raster->path)) : nullptr;
  (void)snprintf(reader->virtual_path, sizeof reader->virtual_path, "/vsimem/%u/%.7s%s", dataset_count++,
                 tile ? tile : "raster", tile ? ".hgt" : "");
  uint8_t *copy = bmp_copy_with_short_header(raster->bytes, raster->byte_count);
  VSILFILE *file =
      VSIFileFromMemBuffer(reader->virtual_path, copy ? copy : raster->bytes, raster->byte_count, copy != nullptr);
  if (!file) return FAIL_OUT_OF_MEMORY();
  (void)VSIFCloseL(file);

  if (!GDALIdentifyDriverEx(reader->virtual_path, GDAL_OF_RASTER, DRIVERS, nullptr))
    return is_srtm ? FAIL("%s: an SRTM tile must have 1201 or 3601 samples per side and its position in its name, such "
                          "as N44W072.hgt",
                          raster->path)
                   : FAIL("%s: not a GeoTIFF, ESRI ASCII, SRTM, PNG, JPEG, WebP, TGA, DDS, BMP, HDR, EXR or raw file; "
                          "a model is a glTF (.gltf, .glb), OBJ or FBX file",
                          raster->path);
  reader->dataset = open_virtual_file(reader);
  if (!reader->dataset && copy) reader->padding_columns = bmp_widen_to_padding(copy);
  if (reader->padding_columns) reader->dataset = open_virtual_file(reader);
  if (!reader->dataset && CPLGetLastErrorType() == CE_None) CPLError(CE_Failure, CPLE_OpenFailed, "bad header");
  return reader->dataset || fail_with_gdal_error(raster);
}

static bool has_driver(const GdalReader *reader, const char *name) {
  return GDALGetDatasetDriver(reader->dataset) == GDALGetDriverByName(name);
}

/* Returns the internal mask band of a GeoTIFF, or null. If there is none, GDAL opens the overview file that the
 * metadata names, so a file with that metadata is not queried. */
static GDALRasterBandH find_mask(const GdalReader *reader, GDALRasterBandH first_band) {
  if (!has_driver(reader, "GTiff") || GDALGetMetadataItem(reader->dataset, "OVERVIEW_FILE", "OVERVIEWS"))
    return nullptr;
  return GDALGetMaskFlags(first_band) & (GMF_ALL_VALID | GMF_ALPHA | GMF_NODATA) ? nullptr
                                                                                 : GDALGetMaskBand(first_band);
}

static double get_block_row_bytes(const Raster *raster, GDALRasterBandH band) {
  int block_columns, block_rows;
  GDALGetBlockSize(band, &block_columns, &block_rows);
  return ceil((double)raster->columns / block_columns) * block_columns * block_rows *
         GDALGetDataTypeSizeBytes(GDALGetRasterDataType(band));
}

/* GDAL decodes whole blocks, so its cache must hold one row of blocks. */
static bool configure_block_cache(const Raster *raster, const GdalReader *reader, GDALRasterBandH first_band) {
  if (has_driver(reader, "WEBP") && (raster->columns * raster->rows > MAX_WEBP_SIDE * MAX_WEBP_SIDE ||
                                     raster->byte_count / 1000000 >= MAX_WEBP_FILE_MB))
    return FAIL("%s: %u x %u pixels in %zu MB exceeds the limit for WebP of %u x %u pixels and %u MB; save it as a PNG",
                raster->path, raster->columns, raster->rows, raster->byte_count / 1000000, MAX_WEBP_SIDE, MAX_WEBP_SIDE,
                MAX_WEBP_FILE_MB);
  const double bytes = get_block_row_bytes(raster, first_band) * GDALGetRasterCount(reader->dataset) +
                       (reader->mask ? get_block_row_bytes(raster, reader->mask) : 0);
  if (!raster_check_strip_size(raster, bytes, "save it with gdal_translate -co TILED=YES")) return false;
  GDALSetCacheMax64((GIntBig)(1.25 * bytes) + SPARE_CACHE_BYTES);
  return true;
}

static float get_white_level(GDALRasterBandH band) {
  const GDALDataType type = GDALGetRasterDataType(band);
  if (type != GDT_Byte && type != GDT_UInt16) return 0;
  const char *bits = GDALGetMetadataItem(band, "NBITS", "IMAGE_STRUCTURE");
  return exp2f(bits ? strtof(bits, nullptr) : (float)GDALGetDataTypeSizeBits(type)) - 1;
}

double raster_parse_unit_m(const char *unit) {
  static const struct {
    const char *prefix;
    double metres;
  } units[] = {{"met", 1},
               {"US survey f", 1200.0 / 3937},
               {"ftUS", 1200.0 / 3937},
               {"us-ft", 1200.0 / 3937},
               {"ft", 0.3048},
               {"foot", 0.3048},
               {"feet", 0.3048},
               {"cm", 0.01},
               {"mm", 0.001},
               {"centimet", 0.01},
               {"millimet", 0.001},
               {"km", 1000},
               {"dm", 0.1},
               {"decimet", 0.1},
               {"kilomet", 1000}};
  for (size_t i = 0; i < ARRAY_LENGTH(units); i++)
    if (strncasecmp(unit, units[i].prefix, strlen(units[i].prefix)) == 0) return units[i].metres;
  return strcasecmp(unit, "m") == 0 ? 1 : 0;
}

/* Before 3.10.1, GDAL leaves an interlaced 16-bit PNG big-endian (OSGeo/gdal pull request 11553). */
static bool has_swapped_bytes(const Raster *raster) {
  enum { BIT_DEPTH_OFFSET = 24, INTERLACE_OFFSET = 28 };
  return CPL_IS_LSB && strtol(GDALVersionInfo("VERSION_NUM"), nullptr, 10) < GDAL_COMPUTE_VERSION(3, 10, 1) &&
         raster->byte_count > INTERLACE_OFFSET && memcmp(raster->bytes, "\x89PNG", 4) == 0 &&
         raster->bytes[BIT_DEPTH_OFFSET] == 16 && raster->bytes[INTERLACE_OFFSET] != 0;
}

static void read_band_metadata(Raster *raster, GdalReader *reader, GDALRasterBandH first_band) {
  const char *pixel_type = GDALGetMetadataItem(first_band, "PIXELTYPE", "IMAGE_STRUCTURE");
  reader->has_signed_bytes = pixel_type && strcmp(pixel_type, "SIGNEDBYTE") == 0;
  reader->needs_byte_swap = has_swapped_bytes(raster);
  raster->white_level = reader->palette ? UINT8_MAX : reader->has_signed_bytes ? 0 : get_white_level(first_band);
  raster->is_colour =
      reader->palette || (reader->band_count >= 3 && GDALGetRasterColorInterpretation(first_band) == GCI_RedBand);
  GDALRasterBandH last_band = GDALGetRasterBand(reader->dataset, reader->band_count);
  raster->has_alpha =
      reader->palette || (last_band != first_band && GDALGetRasterColorInterpretation(last_band) == GCI_AlphaBand);
  for (int i = 0; !reader->palette && i < reader->band_count; i++) {
    raster->scales[i] = GDALGetRasterScale(GDALGetRasterBand(reader->dataset, i + 1), nullptr);
    raster->offsets[i] = GDALGetRasterOffset(GDALGetRasterBand(reader->dataset, i + 1), nullptr);
  }
  raster->metres_per_value = raster_parse_unit_m(GDALGetRasterUnitType(first_band));
  for (int i = 0; i < reader->band_count && i < 3; i++) {
    int has_nodata;
    double nodata = GDALGetRasterNoDataValue(GDALGetRasterBand(reader->dataset, i + 1), &has_nodata);
    /* Converted to float in the same way as the samples, so that the two compare equal. */
    GDALCopyWords(&nodata, GDT_Float64, 0, &reader->nodata[i], GDT_Float32, 0, 1);
    if (!has_nodata) reader->nodata[i] = NAN;
    if (i == 0) raster->has_nodata = has_nodata;
  }
}

static void read_atlas_grid(Raster *raster, GDALDatasetH dataset) {
  const char *text = GDALGetMetadataItem(dataset, ATLAS_GRID_KEYWORD, nullptr);
  if (text && !args_parse_integer_pair(&(ArgsOption){.min = 1, .max = RASTER_MAX_SIDE}, text, raster->atlas_grid))
    raster->atlas_grid[0] = raster->atlas_grid[1] = 0;
}

bool raster_open_with_gdal(Raster *raster) {
  raster_initialize_gdal();
  GdalReader *reader = raster->reader = calloc(1, sizeof *reader);
  if (!reader) return FAIL_OUT_OF_MEMORY();
  raster->read_row = read_row;
  raster->close = close_reader;
  if (!open_dataset(raster, reader)) return false;

  GDALDatasetH dataset = reader->dataset;
  const int band_count = GDALGetRasterCount(dataset);
  GDALRasterBandH first_band = band_count > 0 ? GDALGetRasterBand(dataset, 1) : nullptr;
  /* A colour table on 16-bit samples is only for display, and applying it would reduce them to 8 bits. */
  reader->palette =
      first_band && GDALGetRasterDataType(first_band) == GDT_Byte ? GDALGetRasterColorTable(first_band) : nullptr;
  reader->band_count = reader->palette ? 1 : band_count < 4 ? band_count : 4;
  if (!raster_set_dimensions(raster, GDALGetRasterXSize(dataset) - reader->padding_columns, GDALGetRasterYSize(dataset),
                             reader->palette ? 4 : (uint32_t)reader->band_count))
    return false;
  reader->mask = find_mask(reader, first_band);
  if (!configure_block_cache(raster, reader, first_band)) return false;
  read_band_metadata(raster, reader, first_band);
  if (has_driver(reader, "PNG")) read_atlas_grid(raster, dataset);
  raster->georeference.has_transform = GDALGetGeoTransform(dataset, raster->georeference.map_from_pixel) == CE_None;
  OGRSpatialReferenceH crs = GDALGetSpatialRef(dataset);
  raster->georeference.crs = crs ? OSRClone(crs) : nullptr;
  return true;
}
