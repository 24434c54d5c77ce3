// Converts boxes, polygons and the meshes of an Object3D into the core's ground shapes.

import { type BatchedMesh, type InstancedMesh, Matrix4, type Mesh, type Object3D } from 'three';
import { checkOptionNames, formatValue } from '../../field/validation.js';
import {
  SWARD_SHAPE_BOX,
  SWARD_SHAPE_MESH,
  SWARD_SHAPE_POLYGON,
  type SwardGroundShape,
  SwardPoint,
  type SwardTriangles,
} from '../../generated/abi.js';
import type { Arena } from '../../wasm/heap.js';
import { copyInstanceTriangles } from './terrain/mesh.js';
import type { FieldTransform, Place } from './transform.js';

/** A rectangle on the ground. Its center is in world space. */
export interface BoxShape extends Place {
  /** The size along the box's x and z axes, in meters. */
  width: number;
  depth: number;
  /** In radians, like the `rotation.y` of a child of the grass. */
  yaw?: number;
}

/** A box, the world-space corners of a polygon, or an object, which stands for the footprints of all its meshes. */
export type GroundShape = BoxShape | readonly Place[] | Object3D;

export interface ShapeOptions {
  /** Moves the outline outwards by this many meters, or inwards if negative. */
  margin?: number;
  /** On a surface, how far the shape extends below its lowest point and above its highest. The default is 1 m. */
  verticalMargin?: number;
}

export const SHAPE_OPTION_NAMES: readonly (keyof ShapeOptions)[] = ['margin', 'verticalMargin'];
const BOX_OPTION_NAMES: readonly (keyof BoxShape)[] = ['x', 'y', 'z', 'width', 'depth', 'yaw'];

const IDENTITY = new Matrix4();
const NO_TRIANGLES: SwardTriangles = {
  world_from_mesh: IDENTITY.elements,
  positions: 0,
  indices: 0,
  vertex_count: 0,
  index_count: 0,
};

/** `triangles` is the whole of the batch's geometry, in which each instance draws one range of the indices. */
function listBatchedInstances(mesh: BatchedMesh, triangles: SwardTriangles): SwardTriangles[] {
  const instances: SwardTriangles[] = [];
  for (let id = 0; instances.length < mesh.instanceCount && id < mesh.maxInstanceCount; id++) {
    let geometryId: number;
    try {
      geometryId = mesh.getGeometryIdAt(id);
    } catch {
      // three reports a deleted instance only by throwing.
      continue;
    }
    const range = mesh.getGeometryRangeAt(geometryId);
    if (!range) continue;
    instances.push({
      ...triangles,
      world_from_mesh: mesh.getMatrixAt(id, new Matrix4()).premultiply(mesh.matrixWorld).elements,
      indices: triangles.indices + range.start * Uint32Array.BYTES_PER_ELEMENT,
      index_count: range.count,
    });
  }
  return instances;
}

/** Returns the world-space triangles of each instance of `mesh`. They share one copy of its geometry. */
function listInstances(arena: Arena, mesh: Mesh): SwardTriangles[] {
  const triangles = copyInstanceTriangles(arena, mesh, IDENTITY);
  if ('isBatchedMesh' in mesh) return listBatchedInstances(mesh as BatchedMesh, triangles);
  if (!('isInstancedMesh' in mesh)) return [triangles];
  const instanced = mesh as InstancedMesh;
  return Array.from({ length: instanced.count }, (_, index) => {
    const matrix = new Matrix4();
    instanced.getMatrixAt(index, matrix);
    return { ...triangles, world_from_mesh: matrix.premultiply(mesh.matrixWorld).elements };
  });
}

/** An instance that is hidden by a scale of 0 has no footprint. */
function hasFootprint({ world_from_mesh: matrix, index_count }: SwardTriangles): boolean {
  return index_count > 0 && matrix.slice(0, 11).some((element) => element !== 0);
}

function listObjectTriangles(functionName: string, arena: Arena, object: Object3D): SwardTriangles[] {
  const meshes: Mesh[] = [];
  object.traverse((child) => {
    const mesh = child as Mesh;
    if (mesh.isMesh && mesh.geometry.hasAttribute('position')) meshes.push(mesh);
  });
  if (meshes.length === 0) throw new Error(`Sward: ${functionName}: object "${object.name}" has no mesh`);
  return meshes.flatMap((mesh) => listInstances(arena, mesh)).filter(hasFootprint);
}

/** Returns the core's shapes for `shape`, whose arrays are in `arena`: one for each mesh or instance of an object. */
export function convertShape(
  functionName: string,
  arena: Arena,
  transform: FieldTransform,
  shape: GroundShape,
  { margin = 0, verticalMargin = 0 }: ShapeOptions,
): SwardGroundShape[] {
  const box: SwardGroundShape = {
    kind: SWARD_SHAPE_BOX,
    centre: { x: 0, y: 0, z: 0 },
    half_x_m: 0,
    half_z_m: 0,
    yaw_rad: 0,
    points: 0,
    point_count: 0,
    mesh: NO_TRIANGLES,
    margin_m: margin,
    half_y_m: verticalMargin,
  };
  if (typeof shape !== 'object' || (shape as unknown) === null)
    throw new TypeError(
      `Sward: ${functionName}: shape must be an Object3D, a box or an array of points, not ${formatValue(shape)}`,
    );
  if ('isObject3D' in shape)
    return listObjectTriangles(functionName, arena, shape).map((mesh) => ({ ...box, kind: SWARD_SHAPE_MESH, mesh }));
  if ('length' in shape) {
    const points = shape.map((point) => transform.resolvePosition(point));
    return [
      { ...box, kind: SWARD_SHAPE_POLYGON, points: arena.copyStructs(SwardPoint, points), point_count: points.length },
    ];
  }
  checkOptionNames(`${functionName}: box`, shape, BOX_OPTION_NAMES);
  const { width, depth, yaw = 0 } = shape;
  return [{ ...box, centre: transform.resolvePosition(shape), half_x_m: width / 2, half_z_m: depth / 2, yaw_rad: yaw }];
}
