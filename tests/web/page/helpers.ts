// The helpers that a test function receives in the page. The import map selects three's release and the packed Sward.

export * as TSL from 'three/tsl';
export * as THREE from 'three/webgpu';
export { CSMShadowNode } from 'three/addons/csm/CSMShadowNode.js';
export { ClusteredLighting } from 'three/addons/lighting/ClusteredLighting.js';
export { SunLight } from 'three/addons/lights/SunLight.js';
export { ao } from 'three/addons/tsl/display/GTAONode.js';
export { traa } from 'three/addons/tsl/display/TRAANode.js';
export { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
export { getSharedDevice, openDevice, trackGpuResources } from './device.js';
export { createFixture, disposeFixtures } from './fixture.js';
export { RgbaImage } from './image.js';
export { createGrassLook, createPropLook } from './looks.js';
export {
  createRenderer,
  createTarget,
  getGrassClass,
  getWebGLContext,
  Grass,
  HEIGHT,
  RENDERER,
  reportGpuErrors,
  trackResources,
  WIDTH,
} from './renderers.js';

export const LEFT_REGION = [0.05, 0.1, 0.4, 0.9] as const;
export const RIGHT_REGION = [0.6, 0.1, 0.95, 0.9] as const;
export const TOP_REGION = [0.1, 0.05, 0.9, 0.35] as const;
export const BOTTOM_REGION = [0.1, 0.65, 0.9, 0.95] as const;

/** Imports one of three's addons. Vitest would rewrite an `import()` in a test's own source. */
export function importAddon<Module>(path: string): Promise<Module> {
  return import(`three/addons/${path}.js`) as Promise<Module>;
}

/** Returns the message of the error that `action` throws or rejects with, or 'no error'. */
export async function getErrorMessage(action: () => unknown): Promise<string> {
  try {
    await action();
  } catch (error) {
    return (error as Error).message;
  }
  return 'no error';
}

/** Creates an image from a function that returns each pixel's RGBA bytes. */
export function createImageData(
  width: number,
  height: number,
  getPixel: (x: number, y: number) => number[],
): ImageData {
  const image = new ImageData(width, height);
  for (let index = 0; index < width * height; index++) {
    image.data.set(getPixel(index % width, Math.floor(index / width)), 4 * index);
  }
  return image;
}
