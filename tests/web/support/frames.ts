// Steps the animation loop of an application page one frame at a time.

import type { Page } from 'playwright-core';
import { RgbaImage } from '../page/image.js';

declare global {
  interface Window {
    /** Runs the pending animation callbacks, advancing time by 250 ms, and returns the canvas's pixels. */
    stepFrame(): Promise<ImageData | undefined>;
  }
}

/** Replaces requestAnimationFrame with a queue that stepFrame() runs, since a software GPU is too slow for a free loop. */
export function installManualFrames(): void {
  const requestNativeFrame = requestAnimationFrame.bind(window);
  const pendingCallbacks: FrameRequestCallback[] = [];
  let timeMs = 0;
  window.requestAnimationFrame = (callback) => pendingCallbacks.push(callback);
  window.stepFrame = async () => {
    await new Promise(requestNativeFrame);
    timeMs += 250;
    for (const callback of pendingCallbacks.splice(0)) callback(timeMs);
    const canvas = document.querySelector('canvas');
    if (!canvas) return undefined;
    const context = new OffscreenCanvas(canvas.width, canvas.height).getContext('2d')!;
    context.drawImage(canvas, 0, 0);
    return context.getImageData(0, 0, canvas.width, canvas.height);
  };
}

export async function captureNextFrame(page: Page): Promise<RgbaImage> {
  const { data, width, height } = await page.evaluate(async () => {
    const { data, width, height } = (await window.stepFrame()) ?? new ImageData(1, 1);
    return { data: new Uint8Array(data), width, height };
  });
  return new RgbaImage(data, width, height);
}

/** Returns the fraction of the image's lower part that is green with high local contrast: plants, and not only turf. */
export function getPlantCoverage(image: RgbaImage): number {
  return image.getMean(
    (r, g, b, _, offset) => g > r && g > b && Math.abs(g - image.data[offset - 3]) > 8,
    [0.02, 0.6, 1, 1],
  );
}
