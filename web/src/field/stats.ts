// The field's CPU-side statistics.

import { SwardStats } from '../generated/abi.js';
import type { Core } from '../wasm/module.js';

export interface Stats {
  /** The size of the field's GPU buffers and textures. */
  gpuBytes: number;
  /** The number of terrain patches that the last update sampled. */
  patchesBaked: number;
  /** The number of terrain patches that the last update deferred because its time budget ran out. */
  patchesWaiting: number;
  /** The time that the last update spent in the terrain functions, in milliseconds. */
  bakeMs: number;
  /** The number of tiles sent to the GPU since the last update. */
  tiles: number;
  /** The fraction of plants kept where a view was thinned to fit its instance budget; otherwise 1. */
  keptShare: number;
}

/** `sampling` holds the figures that only the JavaScript terrain sampler knows. */
export function readStats(core: Core, sampling: { deferredPatchCount: number; elapsedMs: number }): Stats {
  const stats = core.readOutput(SwardStats, (output) => core.api.sward_stats(output, core.field));
  return {
    gpuBytes: stats.gpu_bytes,
    patchesBaked: stats.patches_baked,
    patchesWaiting: sampling.deferredPatchCount,
    bakeMs: sampling.elapsedMs,
    tiles: stats.tiles,
    keptShare: stats.kept_share,
  };
}
