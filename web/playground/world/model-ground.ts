// An imported model that replaces the landscape.

import type { Grass } from 'sward/three';
import { Box3, Group, type Material, type Mesh, type Object3D } from 'three/webgpu';

export class ModelGround extends Group {
  readonly materials = new Set<Material>();
  readonly bounds: Box3;

  /** The model is cloned, because the undo history shares it. */
  constructor(
    model: Object3D,
    private readonly grass: Grass,
  ) {
    super();
    this.add(model.clone());
    this.bounds = new Box3().setFromObject(this);
    this.traverse((object) => {
      if (!(object as Partial<Mesh>).isMesh) return;
      object.castShadow = object.receiveShadow = true;
      for (const material of [(object as Mesh).material].flat()) this.materials.add(material);
    });
  }

  /** Returns the height of the top surface, which the grass has already computed, or the lowest height off the model. */
  getHeight(x: number, z: number): number {
    const { ground } = this.grass.grassAt(x, z);
    return Number.isFinite(ground) ? ground : this.bounds.min.y;
  }
}
