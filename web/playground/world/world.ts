// The editor's scene.

import { Scene } from 'three/webgpu';
import { Fence } from './fence.js';
import { Ground } from './ground.js';
import type { ModelGround } from './model-ground.js';
import { Sky } from './sky.js';
import { Terrain } from './terrain.js';

/** Contains every object except the grass and the vehicles. */
export class World extends Scene {
  readonly terrain = new Terrain();
  readonly sky = new Sky(this);
  readonly ground = new Ground(this.terrain);
  readonly #fence = new Fence(this.terrain);

  constructor() {
    super();
    this.add(this.ground, this.#fence);
    this.rebuild();
  }

  /** Replaces the landscape with `model`, or restores it. */
  setModel(model: ModelGround | undefined): void {
    this.terrain.model?.removeFromParent();
    this.terrain.model = model;
    this.ground.visible = !model;
    if (model) this.add(model);
  }

  rebuild(): void {
    if (this.ground.visible) {
      this.ground.rebuild();
      this.#fence.rebuild();
    }
    this.updatePathVisibility();
  }

  updatePathVisibility(): void {
    this.ground.updatePathVisibility();
    this.#fence.visible = this.terrain.hasPath && this.ground.visible;
  }
}
