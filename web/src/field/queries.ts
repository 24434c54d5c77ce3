// Synchronous queries about the grass, which the core answers on the CPU.

import { SWARD_MAX_LAYERS, SwardGrassAt, SwardPoint, SwardProp, SwardRect } from '../generated/abi.js';
import type { Pointer, Result } from '../wasm/exports.js';
import { UINT32 } from '../wasm/heap.js';
import type { Core } from '../wasm/module.js';
import { type Area, checkAreaOrder, convertAreaToRect } from './area.js';
import { formatValue } from './validation.js';

/** The grass at a point, after edits, exclusions, holes and the footprints of props. Props are not counted as plants. */
export interface GrassAt {
  /** The terrain height in the grass's local space, or NaN where the terrain has no data. */
  ground: number;
  /** The mean plant height, in meters. */
  height: number;
  /** Plants per square meter. */
  density: number;
  /** The bend that the wind gives a plant, in radians. */
  windX: number;
  windZ: number;
  /** The gust strength, from 0 to 1. */
  gust: number;
  /** The index of the layer with the most plants, or -1 if there are none. */
  layer: number;
  /** From 0 (upright) to 1 (flat). `height` does not include it. */
  trampled: number;
  /** The weight of the trampled color, from 0 to 1. It outlasts the flattening. */
  trampleMark: number;
}

/** An instance of a mesh: a flower, rock, bush or tree. */
export interface Prop {
  /** The root position, in world space. */
  x: number;
  y: number;
  z: number;
  /** The prop's y axis, in world space. */
  up: { x: number; y: number; z: number };
  /** The rotation about `up`, in radians. */
  yaw: number;
  /** The vertical scale of the mesh, which is normalized to a height of 1 m. */
  height: number;
  /** The horizontal scale of the normalized mesh. */
  girth: number;
  /** The radius of the solid base, in meters. */
  footprint: number;
  layer: number;
}

const INITIAL_PROP_CAPACITY = 256;
const ALL_LAYERS_MASK = 0xffffffff;

function readGrass(core: Core, query: (outGrass: Pointer) => Result): GrassAt {
  const { ground_m, height_m, density, wind_rad, gust, layer, trampled, trample_mark } = core.readOutput(
    SwardGrassAt,
    (outGrass) => core.checkResult(query(outGrass)),
  );
  return {
    ground: ground_m,
    height: height_m,
    density,
    windX: wind_rad[0],
    windZ: wind_rad[1],
    gust,
    layer,
    trampled,
    trampleMark: trample_mark,
  };
}

/** `x` and `z` are in local space. */
export function queryGrass(core: Core, x: number, z: number): GrassAt {
  return readGrass(core, (outGrass) => core.api.sward_grass_at(core.field, x, z, outGrass));
}

/** `point` is in world space. */
export function queryGrassAtPoint(core: Core, point: SwardPoint): GrassAt {
  return core.heap.withArena((arena) =>
    readGrass(core, (outGrass) =>
      core.api.sward_query_grass(core.field, arena.copyStruct(SwardPoint, point), outGrass),
    ),
  );
}

function createLayerMask(layerIndices: readonly number[]): number {
  let mask = 0;
  for (const index of layerIndices) {
    if (index !== index >>> 0 || index >= SWARD_MAX_LAYERS)
      throw new RangeError(
        `Sward: listProps: layers must hold integers from 0 to ${SWARD_MAX_LAYERS - 1}, not ${formatValue(index)}`,
      );
    mask |= 1 << index;
  }
  return mask;
}

function convertProp({ root, up: [x, y, z], yaw_rad, height_m, girth_m, footprint_m, layer }: SwardProp): Prop {
  return { ...root, up: { x, y, z }, yaw: yaw_rad, height: height_m, girth: girth_m, footprint: footprint_m, layer };
}

/** Returns the props rooted in `area`. Without `layerIndices`, every layer is included. */
export function listProps(core: Core, area: Area, layerIndices?: readonly number[]): Prop[] {
  const layerMask = layerIndices ? createLayerMask(layerIndices) : ALL_LAYERS_MASK;
  const rect = convertAreaToRect('listProps: area', area);
  checkAreaOrder('listProps', area);
  return core.heap.withArena((arena) => {
    // The core reports the full count even if the array is too small, so a second attempt has enough capacity.
    for (let capacity = INITIAL_PROP_CAPACITY; ;) {
      const props = arena.allocate(capacity * SwardProp.size);
      const count = core.readOutput(UINT32, (outCount) =>
        core.checkResult(
          core.api.sward_list_props(
            core.field,
            arena.copyStruct(SwardRect, rect),
            layerMask,
            props,
            capacity,
            outCount,
          ),
        ),
      );
      if (count <= capacity) return core.heap.readArray(SwardProp, props, count).map(convertProp);
      capacity = count;
    }
  });
}
