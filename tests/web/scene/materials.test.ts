// The turf, wind and trample nodes in the host's materials.

import { expect, test } from 'vitest';
import type { RgbaImage } from '../page/image.js';
import { runInPage } from '../support/browser.js';
import { nodeRendererTest, RENDERER } from '../support/renderer.js';

test.each(RENDERER === 'webgl' ? ['classic'] : ['classic', 'node'])(
  'patchTerrain adds turf to a %s material except where the mask is 0, and unpatchTerrain removes it',
  async (materialType) => {
    const { bareCoverage, turfCoverage, maskedChange, unpatchedChange } = await runInPage(
      async ({ createFixture, THREE, TSL, createImageData, LEFT_REGION, RIGHT_REGION }, materialType) => {
        const fixture = await createFixture({ turf: true, grass: { maskAt: (x) => x > 0 } });
        const map = new THREE.DataTexture(createImageData(2, 1, (x) => [200, 40, 40 + 80 * x, 255]).data, 2, 1);
        Object.assign(map, { wrapS: THREE.RepeatWrapping, needsUpdate: true }).repeat.set(40, 1);
        const material =
          materialType === 'classic'
            ? new THREE.MeshStandardMaterial({ map, roughness: 0.5, emissive: 0x100010 })
            : new THREE.MeshPhysicalNodeMaterial({
                colorNode: TSL.texture(map).mul(TSL.vec3(1, 0.5, 1)),
                roughness: 0.5,
              });
        fixture.ground.material = material;
        fixture.sun.castShadow = true;
        // From this position every plant is beyond the draw distance.
        fixture.camera.position.set(0, 90, 90);
        fixture.camera.lookAt(0, 0, 0);
        const bareImage = await fixture.captureFrame();
        fixture.grass.patchTerrain(fixture.grass.patchTerrain(material));
        const turf = await fixture.captureFrame();
        fixture.grass.unpatchTerrain(material);
        return {
          bareCoverage: bareImage.getGrassCoverage(),
          turfCoverage: turf.getGrassCoverage(RIGHT_REGION),
          maskedChange: turf.getChangedFraction(bareImage, LEFT_REGION),
          unpatchedChange: (await fixture.captureFrame()).getChangedFraction(bareImage),
        };
      },
      materialType,
    );
    expect(turfCoverage).toBeGreaterThan(0.3);
    expect([bareCoverage, maskedChange, unpatchedChange]).toEqual([0, 0, 0]);
  },
);

test('the turf matches the mean color of the plants that it replaces', async () => {
  const [plants, turf] = await runInPage(async ({ createFixture, THREE }) => {
    const fixture = await createFixture({ turf: true });
    fixture.ground.material = fixture.grass.patchTerrain(
      new THREE.MeshStandardMaterial({ color: 0x403020, roughness: 0.6 }),
    );
    fixture.sun.position.set(0, 6, -20);
    const region = [0, 0.15, 1, 0.4] as const;
    const plants = (await fixture.captureFrame()).getMeanColor(region);
    fixture.grass.set('layers.0.reach', 1);
    return [plants, (await fixture.captureFrame()).getMeanColor(region)];
  });
  for (const channel of [0, 1, 2]) expect(Math.abs(turf[channel] - plants[channel])).toBeLessThan(0.2 * plants[1]);
});

nodeRendererTest('the wind moves the plants and a material that uses wind(), which is 0 after dispose', async () => {
  const { plantChange, calmX, windyX, disposedX } = await runInPage(
    async ({ createFixture, createGrassLook, THREE, TSL }) => {
      const fixture = await createFixture({
        grass: { look: { ...createGrassLook('blades'), wind: { strength: 0, direction: 90, steady: 0.4, gust: 0.1 } } },
      });
      const flag = new THREE.Mesh(
        new THREE.BoxGeometry(0.3, 0.3, 0.3),
        new THREE.MeshBasicNodeMaterial({ color: 0xffffff }),
      );
      flag.material.positionNode = TSL.positionLocal.add(TSL.vec3(fixture.grass.wind().x.mul(2), 0, 0));
      flag.position.y = 1;
      fixture.scene.add(flag);
      const getFlagCenterX = (image: RgbaImage) => {
        const whiteFraction = image.getMean((r, g, b) => r + g + b === 765);
        return (
          image.getMean((r, g, b, _, offset) =>
            r + g + b === 765 ? (((offset / 4) % image.width) + 0.5) / image.width : 0,
          ) / whiteFraction
        );
      };
      const calmImage = await fixture.captureFrame();
      fixture.grass.set('wind.strength', 1);
      fixture.timeSeconds = 10;
      const windyImage = await fixture.captureFrame();
      fixture.grass.dispose();
      await new Promise(requestAnimationFrame);
      fixture.render();
      return {
        plantChange: windyImage.getChangedFraction(calmImage),
        calmX: getFlagCenterX(calmImage),
        windyX: getFlagCenterX(windyImage),
        disposedX: getFlagCenterX(await fixture.readImage()),
      };
    },
  );
  expect(plantChange).toBeGreaterThan(0.2);
  expect(calmX).toBeCloseTo(0.5, 1);
  expect(windyX).toBeGreaterThan(0.6);
  expect(disposedX).toBe(calmX);
});

nodeRendererTest('trample() gives a material the bend direction, and returns to 0 after recovery', async () => {
  const { beforeStamp, afterStamp, afterRecovery } = await runInPage(async ({ createFixture, THREE, TSL }) => {
    const fixture = (await createFixture()).setTopDownView();
    const { grass, ground } = fixture;
    const trampleNode = grass.trample();
    ground.material = new THREE.MeshBasicNodeMaterial({
      colorNode: TSL.vec3(trampleNode.x.max(0), trampleNode.x.negate().max(0), trampleNode.z),
    });
    ground.position.y = 1;
    grass.position.set(7, 0, 3);
    const readChannelBits = async (deltaSeconds: number) => {
      fixture.timeSeconds += deltaSeconds;
      const image = await fixture.captureFrame();
      return [0.15, 0.57, 0.71].map((x) =>
        image
          .getMeanColor([x, 0.49, x + 0.03, 0.51])
          .map((value) => Math.round(value / 255))
          .join(''),
      );
    };
    const beforeStamp = await readChannelBits(0);
    grass.stamp({ x: 1, z: 0 }, 1.2);
    return { beforeStamp, afterStamp: await readChannelBits(0.1), afterRecovery: await readChannelBits(600) };
  });
  expect(afterStamp).toEqual(['000', '011', '101']);
  expect([...beforeStamp, ...afterRecovery].join('')).toMatch(/^0+$/);
});
