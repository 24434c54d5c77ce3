#include "core/interaction/edit_serialization.h"

#include "core/base/allocator.h"
#include "core/base/error.h"

#include <string.h>

enum : int { HEADER_BYTES = 12, CRC_BYTES = 4 };

/* In version 1, a regrow time of n is V1_MIN_REGROW_S * 2^(n / V1_REGROW_STEPS_PER_OCTAVE). */
static constexpr double V1_MIN_REGROW_S = 1 / 64.0;
static constexpr double V1_REGROW_STEPS_PER_OCTAVE = 2048;

/* "SWED", as a little-endian integer. */
static constexpr uint32_t MAGIC = 0x44455753;

static uint32_t compute_crc32(const uint8_t *bytes, size_t count) {
  uint32_t table[256], crc = ~0u;
  for (uint32_t i = 0; i < 256; i++) {
    table[i] = i;
    for (int bit = 0; bit < 8; bit++) table[i] = (table[i] >> 1u) ^ (table[i] & 1u ? 0xedb88320u : 0);
  }
  for (size_t i = 0; i < count; i++) crc = (crc >> 8u) ^ table[(crc ^ bytes[i]) & 255u];
  return ~crc;
}

/* If `bytes` is null, writing only advances `offset`. */
typedef struct Writer {
  uint8_t *bytes;
  size_t offset;
} Writer;

static void write_integer(Writer *writer, uint32_t value, uint32_t byte_count) {
  for (uint32_t i = 0; i < byte_count; i++, writer->offset++) {
    if (writer->bytes) writer->bytes[writer->offset] = (uint8_t)(value >> (8 * i));
  }
}

static void write_float(Writer *writer, float value) {
  uint32_t bits;
  memcpy(&bits, &value, sizeof bits);
  write_integer(writer, bits, 4);
}

static void write_record(Writer *writer, const SwEditRecord *record, float remaining) {
  const SwEditHeader *header = &record->header;
  write_integer(writer, (uint32_t)header->band, 4);
  write_integer(writer, header->channel, 1);
  write_integer(writer, header->value_count, 1);
  write_float(writer, header->regrow_s);
  write_float(writer, remaining);
  for (int plane = 0; plane <= header->value_count; plane++) {
    const bool is_uniform = plane >= record->plane_count;
    const uint16_t *texels = is_uniform ? &record->constants[plane] : record->planes[plane];
    for (uint32_t i = 0, run_length; i < SW_EDIT_AREA; i += run_length) {
      run_length = is_uniform ? SW_EDIT_AREA : 1;
      while (i + run_length < SW_EDIT_AREA && texels[i + run_length] == texels[i]) run_length++;
      write_integer(writer, run_length - 1, 1);
      write_integer(writer, texels[i], 2);
    }
  }
}

/* Writes the records that have not fully regrown, and returns whether there are any. */
static bool write_tile(Writer *writer, const SwEditTile *tile, double seconds) {
  uint32_t record_count = 0;
  for (uint32_t i = 0; i < tile->list.count; i++)
    record_count += sw_get_remaining_fraction(&tile->list.records[i]->header, seconds) > 0;
  if (record_count == 0) return false;
  write_integer(writer, (uint32_t)tile->x, 4);
  write_integer(writer, (uint32_t)tile->z, 4);
  write_integer(writer, record_count, 4);
  for (uint32_t i = 0; i < tile->list.count; i++) {
    const float remaining = sw_get_remaining_fraction(&tile->list.records[i]->header, seconds);
    if (remaining > 0) write_record(writer, tile->list.records[i], remaining);
  }
  return true;
}

size_t sw_serialize_edits(const SwEditStore *store, void *buffer) {
  Writer writer = {buffer, HEADER_BYTES};
  uint32_t tile_count = 0;
  for (uint32_t i = 0; i < store->bucket_count; i++) {
    for (const SwEditTile *tile = store->buckets[i]; tile; tile = tile->next)
      tile_count += write_tile(&writer, tile, store->clock.seconds);
  }
  if (!buffer) return writer.offset + CRC_BYTES;
  Writer header_writer = {buffer, 0};
  write_integer(&header_writer, MAGIC, 4);
  write_integer(&header_writer, SWARD_EDITS_VERSION, 4);
  write_integer(&header_writer, tile_count, 4);
  write_integer(&writer, compute_crc32(buffer, writer.offset), CRC_BYTES);
  return writer.offset;
}

typedef struct Reader {
  const uint8_t *cursor, *end;
  SwEditStore *store;
  const SwardAllocator *allocator;
  SwardResult result; /* the first failure */
} Reader;

/* Records a format error unless `condition` holds, and returns whether reading has succeeded so far. */
static bool check_format(Reader *reader, bool condition) {
  if (!condition && !reader->result) reader->result = SWARD_ERROR_FORMAT;
  return !reader->result;
}

/* Returns 0 after a failure. */
static uint32_t read_integer(Reader *reader, uint32_t byte_count) {
  if (!check_format(reader, (size_t)(reader->end - reader->cursor) >= byte_count)) return 0;
  uint32_t value = 0;
  for (uint32_t i = 0; i < byte_count; i++) value |= (uint32_t)*reader->cursor++ << (8 * i);
  return value;
}

static float read_float(Reader *reader) {
  const uint32_t bits = read_integer(reader, 4);
  float value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

/* Returns the tile with capacity for `record_count` more records, or null after a failure. */
static SwEditTile *reserve_records(Reader *reader, int32_t x, int32_t z, uint32_t record_count) {
  SwEditTile *tile = sw_ensure_edit_tile(reader->store, x, z, reader->allocator);
  SwEditRecord **records =
      tile ? sw_allocate(reader->allocator, (tile->list.count + record_count) * sizeof(void *)) : nullptr;
  if (!records) {
    reader->result = SWARD_ERROR_MEMORY;
    return nullptr;
  }
  if (tile->list.count) memcpy(records, tile->list.records, tile->list.count * sizeof(void *));
  sw_release(reader->allocator, tile->list.records);
  tile->list.records = records;
  return tile;
}

/* Appends a record of which the fraction `remaining` has yet to regrow. */
static void append_record(Reader *reader, SwEditTile *tile, SwEditHeader header, float remaining, SwEditPlanes planes) {
  header.max_remaining = 1;
  header.end_s = header.regrow_s > 0 ? reader->store->clock.seconds + (double)remaining * header.regrow_s : INFINITY;
  header.created_s = header.regrow_s > 0 ? header.end_s - header.regrow_s : 0;
  SwEditRecord *record = sw_pack_edit_record(&header, planes, reader->allocator);
  if (record)
    tile->list.records[tile->list.count++] = record;
  else
    reader->result = SWARD_ERROR_MEMORY;
}

static void read_record(Reader *reader, SwEditTile *tile) {
  SwEditHeader header = {.band = (int32_t)read_integer(reader, 4)};
  header.channel = (SwEditChannel)read_integer(reader, 1);
  header.value_count = (uint8_t)read_integer(reader, 1);
  header.regrow_s = read_float(reader);
  const float remaining = read_float(reader);
  const SwEditChannelInfo *info = header.channel < SW_EDIT_CHANNEL_COUNT ? &SW_EDIT_CHANNELS[header.channel] : nullptr;
  check_format(reader, info ? header.value_count == info->value_count : header.value_count <= SW_MAX_EDIT_VALUES);
  check_format(reader, header.regrow_s >= 0 && header.regrow_s < INFINITY && remaining > 0 && remaining <= 1);
  check_format(reader, tile->list.count == 0 || tile->list.records[tile->list.count - 1]->header.band <= header.band);
  SwEditPlanes planes;
  for (int plane = 0; plane <= header.value_count && !reader->result; plane++) {
    const bool must_be_uniform = plane > 0 && info && info->blend != SW_BLEND_OVER;
    for (uint32_t i = 0; i < SW_EDIT_AREA;) {
      const uint32_t end = i + read_integer(reader, 1) + 1, value = read_integer(reader, 2);
      if (!check_format(reader, must_be_uniform ? end == SW_EDIT_AREA : end <= SW_EDIT_AREA)) return;
      while (i < end) planes[plane][i++] = (uint16_t)value;
    }
  }
  if (!reader->result) append_record(reader, tile, header, remaining, planes);
}

static void read_tile(Reader *reader, int32_t x, int32_t z) {
  const uint32_t record_count = read_integer(reader, 4);
  if (!check_format(reader, record_count > 0 && record_count < (size_t)(reader->end - reader->cursor) / 16 + 1 &&
                                !sw_find_edit_tile(reader->store, x, z)))
    return;
  SwEditTile *tile = reserve_records(reader, x, z, record_count);
  for (uint32_t i = 0; i < record_count && !reader->result; i++) read_record(reader, tile);
  if (!reader->result) sw_finish_edit_tile(reader->store, tile, reader->allocator);
}

/* Version 1 holds one edit of a channel in each texel. */
typedef struct Version1Texel {
  uint32_t values, weight, regrow_time, remaining;
} Version1Texel;

/* Moves the texels that can share a record with texel `first` into a record. */
static void convert_version_1_texels(Reader *reader, SwEditTile *tile, SwEditChannel channel, Version1Texel *texels,
                                     uint32_t first) {
  const Version1Texel key = texels[first];
  SwEditPlanes planes;
  for (uint32_t i = 0; i < SW_EDIT_AREA; i++) {
    const bool is_match = texels[i].regrow_time == key.regrow_time && texels[i].remaining == key.remaining &&
                          (channel == SW_EDIT_TINT || texels[i].values % 256 == key.values % 256);
    const uint32_t values = is_match && texels[i].weight ? texels[i].values : key.values;
    planes[0][i] = (uint16_t)(is_match ? texels[i].weight * 257 : 0);
    for (uint32_t value = 0; value < 3; value++) planes[1 + value][i] = (uint16_t)((values >> (8 * value)) % 256 * 257);
    const float root_height = (float)planes[1][i] / UINT16_MAX;
    if (channel == SW_EDIT_CUT) planes[1][i] = sw_pack_unorm16(root_height * root_height);
    if (is_match) texels[i].weight = 0;
  }
  const SwEditHeader header = {
      .regrow_s = key.regrow_time ? (float)(V1_MIN_REGROW_S * exp2(key.regrow_time / V1_REGROW_STEPS_PER_OCTAVE)) : 0,
      .band = SW_ALL_BANDS,
      .channel = channel,
      .value_count = SW_EDIT_CHANNELS[channel].value_count};
  if (key.remaining > 0 && reserve_records(reader, tile->x, tile->z, 1))
    append_record(reader, tile, header, (float)key.remaining / UINT16_MAX, planes);
}

static void read_version_1_tile(Reader *reader, int32_t x, int32_t z) {
  const SwEditChannel channel = (SwEditChannel)read_integer(reader, 1);
  Version1Texel texels[SW_EDIT_AREA];
  for (uint32_t i = 0; i < SW_EDIT_AREA;) {
    const uint32_t end = i + read_integer(reader, 1) + 1;
    Version1Texel texel = {.values = read_integer(reader, 3)};
    texel.weight = read_integer(reader, 1);
    texel.regrow_time = read_integer(reader, 2);
    texel.remaining = read_integer(reader, 2);
    if (texel.regrow_time == 0) texel.remaining = UINT16_MAX;
    if (!check_format(reader, channel <= SW_EDIT_TINT && end <= SW_EDIT_AREA)) return;
    while (i < end) texels[i++] = texel;
  }
  SwEditTile *tile = reserve_records(reader, x, z, 1);
  /* A tile has one plane of each channel. */
  for (uint32_t i = 0; tile && i < tile->list.count; i++)
    check_format(reader, tile->list.records[i]->header.channel != channel);
  for (uint32_t i = 0; i < SW_EDIT_AREA && !reader->result; i++) {
    if (texels[i].weight) convert_version_1_texels(reader, tile, channel, texels, i);
  }
  if (!reader->result) sw_finish_edit_tile(reader->store, tile, reader->allocator);
}

SwardResult sw_deserialize_edits(SwEditStore *store, const void *buffer, size_t bytes, const SwardAllocator *allocator,
                                 SwardMessage *out_error) {
  const uint8_t *data = buffer;
  Reader reader = {data, data + bytes, store, allocator, SWARD_OK};
  if (bytes < HEADER_BYTES + CRC_BYTES || read_integer(&reader, 4) != MAGIC)
    return sw_set_error(out_error, SWARD_ERROR_FORMAT,
                        "buffer (%lu bytes) does not start with the header of saved edits", (unsigned long)bytes);
  const uint32_t version = read_integer(&reader, 4), tile_count = read_integer(&reader, 4);
  if (version < 1 || version > SWARD_EDITS_VERSION)
    return sw_set_error(out_error, SWARD_ERROR_FORMAT,
                        "buffer has edits of version %u; this library reads versions 1 to %d", version,
                        SWARD_EDITS_VERSION);
  reader.end -= CRC_BYTES;
  const uint32_t crc = read_integer(&(Reader){.cursor = reader.end, .end = data + bytes}, CRC_BYTES);
  check_format(&reader, crc == compute_crc32(data, bytes - CRC_BYTES));
  for (uint32_t i = 0; i < tile_count && !reader.result; i++) {
    const int32_t x = (int32_t)read_integer(&reader, 4), z = (int32_t)read_integer(&reader, 4);
    (version == 1 ? read_version_1_tile : read_tile)(&reader, x, z);
  }
  if (check_format(&reader, reader.cursor == reader.end)) return SWARD_OK;
  sw_clear_edit_store(store, allocator);
  if (reader.result == SWARD_ERROR_MEMORY)
    return sw_set_error(out_error, reader.result, "out of memory for %u edit tiles", tile_count);
  return sw_set_error(out_error, reader.result, "buffer (%lu bytes) is corrupt or truncated", (unsigned long)bytes);
}
