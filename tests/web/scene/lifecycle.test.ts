// Creation, disposal, resource lifetime and device limits.

import { expect, test } from 'vitest';
import { runInPage } from '../support/browser.js';
import { webgpuTest } from '../support/renderer.js';

test('disposing of one of two fields in a scene does not affect the other', async () => {
  const { withBoth, afterDispose } = await runInPage(
    async ({ createFixture, createGrassLook, Grass, LEFT_REGION, RIGHT_REGION }) => {
      const fixture = await createFixture({ grass: { maskAt: (x) => x < 0 } });
      const otherGrass = await Grass.create(fixture.renderer, {
        look: createGrassLook('tufts'),
        maskAt: (x) => x > 0,
        firstBakeMs: Infinity,
      });
      fixture.scene.add(otherGrass);
      otherGrass.update(fixture.camera, 0);
      const withBoth = await fixture.captureFrame();
      otherGrass.dispose();
      const afterDispose = await fixture.captureFrame();
      return {
        withBoth: [withBoth.getGrassCoverage(LEFT_REGION), withBoth.getGrassCoverage(RIGHT_REGION)],
        afterDispose: [afterDispose.getGrassCoverage(LEFT_REGION), afterDispose.getGrassCoverage([0.7, 0.2, 1, 1])],
      };
    },
  );
  for (const coverage of withBoth) expect(coverage).toBeGreaterThan(0.5);
  expect(afterDispose).toEqual([withBoth[0], 0]);
});

test('dispose frees every buffer and texture, also during a render', async () => {
  const { peakCount, leakedCount, coverage, updateError } = await runInPage(
    async ({ createFixture, createGrassLook, Grass, getErrorMessage, trackResources }) => {
      const fixture = await createFixture({ grass: { look: 'none' } });
      const { liveResources } = await trackResources(fixture.renderer);
      fixture.sun.castShadow = true;
      const liveCounts = [];
      let [peakCount, updateError] = [0, ''];
      for (let iteration = 0; iteration < 3; iteration++) {
        const grass = await Grass.create(fixture.renderer, { look: createGrassLook('tufts', { cast: 'all' }) });
        fixture.scene.add(grass);
        grass.patchTerrain(fixture.ground.material);
        grass.update(fixture.camera, 0);
        await fixture.captureFrame();
        peakCount = liveResources.size;
        fixture.ground.onAfterRender = () => grass.dispose();
        await fixture.captureFrame();
        fixture.ground.onAfterRender = () => undefined;
        await fixture.captureFrame();
        liveCounts.push(liveResources.size);
        updateError = await getErrorMessage(() => grass.update(fixture.camera, 0));
      }
      return {
        peakCount: peakCount - liveCounts[2],
        leakedCount: liveCounts[2] - liveCounts[0],
        coverage: (await fixture.readImage()).getGrassCoverage(),
        updateError,
      };
    },
  );
  expect(peakCount).toBeGreaterThan(15);
  expect([leakedCount, coverage]).toEqual([0, 0]);
  expect(updateError).toMatch(/disposed/);
});

test('moving 100 km changes neither the number nor the size of the GPU resources', async () => {
  const { initialResources, finalResources, coverage } = await runInPage(async ({ createFixture, trackResources }) => {
    const fixture = await createFixture({ grass: { heightAt: (x) => 0.1 + 0.1 * Math.sin(x / 40) } });
    const { liveResources } = await trackResources(fixture.renderer);
    const measureResourcesAt = async (distanceKm: number) => {
      fixture.camera.position.x = fixture.ground.position.x = 1000 * distanceKm;
      fixture.timeSeconds++;
      await fixture.captureFrame();
      return [liveResources.size, fixture.grass.stats.gpuBytes];
    };
    const initialResources = await measureResourcesAt(0);
    let finalResources = initialResources;
    for (let distanceKm = 10; distanceKm <= 100; distanceKm += 10)
      finalResources = await measureResourcesAt(distanceKm);
    return { initialResources, finalResources, coverage: (await fixture.readImage()).getGrassCoverage() };
  });
  expect(finalResources).toEqual(initialResources);
  expect(coverage).toBeGreaterThan(0.5);
});

test('a patched ground material renders before the first update', async () => {
  expect(
    await runInPage(async ({ createFixture }) => {
      const fixture = await createFixture({ turf: true });
      fixture.grass.patchTerrain(fixture.ground.material);
      fixture.render();
      const before = await fixture.readImage();
      fixture.grass.layers.set(1);
      return [before.getGrassCoverage(), (await fixture.captureFrame()).getChangedFraction(before) > 0.6];
    }),
  ).toEqual([0, true]);
});

webgpuTest('a target with `samples: 2` gives the same alpha-tested coverage as one without MSAA', async () => {
  const [singleSampleCoverage, twoSampleCoverage] = await runInPage(async ({ createFixture, createGrassLook }) => {
    const measureCoverage = async (samples: number) =>
      (
        await (
          await createFixture({ samples, grass: { look: createGrassLook('tufts', { density: 1 }) } })
        ).captureFrame()
      ).getGrassCoverage();
    return [await measureCoverage(0), await measureCoverage(2)];
  });
  expect(twoSampleCoverage).toBe(singleSampleCoverage);
});

// Both behaviours are in one test because each new device compiles every shader again.
webgpuTest('the grass renders in compatibility mode, and no call throws after device loss', async () => {
  const { isCore, coverage, errorAfterLoss } = await runInPage(
    async ({ createFixture, openDevice, createGrassLook, getErrorMessage }) => {
      const device = await openDevice({ featureLevel: 'compatibility' });
      const layers = [
        ...createGrassLook('blades', { cast: 'all' }).layers!,
        ...createGrassLook('tufts', { cast: 'all' }).layers!,
      ];
      const fixture = await createFixture({
        renderer: { device },
        turf: true,
        samples: 4,
        grass: { look: { layers } },
      });
      fixture.sun.castShadow = true;
      fixture.grass.patchTerrain(fixture.ground.material);
      const coverage = (await fixture.captureFrame()).getGrassCoverage();
      device.destroy();
      await device.lost;
      fixture.camera.position.x += 100;
      const errorAfterLoss = await getErrorMessage(() => fixture.update().then(() => fixture.render()));
      return { isCore: device.features.has('core-features-and-limits'), coverage, errorAfterLoss };
    },
  );
  expect(errorAfterLoss).toBe('no error');
  expect(isCore).toBe(false);
  expect(coverage).toBeGreaterThan(0.6);
});

test('Grass.create names the entry point for the other kind of renderer, and rejects a value that is none', async () => {
  const messages = await runInPage(({ getGrassClass, getErrorMessage }) =>
    Promise.all([
      getErrorMessage(() => getGrassClass('webgpu').create({ isWebGLRenderer: true } as never)),
      getErrorMessage(() => getGrassClass('webgl').create({ isWebGPURenderer: true } as never)),
      getErrorMessage(() => getGrassClass('webgpu').create(undefined as never)),
      getErrorMessage(() => getGrassClass('webgl').create(undefined as never)),
    ]),
  );
  expect(messages).toEqual(
    [/'sward\/three-webgl'/, /'sward\/three'/, /must be a WebGPURenderer/, /must be a WebGLRenderer/].map(
      (pattern): unknown => expect.stringMatching(pattern),
    ),
  );
});

test("create names three's release and the internal that it lacks", async () => {
  const message = await runInPage(async ({ createRenderer, getGrassClass, getErrorMessage, RENDERER }) => {
    const renderer = await createRenderer();
    const owner = Reflect.get(renderer, RENDERER === 'webgl' ? 'state' : 'library') as Record<string, unknown>;
    const name = RENDERER === 'webgl' ? 'pixelStorei' : 'fromMaterial';
    const original = owner[name];
    owner[name] = undefined;
    const message = await getErrorMessage(() => getGrassClass(RENDERER).create(renderer));
    owner[name] = original;
    await renderer.dispose();
    return message;
  });
  expect(message).toMatch(/three r\d+ has no renderer\.(state\.pixelStorei|library\.fromMaterial)\./);
});
