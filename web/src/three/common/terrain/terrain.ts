// Describes the user's ground to the core, and owns the memory that the description points to.

import { type Object3D, Vector3 } from 'three';
import { checkAreaOrder, convertAreaToRect, INFINITE_AREA } from '../../../field/area.js';
import { decodePng, findDecodedPng } from '../../../field/png-images.js';
import { checkChoice, formatValue } from '../../../field/validation.js';
import {
  SWARD_MAP_COLOUR,
  SWARD_MAP_MASK,
  SWARD_MAP_SPLAT,
  SWARD_MAP_WINTER,
  SWARD_SPLIT_FALLING,
  SWARD_SPLIT_NONE,
  SWARD_SPLIT_RISING,
  SwardRect,
  SwardTerrain,
  SwardTriangles,
} from '../../../generated/abi.js';
import type { Pointer } from '../../../wasm/exports.js';
import type { Core } from '../../../wasm/module.js';
import type { FieldTransform } from '../transform.js';
import { collectGround, copyTriangles, getTriangleCount, type Ground } from './mesh.js';
import {
  type Surface,
  TERRAIN_OPTION_NAMES,
  type TerrainChanges,
  type TerrainOptions,
  type TextureRaster,
} from './options.js';
import { WasmRaster } from './rasters.js';
import { TerrainSampler } from './sampler.js';
import { stretchArea, stretchTerrain } from './stretch.js';
import { type CreatedSurface, createSurface, resolveSurface } from './surface.js';
import type { SurfaceAttributes } from './surface-maps.js';

/** For each map: its two options, its member of SwardTerrain, its SwardMap bit and its channels. The height is always sampled. */
const MAPS = [
  { functionName: 'heightAt', rasterName: 'heightMap', member: 'height', bit: 0, channelCount: 1 },
  { functionName: 'maskAt', rasterName: 'maskMap', member: 'mask', bit: SWARD_MAP_MASK, channelCount: 1 },
  { functionName: 'colorAt', rasterName: 'colorMap', member: 'colour', bit: SWARD_MAP_COLOUR, channelCount: 3 },
  { functionName: 'splatAt', rasterName: 'splatMap', member: 'splat', bit: SWARD_MAP_SPLAT, channelCount: 4 },
  { functionName: 'winterAt', rasterName: 'winterMap', member: 'winter', bit: SWARD_MAP_WINTER, channelCount: 1 },
] as const;

const SPLITS = { rising: SWARD_SPLIT_RISING, falling: SWARD_SPLIT_FALLING, none: SWARD_SPLIT_NONE };

const HEIGHT_SOURCES = ['heightAt', 'heightMap', 'mesh'] as const;

/** The terrain of a level that has no triangles yet. */
const NO_GROUND: TerrainOptions = {
  heightMap: { data: new Float32Array(4).fill(NaN), columns: 2, rows: 2, area: { minX: 0, minZ: 0, maxX: 1, maxZ: 1 } },
};

/** A camera that moves farther than this many terrain steps in one update has jumped. It is the width of a patch. */
const JUMP_DISTANCE_STEPS = 32;
const DEFAULT_STEP = 0.25;

/** The objects in the core's memory that a terrain points to. */
interface TerrainAllocations extends Partial<CreatedSurface> {
  meshTerrain?: Pointer;
  rasters: WasmRaster[];
}

function checkOptions(options: TerrainOptions): void {
  for (const { functionName } of MAPS) {
    const value = options[functionName];
    if (value !== undefined && typeof value !== 'function')
      throw new TypeError(`Sward: setTerrain: ${functionName} must be a function, not ${formatValue(value)}`);
  }
  const heightSources = HEIGHT_SOURCES.filter((name) => options[name]);
  if (heightSources.length > 1)
    throw new Error(
      `Sward: setTerrain: only one of heightAt, heightMap and mesh may be set, not ${heightSources.join(' and ')}`,
    );
  const conflictingName =
    options.surface && TERRAIN_OPTION_NAMES.find((name) => name !== 'surface' && options[name] !== undefined);
  if (conflictingName)
    throw new Error(`Sward: setTerrain: a surface defines the whole ground, and takes no ${conflictingName}`);
  if (options.split !== undefined) checkChoice('setTerrain: split', options.split, Object.keys(SPLITS));
}

/** A new source of height replaces the previous one, and a surface replaces a height field and the reverse. */
function mergeOptions(previous: TerrainOptions, { surface, ...changes }: TerrainChanges): TerrainOptions {
  if (surface) {
    const previousSurface = previous.surface && resolveSurface(previous.surface);
    return { ...changes, surface: { ...previousSurface, ...resolveSurface(surface as Surface) } };
  }
  if (!HEIGHT_SOURCES.some((name) => changes[name])) return { ...previous, ...changes };
  return { ...previous, heightAt: undefined, heightMap: undefined, mesh: undefined, surface: undefined, ...changes };
}

function intersectRects(a: SwardRect, b: SwardRect): SwardRect {
  return {
    min_x_m: Math.max(a.min_x_m, b.min_x_m),
    min_z_m: Math.max(a.min_z_m, b.min_z_m),
    max_x_m: Math.min(a.max_x_m, b.max_x_m),
    max_z_m: Math.min(a.max_z_m, b.max_z_m),
  };
}

export class Terrain {
  readonly sampler: TerrainSampler;
  /** Whether the next update is the first on this terrain. */
  awaitsFirstUpdate = true;
  /** Resolves when the terrain has all 16 bits of its PNG images. */
  imageDecoding = Promise.resolve();
  #options: TerrainOptions = {};
  #allocations: TerrainAllocations = { rasters: [] };
  #layoutVersion = 0;
  readonly #cameraPosition = new Vector3();
  readonly #previousCameraPosition = new Vector3();

  /** The caller keeps `transform` up to date. */
  constructor(
    private readonly core: Core,
    private readonly transform: FieldTransform,
  ) {
    core.patchSampler = this.sampler = new TerrainSampler(core.heap);
  }

  /** Defined only for a surface that has maps. It keeps its identity while it is unchanged, so shaders are not rebuilt. */
  get surfaceAttributes(): SurfaceAttributes | undefined {
    return this.#allocations.surfaceAttributes;
  }

  /** Replaces the terrain. If it throws, the previous terrain stays. */
  set(options: TerrainOptions): void {
    checkOptions(options);
    const allocations: TerrainAllocations = { rasters: [] };
    try {
      this.sampler.functions = this.#setGround(stretchTerrain({ ...options }, this.transform.stretch), allocations);
    } catch (error) {
      this.#free(allocations);
      throw error;
    }
    if (JSON.stringify(allocations.surfaceAttributes) === JSON.stringify(this.surfaceAttributes))
      allocations.surfaceAttributes = this.surfaceAttributes;
    this.#free(this.#allocations);
    this.#allocations = allocations;
    this.#options = { ...options };
    this.#layoutVersion = this.transform.layoutVersion;
    this.awaitsFirstUpdate = true;
    this.imageDecoding = this.#decodeImages(this.#options);
  }

  /** Replaces the options that `changes` has, and keeps the others. */
  update(changes: TerrainChanges): void {
    const removesSurface = 'surface' in changes && !changes.surface;
    this.set(mergeOptions(removesSurface ? { ...this.#options, surface: undefined } : this.#options, changes));
  }

  /** Reads the terrain again if the grass has been stretched, or has a new up axis. */
  synchronizeLayout(): void {
    if (this.#layoutVersion === this.transform.layoutVersion) return;
    // A terrain that is invalid in the new layout throws only once.
    this.#layoutVersion = this.transform.layoutVersion;
    this.set(this.#options);
  }

  /** Returns whether `camera` has jumped since the last call, so that it may need many new patches at once. */
  detectCameraJump(camera: Object3D): boolean {
    this.#previousCameraPosition.copy(this.#cameraPosition);
    this.#cameraPosition.setFromMatrixPosition(camera.matrixWorld).applyMatrix4(this.transform.localFromWorld);
    const maxDistance = JUMP_DISTANCE_STEPS * (this.#options.step ?? DEFAULT_STEP);
    return this.#cameraPosition.distanceTo(this.#previousCameraPosition) > maxDistance;
  }

  /** Makes the core sample `area` again. */
  refresh(localArea = INFINITE_AREA): void {
    const area = stretchArea('refreshTerrain: area', localArea, this.transform.stretch);
    const rect = convertAreaToRect('refreshTerrain: area', area);
    checkAreaOrder('refreshTerrain', localArea);
    // A changed mesh may have different bounds, or no longer be a grid.
    if (this.#options.mesh ?? this.#options.surface) return this.set(this.#options);
    const { core } = this;
    const margin = Math.max(0, ...this.#allocations.rasters.map((raster) => raster.refresh(area)));
    const expandedRect = {
      min_x_m: rect.min_x_m - margin,
      min_z_m: rect.min_z_m - margin,
      max_x_m: rect.max_x_m + margin,
      max_z_m: rect.max_z_m + margin,
    };
    core.heap.withArena((arena) =>
      core.checkResult(core.api.sward_refresh_terrain(core.field, arena.copyStruct(SwardRect, expandedRect))),
    );
  }

  /**
   * Returns the options whose functions are to be sampled. It records what it allocates in `allocations` as it goes, so
   * that the caller can free it after an exception.
   */
  #setGround(options: TerrainOptions, allocations: TerrainAllocations): TerrainOptions {
    const { core } = this;
    const surfaceOptions = options.surface && resolveSurface(options.surface);
    const source = surfaceOptions ? surfaceOptions.mesh : options.mesh;
    const ground = surfaceOptions || source ? collectGround(source as Surface['mesh'], this.transform) : undefined;
    if (ground && !ground.isSingleMesh && !ground.instances.some(getTriangleCount))
      return this.#setGround(NO_GROUND, allocations);
    if (ground && surfaceOptions) {
      const { surface } = Object.assign(allocations, createSurface(core, ground, surfaceOptions));
      core.checkResult(core.api.sward_set_surface(core.field, surface));
    } else {
      if (ground) allocations.meshTerrain = this.#createMeshTerrain(ground);
      this.#setHeightfield(options, allocations);
    }
    return options;
  }

  /** Reads the terrain again if any of its images turns out to be a 16-bit PNG, unless it has been replaced by then. */
  async #decodeImages(options: TerrainOptions): Promise<void> {
    const images = MAPS.map(
      ({ rasterName }) => (options[rasterName] as Partial<TextureRaster> | undefined)?.texture?.image,
    ).filter((image) => image && !findDecodedPng(image));
    await Promise.all(images.map(decodePng));
    if (options === this.#options && images.some(findDecodedPng)) this.set(options);
  }

  #setHeightfield(options: TerrainOptions, allocations: TerrainAllocations): void {
    const { core } = this;
    core.heap.withArena((arena) => {
      const address = arena.allocate(SwardTerrain.size);
      // Without a mesh, this gives the default terrain.
      core.api.sward_mesh_terrain(address, allocations.meshTerrain ?? 0);
      const terrain = core.heap.read(SwardTerrain, address);
      terrain.bounds = intersectRects(
        terrain.bounds,
        convertAreaToRect('setTerrain: bounds', options.bounds ?? INFINITE_AREA),
      );
      terrain.step_m = options.step ?? terrain.step_m;
      terrain.split = options.split ? SPLITS[options.split] : terrain.split;
      terrain.occludes = options.occludes ?? terrain.occludes;
      terrain.maps = 0;
      for (const { functionName, rasterName, member, bit, channelCount } of MAPS) {
        if (options[functionName]) terrain.maps |= bit;
        if (!options[rasterName]) continue;
        const raster = new WasmRaster(core.heap, options[rasterName], rasterName, channelCount);
        allocations.rasters.push(raster);
        terrain[member] = raster.descriptor;
      }
      core.heap.write(SwardTerrain, address, terrain);
      if (MAPS.some(({ functionName }) => options[functionName])) core.api.sward_web_attach_terrain_callback(address);
      core.checkResult(core.api.sward_set_terrain(core.field, address));
    });
  }

  #createMeshTerrain(ground: Ground): Pointer {
    return this.core.createObject((arena, outMeshTerrain, outError) => {
      const triangles = arena.copyStruct(SwardTriangles, copyTriangles(arena, ground));
      return this.core.api.sward_mesh_terrain_create(triangles, 0, outMeshTerrain, outError);
    });
  }

  #free({ meshTerrain, surface, rasters }: TerrainAllocations): void {
    this.core.api.sward_mesh_terrain_destroy(meshTerrain ?? 0);
    this.core.api.sward_surface_destroy(surface ?? 0);
    for (const raster of rasters) raster.free();
  }
}
