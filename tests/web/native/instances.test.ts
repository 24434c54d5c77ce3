// Compares the three.js package with the native library and the command line.

import { expect, test } from 'vitest';
import type { Plant } from 'sward/three';
import { runInPage } from '../support/browser.js';
import { REPOSITORY_ROOT, runProgram } from '../support/project.js';

function runBuiltProgram(environmentVariable: string, ...args: string[]): string {
  const program = process.env[environmentVariable];
  if (!program) throw new Error(`${environmentVariable} must be the path of the built program; CTest sets it`);
  return runProgram(REPOSITORY_ROOT, program, ...args);
}

/** Returns the plants that the package generates in the scene of dump_instances.c. */
const generateInBrowser = (look: string, seed: number) =>
  runInPage(
    async ({ createFixture }, grass) => {
      const fixture = await createFixture({ turf: true, grass: { ...grass, heightAt: (x, z) => 0.1 * x - 0.05 * z } });
      fixture.camera.position.set(30, 7, -40);
      fixture.camera.rotation.set((-25 * Math.PI) / 180, 0, 0);
      await fixture.update();
      return fixture.grass.readPlants();
    },
    { look, seed },
  );

/**
 * Returns the fraction of `plants` with a match in `candidates`. It can be below 1, because two GPUs round differently
 * at the culling and thinning thresholds.
 */
function getMatchedFraction(plants: Plant[], candidates: Plant[]): number {
  const isSamePlant = (a: Plant, b: Plant) =>
    a.layer === b.layer && Math.hypot(a.x - b.x, a.y - b.y, a.z - b.z) < 0.01 && Math.abs(a.height - b.height) < 0.02;
  return plants.filter((plant) => candidates.some((other) => isSamePlant(plant, other))).length / plants.length;
}

test.each(['meadow', 'tufts', 'cards'])('native and three.js place the same plants for %s', async (look) => {
  const nativePlants = JSON.parse(runBuiltProgram('SWARD_DUMP_INSTANCES', look, '7')) as Plant[];
  const webPlants = await generateInBrowser(look, 7);
  expect(nativePlants.length).toBeGreaterThan(50);
  expect(getMatchedFraction(nativePlants, webPlants)).toBeGreaterThan(0.98);
  expect(getMatchedFraction(webPlants, nativePlants)).toBeGreaterThan(0.98);
  expect(getMatchedFraction(await generateInBrowser(look, 8), nativePlants)).toBeLessThan(0.1);
});

test('a look file from the command line round-trips through the package unchanged', async () => {
  const text = runBuiltProgram('SWARD_PROGRAM', 'looks', 'meadow');
  expect(
    await runInPage(
      async ({ createFixture }, look) => (await createFixture({ turf: true, grass: { look } })).grass.getLook(),
      text,
    ),
  ).toEqual(JSON.parse(text));
});
