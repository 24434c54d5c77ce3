// The outline of the brush on the ground.

import { BufferGeometry, Float32BufferAttribute, Line, LineBasicMaterial, type Vector3 } from 'three/webgpu';
import type { Terrain } from '../world/terrain.js';

const SEGMENT_COUNT = 48;

/** A circle that follows the ground, and is drawn over the grass. */
export class BrushCursor extends Line {
  constructor(private readonly terrain: Terrain) {
    super(
      new BufferGeometry().setAttribute('position', new Float32BufferAttribute(3 * (SEGMENT_COUNT + 1), 3)),
      new LineBasicMaterial({ depthTest: false, transparent: true, toneMapped: false }),
    );
    this.frustumCulled = this.visible = false;
  }

  /** A null `center` hides the cursor. */
  update(center: Vector3 | null, radiusM: number): void {
    this.visible = center !== null;
    if (!center) return;
    const { position } = this.geometry.attributes;
    for (let index = 0; index <= SEGMENT_COUNT; index++) {
      const angle = (2 * Math.PI * index) / SEGMENT_COUNT;
      const [x, z] = [center.x + radiusM * Math.cos(angle), center.z + radiusM * Math.sin(angle)];
      position.setXYZ(index, x, this.terrain.getGroundHeight(x, z), z);
    }
    position.needsUpdate = true;
  }
}
