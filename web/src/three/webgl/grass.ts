// The public Grass object for three's WebGLRenderer.

import { type Material, ShaderChunk, type WebGLRenderer } from 'three';
import { WebGL2Backend } from '../../backend/webgl2/backend.js';
import type { ContextHost } from '../../backend/webgl2/context.js';
import { GlslLibrary } from '../../backend/webgl2/glsl-library.js';
import { formatValue } from '../../field/validation.js';
import { Core } from '../../wasm/module.js';
import { GrassBase } from '../common/grass.js';
import { resolveHooks } from '../common/hooks.js';
import { type GrassOptions, resolveFieldSettings } from '../common/options.js';
import { requireMembers } from '../common/three-version.js';
import { createContextHost } from '../common/webgl-host.js';
import { type Device, getStateCache } from './bind-group-uniforms.js';
import { WebGLGrassRenderer } from './grass-renderer.js';
import type { GrassHooks } from './hooks.js';

const HOOK_TYPES = {
  color: 'string',
  emissive: 'string',
  position: 'string',
  output: 'string',
  declarations: 'string',
  uniforms: 'object',
};
/** The chunks that the plants' lighting is built from. */
const REQUIRED_CHUNKS = [
  'lights_pars_begin',
  'lights_fragment_begin',
  'lights_fragment_maps',
  'lights_fragment_end',
  'envmap_common_pars_fragment',
  'envmap_physical_pars_fragment',
  'shadowmap_pars_vertex',
  'shadowmap_pars_fragment',
  'shadowmap_vertex',
];

function getContextHost(renderer: WebGLRenderer): ContextHost {
  const { isWebGPURenderer, isWebGLRenderer } = Object(renderer) as Record<string, unknown>;
  if (isWebGPURenderer) throw new TypeError("Sward: for a WebGPURenderer, import Grass from 'sward/three'");
  if (!isWebGLRenderer) throw new TypeError(`Sward: renderer must be a WebGLRenderer, not ${formatValue(renderer)}`);
  requireMembers('renderer.state', renderer.state, ['buffers', 'pixelStorei', 'useProgram']);
  requireMembers('ShaderChunk', ShaderChunk, REQUIRED_CHUNKS);
  const gl = renderer.getContext() as WebGL2RenderingContext;
  return createContextHost(
    gl,
    () => getStateCache(renderer),
    (state) => state.buffers.color.setMask(true),
  );
}

async function createDevice(core: Core, renderer: WebGLRenderer): Promise<Device> {
  const { GLSL_BUNDLE } = await import('../../generated/glsl.js');
  return {
    renderer,
    backend: await WebGL2Backend.create(core, getContextHost(renderer), new GlslLibrary(GLSL_BUNDLE)),
  };
}

/**
 * A field of grass. It may be translated, rotated, mirrored and uniformly scaled. Its terrain, areas and sizes are in its
 * local space, in meters with y up; a `Place` is in world space.
 * `layers`, `renderOrder`, `castShadow` and `receiveShadow` work as on a mesh, from the next update on.
 * When three restores a lost context, the field is restored with it.
 */
export class Grass extends GrassBase<WebGLGrassRenderer> {
  /** Rejects if `renderer` is not a WebGLRenderer, or an option is invalid. */
  static async create(renderer: WebGLRenderer, options: GrassOptions = {}): Promise<Grass> {
    const settings = resolveFieldSettings(options);
    const core = await Core.create(settings.seed);
    const device = await createDevice(core, renderer);
    device.backend.attach();
    const grass = new Grass(core, settings, (context) => new WebGLGrassRenderer(context, settings.lighting, device));
    grass.getGrassRenderer().onContextRestored = ({ renderer, backend }) =>
      grass.#replaceDevice({ renderer, backend: new WebGL2Backend(core, getContextHost(renderer), backend.library) });
    await grass.applyOptions(options);
    return grass;
  }

  /** Moves the field to another renderer. The previous one must no longer draw the grass, or materials that use it. */
  async moveTo(renderer: WebGLRenderer): Promise<void> {
    this.#replaceDevice(await createDevice(this.getGrassRenderer().backend.core, renderer));
  }

  /** Replaces the material hooks, or removes them for null. They apply to every layer and to the turf from the next update on. */
  setHooks(hooks: GrassHooks | null): void {
    this.getGrassRenderer().pendingHooks = resolveHooks(hooks, HOOK_TYPES);
  }

  /**
   * Declares three GLSL functions in both stages of `material`, for its own source or its `onBeforeCompile`. They take a
   * world position, and report no wind, trampling or cloud after `dispose`. They read the last field to patch the material.
   *
   * - `vec3 swardWind(vec3 position, float phase)`: the bend along the local x and z axes in radians, then the gust
   *   strength from 0 to 1. `phase`, from 0 to 1, offsets the flutter so that neighbors do not move in sync.
   * - `vec4 swardTrample(vec3 position)`: the bend direction along the local x and z axes, then the flattening and the
   *   discoloration, each from 0 to 1.
   * - `float swardCloudShadow(vec3 position)`: the fraction of sunlight that the clouds transmit.
   */
  patchMaterial<M extends Material>(material: M): M {
    this.getGrassRenderer().hostMaterials.addFunctions(material);
    return material;
  }

  /** Throws if the field has been disposed. */
  #replaceDevice(device: Device): void {
    this.getGrassRenderer().replaceDevice(device);
    this.reattachBackend();
  }
}
