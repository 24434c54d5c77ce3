// Replaces the look's procedural cloud shadows with the user's map.

import { SwardImage } from '../generated/abi.js';
import type { Core } from '../wasm/module.js';
import { copyImage, type Picture, readExactPixels } from './images.js';

/** Copies `map` into the field. Null restores the look's clouds. */
export function setCloudMap(core: Core, map: Picture | null): void {
  const pixels = map === null ? null : readExactPixels('setCloudMap: map', map);
  core.heap.withArena((arena) => {
    const image = pixels ? arena.copyStruct(SwardImage, copyImage(arena, pixels)) : 0;
    core.checkResult(core.api.sward_set_cloud_map(core.field, image));
  });
}
