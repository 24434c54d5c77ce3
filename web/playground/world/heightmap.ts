// Loads a heightmap file for the editor's terrain.

const MAX_FILE_BYTES = 2 ** 28;
/** Heightmaps are resampled to this size, which is about the resolution of the ground mesh. */
const GRID_SIZE = 256;

/** A square grid of heights, normalized to [0, 1]. */
export class Heightmap {
  private constructor(private readonly samples: Float32Array) {}

  /** Reads an image, or the square of little-endian 16-bit samples that Unity and Unreal export. */
  static async read(file: File): Promise<Heightmap> {
    if (file.size > MAX_FILE_BYTES)
      throw new Error(`a heightmap must be at most ${MAX_FILE_BYTES} bytes, got ${file.size}`);
    const samples = blurSamples(blurSamples(await (/\.(raw|r16)$/i.test(file.name) ? readRaw(file) : readImage(file))));
    const [minHeight, maxHeight] = [samples.reduce((a, b) => Math.min(a, b)), samples.reduce((a, b) => Math.max(a, b))];
    return new Heightmap(samples.map((sample) => (sample - minHeight) / (maxHeight - minHeight || 1)));
  }

  /** Samples bilinearly at `u` and `v` in [0, 1], clamped to the edge. */
  sample(u: number, v: number): number {
    const [x, z] = [u * (GRID_SIZE - 1), v * (GRID_SIZE - 1)];
    const [column, row] = [Math.floor(x), Math.floor(z)];
    const interpolateRow = (rowIndex: number) =>
      getSample(this.samples, column, rowIndex) * (column + 1 - x) +
      getSample(this.samples, column + 1, rowIndex) * (x - column);
    return interpolateRow(row) * (row + 1 - z) + interpolateRow(row + 1) * (z - row);
  }
}

function getSample(samples: Float32Array, column: number, row: number): number {
  return samples[Math.min(Math.max(row, 0), GRID_SIZE - 1) * GRID_SIZE + Math.min(Math.max(column, 0), GRID_SIZE - 1)];
}

const createGrid = (sample: (column: number, row: number) => number) =>
  Float32Array.from({ length: GRID_SIZE * GRID_SIZE }, (_, index) =>
    sample(index % GRID_SIZE, Math.floor(index / GRID_SIZE)),
  );

/** Applies a 3 x 3 box blur, which removes the quantization steps of 8-bit heights. */
function blurSamples(samples: Float32Array): Float32Array {
  return createGrid((column, row) => {
    let sum = 0;
    for (let index = 0; index < 9; index++)
      sum += getSample(samples, column + (index % 3) - 1, row + Math.floor(index / 3) - 1);
    return sum / 9;
  });
}

async function readRaw(file: File): Promise<Float32Array> {
  const samplesPerSide = Math.sqrt(file.size / 2);
  if (!Number.isInteger(samplesPerSide) || samplesPerSide < 2)
    throw new Error(`a raw heightmap must be a square of at least 2 x 2 16-bit samples, got ${file.size} bytes`);
  const raw = new Uint16Array(await file.arrayBuffer());
  const toSourceIndex = (gridIndex: number) => Math.round((gridIndex * (samplesPerSide - 1)) / (GRID_SIZE - 1));
  return createGrid((column, row) => raw[toSourceIndex(row) * samplesPerSide + toSourceIndex(column)]);
}

async function readImage(file: File): Promise<Float32Array> {
  const options = {
    resizeWidth: GRID_SIZE,
    resizeHeight: GRID_SIZE,
    resizeQuality: 'high',
    colorSpaceConversion: 'none',
  } as const;
  const image = await createImageBitmap(file, options).catch((cause: unknown) => {
    throw new Error('the file is not an image that this browser can decode', { cause });
  });
  const context = new OffscreenCanvas(GRID_SIZE, GRID_SIZE).getContext('2d');
  if (!context) throw new Error('cannot create a 2D canvas context to read the image');
  context.drawImage(image, 0, 0);
  const { data } = context.getImageData(0, 0, GRID_SIZE, GRID_SIZE);
  return createGrid((column, row) => data[4 * (row * GRID_SIZE + column)]);
}
