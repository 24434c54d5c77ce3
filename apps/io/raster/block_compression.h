/* A C interface to libsquish's decoder of block-compressed textures, which has only a C++ one. */
#ifndef SWARD_IO_RASTER_BLOCK_COMPRESSION_H
#define SWARD_IO_RASTER_BLOCK_COMPRESSION_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Decodes one block of BC1, BC2 or BC3, as `bc_number` selects, into 4 x 4 RGBA pixels. */
void decode_bc_block(int bc_number, const uint8_t *block, uint8_t out_rgba[64]);

#ifdef __cplusplus
}
#endif

#endif
