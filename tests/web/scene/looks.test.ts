// Look parameters, look files, atlases and argument validation.

import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { runInPage } from '../support/browser.js';
import { REPOSITORY_ROOT } from '../support/project.js';

test('parameter changes compile no shader, and layers can be added and removed', async () => {
  const { initialCoverage, blueFraction, newShaderCount, counts, lowQualityCount, highQualityCount, emptyCoverage } =
    await runInPage(async ({ createFixture, getSharedDevice }) => {
      const device = await getSharedDevice();
      const fixture = await createFixture();
      const { grass } = fixture;
      const initialCoverage = (await fixture.captureFrame()).getGrassCoverage();
      let shaderCount = 0;
      const createShaderModule = device.createShaderModule.bind(device);
      device.createShaderModule = (descriptor) => (shaderCount++, createShaderModule(descriptor));
      for (const name of ['root', 'tip', 'pale'] as const) grass.set(`layers.*.colour.${name}`, '#2030e0');
      grass.set('layers.0.density', 900).set('layers.0.reach', 80);
      const blueFraction = (await fixture.captureFrame()).getMean((r, g, b) => b > r && b > g, [0, 0.3, 1, 1]);
      const highQualityCount = (await grass.readCounts()).plants;
      grass.quality = 'low';
      await fixture.captureFrame();
      const lowQualityCount = (await grass.readCounts()).plants;
      const newShaderCount = shaderCount;

      grass.set('layers.1.form', 'tufts').set('layers.0.form', 'cards');
      await fixture.captureFrame();
      const counts = (await grass.readCounts()).layerPlants;
      grass.removeLayer(1);
      grass.removeLayer(0);
      return {
        initialCoverage,
        blueFraction,
        newShaderCount,
        counts,
        lowQualityCount,
        highQualityCount,
        emptyCoverage: (await fixture.captureFrame()).getGrassCoverage(),
      };
    });
  expect(initialCoverage).toBeGreaterThan(0.6);
  expect(blueFraction).toBeGreaterThan(0.6);
  expect(lowQualityCount).toBeLessThan(0.7 * highQualityCount);
  expect(counts.map((count) => count > 0)).toEqual([true, true]);
  expect([newShaderCount, emptyCoverage]).toEqual([0, 0]);
});

test('each look file equals its preset, round-trips through getLook, and renders', async () => {
  const files = readdirSync(`${REPOSITORY_ROOT}/looks`).map((name) => [
    name.replace('.json', ''),
    readFileSync(`${REPOSITORY_ROOT}/looks/${name}`, 'utf8'),
  ]);
  const results = await runInPage(async ({ createFixture }, files) => {
    const fixture = await createFixture({ grass: { look: 'none' } });
    // From higher up, the 4 cm blades of `pitch` are so small that the turf replaces them.
    fixture.camera.position.set(0, 0.3, 0);
    const emptyImage = await fixture.captureFrame();
    const results = [];
    for (const [name, text] of files) {
      const roundTrip = (look: string) => (fixture.grass.setLook(look), JSON.stringify(fixture.grass.getLook()));
      const preset = roundTrip(name);
      const isEqual = roundTrip(`\uFEFF${text.replaceAll('\n', '\r\n')}`) === preset && roundTrip(preset) === preset;
      results.push({ name, isEqual, isDrawn: (await fixture.captureFrame()).getChangedFraction(emptyImage) > 0.02 });
    }
    return results;
  }, files);
  expect(results).toEqual(files.map(([name]) => ({ name, isEqual: true, isDrawn: true })));
});

test('an atlas can be built from cutouts, replaced, and loaded from an atlas image', async () => {
  const { cellCount, built, loaded, replaced } = await runInPage(
    async ({ createFixture, createGrassLook, createImageData }) => {
      const createCutout = (color: number[]) =>
        createImageData(40, 60, (x, y) => (Math.abs(x - 20) < y / 4 ? [...color, 255] : [0, 0, 0, 0]));
      const look = createGrassLook('cards', {
        atlas: { name: 'mine', colour: 1 },
        cells: { green: [0, 1], flower_share: 0, plume_share: 0 },
      });
      const canvas = new OffscreenCanvas(40, 60);
      canvas.getContext('2d')!.putImageData(createCutout([230, 230, 20]), 0, 0);
      const fixture = await createFixture({
        grass: { look, atlases: { mine: { cutouts: [createCutout([20, 230, 230]), canvas], cellPixels: 32 } } },
      });
      const measureColorFractions = async () => {
        const image = await fixture.captureFrame();
        return [
          image.getMean((r, g, b) => g > 2 * r && b > 2 * r && b < 1.3 * g),
          image.getMean((r, g, b) => r > 2 * b && g > 2 * b),
        ];
      };
      const built = await measureColorFractions();
      const atlas = fixture.grass.setAtlas('mine', {
        cutouts: [createCutout([20, 230, 230]), createCutout([20, 230, 230])],
        cellPixels: 32,
      });
      const replaced = await measureColorFractions();
      fixture.grass.setAtlas('sheet', atlas);
      fixture.grass.set('layers.0.atlas.name', 'sheet');
      return { cellCount: atlas.cellCount, built, replaced, loaded: await measureColorFractions() };
    },
  );
  expect(cellCount).toBe(2);
  for (const fraction of built) expect(fraction).toBeGreaterThan(0.1);
  expect(replaced[1]).toBe(0);
  expect(loaded[0]).toBeCloseTo(replaced[0], 1);
});

test('an invalid argument throws an error that names the cause, and changes nothing', async () => {
  const { messages, changedFraction } = await runInPage(
    async ({ createFixture, getErrorMessage, Grass, THREE, createImageData }) => {
      const fixture = await createFixture();
      const { grass, renderer, camera } = fixture;
      const before = await fixture.captureFrame();
      const area = { minX: 0, minZ: 0, maxX: 1, maxZ: 1 };
      const invalidCalls: Record<string, () => unknown> = {
        'no option "heigthAt"': () => Grass.create(renderer, { heigthAt: () => 0 } as never),
        'seed must be an integer from 0 to 4294967295, not 1.5': () => Grass.create(renderer, { seed: 1.5 }),
        'there is no look "medow"; the looks are meadow': () => Grass.create(renderer, { look: 'medow' }),
        'did you mean wind.strength?': () => grass.set('wind.strenght' as 'wind.strength', 1),
        'wind.strength takes a number from 0 to 3, not 7.5': () => grass.set('wind.strength', 7.5),
        'layers.0.height takes a number from 0.01 to 50 m, not nan': () => grass.set('layers.0.height', NaN),
        'no parameter "layers.4.height"': () => grass.get('layers.4.height'),
        'not valid JSON': () => grass.setLook('{ "layers": ['),
        'version 9 needs a later Sward': () => grass.setLook({ version: 9 }),
        'a layer must be an object with a "form"': () => grass.setLook('{ "layers": [{ "form": "cards" }, {}] }'),
        'no parameter "__proto__.x"': () => grass.setLook('{ "__proto__": { "x": 1 } }'),
        '"größe.png" is not': () => grass.setLook({ layers: [{ form: 'cards', atlas: { name: 'größe.png' } }] }),
        'no layer 3': () => grass.removeLayer(3),
        'quality must be in [0, 3], got 4': () => (grass.quality = 4),
        'do not fill 3 x 3': () =>
          grass.setTerrain({ heightMap: { data: new Float32Array(8), columns: 3, rows: 3, area } }),
        'only one of': () => grass.setTerrain({ heightAt: () => 0, mesh: fixture.ground }),
        'covers no ground': () => grass.setTerrain({ mesh: new THREE.Mesh(new THREE.PlaneGeometry()) }),
        'must be a Mesh': () => grass.setTerrain({ mesh: new THREE.PlaneGeometry() as never }),
        'must be in [0.01, 64], got 0': () => grass.setTerrain({ step: 0 }),
        'area.minX (2) must be <= area.maxX (1)': () => grass.refreshTerrain({ ...area, minX: 2 }),
        'holes, got 500': () => grass.setHoles(Array.from({ length: 500 }, () => ({ x: 0, z: 0, width: 9, depth: 9 }))),
        'has not loaded': () => grass.setAtlas('a', { cutouts: [new Image()] }),
        'power of two': () =>
          grass.setAtlas('a', { cutouts: [createImageData(4, 4, () => [0, 255, 0, 255])], cellPixels: 100 }),
        'update takes a camera': () => grass.update(0 as never),
        'frame.seconds must be in': () => grass.update(camera, NaN),
        'patchTerrain takes': () => grass.patchTerrain(fixture.ground as never),
        'position must be finite': () => {
          const invalidCamera = camera.clone();
          invalidCamera.position.x = NaN;
          fixture.render(invalidCamera);
          grass.update(camera, 0);
        },
      };
      const messages = [];
      for (const [expected, call] of Object.entries(invalidCalls))
        messages.push([expected, await getErrorMessage(call)]);
      return { messages, changedFraction: (await fixture.captureFrame()).getChangedFraction(before) };
    },
  );
  for (const [expected, message] of messages) expect.soft(message).toContain(expected);
  expect(changedFraction).toBe(0);
});
