// Creates a SwardSurface, which grows grass all over meshes.

import { type BufferGeometry, Matrix3, Vector3 } from 'three';
import { checkOptionNames } from '../../../field/validation.js';
import { SWARD_MAX_SURFACE_PARTS, SwardSurfaceDesc } from '../../../generated/abi.js';
import type { Pointer } from '../../../wasm/exports.js';
import type { Core } from '../../../wasm/module.js';
import { copyTriangles, getTriangleCount, type Ground, type MeshInstance, readVertexValues } from './mesh.js';
import type { GroundSource, Surface } from './options.js';
import { copySurfaceMaps, SURFACE_MAP_NAMES, type SurfaceAttributes } from './surface-maps.js';

export interface CreatedSurface {
  surface: Pointer;
  surfaceAttributes?: SurfaceAttributes;
}

/** Returns the long form of the `surface` option. */
export function resolveSurface(source: Surface | GroundSource): Surface {
  const isShortForm =
    typeof source !== 'object' || Array.isArray(source) || 'isObject3D' in source || 'scene' in source;
  const options = isShortForm ? { mesh: source as GroundSource } : (source as Surface);
  checkOptionNames('setTerrain: surface', options, ['mesh', 'align', 'radial', ...SURFACE_MAP_NAMES]);
  return options;
}

function getNormalAttribute(geometry: BufferGeometry): BufferGeometry['attributes'][string] {
  if (geometry.hasAttribute('normal')) return geometry.attributes.normal;
  const copy = geometry.clone();
  copy.computeVertexNormals();
  return copy.attributes.normal;
}

function readNormals(ground: Ground): Float32Array {
  const normal = new Vector3();
  return readVertexValues(ground, 3, ({ mesh, matrix }) => {
    const [attribute, normalMatrix] = [getNormalAttribute(mesh.geometry), new Matrix3().getNormalMatrix(matrix)];
    return (index, values, offset) =>
      normal.fromBufferAttribute(attribute, index).applyMatrix3(normalMatrix).toArray(values, offset);
  });
}

/** Returns the number of triangles in each run of instances that have the same key. */
function countTrianglesByKey({ instances }: Ground, getKey: (instance: MeshInstance) => unknown): number[] {
  const counts: number[] = [];
  for (const [index, instance] of instances.entries()) {
    if (index === 0 || getKey(instance) !== getKey(instances[index - 1])) counts.push(0);
    counts[counts.length - 1] += getTriangleCount(instance);
  }
  return counts;
}

/** Makes each mesh a part, whose plants do not depend on the others. If those are too many, each chunk is one. */
function getPartTriangleCounts(ground: Ground): number[] {
  if (ground.isSingleMesh) return [];
  const divisions = [
    countTrianglesByKey(ground, ({ mesh }) => mesh),
    countTrianglesByKey(ground, ({ chunkIndex }) => chunkIndex),
  ];
  return divisions.find((counts) => counts.length <= SWARD_MAX_SURFACE_PARTS) ?? [];
}

/** The caller must destroy the returned surface. */
export function createSurface(core: Core, ground: Ground, options: Surface): CreatedSurface {
  const partTriangleCounts = getPartTriangleCounts(ground);
  let surfaceAttributes: SurfaceAttributes | undefined;
  const surface = core.createObject((arena, outSurface, outError) => {
    const { members, attributes } = copySurfaceMaps(arena, ground, options);
    if (Object.keys(attributes).length > 0) surfaceAttributes = attributes;
    const descriptor = arena.copyStruct(SwardSurfaceDesc, {
      ...members,
      mesh: copyTriangles(arena, ground),
      normals: arena.copyBytes(readNormals(ground)),
      align: options.align ?? 0,
      radial: options.radial ?? false,
      part_triangle_counts: partTriangleCounts.length > 0 ? arena.copyBytes(Uint32Array.from(partTriangleCounts)) : 0,
      part_count: partTriangleCounts.length,
    });
    return core.api.sward_surface_create(descriptor, 0, outSurface, outError);
  });
  return { surface, surfaceAttributes };
}
