// A layer's mesh with a node material.

import type { BufferGeometry, Camera, GeometryGroup, Material, Node, Scene, WebGPURenderer } from 'three/webgpu';
import { LayerMesh, type LayerMeshes, type LayerPart } from '../common/layer-meshes.js';
import type { LightingStage } from '../common/options.js';
import { setAlphaToCoverage } from '../common/plant-shapes.js';
import type { GrassHooks } from './hooks.js';
import { getAntialiasing, isShadowPass } from './internals.js';
import { PlantMaterial } from './plant-material.js';
import { createPropMaterial } from './prop-material.js';
import { BindGroupNodes, type ExternalTextures } from './resource-nodes.js';

/** What the meshes of one field on one renderer share. */
export interface MeshContext {
  renderer: WebGPURenderer;
  textures: ExternalTextures;
  lighting: LightingStage;
  previousViewFromModel: Node;
  hooks?: GrassHooks;
  /** The seconds of the last update and of the one before it. */
  times: Node<'vec2'>;
}

export class NodeLayerMesh extends LayerMesh {
  readonly #owner: LayerMeshes;
  readonly #context: MeshContext;
  readonly #nodes: BindGroupNodes;
  readonly #material: Material;
  readonly #isAlphaTested: boolean;

  constructor(owner: LayerMeshes, part: LayerPart, context: MeshContext) {
    super(part);
    const { renderer, textures, lighting, previousViewFromModel, hooks, times } = context;
    const { shape, prop, layerIndex } = part;
    this.#owner = owner;
    this.#context = context;
    this.#isAlphaTested = shape.isAlphaTested;
    this.#nodes = new BindGroupNodes(textures.backend, part.bindGroups, true);
    const bindings = { scope: this.#nodes.scope, previousViewFromModel, hooks, times, layerIndex };
    this.#material = prop
      ? createPropMaterial(renderer, prop.material, prop.materialIndex, shape, bindings)
      : new PlantMaterial(renderer, shape, bindings, lighting);
    this.material = owner.geometries.getMeshMaterial(this.#material);
  }

  override onBeforeRender(
    _renderer: unknown,
    scene: Scene,
    camera: Camera,
    _geometry: BufferGeometry,
    _material: Material,
    group: unknown,
  ): void {
    const isShadow = isShadowPass(scene);
    if (this.#isAlphaTested && !isShadow)
      setAlphaToCoverage(this.#material, getAntialiasing(this.#context.renderer) === 'alphaToCoverage');
    this.#owner.beginDraw(this, group as GeometryGroup | null, camera, isShadow);
  }

  override onAfterRender(): void {
    this.#owner.endDraw();
  }

  override bindResources(bindGroups: readonly number[]): void {
    this.#nodes.bind(this.#context.textures, bindGroups);
  }

  override disposeMaterials(): void {
    this.#material.dispose();
    this.#nodes.unbind();
  }
}
