// Measures the grass's cost as the difference between the time of a frame with it and without it.

import type { WebGPURenderer } from 'three/webgpu';

/** A batch is this long, so that the latency of waiting for the GPU is a small part of it. */
const BATCH_DURATION_MS = 60;
const MAX_BATCH_FRAMES = 256;
const BATCH_COUNT = 5;

export interface BenchmarkScene {
  /** Updates and renders one frame, with the grass if it is enabled. */
  renderFrame(): void;
  setGrassEnabled(isEnabled: boolean): void;
  /** Resolves when the GPU has finished every submitted frame. */
  waitForGpu(): Promise<unknown>;
}

export interface BenchmarkResult {
  grassMs: number;
  frameMs: number;
}

export async function waitForGpu(renderer: WebGPURenderer): Promise<void> {
  const { device, gl } = renderer.backend as { device?: GPUDevice; gl?: WebGL2RenderingContext };
  // A synchronous read waits for the GPU, whereas browsers implement finish() as a flush.
  gl?.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
  await device?.queue.onSubmittedWorkDone();
}

/** Returns the median time of a frame. Frames are submitted in batches, so the display's refresh rate does not limit it. */
async function measureFrameMs(scene: BenchmarkScene): Promise<number> {
  const measureBatchMs = async (frameCount: number) => {
    // The pause lets the page respond, and delivers the read-backs that bound the draws on WebGL.
    await new Promise((resolve) => setTimeout(resolve));
    const startMs = performance.now();
    for (let frame = 0; frame < frameCount; frame++) scene.renderFrame();
    await scene.waitForGpu();
    return performance.now() - startMs;
  };
  // The first frame may compile shaders.
  await measureBatchMs(1);
  let frameCount = 1;
  while (frameCount < MAX_BATCH_FRAMES && (await measureBatchMs(frameCount)) < BATCH_DURATION_MS) frameCount *= 2;
  const timesMs = [];
  for (let batch = 0; batch < BATCH_COUNT; batch++) timesMs.push((await measureBatchMs(frameCount)) / frameCount);
  return timesMs.sort((first, second) => first - second)[Math.floor(BATCH_COUNT / 2)];
}

export async function runBenchmark(scene: BenchmarkScene): Promise<BenchmarkResult> {
  const frameMs = await measureFrameMs(scene);
  scene.setGrassEnabled(false);
  try {
    return { frameMs, grassMs: frameMs - (await measureFrameMs(scene)) };
  } finally {
    scene.setGrassEnabled(true);
  }
}
