/* Reads a headerless file, and reports whatever it assumes about the layout. */
#include "common/enum_names.h"
#include "common/math.h"
#include "common/raw_heightmap.h"
#include "io/log.h"
#include "io/raster/raster.h"

#include <stdlib.h>
#include <string.h>

/* In the order of RAW_TYPE_NAMES. */
static const RawLayout RAW_TYPES[] = {{.sample_bytes = 1},
                                      {.sample_bytes = 2},
                                      {.sample_bytes = 2, .big_endian = true},
                                      {.sample_bytes = 2, .is_signed = true},
                                      {.sample_bytes = 2, .big_endian = true, .is_signed = true},
                                      {.sample_bytes = 4},
                                      {.sample_bytes = 4, .big_endian = true}};

static uint32_t get_extension_sample_bytes(const char *path) {
  return path_has_extension(path, ".r8")    ? 1
         : path_has_extension(path, ".r16") ? 2
         : path_has_extension(path, ".r32") ? 4
                                            : 0;
}

bool raster_is_raw(const Raster *raster) {
  return path_has_extension(raster->path, ".raw") || get_extension_sample_bytes(raster->path);
}

static EnumName get_type_name(const RawLayout *layout) {
  unsigned index = 0;
  while (index + 1 < ARRAY_LENGTH(RAW_TYPES) &&
         (RAW_TYPES[index].sample_bytes != layout->sample_bytes || RAW_TYPES[index].big_endian != layout->big_endian ||
          RAW_TYPES[index].is_signed != layout->is_signed))
    index++;
  return get_enum_name(RAW_TYPE_NAMES, index);
}

static bool read_row(Raster *raster, uint32_t row) {
  raw_read_row(raster->bytes, raster->reader, row, raster->row[0]);
  return true;
}

static bool resolve_layout(Raster *raster, const RawOptions *options, RawLayout *layout) {
  const int type_index = options->type ? find_enum_index(RAW_TYPE_NAMES, options->type) : -1;
  const uint32_t declared_bytes = get_extension_sample_bytes(raster->path);
  *layout = type_index >= 0 ? RAW_TYPES[type_index] : (RawLayout){.sample_bytes = declared_bytes};
  layout->columns = options->size[0];
  layout->rows = options->size[1];
  if (!(type_index >= 0 ? raw_fit_dimensions(raster->byte_count, layout)
                        : raw_detect_layout(raster->bytes, raster->byte_count, layout)))
    return options->size[0]
               ? FAIL("%s: %zu bytes are not %u x %u samples", raster->path, raster->byte_count, options->size[0],
                      options->size[1])
               : FAIL("%s: %zu bytes are not a square of samples; specify the dimensions with --raw-size WxH",
                      raster->path, raster->byte_count);
  if (!raster_set_dimensions(raster, layout->columns, layout->rows, 1)) return false;
  const EnumName type = get_type_name(layout);
  RawLayout other;
  if (!options->size[0] && raw_find_smoother_layout(raster->bytes, layout, type_index < 0 && !declared_bytes, &other)) {
    const EnumName other_type = get_type_name(&other);
    return FAIL("%s: the layout is ambiguous: it could be --raw-size %ux%u --raw-type %.*s, but it is much smoother as "
                "--raw-size %ux%u --raw-type %.*s; specify one",
                raster->path, layout->columns, layout->rows, type.length, type.text, other.columns, other.rows,
                other_type.length, other_type.text);
  }
  if (!options->size[0] || type_index < 0)
    log_note("%s has no header; read as %u x %u samples of %u bits%s, which is --raw-size %ux%u --raw-type %.*s",
             raster->path, layout->columns, layout->rows, 8 * layout->sample_bytes,
             layout->big_endian ? ", big-endian" : "", layout->columns, layout->rows, type.length, type.text);
  return true;
}

bool raster_open_raw(Raster *raster, const RawOptions *options) {
  RawLayout layout;
  if (!resolve_layout(raster, options, &layout)) return false;
  raster->white_level = layout.sample_bytes == 1                        ? UINT8_MAX
                        : layout.sample_bytes == 2 && !layout.is_signed ? UINT16_MAX
                                                                        : 0;
  raster->read_row = read_row;
  raster->close = free;
  raster->reader = malloc(sizeof layout);
  if (!raster->reader) return FAIL_OUT_OF_MEMORY();
  memcpy(raster->reader, &layout, sizeof layout);
  return true;
}
