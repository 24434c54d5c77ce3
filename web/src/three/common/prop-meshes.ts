// Flattens the user's three.js objects into prop meshes, as the command line does with a model file.

import {
  type BufferAttribute,
  type BufferGeometry,
  Color,
  type LOD,
  type Material,
  Matrix3,
  type Mesh,
  type MeshBasicMaterial,
  type Object3D,
  Vector2,
  Vector3,
} from 'three';
import { type Picture, type Pixels, readPixels } from '../../field/images.js';
import { MAX_MESH_LODS, type MeshData, Meshes } from '../../field/meshes.js';
import { checkChoice, checkOptionNames, formatValue } from '../../field/validation.js';
import type { Core } from '../../wasm/module.js';

export interface MeshOptions {
  /**
   * `own`, the default, draws with copies of the meshes' materials. `plant` takes only their colors and their one shared
   * map, and lights them like the built-in meshes: per vertex, with translucent leaves.
   */
  shading?: 'own' | 'plant';
  /** Returns whether a material draws leaves, which flutter and have no footprint. By default, those that use alpha do. */
  isLeaf?: (material: Material) => boolean;
}

/** The part of a mesh that one material draws. `start` and `end` delimit a range of its indices. */
interface Submesh {
  mesh: Mesh;
  material: Material;
  start: number;
  end: number;
  /** The LOD that the mesh belongs to, where 0 is the finest, or undefined if it belongs to all. */
  lod: number | undefined;
}

/**
 * A vertex's leaf weight is stored in one byte, which simplification never interpolates. Its distance from 0 (solid) or
 * from this value (foliage) encodes the material index.
 */
const LEAF_WEIGHT_STEPS = 255;
const MAX_MATERIALS = 16;

/** Returns a shader expression, valid in WGSL and GLSL, for the material index that a vertex's `leafWeight` encodes. */
export function formatMaterialIndex(leafWeight: string): string {
  return `floor(${LEAF_WEIGHT_STEPS / 2 + 0.25} - abs(${leafWeight} - 0.5) * ${LEAF_WEIGHT_STEPS}.0)`;
}

const scratchVector = new Vector3();
const scratchUv = new Vector2();
const scratchColor = new Color();

/** Returns n if `object` is named NAME_LODn, or is level n of a LOD object. */
function findLod(object: Object3D): number | undefined {
  const level = (object.parent as Partial<LOD> | null)?.levels?.findIndex((entry) => entry.object === object) ?? -1;
  if (level >= 0) return level;
  // GLTFLoader removes the dots from `name`, and keeps the original in `userData`.
  const name = typeof object.userData.name === 'string' ? object.userData.name : object.name;
  const digits = /_LOD(\d\d?)(?:$|[._])/i.exec(name)?.[1];
  return digits === undefined ? undefined : Number(digits);
}

/** A material's `side` is ignored, because Blender exports every material as double-sided by default. */
const usesAlpha = (material: Material) => material.alphaTest > 0 || material.alphaHash || material.transparent;

function collectSubmeshes(object: Object3D, parentLod?: number): Submesh[] {
  const lod = parentLod ?? findLod(object);
  // An application usually hides all LODs but one.
  if (!object.visible && lod === parentLod) return [];
  const submeshes: Submesh[] = [];
  const mesh = object as Mesh;
  if (mesh.isMesh) {
    if ('isInstancedMesh' in mesh || 'isBatchedMesh' in mesh)
      throw new Error(`Sward: setMesh: mesh "${object.name}" must not be instanced or batched`);
    const groups = Array.isArray(mesh.material) ? mesh.geometry.groups : [{ start: 0, count: Infinity }];
    for (const { start, count, materialIndex = 0 } of groups) {
      const material = [mesh.material].flat().at(materialIndex);
      if (material?.visible) submeshes.push({ mesh, material, start, end: start + count, lod });
    }
  }
  return submeshes.concat(object.children.flatMap((child) => collectSubmeshes(child, lod)));
}

/** Returns the submeshes of each of the finest LODs, in order. */
function groupByLod(submeshes: Submesh[]): Submesh[][] {
  const lods = [...new Set(submeshes.flatMap(({ lod }) => lod ?? []))].sort((a, b) => a - b).slice(0, MAX_MESH_LODS);
  return lods.length > 0 ? lods.map((index) => submeshes.filter(({ lod }) => (lod ?? index) === index)) : [submeshes];
}

function getGeometryWithNormals({ geometry }: Mesh): BufferGeometry {
  if (geometry.hasAttribute('normal')) return geometry;
  const copy = geometry.clone();
  copy.computeVertexNormals();
  return copy;
}

/**
 * Appends `submesh` to `data`, in world space. If `materialIndex` is null, the material is not kept, so its color and
 * its map's transform are applied to the vertices.
 */
function appendSubmesh(
  data: MeshData,
  { mesh, material, start, end }: Submesh,
  materialIndex: number | null,
  isFoliage: boolean,
): void {
  const { index, drawRange, attributes } = getGeometryWithNormals(mesh);
  const { uv: uvs, color: vertexColors } = attributes as Partial<Record<string, BufferAttribute>>;
  const { map, color }: Partial<MeshBasicMaterial> = materialIndex === null ? (material as MeshBasicMaterial) : {};
  const leafWeight = Math.abs(Number(isFoliage) - (materialIndex ?? 0) / LEAF_WEIGHT_STEPS);
  const normalMatrix = new Matrix3().getNormalMatrix(mesh.matrixWorld);
  const outputIndices = new Map<number, number>();
  if (map?.matrixAutoUpdate) map.updateMatrix();

  function appendVertex(vertexIndex: number): number {
    data.positions.push(...mesh.getVertexPosition(vertexIndex, scratchVector).applyMatrix4(mesh.matrixWorld));
    data.normals.push(
      ...scratchVector.fromBufferAttribute(attributes.normal, vertexIndex).applyNormalMatrix(normalMatrix),
    );
    if (vertexColors && material.vertexColors) scratchColor.fromBufferAttribute(vertexColors, vertexIndex);
    else scratchColor.setScalar(1);
    data.colors.push(...(color ? scratchColor.multiply(color) : scratchColor));
    scratchUv.set(uvs?.getX(vertexIndex) ?? 0, uvs?.getY(vertexIndex) ?? 0);
    if (map) scratchUv.applyMatrix3(map.matrix).setY(map.flipY ? 1 - scratchUv.y : scratchUv.y);
    data.uvs.push(...scratchUv);
    const outputIndex = data.leafWeights.push(leafWeight) - 1;
    outputIndices.set(vertexIndex, outputIndex);
    return outputIndex;
  }

  const winding = mesh.matrixWorld.determinant() < 0 ? [0, 2, 1] : [0, 1, 2];
  const drawEnd = Math.min(end, drawRange.start + drawRange.count, (index ?? attributes.position).count);
  for (let triangleStart = Math.max(start, drawRange.start); triangleStart + 2 < drawEnd; triangleStart += 3) {
    for (const offset of winding) {
      const vertexIndex = index?.getX(triangleStart + offset) ?? triangleStart + offset;
      data.indices.push(outputIndices.get(vertexIndex) ?? appendVertex(vertexIndex));
    }
  }
}

/** `Material.clone` omits the shader hooks that WebGLRenderer calls. */
export function cloneMaterial(source: Material): Material {
  const material = source.clone();
  for (const key of ['onBeforeCompile', 'customProgramCacheKey', 'onBeforeRender'])
    if (Object.hasOwn(source, key)) Reflect.set(material, key, Reflect.get(source, key));
  return material;
}

function cloneMaterials(materials: Material[]): Material[] {
  const shaderMaterial = materials.find((material) => 'isShaderMaterial' in material);
  if (shaderMaterial)
    throw new TypeError(
      `Sward: setMesh: material "${shaderMaterial.name}" is a ShaderMaterial, which cannot draw props`,
    );
  if (materials.length > MAX_MATERIALS)
    throw new Error(`Sward: setMesh: object must have at most ${MAX_MATERIALS} materials, not ${materials.length}`);
  return materials.map(cloneMaterial);
}

/** Returns the pixels of the one map that all `materials` share, or undefined if none has a map. */
function readSharedMap(materials: Material[]): Pixels | undefined {
  const [map, ...otherMaps] = new Set(
    materials.map((material) => (material as Partial<MeshBasicMaterial>).map ?? null),
  );
  if (otherMaps.length > 0)
    throw new Error(
      `Sward: setMesh: with shading "plant", all ${materials.length} materials must share one map, or have none`,
    );
  return map ? readPixels('setMesh: material.map.image', map.image as Picture) : undefined;
}

/** The user's prop meshes, by name. */
export class PropMeshes {
  readonly #materials = new Map<string, Material[]>();
  readonly #meshes: Meshes;

  constructor(core: Core) {
    this.#meshes = new Meshes(core);
  }

  /** Returns the materials of the mesh `name`, or undefined if it is built in or uses plant shading. */
  getMaterials(name: string): Material[] | undefined {
    return this.#materials.get(name);
  }

  set(name: string, object: Object3D, options: MeshOptions = {}): void {
    checkOptionNames('setMesh', options, ['shading', 'isLeaf']);
    const { shading = 'own', isLeaf = usesAlpha } = options;
    if (typeof isLeaf !== 'function')
      throw new TypeError(`Sward: setMesh: isLeaf must be a function, not ${formatValue(isLeaf)}`);
    checkChoice('setMesh: shading', shading, ['own', 'plant']);
    if (!(object as Partial<Object3D> | undefined)?.isObject3D)
      throw new TypeError(
        `Sward: setMesh: object must be a Mesh or an Object3D that contains meshes, not ${formatValue(object)}`,
      );

    object.updateWorldMatrix(true, true);
    const lods = groupByLod(collectSubmeshes(object));
    const materials = [...new Set(lods.flat().map(({ material }) => material))];
    const keptMaterials = shading === 'own' ? cloneMaterials(materials) : undefined;
    const data: MeshData = {
      positions: [],
      normals: [],
      colors: [],
      uvs: [],
      leafWeights: [],
      indices: [],
      lodTriangleCounts: [],
    };
    if (!keptMaterials) data.image = readSharedMap(materials);
    for (const submeshes of lods) {
      const firstIndex = data.indices.length;
      for (const submesh of submeshes)
        appendSubmesh(
          data,
          submesh,
          keptMaterials ? materials.indexOf(submesh.material) : null,
          Boolean(isLeaf(submesh.material)),
        );
      if (data.indices.length > firstIndex) data.lodTriangleCounts.push((data.indices.length - firstIndex) / 3);
    }

    this.#meshes.set(name, data);
    if (keptMaterials) this.#materials.set(name, keptMaterials);
    else this.#materials.delete(name);
  }

  remove(name: string): void {
    this.#meshes.remove(name);
    this.#materials.delete(name);
  }
}
