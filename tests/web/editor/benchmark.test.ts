// The benchmark's arithmetic, with a simulated clock.

import { expect, onTestFinished, test, vi } from 'vitest';
import { runBenchmark } from '../../../web/playground/benchmark.js';

test("the result is the grass's part of a frame, despite shader compilation and the latency of waiting", async () => {
  let [nowMs, isGrassEnabled, compileMs] = [0, true, 500];
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => nowMs);
  onTestFinished(() => clock.mockRestore());
  const { grassMs, frameMs } = await runBenchmark({
    renderFrame() {
      nowMs += (isGrassEnabled ? 1.4 : 1) + compileMs;
      compileMs = 0;
    },
    setGrassEnabled: (isEnabled) => void ([isGrassEnabled, compileMs] = [isEnabled, 500]),
    waitForGpu: () => Promise.resolve((nowMs += 2)),
  });
  expect(grassMs).toBeCloseTo(0.4, 1);
  expect(frameMs).toBeCloseTo(1.4, 1);
  expect(isGrassEnabled).toBe(true);
});
