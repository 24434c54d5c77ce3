// The WebGL 2 backend, in WebGLRenderer and in WebGPURenderer's fallback.

import { expect } from 'vitest';
import { runInPage } from '../support/browser.js';
import { webglBackendTest } from '../support/renderer.js';

webglBackendTest('the first frame after a camera cut has every plant', async () => {
  const { coverages, changes } = await runInPage(async ({ createFixture }) => {
    const fixture = await createFixture({ grass: { maskAt: (x) => (x < 50 ? 0.02 : 1) } });
    const { camera } = fixture;
    const captureSteadyFrame = async () => {
      for (let frame = 0; frame < 3; frame++) await fixture.captureFrame();
      return fixture.captureFrame();
    };
    const [coverages, changes] = [[] as number[], [] as number[]];
    for (const cut of [
      () => (camera.position.x = 100),
      () => camera.rotation.set(1, 0, 0),
      () => camera.rotation.set(-0.5, 0, 0),
      () => fixture.grass.set('layers.0.density', 400),
    ]) {
      await captureSteadyFrame();
      cut();
      const firstImage = await fixture.captureFrame();
      coverages.push(firstImage.getGrassCoverage());
      changes.push(firstImage.getChangedFraction(await captureSteadyFrame()));
    }
    return { coverages, changes };
  });
  expect(coverages.map((coverage) => coverage > 0.5)).toEqual([true, false, true, true]);
  expect(changes).toEqual([0, 0, 0, 0]);
});

webglBackendTest('frames make no call that waits for the GPU, and read-backs reduce the instance counts', async () => {
  const { blockingCalls, instanceCounts } = await runInPage(async ({ createFixture, getWebGLContext }) => {
    const fixture = await createFixture({ turf: true, grass: { maskAt: () => 0.1 } });
    fixture.grass.patchTerrain(fixture.ground.material);
    const gl = getWebGLContext(fixture.renderer)!;
    const [blockingCalls, instanceCounts] = [[] as string[], [] as number[]];
    let isRecording = false;
    const spyOn = (name: keyof WebGL2RenderingContext, onCall: (...args: unknown[]) => unknown) => {
      const original = Reflect.get(gl, name) as (...args: unknown[]) => unknown;
      Reflect.set(gl, name, (...args: unknown[]) => (isRecording && onCall(...args), original.apply(gl, args)));
    };
    spyOn('finish', () => blockingCalls.push('finish'));
    spyOn('readPixels', (...args) => typeof args[6] !== 'number' && blockingCalls.push('readPixels'));
    spyOn('clientWaitSync', (...args) => args[2] !== 0 && blockingCalls.push('clientWaitSync'));
    spyOn('drawElementsInstanced', (...args) => (instanceCounts[instanceCounts.length - 1] += args[4] as number));
    for (let frame = 0; frame < 5; frame++) {
      instanceCounts.push(0);
      isRecording = true;
      await fixture.update();
      fixture.render();
      isRecording = false;
      await fixture.readImage();
    }
    return { blockingCalls, instanceCounts };
  });
  expect(blockingCalls).toEqual([]);
  expect(instanceCounts[4]).toBeLessThan(0.7 * instanceCounts[0]);
});

webglBackendTest("preparing a view in the middle of a render leaves three's state intact", async () => {
  const [coverage, change] = await runInPage(async ({ createFixture, createImageData, THREE, WIDTH, HEIGHT }) => {
    const fixture = await createFixture();
    const { grass, scene, target, renderer } = fixture;
    const map = new THREE.Texture(createImageData(4, 4, (x, y) => [80 * x, 0, 80 * y, 255]));
    Object.assign(map, { premultiplyAlpha: true, unpackAlignment: 8, needsUpdate: true });
    const material = new THREE.MeshBasicMaterial({ map, blending: THREE.AdditiveBlending });
    const hiddenMaterial = new THREE.MeshBasicMaterial({ map, colorWrite: false, depthWrite: false });
    const addBox = (boxMaterial: typeof material, x: number, renderOrder: number) =>
      scene.add(
        Object.assign(new THREE.Mesh(new THREE.BoxGeometry(), boxMaterial).translateX(x).translateY(1), {
          renderOrder,
        }),
      );
    addBox(material, -1, -2);
    addBox(hiddenMaterial, 0, -1);
    addBox(material, 1, 1);
    target.scissor.set(8, 8, WIDTH - 16, HEIGHT - 16);
    target.scissorTest = true;
    renderer.setScissorTest(true);
    const preparedInRender = await fixture.captureFrame();
    await fixture.update();
    await grass.readCounts();
    fixture.render();
    return [preparedInRender.getGrassCoverage(), (await fixture.readImage()).getChangedFraction(preparedInRender)];
  });
  expect(coverage).toBeGreaterThan(0.2);
  expect(change).toBe(0);
});

webglBackendTest('after a lost context no call throws, and the field is drawn again', async () => {
  const { errors, coverage, changes } = await runInPage(
    async ({ createFixture, createGrassLook, createPropLook, getErrorMessage, getWebGLContext, RENDERER }) => {
      const layers = [createGrassLook('tufts', { reach: 5 }), createPropLook('rock')].flatMap((look) => look.layers!);
      const fixture = await createFixture({ turf: true, grass: { look: { wind: { strength: 0 }, layers } } });
      const { grass, renderer, scene, camera } = fixture;
      const waitForEvent = (name: string) =>
        new Promise((resolve) => renderer.domElement.addEventListener(name, resolve));
      grass.patchTerrain(fixture.ground.material);
      grass.edits.tint({ x: -1, z: 0 }, 'cyan');
      const expectedImage = await fixture.captureFrame();

      // The default handler logs an error.
      renderer.onDeviceLost = () => undefined;
      const extension = getWebGLContext(renderer)!.getExtension('WEBGL_lose_context')!;
      const pendingRead = getErrorMessage(() => grass.readCounts());
      extension.loseContext();
      await waitForEvent('webglcontextlost');
      const errors = [await getErrorMessage(() => fixture.update()), await pendingRead];
      const changes = [];
      if (RENDERER === 'webgl') {
        extension.restoreContext();
        await waitForEvent('webglcontextrestored');
        changes.push((await fixture.captureFrame()).getChangedFraction(expectedImage));
      }

      const newFixture = await createFixture();
      await grass.moveTo(newFixture.renderer);
      await fixture.update();
      newFixture.renderer.setRenderTarget(newFixture.target);
      newFixture.renderer.render(scene, camera);
      changes.push((await newFixture.readImage()).getChangedFraction(expectedImage));
      return { errors, coverage: expectedImage.getGrassCoverage(), changes };
    },
  );
  expect(errors).toEqual(['no error', expect.stringMatching(/context was lost/)]);
  expect(coverage).toBeGreaterThan(0.3);
  for (const change of changes) expect(change).toBe(0);
});
