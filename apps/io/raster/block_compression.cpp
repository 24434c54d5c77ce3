#include "io/raster/block_compression.h"

#include <squish.h>

void decode_bc_block(int bc_number, const uint8_t *block, uint8_t out_rgba[64]) {
  const int flags[] = {squish::kDxt1, squish::kDxt3, squish::kDxt5};
  squish::Decompress(out_rgba, block, flags[bc_number - 1]);
}
