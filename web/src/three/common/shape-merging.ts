// Joins the meshes of an object into one ground shape, so that an edit leaves no seam where they meet.

import { Matrix4, Vector3 } from 'three';
import type { SwardGroundShape } from '../../generated/abi.js';
import type { Arena, Heap } from '../../wasm/heap.js';

/** `shapes` is a non-empty result of `convertShape`. The merged triangles are in `arena`. */
export function mergeShapes(heap: Heap, arena: Arena, shapes: readonly SwardGroundShape[]): SwardGroundShape {
  const [first] = shapes;
  if (shapes.length === 1) return first;
  // Positions are relative to the first mesh, to preserve precision.
  const origin = new Vector3().fromArray(first.mesh.world_from_mesh, 12);
  const vertexCount = shapes.reduce((count, { mesh }) => count + mesh.index_count, 0);
  const merged = new Float32Array(3 * vertexCount);
  const [vertex, worldFromMesh] = [new Vector3(), new Matrix4()];
  let offset = 0;
  for (const { mesh } of shapes) {
    const positions = new Float32Array(heap.buffer, mesh.positions, 3 * mesh.vertex_count);
    worldFromMesh.fromArray(mesh.world_from_mesh);
    for (const index of new Uint32Array(heap.buffer, mesh.indices, mesh.index_count)) {
      vertex.fromArray(positions, 3 * index).applyMatrix4(worldFromMesh);
      vertex.sub(origin).toArray(merged, offset);
      offset += 3;
    }
  }
  const mesh = {
    world_from_mesh: worldFromMesh.makeTranslation(origin).elements,
    positions: arena.copyBytes(merged),
    indices: 0,
    vertex_count: vertexCount,
    index_count: 0,
  };
  return { ...first, mesh };
}
