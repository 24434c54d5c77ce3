// Compares the two WebGL renderers with WebGPU, in one page.

import { expect, test } from 'vitest';
import { runInPage } from '../support/browser.js';

test.each(['meadow', 'tufts', 'wildflowers'])('%s has the same counts and image on every renderer', async (look) => {
  const { expectedCounts, results } = await runInPage(async ({ createFixture, THREE }, look) => {
    const frames = [];
    for (const kind of ['webgpu', 'fallback', 'webgl'] as const) {
      const heightAt = (x: number, z: number) => 0.2 + 0.2 * Math.sin(x / 3) * Math.sin(z / 4);
      const fixture = await createFixture({ kind, turf: true, grass: { look, heightAt, quality: 'low' } });
      const { grass, scene, sun, ground } = fixture;
      // The grass has its own transform, which also tests the conversions between spaces.
      grass.rotation.y = 0.7;
      grass.scale.set(-0.8, 0.8, 0.8);
      grass.patchTerrain(ground.material);
      grass.stamp({ x: 0, z: 1 }, 0.6);
      scene.fog = new THREE.Fog(0xc0d0e0, 2, 40);
      sun.castShadow = true;
      frames.push({ image: await fixture.captureFrame(), counts: (await grass.readCounts()).layerPlants });
    }
    const [expected, ...others] = frames;
    return {
      expectedCounts: expected.counts,
      results: others.map(({ image, counts }) => ({
        counts,
        changedFraction: image.getChangedFraction(expected.image),
        brightnessRatio: image.getBrightness() / expected.image.getBrightness(),
      })),
    };
  }, look);
  expect(expectedCounts[0]).toBeGreaterThan(50);
  for (const { counts, changedFraction, brightnessRatio } of results) {
    counts.forEach((count, layer) =>
      expect(Math.abs(count - expectedCounts[layer])).toBeLessThanOrEqual(0.02 * expectedCounts[layer]),
    );
    expect.soft(changedFraction).toBeLessThan(0.1);
    expect.soft(Math.abs(brightnessRatio - 1)).toBeLessThan(0.02);
  }
});
