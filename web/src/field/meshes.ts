// Gives the user's prop meshes to the core.

import { SwardMeshDesc } from '../generated/abi.js';
import type { Core } from '../wasm/module.js';
import { AssetRegistry } from './asset-registry.js';
import { copyImage, NO_IMAGE, type Pixels } from './images.js';

/** SWARD_MESH_DETAILS. */
export const MAX_MESH_LODS = 4;

/** The arrays of a SwardMeshDesc. */
export interface MeshData {
  positions: number[];
  normals: number[];
  colors: number[];
  uvs: number[];
  /** One value for each vertex: 0 for solid parts, 1 for foliage. */
  leafWeights: number[];
  indices: number[];
  /** The triangle count of each of the user's LODs, finest first, which are consecutive in `indices`. */
  lodTriangleCounts: number[];
  image?: Pixels;
}

/** The meshes that the user has given to a field, by name. */
export class Meshes {
  readonly #registry: AssetRegistry;

  constructor(private readonly core: Core) {
    this.#registry = new AssetRegistry(
      core,
      core.api.sward_set_mesh.bind(null),
      core.api.sward_remove_mesh.bind(null),
      core.api.sward_mesh_destroy.bind(null),
    );
  }

  /** Builds the mesh's LODs, and replaces any mesh of that name. */
  set(name: string, data: MeshData): void {
    const mesh = this.core.createObject((arena, outMesh, outError) => {
      const copyFloats = (values: number[]) => arena.copyBytes(new Float32Array(values));
      const descriptor = arena.copyStruct(SwardMeshDesc, {
        positions: copyFloats(data.positions),
        normals: copyFloats(data.normals),
        colours: copyFloats(data.colors),
        uvs: copyFloats(data.uvs),
        leaves: copyFloats(data.leafWeights),
        indices: arena.copyBytes(new Uint32Array(data.indices)),
        vertex_count: data.leafWeights.length,
        triangle_count: data.indices.length / 3,
        image: data.image ? copyImage(arena, data.image) : NO_IMAGE,
        lod_triangle_counts: Array.from({ length: MAX_MESH_LODS }, (_, index) => data.lodTriangleCounts.at(index) ?? 0),
      });
      return this.core.api.sward_mesh_create(descriptor, outMesh, outError);
    });
    this.#registry.register(name, mesh);
  }

  remove(name: string): void {
    this.#registry.unregister(name);
  }
}
