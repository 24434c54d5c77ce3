// Draws a field with three's WebGLRenderer.

import type { Material } from 'three';
import type { WebGL2Backend } from '../../backend/webgl2/backend.js';
import { SWARD_BIND_GROUP_HOST_API } from '../../generated/abi.js';
import { DirectDrawGeometries } from '../common/draw-geometries.js';
import type { FieldContext, GrassRenderer } from '../common/grass-renderer.js';
import { LayerMeshes } from '../common/layer-meshes.js';
import type { LightingStage } from '../common/options.js';
import type { SurfaceAttributes } from '../common/terrain/surface-maps.js';
import { Views } from '../common/views.js';
import { BindGroupUniforms, type Device } from './bind-group-uniforms.js';
import type { GrassHooks } from './hooks.js';
import { HostMaterials } from './host-materials.js';
import { WebGLLayerMesh } from './layer-mesh.js';

/** The objects that belong to one renderer and its context. */
interface DeviceState {
  device: Device;
  views: Views;
  layerMeshes: LayerMeshes;
  removeListeners(): void;
}

const HOST_BIND_GROUPS = [SWARD_BIND_GROUP_HOST_API];

export class WebGLGrassRenderer implements GrassRenderer {
  /** Called after three has restored a lost context, which has none of the backend's objects. */
  onContextRestored?: (device: Device) => void;
  /** The user's materials hold these uniforms, so they outlive a change of device. */
  readonly hostMaterials: HostMaterials;
  readonly #hostUniforms: BindGroupUniforms;
  /** The hooks that the next update applies. */
  pendingHooks?: GrassHooks;
  #hooks?: GrassHooks;
  #deviceState: DeviceState;

  constructor(
    private readonly field: FieldContext,
    private readonly lighting: LightingStage,
    device: Device,
  ) {
    this.#deviceState = this.#createDeviceState(device);
    this.#hostUniforms = new BindGroupUniforms(device, HOST_BIND_GROUPS);
    this.hostMaterials = new HostMaterials({
      library: device.backend.library,
      createUniforms: (prefix) => ({
        ...this.#hostUniforms.createUniforms(prefix),
        [`${prefix}CameraPosition`]: { value: field.transform.cameraPosition },
        [`${prefix}Times`]: { value: field.times },
        [`${prefix}IsVisible`]: {
          get value() {
            return field.transform.isVisible;
          },
        },
      }),
    });
  }

  get backend(): WebGL2Backend {
    return this.#deviceState.device.backend;
  }

  get views(): Views {
    return this.#deviceState.views;
  }

  synchronize(surfaceAttributes?: SurfaceAttributes): void {
    if (this.#hooks !== this.pendingHooks) this.#deviceState.layerMeshes.removeLayers();
    this.#hooks = this.pendingHooks;
    this.#deviceState.layerMeshes.synchronize();
    this.#hostUniforms.bind(this.#deviceState.device, HOST_BIND_GROUPS);
    this.hostMaterials.configure(surfaceAttributes, this.#hooks);
  }

  takeDrawError(): Error | undefined {
    return this.#deviceState.layerMeshes.takeDrawError();
  }

  patchMaterial(material: Material): void {
    this.hostMaterials.addTurf(material);
  }

  unpatchMaterial(material: Material): void {
    this.hostMaterials.removeTurf(material);
  }

  /** Frees everything on the current device, and draws with `device` from the next update on. */
  replaceDevice(device: Device): void {
    this.#disposeDeviceState();
    this.#deviceState = this.#createDeviceState(device);
    this.#hostUniforms.bind(device, HOST_BIND_GROUPS);
  }

  dispose(): void {
    this.hostMaterials.dispose();
    this.#disposeDeviceState();
  }

  #createDeviceState(device: Device): DeviceState {
    const { renderer, backend } = device;
    // WebGLRenderer issues each draw at once, and has no motion vectors.
    const renderState = {
      getNestingDepth: () => 0,
      needsMotionData: (isShadowPass: boolean) => Boolean(isShadowPass ? this.#hooks?.position : this.#hooks),
    };
    const views = new Views(renderer, renderState, backend);
    const geometries = new DirectDrawGeometries(backend.resources);
    const layerMeshes = new LayerMeshes(
      this.field,
      backend,
      views,
      geometries,
      (owner, part) =>
        new WebGLLayerMesh(owner, part, device, this.lighting, {
          hooks: this.#hooks,
          layerIndex: part.layerIndex,
          times: this.field.times,
        }),
    );
    const controller = new AbortController();
    const { signal } = controller;
    // three reports an error if it deletes a geometry's buffers after the context is restored.
    renderer.domElement.addEventListener('webglcontextlost', () => layerMeshes.dispose(), { signal });
    renderer.domElement.addEventListener('webglcontextrestored', () => this.onContextRestored?.(device), { signal });
    return { device, views, layerMeshes, removeListeners: () => controller.abort() };
  }

  #disposeDeviceState(): void {
    this.#deviceState.removeListeners();
    this.#deviceState.layerMeshes.dispose();
    this.backend.dispose();
  }
}
