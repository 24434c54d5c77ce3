// Markings and lay on the turf of a patched ground material.

import { expect, test } from 'vitest';
import { runInPage } from '../support/browser.js';

test('a lay edit brightens the turf from behind, and a marking paints it', async () => {
  const { plain, laid, marked } = await runInPage(async ({ createFixture, THREE }) => {
    const fixture = await createFixture({ turf: true });
    const { grass } = fixture;
    fixture.ground.material = grass.patchTerrain(new THREE.MeshLambertMaterial({ color: 0x403020 }));
    grass.set('layers.0.reach', 1);
    const measureCenter = async () => (await fixture.captureFrame()).getMeanColor([0.48, 0.4, 0.52, 0.6]);
    const plain = await measureCenter();
    grass.edits.lay({ x: 0, z: 0 }, { radius: 10, heading: 0 });
    const laid = await measureCenter();
    grass.setMarkings([{ from: { x: 0, z: -9 }, to: { x: 0, z: 9 }, width: 1, color: 'blue' }]);
    return { plain, laid, marked: await measureCenter() };
  });
  expect(laid[1] / plain[1]).toBeGreaterThan(1.08);
  expect(marked[2]).toBeGreaterThan(2 * marked[1]);
});
