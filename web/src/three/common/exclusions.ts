// Static shapes in which nothing grows.

import { checkOptionNames } from '../../field/validation.js';
import { SwardGroundShape } from '../../generated/abi.js';
import { UINT32 } from '../../wasm/heap.js';
import type { Core } from '../../wasm/module.js';
import { convertShape, type GroundShape, SHAPE_OPTION_NAMES, type ShapeOptions } from './shapes.js';
import type { FieldTransform } from './transform.js';

/** What `Grass.exclude` returns. */
export interface Exclusion {
  /** Lets plants grow in the shape again. It does nothing the second time, or after the grass is disposed. */
  remove(): void;
}

export function removeExclusions(core: Core, ids: readonly number[]): void {
  for (const id of ids) core.checkResult(core.api.sward_remove_exclusion(core.field, id));
}

/** Returns the ids of the core's exclusions. If the core rejects any part of `shape`, none is added. */
export function addExclusions(
  core: Core,
  transform: FieldTransform,
  shape: GroundShape,
  options: ShapeOptions,
): number[] {
  checkOptionNames('exclude', options, SHAPE_OPTION_NAMES);
  const ids: number[] = [];
  try {
    core.heap.withArena((arena) => {
      const argument = arena.allocate(SwardGroundShape.size);
      for (const part of convertShape('exclude', arena, transform, shape, options)) {
        core.heap.write(SwardGroundShape, argument, part);
        ids.push(
          core.readOutput(UINT32, (outId) =>
            core.checkResult(core.api.sward_add_exclusion(core.field, argument, outId)),
          ),
        );
      }
    });
  } catch (error) {
    removeExclusions(core, ids);
    throw error;
  }
  return ids;
}
