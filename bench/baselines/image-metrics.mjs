// Image metrics that keep a speed comparison fair: less grass lowers `coverage`, and coarser grass lowers `detail`.

const BAND_COUNT = 3;
// The relief's blocks are 32 pixels wide at 1080p, and scale with the image's height. They fill its bottom 14 rows.
const RELIEF_BLOCK_FRACTION = 32 / 1080;
const RELIEF_ROW_COUNT = 14;

/**
 * Compares two RGBA8 frames of one view, with the grass and without it. `coverage` is the fraction of pixels that
 * differ. `detail` has one value for each third of those pixels in row-major order: far, middle and near.
 */
export function computeImageMetrics(pixels, referencePixels) {
  const [packed, packedReference] = [new Uint32Array(pixels.buffer), new Uint32Array(referencePixels.buffer)];
  const coveredIndices = new Uint32Array(packed.length);
  let coveredCount = 0;
  // The last pixel is skipped because computeDetail() reads the next one.
  for (let index = 0; index + 1 < packed.length; index++) {
    if (packed[index] !== packedReference[index]) coveredIndices[coveredCount++] = index;
  }

  const getBandStart = (band) => (band * coveredCount) / BAND_COUNT;
  const detail = Array.from({ length: BAND_COUNT }, (_, band) =>
    computeDetail(pixels, coveredIndices.subarray(getBandStart(band), getBandStart(band + 1))),
  );
  return { coverage: coveredCount / packed.length, detail };
}

function getLuma(pixels, index) {
  return 0.2126 * pixels[4 * index] + 0.7152 * pixels[4 * index + 1] + 0.0722 * pixels[4 * index + 2];
}

/** Returns the mean absolute luma difference to the next pixel divided by the mean luma, over `pixelIndices`. */
function computeDetail(pixels, pixelIndices) {
  let [differenceSum, lumaSum] = [0, 0];
  for (const index of pixelIndices) {
    const luma = getLuma(pixels, index);
    differenceSum += Math.abs(getLuma(pixels, index + 1) - luma);
    lumaSum += luma;
  }
  return differenceSum / Math.max(1, lumaSum);
}

function getBlockLuma(pixels, width, left, top, sizePx) {
  let sum = 0;
  for (let y = top; y < top + sizePx; y++) {
    for (let x = left; x < left + sizePx; x++) sum += getLuma(pixels, y * width + x);
  }
  return sum / sizePx ** 2;
}

/**
 * Returns the mean absolute luma difference between horizontally adjacent blocks in the lower part of an RGBA8 frame,
 * divided by the blocks' mean luma. Flatter light and shade between clumps lowers it.
 */
export function computeRelief(pixels, width) {
  const height = pixels.length / 4 / width;
  const sizePx = Math.max(1, Math.round(height * RELIEF_BLOCK_FRACTION));
  const columnCount = Math.floor(width / sizePx);
  if (columnCount < 2) return 0;
  let [differenceSum, lumaSum] = [0, 0];
  for (let row = 1; row <= RELIEF_ROW_COUNT && row * sizePx <= height; row++) {
    const lumas = Array.from({ length: columnCount }, (_, column) =>
      getBlockLuma(pixels, width, column * sizePx, height - row * sizePx, sizePx),
    );
    for (const [column, luma] of lumas.entries()) {
      if (column > 0) differenceSum += Math.abs(luma - lumas[column - 1]);
      lumaSum += luma;
    }
  }
  return differenceSum / (columnCount - 1) / (Math.max(1, lumaSum) / columnCount);
}
