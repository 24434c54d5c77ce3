// The three.js meshes that draw the layers of a look, on any renderer.

import {
  type BufferGeometry,
  type Camera,
  type GeometryGroup,
  type JSONMeta,
  type Material,
  Mesh,
  type MeshJSON,
  Object3D,
} from 'three';
import type { Backend } from '../../backend/backend.js';
import type { SwardDraw } from '../../generated/abi.js';
import type { DrawGeometries } from './draw-geometries.js';
import type { FieldContext } from './grass-renderer.js';
import { getPlantShape, type PlantShape } from './plant-shapes.js';
import type { Views } from './views.js';

/** What one mesh draws. */
export interface LayerPart {
  layerIndex: number;
  shape: PlantShape;
  /** Bind groups with the layouts of all the layer's draws. */
  bindGroups: readonly number[];
  /** The user's material and its index, if the mesh draws only the triangles of a prop that have it. */
  prop?: { material: Material; materialIndex: number };
}

/**
 * Draws one layer, or the part of it that has one of the user's prop materials. Those cannot be groups of one mesh,
 * because three would give them all the same shadow shader.
 */
export abstract class LayerMesh extends Mesh {
  readonly layerIndex: number;

  constructor({ layerIndex }: LayerPart) {
    super();
    this.layerIndex = layerIndex;
    this.name = `Sward layer ${layerIndex}`;
    this.frustumCulled = this.matrixAutoUpdate = this.matrixWorldAutoUpdate = false;
  }

  /** Plants exist only on the GPU, so a ray hits nothing. */
  override raycast(): void {
    return undefined;
  }

  /** The geometry and the materials mean nothing without the field, so the mesh is serialized as an empty object. */
  override toJSON(meta?: JSONMeta): MeshJSON {
    return new Object3D().toJSON(meta) as MeshJSON;
  }

  /** Points the materials at the current resources of `bindGroups`. */
  abstract bindResources(bindGroups: readonly number[]): void;

  abstract disposeMaterials(): void;
}

interface Layer {
  shape: PlantShape;
  propMaterials?: Material[];
  meshes: LayerMesh[];
}

interface ActiveDraw {
  mesh: LayerMesh;
  group: GeometryGroup | null;
  /** Empty if the view could not be prepared. */
  draws: readonly SwardDraw[];
}

/** Maintains the children of the grass object: one or more meshes for each layer of the look. */
export class LayerMeshes {
  /** A shadow pass can run inside a mesh's draw, so the enclosing draw is bound again when the inner one ends. */
  readonly #drawStack: ActiveDraw[] = [];
  readonly #layers: Layer[] = [];
  #drawError?: Error;

  constructor(
    private readonly field: FieldContext,
    private readonly backend: Backend,
    private readonly views: Views,
    readonly geometries: DrawGeometries,
    private readonly createMesh: (owner: LayerMeshes, part: LayerPart) => LayerMesh,
  ) {}

  /** Creates, updates and removes meshes to match the layers of the last update. */
  synchronize(): void {
    const objects = this.views.listObjects();
    this.#truncateLayers(objects.length);
    objects.forEach(([draw], layerIndex) => this.#synchronizeLayer(layerIndex, draw));
  }

  /** Makes the next `synchronize` create every mesh again. */
  removeLayers(): void {
    this.#truncateLayers(0);
  }

  /** Prepares the view for `camera`, and binds it to `mesh`. Each call must be paired with `endDraw`. */
  beginDraw(mesh: LayerMesh, group: GeometryGroup | null, camera: Camera, isShadow: boolean): void {
    const draw: ActiveDraw = { mesh, group, draws: [] };
    try {
      // A mesh that was removed during this render is still in three's render list.
      if (mesh.parent) {
        this.views.recordResolution(camera);
        draw.draws = this.views.prepareView(camera, isShadow).objects.at(mesh.layerIndex) ?? [];
      }
    } catch (error) {
      // Throwing would leave three in the middle of a render, so the next update reports the error.
      this.#drawError = error as Error;
    }
    this.#drawStack.push(draw);
    this.#bindDraw(draw);
  }

  endDraw(): void {
    this.#drawStack.pop();
    const enclosingDraw = this.#drawStack.at(-1);
    if (enclosingDraw) this.#bindDraw(enclosingDraw);
  }

  takeDrawError(): Error | undefined {
    const error = this.#drawError;
    this.#drawError = undefined;
    return error;
  }

  /** Removes the meshes, and frees their materials and geometries. */
  dispose(): void {
    this.#truncateLayers(0);
    this.geometries.dispose();
  }

  #bindDraw({ mesh, group, draws }: ActiveDraw): void {
    this.geometries.selectDraws(mesh, draws, group);
    if (draws.length > 0) mesh.bindResources(draws[0].bind_groups);
  }

  #synchronizeLayer(layerIndex: number, draw: SwardDraw): void {
    const { object, transform } = this.field;
    const shape = getPlantShape(this.backend.programs[draw.program].variant);
    const propMaterials = shape.acceptsPropMaterials ? this.field.getPropMaterials(layerIndex) : undefined;
    let layer = this.#layers.at(layerIndex);
    if (layer?.shape !== shape || layer.propMaterials !== propMaterials) {
      this.#removeMeshes(layer);
      const props = propMaterials?.map((material, materialIndex) => ({ material, materialIndex })) ?? [undefined];
      const meshes = props.map((prop) =>
        this.createMesh(this, { layerIndex, shape, bindGroups: draw.bind_groups, prop }),
      );
      layer = this.#layers[layerIndex] = { shape, propMaterials, meshes };
      object.add(...meshes);
    }
    const geometry: BufferGeometry = this.geometries.getGeometry(draw);
    for (const mesh of layer.meshes) {
      mesh.geometry = geometry;
      mesh.matrixWorld.copy(transform.worldFromCameraRelative);
      mesh.layers = object.layers;
      mesh.renderOrder = object.renderOrder;
      mesh.receiveShadow = object.receiveShadow;
      mesh.castShadow = object.castShadow && draw.casts_shadows;
    }
  }

  #truncateLayers(count: number): void {
    while (this.#layers.length > count) this.#removeMeshes(this.#layers.pop());
  }

  #removeMeshes(layer?: Layer): void {
    for (const mesh of layer?.meshes ?? []) {
      mesh.removeFromParent();
      // A render in progress may still use the materials.
      queueMicrotask(() => mesh.disposeMaterials());
    }
  }
}
