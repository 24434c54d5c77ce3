// A layer's mesh for WebGLRenderer.

import {
  type BufferGeometry,
  type Camera,
  DoubleSide,
  type GeometryGroup,
  type Material,
  MeshDepthMaterial,
  MeshDistanceMaterial,
  MeshLambertMaterial,
  type Scene,
  type WebGLRenderer,
} from 'three';
import { LayerMesh, type LayerMeshes, type LayerPart } from '../common/layer-meshes.js';
import type { LightingStage } from '../common/options.js';
import { setAlphaToCoverage } from '../common/plant-shapes.js';
import { cloneMaterial } from '../common/prop-meshes.js';
import { BindGroupUniforms, type Device } from './bind-group-uniforms.js';
import type { LayerHooks } from './hooks.js';
import { createInstancePatch, createPropShading } from './instance-patches.js';
import { createPlantShading } from './plant-shading.js';
import { setShaderPatch, type ShaderPatch } from './shader-patch.js';

type RenderHookParameters = [WebGLRenderer, Scene, Camera, BufferGeometry, Material, group: unknown];
type ShadowHookParameters = [
  WebGLRenderer,
  unknown,
  Camera,
  shadowCamera: Camera,
  BufferGeometry,
  Material,
  group: unknown,
];

function isMultisampled(renderer: WebGLRenderer): boolean {
  const target = renderer.getRenderTarget();
  return target ? target.samples > 1 : Boolean(renderer.getContext().getContextAttributes()?.antialias);
}

export class WebGLLayerMesh extends LayerMesh {
  readonly #owner: LayerMeshes;
  readonly #part: LayerPart;
  readonly #device: Device;
  readonly #uniforms: BindGroupUniforms;
  readonly #layerHooks: LayerHooks;
  readonly #material: Material;
  /** The patched copy of each `scene.overrideMaterial` that the mesh was drawn with. */
  readonly #overrideCopies = new Map<Material, Material>();

  constructor(owner: LayerMeshes, part: LayerPart, device: Device, lighting: LightingStage, layerHooks: LayerHooks) {
    super(part);
    this.#owner = owner;
    this.#part = part;
    this.#device = device;
    this.#layerHooks = layerHooks;
    this.#uniforms = new BindGroupUniforms(device, part.bindGroups);
    if (part.prop) {
      // The core's albedo already contains the vertex colors, along with the layer's tint and snow.
      const material = Object.assign(cloneMaterial(part.prop.material), { vertexColors: false });
      this.#material = this.#patch(material, createPropShading(material, layerHooks.hooks));
    } else {
      const material = new MeshLambertMaterial({ name: 'Sward', side: DoubleSide });
      this.#material = this.#patch(material, createPlantShading(part.shape, lighting, layerHooks.hooks));
    }
    this.material = owner.geometries.getMeshMaterial(this.#material);
    this.customDepthMaterial = this.#patch(new MeshDepthMaterial());
    this.customDistanceMaterial = this.#patch(new MeshDistanceMaterial());
  }

  override onBeforeRender(...[renderer, , camera, , material, group]: RenderHookParameters): void {
    if (material !== this.#material) return this.#owner.geometries.selectDraws(this, [], null);
    if (this.#part.shape.isAlphaTested) setAlphaToCoverage(material, isMultisampled(renderer));
    this.#bindDraw(group, camera, false);
  }

  /** An override material cannot read the instances, so its draw was empty, and a patched copy of it draws them now. */
  override onAfterRender(...[renderer, scene, camera, geometry, material, group]: RenderHookParameters): void {
    if (material === this.#material || 'isShaderMaterial' in material || !this.parent) return;
    const copy = this.#overrideCopies.get(material) ?? this.#patch(cloneMaterial(material));
    this.#overrideCopies.set(material, copy);
    copy.side = this.#material.side;
    this.#bindDraw(group, camera, false);
    renderer.renderBufferDirect(camera, scene, geometry, copy, this, group as GeometryGroup);
  }

  override onBeforeShadow(...[, , , shadowCamera, , , group]: ShadowHookParameters): void {
    this.#bindDraw(group, shadowCamera, true);
  }

  override bindResources(bindGroups: readonly number[]): void {
    this.#uniforms.bind(this.#device, bindGroups);
  }

  override disposeMaterials(): void {
    const materials = [this.#material, this.customDepthMaterial, this.customDistanceMaterial];
    for (const material of [...materials, ...this.#overrideCopies.values()]) material?.dispose();
  }

  /** WebGLRenderer renders nothing else between a mesh's hook and its draw, so the draw needs no restoring. */
  #bindDraw(group: unknown, camera: Camera, isShadow: boolean): void {
    this.#owner.beginDraw(this, group as GeometryGroup, camera, isShadow);
    this.#owner.endDraw();
  }

  #patch(material: Material, shading?: ShaderPatch): Material {
    const { library } = this.#device.backend;
    setShaderPatch(
      material,
      'instances',
      createInstancePatch(this.#part, this.#uniforms, library, this.#layerHooks, shading),
    );
    return material;
  }
}
