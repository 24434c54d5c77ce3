// The geometries through which three issues the core's draws.

import {
  BufferAttribute,
  type BufferGeometry,
  type GeometryGroup,
  InstancedBufferGeometry,
  type Material,
  type Mesh,
  Sphere,
  Vector3,
} from 'three';
import type { ResourceTable } from '../../backend/resource-table.js';
import { SWARD_DRAWS_PER_OBJECT, type SwardDraw } from '../../generated/abi.js';

export interface DrawGeometries {
  /** Returns the `material` property of a mesh that draws with `material`. */
  getMeshMaterial(material: Material): Material | Material[];
  /** Returns the geometry for an object's first `draw`. Call it after each update. */
  getGeometry(draw: SwardDraw): BufferGeometry;
  /** Makes three's next draw call for `mesh` and `group` issue its part of an object's `draws`, which may be empty. */
  selectDraws(mesh: Mesh, draws: readonly SwardDraw[], group: GeometryGroup | null): void;
  dispose(): void;
}

/** The length of the arrays that three requires of attributes. */
export const PLACEHOLDER_ARRAY_LENGTH = 6;

/**
 * Adds attributes that only tell three what a material may use. The core's vertex function supplies their values. Their
 * `count` is 0, so bounding boxes and exporters find no vertices.
 */
export function addPlaceholderAttributes<Geometry extends BufferGeometry>(geometry: Geometry): Geometry {
  for (const [name, itemSize] of Object.entries({ position: 3, normal: 3, uv: 2 })) {
    const attribute = new BufferAttribute(new Float32Array(PLACEHOLDER_ARRAY_LENGTH), itemSize);
    geometry.setAttribute(name, Object.assign(attribute, { count: 0 }));
  }
  geometry.boundingSphere = new Sphere(new Vector3(), 0);
  return geometry;
}

/** For WebGL. three uploads the indices, and a geometry has a group for each of its object's draws. */
export class DirectDrawGeometries implements DrawGeometries {
  /** Keyed by the index buffer's resource id. */
  readonly #entries = new Map<number, { bytes?: Uint8Array; geometry: InstancedBufferGeometry }>();

  constructor(private readonly resources: ResourceTable) {}

  /** three draws groups only with an array of materials. */
  getMeshMaterial(material: Material): Material[] {
    return [material];
  }

  getGeometry({ index_buffer, index_bits }: SwardDraw): BufferGeometry {
    const bytes = this.resources.find(index_buffer)?.bytes;
    const entry = this.#entries.get(index_buffer);
    if (entry && entry.bytes === bytes) return entry.geometry;
    if (entry) queueMicrotask(() => entry.geometry.dispose());
    const geometry = addPlaceholderAttributes(new InstancedBufferGeometry());
    const IndexArray = index_bits === 32 ? Uint32Array : Uint16Array;
    geometry.setIndex(new BufferAttribute(new IndexArray(bytes?.buffer ?? new ArrayBuffer(0)), 1));
    for (let index = 0; index < SWARD_DRAWS_PER_OBJECT; index++) geometry.addGroup(0, Infinity, 0);
    geometry.instanceCount = 0;
    this.#entries.set(index_buffer, { bytes, geometry });
    return geometry;
  }

  selectDraws(mesh: Mesh, draws: readonly SwardDraw[], group: GeometryGroup | null): void {
    const geometry = mesh.geometry as InstancedBufferGeometry;
    const draw = draws[group ? geometry.groups.indexOf(group) : -1] as SwardDraw | undefined;
    geometry.instanceCount = !draw || draw.is_empty ? 0 : draw.instance_count;
    geometry.setDrawRange(draw?.first_index ?? 0, draw?.index_count ?? 0);
  }

  dispose(): void {
    for (const { geometry } of this.#entries.values()) queueMicrotask(() => geometry.dispose());
    this.#entries.clear();
  }
}
