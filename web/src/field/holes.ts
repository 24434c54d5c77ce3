// Exclusion boxes, in which no plant grows.

import { SwardHole } from '../generated/abi.js';
import type { Core } from '../wasm/module.js';

/** An exclusion box on the ground in which no plant grows, such as the inside of a vehicle. */
export interface Hole {
  /** The center, in world space. `y` defaults to that of the grass's origin. On a surface, it selects the floor. */
  x: number;
  y?: number;
  z: number;
  /** The size along the box's x and z axes, in meters. */
  width: number;
  depth: number;
  /** In radians, like the `rotation.y` of a child of the grass. */
  yaw?: number;
}

/** Replaces the field's exclusion boxes. `defaultY` is the world height of those that have no `y`. */
export function setHoles(core: Core, holes: readonly Hole[], defaultY: number): void {
  const boxes = holes.map(({ x, y = defaultY, z, width, depth, yaw }) => ({
    centre: { x, y, z },
    half_x_m: width / 2,
    half_z_m: depth / 2,
    yaw_rad: yaw ?? 0,
  }));
  core.heap.withArena((arena) =>
    core.checkResult(core.api.sward_set_holes(core.field, arena.copyStructs(SwardHole, boxes), boxes.length)),
  );
}
