// The `sward/three-webgl` entry point, for three's WebGLRenderer.

export type * from './three/common/public-types.js';
export { HeadlessGrass } from './three/common/headless-grass.js';
export { Grass } from './three/webgl/grass.js';
export type { GrassHooks } from './three/webgl/hooks.js';
