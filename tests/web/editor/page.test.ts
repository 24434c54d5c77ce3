// Drives the editor's static build on a phone-sized touch screen without WebGPU. The tests share one page and run in order.

import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import type { Look } from 'sward/three';
import { strFromU8, unzipSync } from 'three/addons/libs/fflate.module.js';
import { build, preview } from 'vite';
import { afterEach, beforeAll, expect, test } from 'vitest';
import { launchBrowser, openTab, type Tab, WEBGL_FLAGS } from '../support/browser.js';
import { captureNextFrame, getPlantCoverage } from '../support/frames.js';
import { REPOSITORY_ROOT } from '../support/project.js';
import { createPng, createQuadGlb } from './test-files.js';

const POLL_OPTIONS = { timeout: 60_000 };
const PIXEL_RATIO = 0.4;

let tab: Tab;
let page: Page;

const waitUntilLoaded = () => page.waitForSelector('body:not(.loading)', { state: 'attached' });

beforeAll(async () => {
  const directory = mkdtempSync(join(tmpdir(), 'sward-editor-'));
  const config = {
    root: join(REPOSITORY_ROOT, 'web/playground'),
    configLoader: 'native',
    logLevel: 'error',
    cacheDir: join(directory, 'cache'),
    build: { outDir: join(directory, 'site/editor') },
  } as const;
  await build(config);
  // The build is served from a subdirectory, as on a static host.
  const server = await preview({
    ...config,
    build: { outDir: join(directory, 'site') },
    preview: { host: '127.0.0.1', port: 0 },
  });
  const browser = await launchBrowser(WEBGL_FLAGS);
  tab = await openTab(`${server.resolvedUrls!.local[0]}editor/?look=lawn`, {
    browser,
    manualFrames: true,
    pageOptions: {
      viewport: { width: 360, height: 640 },
      deviceScaleFactor: PIXEL_RATIO,
      hasTouch: true,
      isMobile: true,
    },
    expectedWarnings: /No available adapters|WebGPU is not available|GPU stall due to ReadPixels/,
  });
  ({ page } = tab);
  page.setDefaultTimeout(120_000);
  await waitUntilLoaded();
  return async () => {
    await browser.close();
    await server.close();
    rmSync(directory, { recursive: true });
  };
});

afterEach(() => expect(tab.takeFirstError()).toBeUndefined());

const tapButton = (name: string) => page.getByRole('button', { name, exact: true }).tap();
const selectTab = (name: string) => page.getByRole('radio', { name }).tap();
const getField = (label: string) => page.getByLabel(`${label} value`, { exact: true });

async function dropFile(name: string, bytes: Uint8Array, kindTitle?: string): Promise<void> {
  await page.evaluate(
    ([name, bytes]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([bytes.slice()], name));
      dispatchEvent(new DragEvent('drop', { dataTransfer }));
    },
    [name, new Uint8Array(bytes)] as const,
  );
  if (kindTitle) await page.getByRole('dialog').getByText(kindTitle, { exact: true }).tap();
}

async function downloadFile(buttonName: string): Promise<Buffer> {
  await selectTab('Export');
  const [download] = await Promise.all([page.waitForEvent('download'), tapButton(buttonName)]);
  return readFileSync(await download.path());
}

test('the page fits the screen, and shows the art presets and ten parameters', async () => {
  expect(await page.evaluate(() => [document.body.scrollWidth, document.body.scrollHeight])).toEqual([360, 640]);
  expect(await page.locator('#look-page .row').count()).toBe(10);
  expect(await page.textContent('#looks [aria-pressed=true]')).toBe('lawn');
  expect(await page.locator('#looks button').allTextContents()).not.toContain('cards');
  expect((await page.locator('#benchmark-looks button').allTextContents()).sort().join()).toBe(
    'blades,cards,tufts,tufts-lod',
  );
});

test('a dropped look is edited with a slider and the search, and its strings stay text', async () => {
  const name = '<b>bold</b>';
  await dropFile(
    '<b>mine.json',
    Buffer.from(
      `\uFEFF${JSON.stringify({ wind: { strength: 0 }, layers: [{ form: 'blades', name, reach: 8, density: 60, width: 0.05 }] })}`,
    ),
  );
  await page.getByRole('button', { name }).waitFor();
  await page.getByRole('slider', { name: 'Height' }).tap();
  const height = Number(await getField('Height').inputValue());
  expect(height).toBeGreaterThan(0.5);
  await page.getByRole('searchbox').fill('clump dome');
  await getField('clump.dome').fill('0.5');
  await getField('clump.dome').press('Enter');
  expect(JSON.parse((await downloadFile('Download look')).toString())).toEqual({
    version: 1,
    wind: { strength: 0 },
    layers: [{ form: 'blades', name, reach: 8, density: 60, width: 0.05, height, clump: { dome: 0.5 } }],
  });
  expect(await page.locator('b').count()).toBe(0);
});

test('a tap paints the grass of a dropped ground, and undo removes the paint', async () => {
  // The landscape has too many triangles for a software rasterizer, so no test renders it.
  await dropFile('island.glb', createQuadGlb(), 'Ground');
  await expect.poll(() => page.textContent('#assets'), POLL_OPTIONS).toContain('island');
  const isPink = (r: number, g: number, b: number) => r > 1.3 * g && b > g;
  const before = await captureNextFrame(page);
  expect(getPlantCoverage(before)).toBeGreaterThan(0.1);
  await tapButton('tint');
  await page.touchscreen.tap(100, 240);
  expect((await captureNextFrame(page)).getMean(isPink)).toBeGreaterThan(before.getMean(isPink) + 0.005);
  await tapButton('Undo');
  expect((await captureNextFrame(page)).getMean(isPink)).toBeLessThan(before.getMean(isPink) + 0.001);
  await tapButton('Redo');
});

test.each(['density', 'species', 'height', 'mower'])(
  'a tap with the %s tool changes the grass, and undoing it keeps the earlier stroke',
  async (tool) => {
    const before = await captureNextFrame(page);
    await tapButton(tool);
    await page.touchscreen.tap(240, 250);
    expect((await captureNextFrame(page)).getChangedFraction(before)).toBeGreaterThan(0.01);
    await tapButton('Undo');
    expect(await page.textContent('#assets')).toContain('brush strokes');
  },
);

test('the benchmark reports a time', async () => {
  await selectTab('Scene');
  await tapButton('Run benchmark');
  await page.waitForSelector('#benchmark-result strong');
  expect(await page.textContent('#benchmark-result')).toMatch(/for the grass, in a frame of [\d.]+ ms.*WebGL 2/);
});

test('a bad file or link gets a message, and changes nothing', async () => {
  await selectTab('Export');
  const snippet = await page.inputValue('#snippet');
  const expectAlert = async (expected: RegExp) => {
    await page.getByRole('alert').getByText(expected).waitFor();
    await tapButton('Dismiss');
  };
  await dropFile('<b>bad.json', Buffer.from('{ "<b>": 1 }'));
  await expectAlert(/^<b>bad.json: .*no parameter "<b>"/);
  await dropFile('empty.glb', Buffer.of(), 'Prop');
  await expectAlert(/^empty.glb: the file is not a binary glTF model/);
  await page.evaluate(() => (location.hash = 'look=abc'));
  await expectAlert(/^The link cannot be opened: its look is truncated/);
  expect(await page.inputValue('#snippet')).toBe(snippet);
  expect(await page.locator('b').count()).toBe(0);
});

test('dropped files and painting survive a reload through a link, and are exported', async () => {
  const link = await page.inputValue('#link');
  const drops = [
    ['rock.glb', createQuadGlb(), 'Prop'],
    ['reed.png', createPng([40, 160, 30, 255]), 'Cutouts'],
    ['paths.png', createPng([255, 255, 255, 255]), 'Mask'],
    ['species.png', createPng([200, 100, 50, 0]), 'Splat map'],
  ] as const;
  for (const [index, [name, bytes, kindTitle]] of drops.entries()) {
    await dropFile(name, bytes, kindTitle);
    await expect.poll(() => page.locator('#assets li').count(), POLL_OPTIONS).toBe(index + 3);
  }
  await dropFile('slope.r16', new Uint8Array(Uint16Array.of(0, 65535, 0, 65535).buffer));
  await expect.poll(() => page.textContent('#assets'), POLL_OPTIONS).toContain('Heightmap slope');
  await expect.poll(() => page.textContent('#save-status'), POLL_OPTIONS).toBe('Saved');

  await page.goto(link.replace('#', '?reload#'));
  await waitUntilLoaded();
  expect(await page.locator('#layers button').allTextContents()).toEqual(['<b>bold</b>']);
  await tapButton('<b>mine');
  const files = unzipSync(await downloadFile('Download archive'));
  expect((JSON.parse(strFromU8(files['grass/look.json'])) as Look).layers).toMatchObject([
    { form: 'blades' },
    { mesh: { name: 'imported rock' } },
    { atlas: { name: 'reed' } },
  ]);
  expect(Object.keys(files).join()).toMatch(/edits\.bin.*reed\.png.*paths\.png.*rock\.glb/);
  expect([...files['grass/splat.bin'].subarray(0, 4)]).toEqual([200, 100, 50, 0]);
  expect(await page.getByRole('alert').count()).toBe(0);
});
