// The `sward/three` entry point, for three's WebGPURenderer.

export type * from './three/common/public-types.js';
export { HeadlessGrass } from './three/common/headless-grass.js';
export { Grass } from './three/webgpu/grass.js';
export type { GrassHooks, PlantInputs } from './three/webgpu/hooks.js';
