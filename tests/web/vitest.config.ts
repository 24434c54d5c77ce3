import { defineConfig } from 'vitest/config';

export default defineConfig({
  root: import.meta.dirname,
  test: {
    globalSetup: 'support/project.ts',
    // All files run in one worker and share a browser and a device, so each shader is compiled once.
    isolate: false,
    fileParallelism: false,
    // The results cache would be written to the checkout.
    cache: false,
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
