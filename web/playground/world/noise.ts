// Deterministic hash and value noise for the terrain.

/** Hashes two integers to a number in [0, 1). */
export function hashCell(x: number, z: number): number {
  let hash = Math.imul(x, 0x27d4eb2d) ^ Math.imul(z + 0x165667b1, 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 15), 0x846ca68b);
  return ((hash ^ (hash >>> 16)) >>> 0) / 2 ** 32;
}

const smoothFraction = (fraction: number) => fraction * fraction * (3 - 2 * fraction);

/** Returns value noise in [-1, 1] with a feature size of about 1. The grid is rotated to hide its axes. */
export function sampleValueNoise(x: number, z: number): number {
  const rotatedX = 0.8 * x + 0.6 * z;
  const rotatedZ = 0.8 * z - 0.6 * x;
  const column = Math.floor(rotatedX);
  const row = Math.floor(rotatedZ);
  const u = smoothFraction(rotatedX - column);
  const v = smoothFraction(rotatedZ - row);
  const firstRow = hashCell(column, row) * (1 - u) + hashCell(column + 1, row) * u;
  const secondRow = hashCell(column, row + 1) * (1 - u) + hashCell(column + 1, row + 1) * u;
  return 2 * (firstRow * (1 - v) + secondRow * v) - 1;
}
