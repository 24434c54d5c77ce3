// Heightfield terrain from functions, rasters and meshes, and holes.

import { expect, test } from 'vitest';
import { runInPage } from '../support/browser.js';

test('terrain functions set the height, the mask and nodata, and are called once per sample', async () => {
  const { misplacedCount, left, right, corner, callCount, patchCount, repeatedCallCount } = await runInPage(
    async ({ createFixture, LEFT_REGION }) => {
      let callCount = 0;
      const heightAt = (x: number, z: number) => (callCount++, x > 0 && z > 1 ? NaN : 1 + 0.1 * x);
      const fixture = (await createFixture({ grass: { heightAt, maskAt: (x) => x > 0 } })).setTopDownView();
      const image = await fixture.captureFrame();
      const { patchesBaked: patchCount } = fixture.grass.stats;
      const initialCallCount = callCount;
      while (fixture.grass.stats.patchesBaked > 0) fixture.grass.update(fixture.camera, 0);
      const finalCallCount = callCount;
      await fixture.captureFrame();
      const misplacedCount = (await fixture.grass.readPlants()).filter(
        ({ x, y }) => x < 0 || Math.abs(y - 1 - 0.1 * x) > 0.002,
      ).length;
      return {
        misplacedCount,
        left: image.getGrassCoverage(LEFT_REGION),
        right: image.getGrassCoverage([0.6, 0, 1, 0.5]),
        corner: image.getGrassCoverage([0.6, 0.9, 1, 1]),
        callCount: initialCallCount,
        patchCount,
        repeatedCallCount: callCount - finalCallCount,
      };
    },
  );
  expect([misplacedCount, left, corner, repeatedCallCount]).toEqual([0, 0, 0, 0]);
  expect(right).toBeGreaterThan(0.3);
  expect(callCount).toBe(patchCount * 32 * 32);
});

test('with `bakeMs: 0` one patch is sampled per frame, and the grass appears once they are loaded', async () => {
  const { firstPatchCount, pendingPatchCount, maxPatchCount, initialCoverage, finalCoverage } = await runInPage(
    async ({ createFixture }) => {
      const fixture = await createFixture({ grass: { heightAt: () => 0, bakeMs: 0, firstBakeMs: 0 } });
      const { grass, camera } = fixture;
      const initialCoverage = (await fixture.captureFrame()).getGrassCoverage();
      const { patchesBaked: firstPatchCount, patchesWaiting: pendingPatchCount } = grass.stats;
      let maxPatchCount = 0;
      for (let frame = 0; frame < pendingPatchCount + 60; frame++) {
        grass.update(camera, 0);
        maxPatchCount = Math.max(maxPatchCount, grass.stats.patchesBaked);
      }
      return {
        firstPatchCount,
        pendingPatchCount,
        maxPatchCount,
        initialCoverage,
        finalCoverage: (await fixture.captureFrame()).getGrassCoverage(),
      };
    },
  );
  expect([firstPatchCount, maxPatchCount]).toEqual([1, 1]);
  expect(pendingPatchCount).toBeGreaterThan(20);
  expect(initialCoverage).toBeLessThan(0.05);
  expect(finalCoverage).toBeGreaterThan(0.6);
});

test('an error in a terrain function propagates, and the field recovers', async () => {
  const { messages, coverage } = await runInPage(async ({ createFixture, getErrorMessage }) => {
    let getHeight: () => unknown;
    const fixture = await createFixture({ grass: { heightAt: () => getHeight() as number } });
    const messages = [];
    for (getHeight of [
      () => {
        throw new Error('no tile here');
      },
      () => undefined,
      () => fixture.grass.set('wind.gust', 1),
    ]) {
      messages.push(await getErrorMessage(() => fixture.update()));
      fixture.render();
    }
    getHeight = () => 0;
    for (let frame = 0; frame < 30; frame++) fixture.grass.update(fixture.camera, 0);
    return { messages, coverage: (await fixture.captureFrame()).getGrassCoverage() };
  });
  expect(messages).toEqual([
    'no tile here',
    'Sward: heightAt must return a number, not undefined',
    'Sward: a terrain function must not call its grass',
  ]);
  expect(coverage).toBeGreaterThan(0.6);
});

test('arrays and textures have the correct orientation, and refreshTerrain resamples an area', async () => {
  const { array, refreshed, textures, maxHeightError } = await runInPage(
    async ({ createFixture, THREE, createImageData, TOP_REGION, BOTTOM_REGION }) => {
      const area = { minX: -8, minZ: -8, maxX: 8, maxZ: 8 };
      const northMask = createImageData(16, 16, (_, row) => [row < 8 ? 255 : 0, 0, 0, 255]);
      const fixture = (await createFixture()).setTopDownView();
      const measureHalves = async () => {
        for (let frame = 0; frame < 60; frame++) fixture.grass.update(fixture.camera, 0);
        const image = await fixture.captureFrame();
        return [image.getGrassCoverage(TOP_REGION) > 0.25, image.getGrassCoverage(BOTTOM_REGION) > 0];
      };
      const heightMap = {
        data: Uint16Array.of(0, 65535, 0, 65535),
        columns: 2,
        rows: 2,
        area,
        scale: 1.6,
        offset: 0.2,
      };
      fixture.grass.setTerrain({ heightMap, maskMap: { data: northMask.data, columns: 16, rows: 16, area } });
      const array = await measureHalves();
      const maxHeightError = Math.max(
        ...(await fixture.grass.readPlants()).map(({ x, y }) => Math.abs(y - 1 - 0.1 * x)),
      );

      const canvas = new OffscreenCanvas(16, 16);
      canvas.getContext('2d')!.putImageData(northMask, 0, 0);
      const data = new THREE.DataTexture(northMask.data.slice(), 16, 16);
      northMask.data.fill(255);
      fixture.grass.refreshTerrain({ ...area, minZ: -1 });
      const refreshed = await measureHalves();

      const textures = [];
      for (const texture of [new THREE.CanvasTexture(canvas), data]) {
        fixture.grass.setTerrain({ maskMap: { texture, area } });
        textures.push(await measureHalves());
      }
      return { array, refreshed, textures, maxHeightError };
    },
  );
  expect(array).toEqual([true, false]);
  expect(maxHeightError).toBeLessThan(0.002);
  expect(refreshed).toEqual([true, true]);
  expect(textures).toEqual([
    [true, false],
    [false, true],
  ]);
});

test.each([
  ['a translated and scaled grid', 0, 0.001],
  ['a grid rotated by 90 degrees', Math.PI / 2, 0.001],
  ['a grid rotated by an arbitrary angle', 0.6, 0.06],
])('roots are on the surface of %s', async (_, yaw, tolerance) => {
  const { coverage, maxGap, missCount } = await runInPage(async ({ createFixture, THREE }, yaw) => {
    const geometry = new THREE.PlaneGeometry(5, 5, 6, 7);
    const { position } = geometry.attributes;
    for (let index = 0; index < position.count; index++) position.setZ(index, 0.15 * Math.sin(index * index));
    const mesh = new THREE.Mesh(geometry);
    mesh.rotation.x = -Math.PI / 2;
    const parent = new THREE.Group().add(mesh);
    parent.position.set(0.37, 1, -0.21);
    parent.scale.set(1.3, 1, 0.9);
    parent.rotation.y = yaw;
    const fixture = (await createFixture({ grass: { mesh } })).setTopDownView(9);
    const coverage = (await fixture.captureFrame()).getGrassCoverage([0.4, 0.4, 0.6, 0.6]);
    const gaps = (await fixture.grass.readPlants()).map(({ x, y, z }) => {
      const hit = new THREE.Raycaster(new THREE.Vector3(x, 5, z), new THREE.Vector3(0, -1, 0))
        .intersectObject(mesh)
        .at(0);
      return hit ? Math.abs(hit.point.y - y) : null;
    });
    return { coverage, maxGap: Math.max(...gaps.map(Number)), missCount: gaps.filter((gap) => gap === null).length };
  }, yaw);
  expect(coverage).toBeGreaterThan(0.2);
  expect(maxGap).toBeLessThan(tolerance);
  expect(missCount).toBeLessThan(3);
});

test('splat, winter and color functions affect only the area that they select', async () => {
  const { splat, winter, color } = await runInPage(
    async ({ createFixture, createGrassLook, LEFT_REGION, RIGHT_REGION }) => {
      const fixture = await createFixture({
        grass: {
          look: createGrassLook('tufts', { rules: { splat: 'a' } }),
          splatAt: (x, _, out) => out.set(1, 0, 0, x > 0 ? 1 : 0),
        },
      });
      let image = await fixture.captureFrame();
      const splat = [image.getGrassCoverage([0, 0.2, 0.3, 1]), image.getGrassCoverage(RIGHT_REGION)];
      fixture.grass.setLook(createGrassLook('tufts'));
      fixture.grass.setTerrain({ winterAt: (x) => (x > 0 ? 1 : 0) });
      image = await fixture.captureFrame();
      const winter = [image.getMeanColor(LEFT_REGION)[2], image.getMeanColor(RIGHT_REGION)[2]];
      fixture.grass
        .set('layers.0.colour.ground', 1)
        .setTerrain({ colorAt: (x, _, out) => out.set(x > 0 ? 0x4040ff : 0x40ff40) });
      image = await fixture.captureFrame();
      return { splat, winter, color: [image.getGrassCoverage(LEFT_REGION), image.getGrassCoverage(RIGHT_REGION)] };
    },
  );
  expect(splat[0]).toBe(0);
  expect(splat[1]).toBeGreaterThan(0.5);
  expect(winter[1]).toBeGreaterThan(2.5 * winter[0]);
  expect(color[0]).toBeGreaterThan(0.5);
  expect(color[1]).toBeLessThan(0.05);
});

test('a hole can be moved, rotated and removed', async () => {
  const coverages = await runInPage(async ({ createFixture }) => {
    const fixture = (await createFixture()).setTopDownView();
    const coverages = [];
    for (const holes of [
      [{ x: -2.5, z: 0, width: 5, depth: 9 }],
      [{ x: 2.5, z: 0, width: 9, depth: 5, yaw: Math.PI / 2 }],
      [],
    ]) {
      fixture.grass.setHoles(holes);
      const image = await fixture.captureFrame();
      coverages.push(
        (
          [
            [0, 0, 0.35, 1],
            [0.65, 0, 1, 1],
          ] as const
        ).map((region) => (image.getGrassCoverage(region) > 0.25 ? 1 : image.getGrassCoverage(region))),
      );
    }
    return coverages;
  });
  expect(coverages).toEqual([
    [0, 1],
    [1, 0],
    [1, 1],
  ]);
});
