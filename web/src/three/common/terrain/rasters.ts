// Copies the user's height, mask, color, splat and snow maps into the core's memory.

import { type Area, convertAreaToRect } from '../../../field/area.js';
import { formatValue } from '../../../field/validation.js';
import {
  SWARD_SAMPLE_F32,
  SWARD_SAMPLE_U16,
  SWARD_SAMPLE_U8,
  SWARD_SAMPLE_U8_SRGB,
  type SwardRaster,
} from '../../../generated/abi.js';
import { type Heap, viewAsBytes } from '../../../wasm/heap.js';
import type { Raster } from './options.js';
import { readTextureSamples, type Samples } from './texture-samples.js';

const LAYOUT_KEYS = ['columns', 'rows', 'channels', 'type'] as const;
type SampleLayout = Pick<SwardRaster, (typeof LAYOUT_KEYS)[number]>;

function readSamples(label: string, raster: Raster, channelCount: number): Samples {
  return 'texture' in raster ? readTextureSamples(label, raster.texture, channelCount) : raster;
}

function getSampleType(label: string, { data, srgb }: Samples): number {
  if (data instanceof Float32Array) return SWARD_SAMPLE_F32;
  if (data instanceof Uint16Array) return SWARD_SAMPLE_U16;
  if (data instanceof Uint8Array || data instanceof Uint8ClampedArray)
    return srgb ? SWARD_SAMPLE_U8_SRGB : SWARD_SAMPLE_U8;
  throw new Error(
    `Sward: ${label} needs a texture, or data in a Float32Array, Uint16Array or Uint8Array, not ${formatValue(data)}`,
  );
}

function getSampleLayout(label: string, samples: Samples): SampleLayout {
  const type = getSampleType(label, samples);
  const { data, columns, rows } = samples;
  const channels = data.length / (columns * rows);
  if (![columns, rows, channels].every((count) => Number.isInteger(count) && count > 0))
    throw new Error(`Sward: ${label} has ${data.length} values, which do not fill ${columns} x ${rows} samples`);
  return { columns, rows, channels, type };
}

/** A copy of one of the user's rasters in the core's memory. The owner must call `free`. */
export class WasmRaster {
  readonly descriptor: SwardRaster;

  /** `optionName`, such as `heightMap`, appears in error messages. `channelCount` is the number that the map uses. */
  constructor(
    private readonly heap: Heap,
    private readonly source: Raster,
    private readonly optionName: string,
    private readonly channelCount: number,
  ) {
    const label = `setTerrain: ${optionName}`;
    const rect = convertAreaToRect(`${label}.area`, source.area);
    const samples = readSamples(label, source, channelCount);
    const { scale = 1, offset = 0 } = source;
    this.descriptor = {
      ...getSampleLayout(label, samples),
      x_m: rect.min_x_m,
      z_m: rect.min_z_m,
      step_x_m: (rect.max_x_m - rect.min_x_m) / (samples.columns - 1),
      step_z_m: (rect.max_z_m - rect.min_z_m) / (samples.rows - 1),
      scale,
      offset,
      data: heap.allocate(samples.data.byteLength),
    };
    this.#copyRows(samples, 0, samples.rows - 1);
  }

  /** Copies the rows that overlap `area` again. Returns the distance beyond `area` that a changed sample affects. */
  refresh({ minZ, maxZ }: Area): number {
    const label = `refreshTerrain: ${this.optionName}`;
    const samples = readSamples(label, this.source, this.channelCount);
    const layout = getSampleLayout(label, samples);
    const changedKey = LAYOUT_KEYS.find((key) => layout[key] !== this.descriptor[key]);
    if (changedKey) throw new Error(`Sward: ${label} changed its ${changedKey} since it was set; call setTerrain`);
    const { z_m, step_x_m, step_z_m } = this.descriptor;
    const firstRow = Math.max(Math.floor((minZ - z_m) / step_z_m), 0);
    const lastRow = Math.min(Math.ceil((maxZ - z_m) / step_z_m), samples.rows - 1);
    this.#copyRows(samples, firstRow, lastRow);
    return Math.max(step_x_m, step_z_m);
  }

  free(): void {
    this.heap.free(this.descriptor.data);
  }

  #copyRows({ data, rows, isFlipped }: Samples, firstRow: number, lastRow: number): void {
    const sourceBytes = viewAsBytes(data);
    const destination = this.heap.viewBytes(this.descriptor.data);
    const bytesPerRow = data.byteLength / rows;
    for (let row = firstRow; row <= lastRow; row++) {
      const sourceOffset = (isFlipped ? rows - 1 - row : row) * bytesPerRow;
      destination.set(sourceBytes.subarray(sourceOffset, sourceOffset + bytesPerRow), row * bytesPerRow);
    }
  }
}
