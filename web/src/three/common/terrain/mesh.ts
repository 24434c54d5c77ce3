// Reads three.js meshes, groups and instanced meshes as one list of ground triangles.

import { type InstancedMesh, type LOD, Matrix4, type Mesh, type Object3D, Vector3 } from 'three';
import { formatValue } from '../../../field/validation.js';
import type { SwardTriangles } from '../../../generated/abi.js';
import type { Arena } from '../../../wasm/heap.js';
import type { FieldTransform } from '../transform.js';
import type { GroundSource } from './options.js';

/** One drawn copy of a mesh. */
export interface MeshInstance {
  mesh: Mesh;
  /** From the mesh's geometry to the common space of `Ground`. */
  matrix: Matrix4;
  /** The index of the array element, or of the group's child, that contains the mesh. */
  chunkIndex: number;
}

export interface Ground {
  instances: MeshInstance[];
  /** From the instances' common space to the field's. */
  fieldFromGround: Matrix4;
  /** Whether the source is one ordinary mesh, whose own space is then the common one. */
  isSingleMesh: boolean;
}

/** Merged positions are rounded to 1 / this of a meter, so that rounding in a moving parent's matrix changes none. */
const POSITION_STEPS_PER_METER = 16384;

const isMesh = (object: Object3D): object is Mesh => 'isMesh' in object;
const isInstanced = (mesh: Mesh): mesh is InstancedMesh => 'isInstancedMesh' in mesh;

function resolveObject(source: unknown): Object3D {
  const candidate = source as (Partial<Object3D> & { scene?: Partial<Object3D> }) | null | undefined;
  const object = candidate?.isObject3D ? candidate : candidate?.scene;
  if (object?.isObject3D) return object as Object3D;
  throw new TypeError(
    `Sward: setTerrain: mesh must be a Mesh, a group, a loaded glTF or an array of them, not ${formatValue(source)}`,
  );
}

/** Returns the objects that `source` names, without their descendants. */
function resolveObjects(source: GroundSource): Object3D[] {
  return Array.isArray(source) ? source.map(resolveObject) : [resolveObject(source)];
}

/** Returns the children that count as ground: the visible ones but `grass`, or the finest level of an LOD. */
function getGroundChildren(object: Object3D, grass: Object3D): Object3D[] {
  if ('isLOD' in object) return (object as LOD).levels.slice(0, 1).map((level) => level.object);
  return object.children.filter((child) => child.visible && child !== grass);
}

function findMeshes(object: Object3D, grass: Object3D): Mesh[] {
  const descendants = getGroundChildren(object, grass).flatMap((child) => findMeshes(child, grass));
  return isMesh(object) && object.geometry.hasAttribute('position') ? [object, ...descendants] : descendants;
}

/** Returns the meshes of each chunk. A mesh that the user names is read without its children. */
function findChunks(source: GroundSource, grass: Object3D): Mesh[][] {
  const objects = resolveObjects(source);
  if (!Array.isArray(source) && !isMesh(objects[0]))
    return getGroundChildren(objects[0], grass).map((child) => findMeshes(child, grass));
  return objects.map((object) => (isMesh(object) ? [object] : findMeshes(object, grass)));
}

/** Returns the matrix from the geometry to the field for each drawn copy of `mesh`. */
function getInstanceMatrices(mesh: Mesh, localFromWorld: Matrix4): Matrix4[] {
  if (!mesh.geometry.hasAttribute('position'))
    throw new Error(`Sward: setTerrain: mesh "${mesh.name}" must have a position attribute`);
  if ('isBatchedMesh' in mesh) throw new Error(`Sward: setTerrain: mesh "${mesh.name}" must not be a BatchedMesh`);
  mesh.updateWorldMatrix(true, false);
  const matrix = localFromWorld.clone().multiply(mesh.matrixWorld);
  if (!isInstanced(mesh)) return [matrix];
  return Array.from({ length: mesh.count }, (_, index) =>
    new Matrix4().fromArray(mesh.instanceMatrix.array, 16 * index).premultiply(matrix),
  );
}

function createSingleMeshGround(mesh: Mesh, fieldFromGround: Matrix4): Ground {
  return { instances: [{ mesh, matrix: new Matrix4(), chunkIndex: 0 }], fieldFromGround, isSingleMesh: true };
}

/** Lists the meshes of `source` with their current transforms. The origin is the source's, or the field's for an array. */
export function collectGround(source: GroundSource, { object: grass, localFromWorld }: FieldTransform): Ground {
  const instances = findChunks(source, grass).flatMap((meshes, chunkIndex) =>
    meshes.flatMap((mesh) => getInstanceMatrices(mesh, localFromWorld).map((matrix) => ({ mesh, matrix, chunkIndex }))),
  );
  const fieldFromGround = new Matrix4();
  if (Array.isArray(source)) return { instances, fieldFromGround, isSingleMesh: false };
  const object = resolveObject(source);
  if (isMesh(object) && !isInstanced(object)) return createSingleMeshGround(object, instances[0].matrix);
  const origin = object.getWorldPosition(new Vector3()).applyMatrix4(localFromWorld);
  const groundFromField = new Matrix4().makeTranslation(origin.clone().negate());
  for (const { matrix } of instances) matrix.premultiply(groundFromField);
  return { instances, fieldFromGround: fieldFromGround.makeTranslation(origin), isSingleMesh: false };
}

const getVertexCount = ({ mesh }: MeshInstance): number => mesh.geometry.attributes.position.count;

/** Returns the number of whole triangles in the geometry's draw range. */
export function getTriangleCount({ mesh: { geometry } }: MeshInstance): number {
  const availableCount = (geometry.index ?? geometry.attributes.position).count - geometry.drawRange.start;
  return Math.floor(Math.max(Math.min(geometry.drawRange.count, availableCount), 0) / 3);
}

/** Stores one vertex's components in `values`, from `offset` on. */
export type VertexWriter = (vertexIndex: number, values: Float32Array, offset: number) => void;

/** Returns `componentCount` floats for each vertex of `ground`. `createWriter` is called once for each instance. */
export function readVertexValues(
  { instances }: Ground,
  componentCount: number,
  createWriter: (instance: MeshInstance) => VertexWriter,
): Float32Array {
  const values = new Float32Array(instances.reduce((sum, item) => sum + getVertexCount(item), 0) * componentCount);
  let offset = 0;
  for (const instance of instances) {
    const writeVertex = createWriter(instance);
    for (let index = 0, count = getVertexCount(instance); index < count; index++, offset += componentCount)
      writeVertex(index, values, offset);
  }
  return values;
}

function readPositions(ground: Ground): Float32Array {
  const position = new Vector3();
  return readVertexValues(ground, 3, ({ mesh, matrix }) => (index, values, offset) => {
    mesh.getVertexPosition(index, position);
    if (!ground.isSingleMesh) {
      position.applyMatrix4(matrix).multiplyScalar(POSITION_STEPS_PER_METER).round();
      // Adding 0 turns -0 into 0.
      position.divideScalar(POSITION_STEPS_PER_METER).addScalar(0);
    }
    position.toArray(values, offset);
  });
}

/** A non-indexed geometry gets sequential indices. */
function readIndices({ instances }: Ground): Uint32Array {
  const indices = new Uint32Array(3 * instances.reduce((sum, item) => sum + getTriangleCount(item), 0));
  let [offset, firstVertex] = [0, 0];
  for (const instance of instances) {
    const { index, drawRange } = instance.mesh.geometry;
    const end = drawRange.start + 3 * getTriangleCount(instance);
    for (let entry = drawRange.start; entry < end; entry++)
      indices[offset++] = firstVertex + (index ? index.getX(entry) : entry);
    firstVertex += getVertexCount(instance);
  }
  return indices;
}

/** Copies the triangles of `ground` into `arena` as three draws them, with morph targets and skinning applied. */
export function copyTriangles(arena: Arena, ground: Ground): SwardTriangles {
  const [positions, indices] = [readPositions(ground), readIndices(ground)];
  return {
    world_from_mesh: ground.fieldFromGround.elements,
    positions: arena.copyBytes(positions),
    indices: arena.copyBytes(indices),
    vertex_count: positions.length / 3,
    index_count: indices.length,
  };
}

/** The same for one mesh of any kind. The result does not include an instance's own matrix. */
export function copyInstanceTriangles(arena: Arena, mesh: Mesh, localFromWorld: Matrix4): SwardTriangles {
  mesh.updateWorldMatrix(true, false);
  return copyTriangles(arena, createSingleMeshGround(mesh, localFromWorld.clone().multiply(mesh.matrixWorld)));
}
