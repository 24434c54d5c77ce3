// Draws a field with three's WebGPURenderer, on WebGPU or on its WebGL 2 fallback.

import { uniform } from 'three/tsl';
import type { Material, Node, WebGPURenderer } from 'three/webgpu';
import type { Backend } from '../../backend/backend.js';
import { WebGPUBackend } from '../../backend/webgpu/backend.js';
import { DirectDrawGeometries } from '../common/draw-geometries.js';
import type { FieldContext, GrassRenderer } from '../common/grass-renderer.js';
import { LayerMeshes } from '../common/layer-meshes.js';
import type { LightingStage } from '../common/options.js';
import type { SurfaceAttributes } from '../common/terrain/surface-maps.js';
import { Views } from '../common/views.js';
import { FieldNodes } from './field-nodes.js';
import type { GrassHooks } from './hooks.js';
import { IndirectDrawGeometries } from './indirect-geometries.js';
import { getRenderNestingDepth } from './internals.js';
import { NodeLayerMesh } from './layer-mesh.js';
import { createPreviousViewUniform } from './motion.js';
import { ExternalTextures } from './resource-nodes.js';
import { TerrainMaterials } from './terrain-material.js';

/** The objects that belong to one renderer and its device. */
interface DeviceState {
  textures: ExternalTextures;
  views: Views;
  layerMeshes: LayerMeshes;
}

export class WebGPUGrassRenderer implements GrassRenderer {
  /** The user's materials hold these nodes, so they outlive a change of device. */
  readonly fieldNodes: FieldNodes;
  readonly #terrainMaterials: TerrainMaterials;
  readonly #previousViewFromModel: Node;
  readonly #times: Node<'vec2'>;
  /** The hooks that the next update applies. */
  pendingHooks?: GrassHooks;
  #hooks?: GrassHooks;
  #deviceState: DeviceState;

  constructor(
    private readonly field: FieldContext,
    private readonly lighting: LightingStage,
    renderer: WebGPURenderer,
    backend: Backend,
  ) {
    this.#previousViewFromModel = createPreviousViewUniform(field.transform);
    this.#times = uniform(field.times);
    this.#deviceState = this.#createDeviceState(renderer, backend);
    this.fieldNodes = new FieldNodes(backend, field.transform);
    this.#terrainMaterials = new TerrainMaterials(this.fieldNodes, this.#times);
  }

  get backend(): Backend {
    return this.#deviceState.textures.backend;
  }

  get views(): Views {
    return this.#deviceState.views;
  }

  synchronize(surfaceAttributes?: SurfaceAttributes): void {
    if (this.#hooks !== this.pendingHooks) this.#deviceState.layerMeshes.removeLayers();
    this.#hooks = this.pendingHooks;
    this.#deviceState.layerMeshes.synchronize();
    this.fieldNodes.bind(this.#deviceState.textures);
    this.#terrainMaterials.configure(surfaceAttributes, this.#hooks);
  }

  takeDrawError(): Error | undefined {
    return this.#deviceState.layerMeshes.takeDrawError();
  }

  patchMaterial(material: Material): void {
    this.#terrainMaterials.patch(material);
  }

  unpatchMaterial(material: Material): void {
    this.#terrainMaterials.unpatch(material);
  }

  /** Frees everything on the current device, and draws with `renderer` and `backend` from the next update on. */
  replaceDevice(renderer: WebGPURenderer, backend: Backend): void {
    this.#disposeDeviceState();
    this.#deviceState = this.#createDeviceState(renderer, backend);
  }

  dispose(): void {
    this.#terrainMaterials.unpatchAll();
    this.#disposeDeviceState();
  }

  #createDeviceState(renderer: WebGPURenderer, backend: Backend): DeviceState {
    const renderState = {
      getNestingDepth: () => getRenderNestingDepth(renderer),
      needsMotionData: (isShadowPass: boolean) =>
        Boolean(isShadowPass ? this.#hooks?.position : (this.#hooks ?? renderer.getMRT()?.has('velocity'))),
    };
    const views = new Views(renderer, renderState, backend);
    const textures = new ExternalTextures(backend);
    const geometries =
      backend instanceof WebGPUBackend
        ? new IndirectDrawGeometries(renderer, backend.resources)
        : new DirectDrawGeometries(backend.resources);
    const context = {
      renderer,
      textures,
      lighting: this.lighting,
      previousViewFromModel: this.#previousViewFromModel,
      times: this.#times,
    };
    const layerMeshes = new LayerMeshes(
      this.field,
      backend,
      views,
      geometries,
      (owner, part) => new NodeLayerMesh(owner, part, { ...context, hooks: this.#hooks }),
    );
    return { textures, views, layerMeshes };
  }

  #disposeDeviceState(): void {
    this.#deviceState.layerMeshes.dispose();
    this.fieldNodes.unbind();
    this.backend.dispose();
  }
}
