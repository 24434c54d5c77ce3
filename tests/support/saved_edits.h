/* Serialises a field's edits, and recomputes the checksum of a modified buffer. */
#ifndef SWARD_TESTS_SUPPORT_SAVED_EDITS_H
#define SWARD_TESTS_SUPPORT_SAVED_EDITS_H

#include <stdlib.h>
#include <sward/play.h>

/* The caller frees `bytes`. */
typedef struct SavedEdits {
  uint8_t *bytes;
  size_t size;
} SavedEdits;

static inline SavedEdits save_edits(SwardField *field) {
  SavedEdits saved = {0};
  if (sward_save_edits(field, nullptr, 0, &saved.size)) abort();
  saved.bytes = malloc(saved.size);
  if (!saved.bytes || sward_save_edits(field, saved.bytes, saved.size, &saved.size)) abort();
  return saved;
}

/* Sets the last four bytes to the CRC-32 of the others. */
static inline void recompute_crc(SavedEdits saved) {
  uint32_t crc = ~0u;
  for (size_t i = 0; i + 4 < saved.size; i++) {
    crc ^= saved.bytes[i];
    for (int bit = 0; bit < 8; bit++) crc = (crc >> 1u) ^ (0xedb88320u * (crc & 1u));
  }
  for (size_t i = 0; saved.size >= 4 && i < 4; i++) saved.bytes[saved.size - 4 + i] = (uint8_t)(~crc >> (8 * i));
}

#endif
