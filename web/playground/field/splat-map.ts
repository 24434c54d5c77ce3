// The splat map that the species and height brushes paint.

import type { Area, Pixels } from 'sward/three';
import type { Segment } from '../state/document.js';
import { TERRAIN_HALF_SIZE_M } from '../world/terrain.js';

/** The square that the splat map, a mask and a heightmap cover. */
export const MAP_AREA: Area = {
  minX: -TERRAIN_HALF_SIZE_M,
  minZ: -TERRAIN_HALF_SIZE_M,
  maxX: TERRAIN_HALF_SIZE_M,
  maxZ: TERRAIN_HALF_SIZE_M,
};
export const SPLAT_SIZE_TEXELS = 2048;
/** The fraction of a brush's radius over which it fades out. */
export const BRUSH_SOFTNESS = 0.4;

const CHANNEL_COUNT = 4;
const TEXEL_SIZE_M = (2 * TERRAIN_HALF_SIZE_M) / (SPLAT_SIZE_TEXELS - 1);

const clamp = (value: number, min: number, max: number) => Math.min(Math.max(value, min), max);
const getTexelIndex = (coordinateM: number) =>
  clamp(Math.round((coordinateM + TERRAIN_HALF_SIZE_M) / TEXEL_SIZE_M), 0, SPLAT_SIZE_TEXELS - 1);

/** An RGBA raster in the form that `splatMap` takes. */
export class SplatMap {
  readonly area = MAP_AREA;
  readonly columns = SPLAT_SIZE_TEXELS;
  readonly rows = SPLAT_SIZE_TEXELS;
  readonly data = new Uint8ClampedArray(SPLAT_SIZE_TEXELS ** 2 * CHANNEL_COUNT);

  /** Starts from the nearest texels of `image`, or from zeros. */
  constructor(image?: Pixels) {
    if (!image) return;
    const source = new Uint32Array(image.data.buffer, image.data.byteOffset, image.width * image.height);
    const destination = new Uint32Array(this.data.buffer);
    const scaleIndex = (index: number, size: number) => Math.round((index * (size - 1)) / (SPLAT_SIZE_TEXELS - 1));
    for (let row = 0; row < this.rows; row++) {
      const sourceOffset = scaleIndex(row, image.height) * image.width;
      for (let column = 0; column < this.columns; column++)
        destination[row * this.columns + column] = source[sourceOffset + scaleIndex(column, image.width)];
    }
  }

  /** Returns the area that has changed. */
  paintSegment({ from, to, radiusM, strength, channel, weight, fillsChannel }: Segment & { kind: 'splat' }): Area {
    if (fillsChannel)
      for (let index = channel; index < this.data.length; index += CHANNEL_COUNT) this.data[index] = 255;
    const area = {
      minX: Math.min(from.x, to.x) - radiusM,
      minZ: Math.min(from.z, to.z) - radiusM,
      maxX: Math.max(from.x, to.x) + radiusM,
      maxZ: Math.max(from.z, to.z) + radiusM,
    };
    const [deltaX, deltaZ] = [to.x - from.x, to.z - from.z];
    for (let row = getTexelIndex(area.minZ); row <= getTexelIndex(area.maxZ); row++) {
      for (let column = getTexelIndex(area.minX); column <= getTexelIndex(area.maxX); column++) {
        const x = column * TEXEL_SIZE_M - TERRAIN_HALF_SIZE_M - from.x;
        const z = row * TEXEL_SIZE_M - TERRAIN_HALF_SIZE_M - from.z;
        const fraction = clamp((x * deltaX + z * deltaZ) / (deltaX ** 2 + deltaZ ** 2 || 1), 0, 1);
        const distanceM = Math.hypot(x - fraction * deltaX, z - fraction * deltaZ);
        const coverage = clamp((1 - distanceM / radiusM) / BRUSH_SOFTNESS, 0, 1);
        const index = (row * this.columns + column) * CHANNEL_COUNT + channel;
        this.data[index] += (255 * weight - this.data[index]) * coverage * strength;
      }
    }
    return fillsChannel ? MAP_AREA : area;
  }
}
