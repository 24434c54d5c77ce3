// Images from three's loaders as terrain maps, and the colors of cards. Neither depends on the renderer.

import { encode } from 'fast-png';
import { expect, test } from 'vitest';
import { runInPage } from '../support/browser.js';

function createPngUrl(pixel: number[], depth: 8 | 16): string {
  const data = (depth === 8 ? Uint8Array : Uint16Array).from([...pixel, ...pixel, ...pixel, ...pixel]);
  const png = encode({ data, depth, width: 2, height: 2, channels: pixel.length });
  return `data:image/png;base64,${Buffer.from(png).toString('base64')}`;
}

test('a height PNG keeps 16 bits, and a splat PNG keeps its weights where alpha is 0', async () => {
  const urls = [createPngUrl([12345], 16), createPngUrl([54321, 0, 0], 16), createPngUrl([0, 255, 0, 0], 8)];
  const { heights, densities } = await runInPage(async ({ createFixture, createGrassLook, THREE }, urls) => {
    const [gray, rgb, splat] = await Promise.all(urls.map((url) => new THREE.TextureLoader().loadAsync(url)));
    const area = { minX: -9, minZ: -9, maxX: 9, maxZ: 9 };
    const { grass } = await createFixture({ grass: { heightMap: { texture: gray, area, scale: 65535 } } });
    const heights = [grass.grassAt(0, 0).ground];
    grass.setTerrain({ heightMap: { texture: rgb, area, scale: 65535 } });
    await grass.waitForImages();
    heights.push(grass.grassAt(0, 0).ground);

    const surface = { mesh: new THREE.Mesh(new THREE.PlaneGeometry(9, 9).rotateX(-Math.PI / 2)), splat };
    const densities = [{ splatMap: { texture: splat, area } }, { surface }].flatMap((terrain) =>
      ['r', 'g', 'a'].map((channel) => {
        grass.setTerrain(terrain);
        grass.setLook(createGrassLook('blades', { rules: { splat: channel } }));
        return grass.grassAt(0, 0).density > 0;
      }),
    );
    return { heights, densities };
  }, urls);
  expect(heights.map(Math.round)).toEqual([12345, 54321]);
  expect(densities).toEqual([false, true, false, false, true, false]);
});

test("cards show their atlas's colors until one of the layer's is set, unless atlas.colour is 1", async () => {
  const coverages = await runInPage(async ({ createFixture }) => {
    const fixture = await createFixture({
      grass: { look: { season: { dry: 0 }, layers: [{ form: 'cards', reach: 24 }] } },
    });
    const coverages = [];
    fixture.scene.background = null;
    for (const [path, value] of [
      ['wind.strength', 0],
      ['layers.0.colour.tip', 'blue'],
      ['layers.0.atlas.colour', 1],
    ] as const) {
      fixture.grass.set(path, value);
      coverages.push((await fixture.captureFrame()).getMean((r, g, b) => b > r && b > g));
    }
    return coverages;
  });
  expect(coverages[0]).toBeLessThan(0.02);
  expect(coverages[1]).toBeGreaterThan(0.1);
  expect(coverages[2]).toBe(coverages[0]);
});
