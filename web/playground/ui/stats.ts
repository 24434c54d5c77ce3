// The frame statistics in the page header.

import type { Grass } from 'sward/three';
import { getElement } from './dom.js';

const UPDATE_INTERVAL_MS = 500;
const countFormat = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });

/** Shows the frame rate, the plant and triangle counts, and the GPU memory. */
export class StatsDisplay {
  #frameCount = 0;
  #intervalStartMs = performance.now();
  #isReadbackPending = false;

  constructor(private readonly grass: Grass) {}

  /** Counts one frame, after it is rendered, and refreshes the display at most once per UPDATE_INTERVAL_MS. */
  async recordFrame(): Promise<void> {
    this.#frameCount++;
    const elapsedMs = performance.now() - this.#intervalStartMs;
    if (elapsedMs < UPDATE_INTERVAL_MS || this.#isReadbackPending) return;
    const framesPerSecond = (1000 * this.#frameCount) / elapsedMs;
    [this.#frameCount, this.#intervalStartMs, this.#isReadbackPending] = [0, performance.now(), true];
    const { plants, triangles } = await this.grass.readCounts().finally(() => (this.#isReadbackPending = false));
    getElement('stats').textContent = [
      `${framesPerSecond.toFixed(0)} fps`,
      `${countFormat.format(plants)} plants`,
      `${countFormat.format(triangles)} triangles`,
      `${(this.grass.stats.gpuBytes / 1e6).toFixed(0)} MB`,
    ].join(' · ');
  }
}
