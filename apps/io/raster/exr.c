/* Reads OpenEXR files, one strip of scanlines or one row of tiles at a time. */
#include "io/log.h"
#include "io/raster/raster.h"

#include <math.h>
#include <openexr.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PART_INDEX = 0 };

typedef struct ExrReader {
  exr_context_t file;
  exr_decode_pipeline_t decoder;
  exr_attr_box2i_t data_window;
  int channels[4]; /* index in the file of each raster channel */
  bool is_tiled;
  uint32_t chunk_columns, chunk_rows;
  uint32_t column; /* first column of the chunk being decoded */
  float *strip;    /* `chunk_rows` rows, each with the layout of Raster.row */
  char message[256];
} ExrReader;

bool raster_is_exr(const Raster *raster) { return raster->byte_count >= 4 && memcmp(raster->bytes, "v/1\1", 4) == 0; }

static int64_t get_file_size(exr_const_context_t file, void *user) {
  (void)file;
  return (int64_t)((const Raster *)user)->byte_count;
}

static int64_t read_bytes(exr_const_context_t file, void *user, void *destination, uint64_t count, uint64_t offset,
                          exr_stream_error_func_ptr_t error_callback) {
  (void)file, (void)error_callback;
  const Raster *raster = user;
  if (offset >= raster->byte_count) return 0;
  if (count > raster->byte_count - offset) count = raster->byte_count - offset;
  memcpy(destination, raster->bytes + offset, count);
  return (int64_t)count;
}

/* Keeps the first message, which names the cause. Later messages only report its consequences. */
static void record_first_error(exr_const_context_t file, exr_result_t code, const char *message) {
  (void)code;
  void *user = nullptr;
  if (exr_get_user_data(file, &user) != EXR_ERR_SUCCESS) return;
  ExrReader *reader = ((Raster *)user)->reader;
  if (!reader->message[0]) (void)snprintf(reader->message, sizeof reader->message, "%s", message);
}

static bool check_result(const Raster *raster, exr_result_t result) {
  const ExrReader *reader = raster->reader;
  return result == EXR_ERR_SUCCESS ||
         FAIL("%s: the EXR is corrupt or truncated (%s)", raster->path,
              reader->message[0] ? reader->message : exr_get_default_error_message(result));
}

static void close_reader(void *user) {
  ExrReader *reader = user;
  if (reader->decoder.channels) (void)exr_decoding_destroy(reader->file, &reader->decoder);
  (void)exr_finish(&reader->file);
  free(reader->strip);
  free(reader);
}

static float float_from_half(unsigned bits) {
  const unsigned exponent = (bits >> 10) & 31, mantissa = bits & 1023;
  const float magnitude = exponent == 31  ? (mantissa ? NAN : INFINITY)
                          : exponent == 0 ? (float)mantissa * 0x1p-24f
                                          : (float)(1024 + mantissa) * (float)(1u << exponent) * 0x1p-25f;
  return bits >> 15 ? -magnitude : magnitude;
}

static void convert_row_to_float(const exr_coding_channel_info_t *channel, const uint8_t *source, float *destination) {
  for (int i = 0; i < channel->width; i++, source += channel->bytes_per_element) {
    const uint32_t low_bits = source[0] | (uint32_t)source[1] << 8;
    if (channel->data_type == EXR_PIXEL_HALF) {
      destination[i] = float_from_half(low_bits);
      continue;
    }
    const uint32_t bits = low_bits | (uint32_t)source[2] << 16 | (uint32_t)source[3] << 24;
    if (channel->data_type == EXR_PIXEL_UINT)
      destination[i] = (float)bits;
    else
      memcpy(&destination[i], &bits, sizeof bits);
  }
}

/* Replaces the unpacking routines of OpenEXR, which crash when converting a subset of the half channels (its issue
 * 1991). A chunk is ordered by row, then by channel; a subsampled channel is absent from some rows. */
static exr_result_t unpack_chunk(exr_decode_pipeline_t *decoder) {
  const Raster *raster = decoder->decoding_user_data;
  const ExrReader *reader = raster->reader;
  const uint8_t *source = decoder->unpacked_buffer;
  uint64_t remaining_bytes = decoder->chunk.unpacked_size;
  for (int row = 0; row < decoder->chunk.height; row++) {
    for (int index = 0; index < decoder->channel_count; index++) {
      const exr_coding_channel_info_t *channel = &decoder->channels[index];
      if ((decoder->chunk.start_y + row) % channel->y_samples != 0) continue;
      const uint64_t bytes = (uint64_t)channel->width * (uint64_t)channel->bytes_per_element;
      if (bytes > remaining_bytes) return EXR_ERR_CORRUPT_CHUNK;
      for (uint32_t i = 0; i < raster->channels; i++)
        if (reader->channels[i] == index)
          convert_row_to_float(channel, source,
                               reader->strip + ((size_t)row * raster->channels + i) * raster->columns + reader->column);
      source += bytes;
      remaining_bytes -= bytes;
    }
  }
  return EXR_ERR_SUCCESS;
}

static exr_result_t decode_chunk(Raster *raster, ExrReader *reader, uint32_t row) {
  exr_context_t file = reader->file;
  exr_decode_pipeline_t *decoder = &reader->decoder;
  exr_chunk_info_t chunk;
  exr_result_t result =
      reader->is_tiled ? exr_read_tile_chunk_info(file, PART_INDEX, (int)(reader->column / reader->chunk_columns),
                                                  (int)(row / reader->chunk_rows), 0, 0, &chunk)
                       : exr_read_scanline_chunk_info(file, PART_INDEX, reader->data_window.min.y + (int)row, &chunk);
  if (result) return result;
  if (chunk.width < 1 || chunk.height < 1 || (uint32_t)chunk.width > raster->columns - reader->column ||
      (uint32_t)chunk.height > reader->chunk_rows ||
      (chunk.compression == EXR_COMPRESSION_NONE && chunk.packed_size != chunk.unpacked_size))
    return EXR_ERR_CORRUPT_CHUNK;
  result = decoder->channels ? exr_decoding_update(file, PART_INDEX, &chunk, decoder)
                             : exr_decoding_initialize(file, PART_INDEX, &chunk, decoder);
  if (!result) result = exr_decoding_choose_default_routines(file, PART_INDEX, decoder);
  decoder->unpack_and_convert_fn = unpack_chunk;
  decoder->decoding_user_data = raster;
  return result ? result : exr_decoding_run(file, PART_INDEX, decoder);
}

static bool read_row(Raster *raster, uint32_t row) {
  ExrReader *reader = raster->reader;
  const size_t row_in_strip = row % reader->chunk_rows, value_count = (size_t)raster->channels * raster->columns;
  for (reader->column = 0; row_in_strip == 0 && reader->column < raster->columns;
       reader->column += reader->chunk_columns)
    if (!check_result(raster, decode_chunk(raster, reader, row))) return false;
  memcpy(raster->row[0], reader->strip + row_in_strip * value_count, value_count * sizeof(float));
  return true;
}

/* Returns the index of channel `name`, or -1. Ignores the layer prefix that compositors add, as in "View.R". */
static int find_channel(const exr_attr_chlist_t *channel_list, const char *name) {
  for (int i = 0; i < channel_list->num_channels; i++) {
    const char *full_name = channel_list->entries[i].name.str, *dot = strrchr(full_name, '.');
    if (strcmp(dot ? dot + 1 : full_name, name) == 0) return i;
  }
  return -1;
}

/* Returns the channel count of the raster, or 0 if the choice of channel is ambiguous. */
static uint32_t choose_channels(Raster *raster, const exr_attr_chlist_t *channel_list, int channels[4]) {
  for (int i = 0; i < 3; i++) channels[i] = find_channel(channel_list, (const char *[]){"R", "G", "B"}[i]);
  const int alpha = find_channel(channel_list, "A");
  uint32_t count = channels[0] >= 0 && channels[1] >= 0 && channels[2] >= 0 ? 3 : 1;
  if (channels[0] < 0) channels[0] = find_channel(channel_list, "Y");
  if (channels[0] < 0 && channel_list->num_channels == 1) channels[0] = 0;
  if (channels[0] < 0 && channel_list->num_channels == 2 && alpha >= 0) channels[0] = 1 - alpha;
  raster->has_alpha = alpha >= 0 && alpha != channels[0];
  if (raster->has_alpha) channels[count++] = alpha;
  return channels[0] < 0 ? 0 : count;
}

static bool read_dimensions(Raster *raster, ExrReader *reader) {
  const exr_attr_chlist_t *channel_list;
  const exr_attr_box2i_t *data_window = &reader->data_window;
  if (!check_result(raster, exr_get_channels(reader->file, PART_INDEX, &channel_list)) ||
      !check_result(raster, exr_get_data_window(reader->file, PART_INDEX, &reader->data_window)))
    return false;
  const uint32_t channels = choose_channels(raster, channel_list, reader->channels);
  if (channels == 0) return FAIL("%s: the EXR has several channels, and none is named Y or R", raster->path);
  for (uint32_t i = 0; i < channels; i++) {
    const exr_attr_chlist_entry_t *channel = &channel_list->entries[reader->channels[i]];
    if (channel->x_sampling != 1 || channel->y_sampling != 1)
      return FAIL("%s: channel %s is subsampled; save it with a sample for each pixel", raster->path,
                  channel->name.str);
  }
  return raster_set_dimensions(raster, (int64_t)data_window->max.x - data_window->min.x + 1,
                               (int64_t)data_window->max.y - data_window->min.y + 1, channels);
}

static bool allocate_strip(Raster *raster, ExrReader *reader) {
  int32_t columns = (int32_t)raster->columns, rows = 0;
  uint64_t chunk_bytes = 0;
  if (!check_result(raster, reader->is_tiled ? exr_get_tile_sizes(reader->file, PART_INDEX, 0, 0, &columns, &rows)
                                             : exr_get_scanlines_per_chunk(reader->file, PART_INDEX, &rows)) ||
      !check_result(raster, exr_get_chunk_unpacked_size(reader->file, PART_INDEX, &chunk_bytes)))
    return false;
  reader->chunk_columns = (uint32_t)columns;
  reader->chunk_rows = (uint32_t)rows;
  const size_t value_count = (size_t)rows * raster->channels * raster->columns;
  /* OpenEXR keeps three buffers per chunk: packed, intermediate and unpacked. */
  if (!raster_check_strip_size(raster, (double)value_count * sizeof(float) + 3 * (double)chunk_bytes,
                               "save it with smaller tiles or fewer channels"))
    return false;
  reader->strip = calloc(value_count, sizeof(float));
  return reader->strip || FAIL_OUT_OF_MEMORY();
}

bool raster_open_exr(Raster *raster) {
  ExrReader *reader = raster->reader = calloc(1, sizeof *reader);
  if (!reader) return FAIL_OUT_OF_MEMORY();
  raster->read_row = read_row;
  raster->close = close_reader;
  exr_context_initializer_t initializer = EXR_DEFAULT_CONTEXT_INITIALIZER;
  initializer.user_data = raster;
  initializer.read_fn = read_bytes;
  initializer.size_fn = get_file_size;
  initializer.error_handler_fn = record_first_error;
  exr_storage_t storage;
  exr_compression_t compression;
  int part_count = 0;
  if (!check_result(raster, exr_start_read(&reader->file, "raster", &initializer)) ||
      !check_result(raster, exr_get_storage(reader->file, PART_INDEX, &storage)) ||
      !check_result(raster, exr_get_compression(reader->file, PART_INDEX, &compression)) ||
      !check_result(raster, exr_get_count(reader->file, &part_count)))
    return false;
  reader->is_tiled = storage == EXR_STORAGE_TILED;
  if (!reader->is_tiled && storage != EXR_STORAGE_SCANLINE)
    return FAIL("%s: deep EXR files are not supported; save it as a flat image", raster->path);
  /* OpenEXR 3.1.5 silently decodes B44 to wrong floats, and later versions do so for DWA (its issue 1682). */
  if (compression >= EXR_COMPRESSION_B44 && compression <= EXR_COMPRESSION_DWAB)
    return FAIL("%s: the lossy B44 and DWA compressions are not supported; save it with ZIP or PIZ", raster->path);
  if (part_count > 1) log_note("%s has %d parts; reading the first", raster->path, part_count);
  return read_dimensions(raster, reader) && allocate_strip(raster, reader);
}
