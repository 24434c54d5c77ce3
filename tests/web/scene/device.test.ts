// Recovery from device loss.

import { expect } from 'vitest';
import { runInPage } from '../support/browser.js';
import { webgpuTest } from '../support/renderer.js';

webgpuTest('moveTo restores the field on a new renderer after device loss', async () => {
  const { fractions, changes, disposedError } = await runInPage(
    async ({
      createFixture,
      openDevice,
      createGrassLook,
      createPropLook,
      createImageData,
      getErrorMessage,
      THREE,
      TSL,
    }) => {
      const device = await openDevice();
      const layers = [
        createGrassLook('tufts'),
        createGrassLook('cards', { density: 1, atlas: { name: 'magenta', colour: 1 } }),
        createPropLook('post'),
      ].flatMap((look) => look.layers!);
      const originalFixture = await createFixture({
        renderer: { device },
        turf: true,
        grass: {
          look: { wind: { strength: 0 }, layers },
          atlases: { magenta: { cutouts: [createImageData(16, 16, () => [255, 0, 255, 255])], cellPixels: 16 } },
          meshes: {
            post: new THREE.Mesh(new THREE.BoxGeometry(0.2, 1, 0.2), new THREE.MeshBasicMaterial({ color: 0xffff00 })),
          },
          heightAt: (x) => 0.1 * x,
          maskAt: (x) => x < 2,
        },
      });
      const { grass, scene, camera } = originalFixture;
      grass.patchTerrain(originalFixture.ground.material);
      grass.edits.tint({ x: -1, z: 0 }, 'cyan');
      grass.setCloudMap(createImageData(4, 4, (x) => [80 * x, 0, 0, 255]));
      grass.addTrampler(new THREE.Object3D().translateZ(2), { radius: 0.6 });
      const trampleIndicator = new THREE.Mesh(
        new THREE.BoxGeometry(0.3, 0.3, 0.3).translate(0, 1.5, 2),
        new THREE.MeshBasicNodeMaterial(),
      );
      trampleIndicator.material.colorNode = TSL.vec3(grass.trample(TSL.vec3(0, 0, 2)).z);
      scene.add(trampleIndicator);
      const terrainImage = await originalFixture.captureFrame();
      const fractions = [
        (r: number, g: number, b: number) => r > 2 * g && b > 2 * g,
        (r: number, g: number, b: number) => r > 200 && g > 200 && b < 50,
        (r: number, g: number, b: number) => Math.min(r, g, b) > 200,
      ].map((isMarkerColor) => terrainImage.getMean(isMarkerColor));

      device.destroy();
      await device.lost;
      const captureAfterMove = async (fixture: typeof originalFixture) => {
        await grass.moveTo(fixture.renderer);
        await originalFixture.update();
        fixture.renderer.setRenderTarget(fixture.target);
        fixture.renderer.render(scene, camera);
        return fixture.readImage();
      };
      const newFixture = await createFixture();
      const changes = [(await captureAfterMove(newFixture)).getChangedFraction(terrainImage)];
      grass.setTerrain({ surface: new THREE.Mesh(new THREE.PlaneGeometry(4, 4).rotateX(-1.3)) });
      const surfaceImage = await captureAfterMove(newFixture);
      changes.push(
        (await captureAfterMove(await createFixture())).getChangedFraction(surfaceImage),
        surfaceImage.getChangedFraction(terrainImage),
      );

      const pendingError = getErrorMessage(() => grass.moveTo(newFixture.renderer));
      grass.dispose();
      return { fractions, changes, disposedError: await pendingError };
    },
  );
  for (const fraction of fractions) expect(fraction).toBeGreaterThan(0.003);
  expect(changes.slice(0, 2)).toEqual([0, 0]);
  expect(changes[2]).toBeGreaterThan(0.2);
  expect(disposedError).toMatch(/disposed/);
});
