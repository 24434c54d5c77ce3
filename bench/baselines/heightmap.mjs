// Loads a square, headerless heightmap in native byte order whose center sample is at the origin.

import { readFileSync } from 'node:fs';
import { DataTexture, FloatType, LinearFilter, MathUtils, RedFormat } from 'three/webgpu';
import { texture, vec2, vec3 } from 'three/tsl';

const MAX_SAMPLES_PER_SIDE = 4097;

function readSamples(path, heightRange) {
  const [bytes, SampleArray] = [new Uint8Array(readFileSync(path)), heightRange ? Uint16Array : Float32Array];
  const samplesPerSide = Math.sqrt(bytes.length / SampleArray.BYTES_PER_ELEMENT);
  if (!Number.isInteger(samplesPerSide) || samplesPerSide < 2 || samplesPerSide > MAX_SAMPLES_PER_SIDE) {
    throw new Error(
      `--heightmap: ${path} (${bytes.length} bytes) must be a square of ${8 * SampleArray.BYTES_PER_ELEMENT}-bit samples, 2 to ${MAX_SAMPLES_PER_SIDE} per side`,
    );
  }
  const data = Float32Array.from(new SampleArray(bytes.buffer), (sample) =>
    heightRange ? (sample * heightRange) / 65535 : sample,
  );
  const invalidIndex = data.findIndex((height) => !Number.isFinite(height));
  if (invalidIndex >= 0)
    throw new Error(`--heightmap: sample ${invalidIndex} of ${path} must be finite, got ${data[invalidIndex]}`);
  return { data, samplesPerSide };
}

/** Parses "FILE,CELL" (32-bit floats in metres) or "FILE,CELL,HEIGHT" (16-bit samples with a range of HEIGHT metres). */
export function loadHeightmap(argument) {
  const [path, ...tokens] = argument.split(',');
  const lengths = tokens.map(Number);
  if (![1, 2].includes(lengths.length) || !lengths.every((length) => length > 0 && length < Infinity)) {
    throw new Error(
      `--heightmap must be FILE,CELL or FILE,CELL,HEIGHT with positive lengths in metres, got '${argument}'`,
    );
  }
  const [cellSize, heightRange] = lengths;
  const { data, samplesPerSide } = readSamples(path, heightRange);
  const minCoordinate = -Math.floor(samplesPerSide / 2) * cellSize;
  const maxCoordinate = minCoordinate + (samplesPerSide - 1) * cellSize;

  /** Interpolates with the ground mesh's triangulation. Positions outside the map are clamped to its edge. */
  function getTerrainHeight(x, z) {
    const [u, v] = [
      MathUtils.clamp((x - minCoordinate) / cellSize, 0, samplesPerSide - 1),
      MathUtils.clamp((z - minCoordinate) / cellSize, 0, samplesPerSide - 1),
    ];
    const [column, row] = [Math.min(Math.floor(u), samplesPerSide - 2), Math.min(Math.floor(v), samplesPerSide - 2)];
    const [s, t, index] = [u - column, v - row, row * samplesPerSide + column];
    const [right, below] = [data[index + 1], data[index + samplesPerSide]];
    if (s + t <= 1) return data[index] * (1 - s - t) + right * s + below * t;
    return data[index + samplesPerSide + 1] * (s + t - 1) + right * (1 - t) + below * (1 - s);
  }

  function createGroundNodes(position) {
    const map = Object.assign(new DataTexture(data, samplesPerSide, samplesPerSide, RedFormat, FloatType), {
      minFilter: LinearFilter,
      magFilter: LinearFilter,
      needsUpdate: true,
    });
    const sampleHeight = (right, down) =>
      texture(
        map,
        position
          .sub(minCoordinate)
          .div(cellSize)
          .add(vec2(right + 0.5, down + 0.5))
          .div(samplesPerSide),
      ).level(0).r;
    const height = sampleHeight(0, 0);
    return { height, normal: vec3(height.sub(sampleHeight(1, 0)), cellSize, height.sub(sampleHeight(0, 1))) };
  }

  return {
    getTerrainHeight,
    createGroundNodes,
    raster: {
      data,
      columns: samplesPerSide,
      rows: samplesPerSide,
      area: { minX: minCoordinate, minZ: minCoordinate, maxX: maxCoordinate, maxZ: maxCoordinate },
    },
  };
}
