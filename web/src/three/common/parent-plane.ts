// Recognizes a parent that is a sheet facing +z, as a PlaneGeometry does. Its y axis lies in the ground, so it is not up.

import { type BufferGeometry, type Mesh, type Object3D, Triangle, Vector3 } from 'three';

/** The least fraction of a sheet's area that remains when it is projected along z. A closed mesh has 0. */
const MIN_PROJECTED_FRACTION = 0.5;

const resultByGeometry = new WeakMap<BufferGeometry, boolean>();

function testFacesZ({ index, attributes: { position } }: BufferGeometry): boolean {
  const [triangle, normal, sum] = [new Triangle(), new Vector3(), new Vector3()];
  const getVertexIndex = (entry: number) => (index ? index.getX(entry) : entry);
  let totalArea = 0;
  for (let entry = 0; entry + 2 < (index ?? position).count; entry += 3) {
    triangle.setFromAttributeAndIndices(
      position,
      getVertexIndex(entry),
      getVertexIndex(entry + 1),
      getVertexIndex(entry + 2),
    );
    const area = triangle.getArea();
    sum.addScaledVector(triangle.getNormal(normal), area);
    totalArea += area;
  }
  return sum.z > MIN_PROJECTED_FRACTION * totalArea && sum.z > 2 * Math.abs(sum.y);
}

/** Returns whether `object` has no rotation of its own, and its parent is a mesh that faces +z. */
export function isOnPlaneFacingZ({ parent, quaternion }: Object3D): boolean {
  if (!parent || !('isMesh' in parent) || Math.abs(quaternion.w) < 1 - 1e-9) return false;
  const { geometry } = parent as Mesh;
  if (!resultByGeometry.has(geometry))
    resultByGeometry.set(geometry, geometry.hasAttribute('position') && testFacesZ(geometry));
  return resultByGeometry.get(geometry) === true;
}
