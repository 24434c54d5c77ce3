// A field that is never drawn, for servers and workers.

import type { Camera } from 'three';
import { Core } from '../../wasm/module.js';
import type { GrassRenderer } from './grass-renderer.js';
import { GrassBase } from './grass.js';
import { type GrassOptions, resolveFieldSettings } from './options.js';

function rejectDrawing(): never {
  throw new Error('Sward: a HeadlessGrass has no renderer, so it cannot patch materials or read plants');
}

const NO_RENDERER: GrassRenderer = {
  get backend() {
    return rejectDrawing();
  },
  get views() {
    return rejectDrawing();
  },
  synchronize: rejectDrawing,
  takeDrawError: rejectDrawing,
  patchMaterial: rejectDrawing,
  unpatchMaterial: rejectDrawing,
  dispose: () => undefined,
};

/**
 * A field of grass that needs no GPU or browser. With the same options, edits and times, its queries agree with those
 * of a `Grass`.
 */
export class HeadlessGrass extends GrassBase<GrassRenderer> {
  /** Rejects if an option is invalid. */
  static async create(options: GrassOptions = {}): Promise<HeadlessGrass> {
    const settings = resolveFieldSettings(options);
    const grass = new HeadlessGrass(await Core.create(settings.seed), settings, () => NO_RENDERER);
    await grass.applyOptions(options);
    return grass;
  }

  /** Advances the field to the time `seconds`, and applies every pending change. The camera is ignored. */
  override update(_camera?: Camera | null, seconds = performance.now() / 1000): void {
    this.updateWithoutBackend(seconds);
  }
}
