// Creates and disposes of each kind of renderer that the tests run on.

import { Grass as NodeGrass } from 'sward/three';
import { Grass as WebGLGrass } from 'sward/three-webgl';
import { WebGLRenderer, WebGLRenderTarget } from 'three';
import { RenderTarget, type RenderTargetOptions, WebGPURenderer } from 'three/webgpu';
import { getSharedDevice, type ResourceTracker, trackGpuResources, waitForSharedDevice } from './device.js';

/** WebGPURenderer on WebGPU, WebGPURenderer on its WebGL 2 fallback, or WebGLRenderer. */
export type RendererKind = 'webgpu' | 'fallback' | 'webgl';
export type RendererOptions = ConstructorParameters<typeof WebGPURenderer>[0];

/** The kind that the page's URL selects. */
export const RENDERER = (new URLSearchParams(location.search).get('renderer') ?? 'webgpu') as RendererKind;

/** A row of WIDTH RGBA8 pixels is a multiple of 256 bytes, so readbacks have no padding. */
export const [WIDTH, HEIGHT] = [128, 96];

/** The tests use WebGLRenderer and its Grass through the types of their WebGPURenderer counterparts. */
export function getGrassClass(kind: RendererKind): typeof NodeGrass {
  return kind === 'webgl' ? (WebGLGrass as unknown as typeof NodeGrass) : NodeGrass;
}

export const Grass = getGrassClass(RENDERER);

/** On WebGPU, the renderer uses the shared device unless `options.device` is set. */
export async function createRenderer(options: RendererOptions = {}, kind = RENDERER): Promise<WebGPURenderer> {
  let renderer: WebGPURenderer;
  if (kind === 'webgl') renderer = new WebGLRenderer(options as object) as unknown as WebGPURenderer;
  else if (kind === 'fallback') renderer = new WebGPURenderer({ ...options, forceWebGL: true });
  else renderer = new WebGPURenderer({ ...options, device: options.device ?? (await getSharedDevice()) });
  renderer.setSize(WIDTH, HEIGHT);
  renderer.shadowMap.enabled = true;
  return renderer;
}

export function createTarget(options: RenderTargetOptions, kind = RENDERER): RenderTarget {
  return kind === 'webgl' ? new WebGLRenderTarget(WIDTH, HEIGHT, options) : new RenderTarget(WIDTH, HEIGHT, options);
}

/** Returns undefined on WebGPU. */
export function getWebGLContext(renderer: WebGPURenderer): WebGL2RenderingContext | undefined {
  if (renderer instanceof WebGLRenderer) return renderer.getContext() as WebGL2RenderingContext;
  return (renderer.backend as { gl?: WebGL2RenderingContext }).gl ?? undefined;
}

/** Waits for the GPU. Its errors go to the console, which fails the current test. */
export async function reportGpuErrors(renderer: WebGPURenderer): Promise<void> {
  const gl = getWebGLContext(renderer);
  if (!gl) return waitForSharedDevice();
  await Promise.resolve();
  const error = gl.getError();
  if (error !== gl.NO_ERROR && error !== gl.CONTEXT_LOST_WEBGL) console.error(`WebGL error 0x${error.toString(16)}`);
}

export async function disposeRenderer(renderer: WebGPURenderer): Promise<void> {
  await reportGpuErrors(renderer);
  const gl = getWebGLContext(renderer);
  await renderer.dispose();
  // A page can have only 16 contexts.
  gl?.getExtension('WEBGL_lose_context')?.loseContext();
}

/** Tracks the buffers, textures and framebuffers that an initialized renderer creates from now on, apart from read-backs. */
export async function trackResources(renderer: WebGPURenderer): Promise<ResourceTracker> {
  const gl = getWebGLContext(renderer);
  if (!gl) return trackGpuResources(await getSharedDevice());
  const tracker = { createdCount: 0, liveResources: new Set<object>() };
  for (const type of ['Buffer', 'Texture', 'Framebuffer'] as const) {
    const [create, destroy] = [gl[`create${type}`].bind(gl), gl[`delete${type}`].bind(gl)];
    gl[`create${type}`] = () => {
      const resource = create();
      tracker.createdCount++;
      tracker.liveResources.add(resource);
      return resource;
    };
    gl[`delete${type}`] = (resource) => {
      if (resource) tracker.liveResources.delete(resource);
      destroy(resource);
    };
  }
  const bindBuffer = gl.bindBuffer.bind(gl);
  gl.bindBuffer = (target, buffer) => {
    if (target === gl.PIXEL_PACK_BUFFER && buffer) tracker.liveResources.delete(buffer);
    bindBuffer(target, buffer);
  };
  return tracker;
}
