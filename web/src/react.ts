// The `sward/react` entry point, for React Three Fiber.

export { Grass, type GrassField, type GrassProps } from './react/grass.js';
export type * from './three/common/public-types.js';
