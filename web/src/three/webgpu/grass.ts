// The public Grass object for three's WebGPURenderer.

import { positionWorld } from 'three/tsl';
import type { Node, WebGPURenderer } from 'three/webgpu';
import type { Backend } from '../../backend/backend.js';
import { WebGL2Backend } from '../../backend/webgl2/backend.js';
import { GlslLibrary } from '../../backend/webgl2/glsl-library.js';
import { WebGPUBackend } from '../../backend/webgpu/backend.js';
import { formatValue } from '../../field/validation.js';
import { Core } from '../../wasm/module.js';
import { GrassBase } from '../common/grass.js';
import { resolveHooks } from '../common/hooks.js';
import { type GrassOptions, resolveFieldSettings } from '../common/options.js';
import { WebGPUGrassRenderer } from './grass-renderer.js';
import type { GrassHooks } from './hooks.js';
import { checkInternals, getContextHost, getDevice, usesWebGL } from './internals.js';
import { registerShaderLibrary } from './shader-linker.js';

const HOOK_TYPES = { color: 'function', emissive: 'function', position: 'function', output: 'function' };

async function initializeRenderer(renderer: WebGPURenderer): Promise<void> {
  const { isWebGPURenderer, isWebGLRenderer } = Object(renderer) as Record<string, unknown>;
  if (isWebGLRenderer) throw new TypeError("Sward: for a WebGLRenderer, import Grass from 'sward/three-webgl'");
  if (!isWebGPURenderer)
    throw new TypeError(`Sward: renderer must be a WebGPURenderer from 'three/webgpu', not ${formatValue(renderer)}`);
  try {
    await renderer.init();
  } catch (cause) {
    throw new Error('Sward needs WebGPU or WebGL 2, and renderer.init() failed', { cause });
  }
  checkInternals(renderer);
}

/** Creates the backend for an initialized renderer. Each backend loads only its own shaders. */
async function createBackend(core: Core, renderer: WebGPURenderer): Promise<Backend> {
  if (usesWebGL(renderer)) {
    const library = new GlslLibrary((await import('../../generated/glsl.js')).GLSL_BUNDLE);
    registerShaderLibrary('glsl', () => library);
    return WebGL2Backend.create(core, getContextHost(renderer), library);
  }
  const backend = await WebGPUBackend.create(core, getDevice(renderer));
  registerShaderLibrary('wgsl', () => backend.createShaderLibrary());
  return backend;
}

/**
 * A field of grass. It may be translated, rotated, mirrored and uniformly scaled. Its terrain, areas and sizes are in its
 * local space, in meters with y up; a `Place` is in world space.
 * `layers`, `renderOrder`, `castShadow` and `receiveShadow` work as on a mesh, from the next update on.
 */
export class Grass extends GrassBase<WebGPUGrassRenderer> {
  /** Rejects if `renderer` has neither WebGPU nor WebGL 2, or an option is invalid. */
  static async create(renderer: WebGPURenderer, options: GrassOptions = {}): Promise<Grass> {
    const settings = resolveFieldSettings(options);
    const [core] = await Promise.all([Core.create(settings.seed), initializeRenderer(renderer)]);
    const backend = await createBackend(core, renderer);
    backend.attach();
    const grass = new Grass(
      core,
      settings,
      (context) => new WebGPUGrassRenderer(context, settings.lighting, renderer, backend),
    );
    await grass.applyOptions(options);
    return grass;
  }

  /**
   * Moves the field to another renderer, such as the replacement of one whose device was lost. All state is kept.
   * The previous renderer must no longer draw the grass, or materials that use it.
   */
  async moveTo(renderer: WebGPURenderer): Promise<void> {
    await initializeRenderer(renderer);
    const backend = await createBackend(this.getGrassRenderer().backend.core, renderer);
    // This throws if the field was disposed while the programs compiled.
    this.getGrassRenderer().replaceDevice(renderer, backend);
    this.reattachBackend();
  }

  /** Replaces the material hooks, or removes them for null. They apply to every layer and to the turf from the next update on. */
  setHooks(hooks: GrassHooks | null): void {
    this.getGrassRenderer().pendingHooks = resolveHooks(hooks, HOOK_TYPES);
  }

  /** Returns a node for the fraction of sunlight that the clouds transmit at a world position. It is 1 after `dispose`. */
  cloudShadow(position: Node<'vec3'> = positionWorld): Node<'float'> {
    return this.getGrassRenderer().fieldNodes.createCloudShadowNode(position);
  }

  /**
   * Returns a node for the wind at a world position: the bend along the local x and z axes in radians, then the gust
   * strength from 0 to 1. `phase`, from 0 to 1, offsets the flutter so that neighbors do not move in sync.
   * The node is zero after `dispose`.
   */
  wind(position: Node<'vec3'> = positionWorld, phase: Node<'float'> | number = 0): Node<'vec3'> {
    return this.getGrassRenderer().fieldNodes.createWindNode(position, phase);
  }

  /**
   * Returns a node for the trampling at a world position: the bend direction along the local x and z axes, then the
   * flattening and the discoloration, each from 0 to 1. The node is zero after `dispose`.
   */
  trample(position: Node<'vec3'> = positionWorld): Node<'vec4'> {
    return this.getGrassRenderer().fieldNodes.createTrampleNode(position);
  }
}
