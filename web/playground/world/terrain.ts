// The terrain's height and mask functions.

import { MathUtils } from 'three/webgpu';
import type { Heightmap } from './heightmap.js';
import type { ModelGround } from './model-ground.js';
import { sampleValueNoise } from './noise.js';

/** Half the side of the square that bounds the camera and that a heightmap covers. */
export const TERRAIN_HALF_SIZE_M = 300;
export const PATH_HALF_WIDTH_M = 0.75;

function getHillHeight(x: number, z: number): number {
  const valley = 1 - Math.exp(-((x - 30 * Math.sin(z / 130)) ** 2) / 130 ** 2);
  return (
    20 * valley +
    9 * MathUtils.smoothstep(z, -110, 40) +
    11 * sampleValueNoise(x / 150 + 3.3, z / 150) +
    3 * sampleValueNoise(x / 46, z / 46 + 7.1) +
    0.4 * sampleValueNoise(x / 11, z / 11)
  );
}

function getMountainHeight(x: number, z: number): number {
  const distanceWeight = MathUtils.smoothstep(Math.hypot(x, z), 500, 3600);
  let height = 0;
  for (
    let octave = 0, wavelength = 1500, amplitude = 330;
    distanceWeight > 0 && octave < 4;
    octave++, wavelength /= 2.1, amplitude /= 2.3
  ) {
    height += amplitude * (1 - Math.abs(sampleValueNoise(x / wavelength + octave * 5.2, z / wavelength))) ** 2;
  }
  return distanceWeight * height;
}

/** The terrain that both the ground mesh and the grass sample. */
export class Terrain {
  heightmap: Heightmap | null = null;
  /** Height difference between a heightmap's lowest and highest samples. */
  heightRangeM = 60;
  hasPath = true;
  /** While it is set, the grass reads it, and neither `heightAt` nor the path applies. */
  model: ModelGround | undefined;

  readonly heightAt = (x: number, z: number): number => {
    const baseHeight = this.heightmap
      ? this.heightRangeM *
        this.heightmap.sample(x / (2 * TERRAIN_HALF_SIZE_M) + 0.5, z / (2 * TERRAIN_HALF_SIZE_M) + 0.5)
      : getHillHeight(x, z);
    return baseHeight + getMountainHeight(x, z);
  };

  readonly maskAt = (x: number, z: number): number => {
    if (!this.hasPath || this.model) return 1;
    const pathDistance = Math.abs(this.getPathOffset(x, z));
    return pathDistance > 3
      ? 1
      : MathUtils.smoothstep(
          pathDistance + 0.25 * sampleValueNoise(x, z),
          PATH_HALF_WIDTH_M - 0.2,
          PATH_HALF_WIDTH_M + 0.9,
        );
  };

  /** Returns the height of the visible ground. A terrain function must not call it. */
  getGroundHeight(x: number, z: number): number {
    return this.model ? this.model.getHeight(x, z) : this.heightAt(x, z);
  }

  getPathX(z: number): number {
    return 30 * Math.sin(z / 130) + 5 * Math.sin(z / 13 + 0.4) + 9 * Math.sin(z / 37);
  }

  /** Returns the signed distance along x from the path's center line, in metres. */
  getPathOffset(x: number, z: number): number {
    return x - this.getPathX(z);
  }
}
