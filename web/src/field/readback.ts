// Decodes a view's instance data after a backend has read it back from the GPU.

import { SwardCounts, SwardPlant } from '../generated/abi.js';
import type { Pointer } from '../wasm/exports.js';
import type { Core } from '../wasm/module.js';

/** The amount that a camera draws. */
export interface Counts {
  plants: number;
  triangles: number;
  /** The plant count of each layer. */
  layerPlants: number[];
}

/** A plant as it is drawn, after width compensation and fading, in the grass's local space, in meters. */
export interface Plant {
  x: number;
  y: number;
  z: number;
  height: number;
  width: number;
  layer: number;
  /** The bend from wind, trampling and the plant's rest pose, in radians. */
  bendX: number;
  bendZ: number;
  /** The fraction of sunlight that passes the clouds. */
  sun: number;
  /** The direction of growth. */
  up: { x: number; y: number; z: number };
}

function readCounts(core: Core, readback: Pointer, byteCount: number): SwardCounts {
  return core.readOutput(SwardCounts, (outCounts) =>
    core.checkResultCode('sward_read_counts', core.api.sward_read_counts(readback, byteCount, outCounts)),
  );
}

function convertPlant({ root, height_m, width_m, layer, bend_rad, sun, up }: SwardPlant): Plant {
  const [x, y, z] = up;
  return {
    ...root,
    height: height_m,
    width: width_m,
    layer,
    bendX: bend_rad[0],
    bendZ: bend_rad[1],
    sun,
    up: { x, y, z },
  };
}

export function decodeCounts(core: Core, readback: Uint8Array, layerCount: number): Counts {
  const { plants, triangles, layer_plants } = core.heap.withArena((arena) =>
    readCounts(core, arena.copyBytes(readback), readback.length),
  );
  return { plants, triangles, layerPlants: layer_plants.slice(0, layerCount) };
}

/** `readback` must include the plants. */
export function decodePlants(core: Core, readback: Uint8Array): Plant[] {
  return core.heap.withArena((arena) => {
    const source = arena.copyBytes(readback);
    const count = readCounts(core, source, readback.length).plants;
    const plants = arena.allocate(count * SwardPlant.size);
    core.checkResultCode('sward_read_plants', core.api.sward_read_plants(source, readback.length, plants, count));
    return core.heap.readArray(SwardPlant, plants, count).map(convertPlant);
  });
}
