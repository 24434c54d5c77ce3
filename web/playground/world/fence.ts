// A fence beside the path, which shows the scale of the grass and casts shadows on it.

import { color, mix, positionGeometry, positionWorld, vec2 } from 'three/tsl';
import { CylinderGeometry, InstancedMesh, Matrix4, MeshLambertNodeMaterial, Quaternion, Vector3 } from 'three/webgpu';
import { sampleNoiseTexture } from './ground.js';
import type { Terrain } from './terrain.js';
import { hashCell } from './noise.js';

const POST_COUNT = 70;
const POST_SPACING_M = 2.6;
const RAIL_HEIGHTS_M = [0.62, 1.08];
const UP = new Vector3(0, 1, 0);

/** Posts and rails, as instances of one cylinder. */
export class Fence extends InstancedMesh {
  constructor(private readonly terrain: Terrain) {
    const material = new MeshLambertNodeMaterial();
    const woodGrain = sampleNoiseTexture(
      vec2(positionGeometry.x.add(positionGeometry.z.mul(1.7)), positionGeometry.y.mul(0.6)),
      0.2,
    ).r;
    material.colorNode = mix(
      color(0x8a7a66),
      color(0xd6c9b2),
      woodGrain.add(sampleNoiseTexture(positionWorld.xz, 1.5).g).mul(0.5),
    );
    super(new CylinderGeometry(0.85, 1, 1, 9).translate(0, 0.5, 0), material, POST_COUNT * (1 + RAIL_HEIGHTS_M.length));
    this.castShadow = this.receiveShadow = true;
    this.frustumCulled = false;
  }

  /** Recomputes the instance matrices. Call it after the terrain changes. */
  rebuild(): void {
    const getPostPoint = (postIndex: number, height: number) => {
      const z = 30 - postIndex * POST_SPACING_M;
      const x = this.terrain.getPathX(z) + 3;
      const getLeanOffset = (seed: number) => (hashCell(postIndex, seed) - 0.5) * 0.14 * height;
      return new Vector3(
        x + getLeanOffset(1),
        this.terrain.heightAt(x, z) + height + getLeanOffset(2),
        z + getLeanOffset(3),
      );
    };
    let instanceCount = 0;
    const addCylinder = (from: Vector3, to: Vector3, radius: number) => {
      const rotation = new Quaternion().setFromUnitVectors(UP, to.clone().sub(from).normalize());
      this.setMatrixAt(
        instanceCount++,
        new Matrix4().compose(from, rotation, new Vector3(radius, from.distanceTo(to), radius)),
      );
    };
    for (let postIndex = 0; postIndex < POST_COUNT; postIndex++) {
      addCylinder(getPostPoint(postIndex, -0.2), getPostPoint(postIndex, 1.3), 0.07);
      for (const height of postIndex ? RAIL_HEIGHTS_M : [])
        addCylinder(getPostPoint(postIndex - 1, height), getPostPoint(postIndex, height), 0.038);
    }
    this.count = instanceCount;
    this.instanceMatrix.needsUpdate = true;
  }
}
