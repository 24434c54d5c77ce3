// Runs the examples against the packed package.

import { existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Browser } from 'playwright-core';
import { build, createServer, preview } from 'vite';
import { afterAll, expect, inject, onTestFinished, test } from 'vitest';
import { getServerUrl, launchBrowser, openTab, WEBGL_FLAGS } from '../support/browser.js';
import { captureNextFrame, getPlantCoverage } from '../support/frames.js';
import { REPOSITORY_ROOT } from '../support/project.js';

let webglBrowser: Promise<Browser> | undefined;
afterAll(async () => (await webglBrowser)?.close());

/** Chromium warns that it has no WebGPU adapter, and three that it falls back to WebGL 2. */
const FALLBACK_WARNING = /WebGPU is not available|^No available adapters/;

/** Returns the paths of the page's requests. Without `hasWebGPU`, it runs in a browser that has only WebGL 2. */
async function expectGrassAt(url: string, hasWebGPU: boolean, minCoverage = 0.1): Promise<string[]> {
  const browser = hasWebGPU ? undefined : await (webglBrowser ??= launchBrowser(WEBGL_FLAGS));
  const tab = await openTab(url, {
    browser,
    manualFrames: true,
    expectedWarnings: hasWebGPU ? undefined : FALLBACK_WARNING,
  });
  onTestFinished(() => tab.page.close());
  await expect
    .poll(async () => getPlantCoverage(await captureNextFrame(tab.page)), { timeout: 90_000, interval: 200 })
    .toBeGreaterThan(minCoverage);
  expect(tab.takeFirstError()).toBeUndefined();
  return tab.page.evaluate(() => performance.getEntriesByType('resource').map(({ name }) => new URL(name).pathname));
}

/** Copies `files` to the project that has the packed package, and runs them under Vite's two servers. */
async function expectGrassUnderVite(files: Record<string, string>): Promise<void> {
  const root = inject('projectDirectory');
  for (const [name, text] of Object.entries(files)) writeFileSync(join(root, name), text);
  for (const name of ['three', 'react', 'react-dom', '@react-three']) {
    const link = join(root, 'node_modules', name);
    if (!existsSync(link)) symlinkSync(join(REPOSITORY_ROOT, 'node_modules', name), link);
  }
  const address = { host: '127.0.0.1', port: 0 };
  const config = { root, logLevel: 'error', server: address, preview: address, optimizeDeps: { force: true } } as const;
  await build({ ...config, build: { minify: false } });
  for (const server of [await (await createServer(config)).listen(), await preview(config)]) {
    onTestFinished(() => server.close());
    await expectGrassAt(server.resolvedUrls!.local[0], false);
  }
}

const readExample = (path: string) => readFileSync(join(REPOSITORY_ROOT, 'examples', path), 'utf8');

test.each([
  { name: 'index', hasWebGPU: true, minCoverage: 0.1 },
  { name: 'index', hasWebGPU: false, minCoverage: 0.1 },
  { name: 'planet', hasWebGPU: false, minCoverage: 0.05 },
  { name: 'fire', hasWebGPU: false, minCoverage: 0.05 },
  { name: 'webgl', hasWebGPU: false, minCoverage: 0.1 },
])('the example $name renders grass through an import map (WebGPU: $hasWebGPU)', async (example) => {
  const url = await getServerUrl(`/examples/three/${example.name}.html`);
  const paths = await expectGrassAt(url, example.hasWebGPU, example.minCoverage);
  expect(paths.includes('/dist/glsl.js')).toBe(!example.hasWebGPU);
  expect(paths.includes('/dist/wgsl.js')).toBe(example.hasWebGPU);
});

test("under Vite, sward/three loads its GLSL for WebGPURenderer's fallback", async () => {
  await expectGrassUnderVite({
    'index.html': readExample('three/index.html').replace(/<script type="importmap">.*?<\/script>/s, ''),
  });
});

test('the React Three Fiber example renders grass under Vite, in development and in production', async () => {
  await expectGrassUnderVite({
    'index.html': readExample('react-three-fiber/index.html'),
    'main.tsx': readExample('react-three-fiber/main.tsx'),
  });
});
