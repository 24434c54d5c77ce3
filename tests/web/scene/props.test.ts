// Built-in props, and props from the host's meshes.

import { expect, test } from 'vitest';
import type { Region, RgbaImage } from '../page/image.js';
import { runInPage } from '../support/browser.js';

test('built-in props are drawn at the positions from listProps, and cast and receive shadows', async () => {
  const { drawnProps, listedProps, otherLayerProps, coverage, shadowCoverage, brightnessRatios } = await runInPage(
    async ({ createFixture, createPropLook, LEFT_REGION, RIGHT_REGION }) => {
      const fixture = (await createFixture({ grass: { look: createPropLook('bush') } })).setTopDownView(7);
      const { grass, sun } = fixture;
      sun.castShadow = true;
      sun.position.set(12, 12, 0);
      const castingImage = await fixture.captureFrame();
      const area = { minX: -2, minZ: -2, maxX: 2, maxZ: 2 };
      const drawnProps = (await grass.readPlants()).filter(({ x, z }) => Math.abs(x) < 2 && Math.abs(z) < 2);
      grass.castShadow = false;
      const shadowCoverage = (await fixture.captureFrame()).getMean(
        (r, g, _, __, offset) => r > g && castingImage.data[offset] < 0.7 * r,
      );
      const shadowCaster = fixture.addShadowCaster();
      const shadowedImage = await fixture.captureFrame();
      shadowCaster.visible = false;
      const litImage = await fixture.captureFrame();
      const getLeafBrightness = (image: RgbaImage, region: Region) => image.getMean((r, g) => (g > r ? g : 0), region);
      return {
        drawnProps,
        listedProps: grass.listProps(area),
        otherLayerProps: grass.listProps(area, [1]),
        coverage: litImage.getGrassCoverage(),
        shadowCoverage,
        brightnessRatios: [LEFT_REGION, RIGHT_REGION].map(
          (region) => getLeafBrightness(shadowedImage, region) / getLeafBrightness(litImage, region),
        ),
      };
    },
  );
  expect(listedProps.length).toBeGreaterThan(3);
  expect([drawnProps.length, otherLayerProps.length]).toEqual([listedProps.length, 0]);
  for (const prop of listedProps) {
    expect(drawnProps.find(({ x, z }) => Math.hypot(x - prop.x, z - prop.z) < 0.01)?.height).toBeCloseTo(
      prop.height,
      1,
    );
  }
  expect(coverage).toBeGreaterThan(0.1);
  expect(shadowCoverage).toBeGreaterThan(0.05);
  expect(brightnessRatios[0]).toBeLessThan(0.7);
  expect(brightnessRatios[1]).toBeCloseTo(1, 1);
});

test('the wildflowers preset draws flowers, and restoring the previous look restores the image', async () => {
  const { layerPlants, petalCoverage, restoredChange } = await runInPage(async ({ createFixture, createPropLook }) => {
    const fixture = await createFixture({ turf: true, grass: { look: createPropLook('rock'), quality: 'low' } });
    const rockImage = await fixture.captureFrame();
    fixture.grass.setLook('wildflowers');
    fixture.grass.removeLayer(fixture.grass.getLook().layers.length - 1);
    fixture.grass.set('layers.*.rules.drift', [0, 1]);
    fixture.ground.visible = false;
    const petalCoverage = (await fixture.captureFrame()).getMean((r, g, b) => r > g && r > b);
    const { layerPlants } = await fixture.grass.readCounts();
    fixture.ground.visible = true;
    fixture.grass.setLook(createPropLook('rock'));
    return { layerPlants, petalCoverage, restoredChange: (await fixture.captureFrame()).getChangedFraction(rockImage) };
  });
  for (const propCount of layerPlants) expect(propCount).toBeGreaterThan(0);
  expect(petalCoverage).toBeGreaterThan(0.005);
  expect(restoredChange).toBe(0);
});

test("a group of meshes with its own materials matches three's render of the same objects", async () => {
  const { propCount, yellowFraction, whiteFraction, changedFraction, shadowFraction, overcastRatio, replacedCoverage } =
    await runInPage(async ({ createFixture, createPropLook, createImageData, RENDERER, THREE, TSL }) => {
      const map = new THREE.DataTexture(createImageData(2, 2, (x, y) => [255, 255, 0, x && y ? 0 : 255]).data, 2, 2);
      map.needsUpdate = true;
      const post = new THREE.Mesh(
        new THREE.BoxGeometry(0.3, 0.6, 0.3),
        RENDERER === 'webgl'
          ? new THREE.MeshLambertMaterial()
          : new THREE.MeshLambertNodeMaterial({ colorNode: TSL.color(0xffffff) }),
      );
      const sign = new THREE.Mesh(
        new THREE.BoxGeometry(1, 0.4, 1),
        new THREE.MeshStandardMaterial({ map, alphaTest: 0.5 }),
      );
      post.position.y = 0.3;
      sign.position.y = 0.8;
      sign.scale.x = -1;
      post.castShadow = sign.castShadow = true;
      const model = new THREE.Group().add(post, sign);

      const fixture = await createFixture({
        grass: { meshes: { sign: model }, look: createPropLook('sign', { density: 0.25 }) },
      });
      const { grass, sun, scene } = fixture;
      grass.receiveShadow = false;
      sun.castShadow = true;
      const actualImage = await fixture.captureFrame();
      const { plants: propCount } = await grass.readCounts();

      const copies = new THREE.Group();
      for (const { x, y, z, yaw, height, girth } of grass.listProps({ minX: -24, minZ: -24, maxX: 24, maxZ: 24 })) {
        const copy = model.clone().rotateY(yaw);
        copy.position.set(x, y, z);
        copy.scale.set(girth, height, girth);
        copies.add(copy);
      }
      scene.add(copies);
      grass.visible = false;
      const expectedImage = await fixture.captureFrame();
      [copies.visible, grass.visible] = [false, true];

      grass.set('clouds.cover', 1);
      const getYellowBrightness = (image: RgbaImage) => image.getMean((r, g, b) => (r > b && g > 2 * b ? g : 0));
      const overcastRatio = getYellowBrightness(await fixture.captureFrame()) / getYellowBrightness(actualImage);
      grass.setMesh('sign', new THREE.Mesh(post.geometry, new THREE.MeshBasicMaterial({ color: 0x00ff00 })));
      return {
        propCount,
        yellowFraction: actualImage.getMean((r, g, b) => r > 2 * b && g > 2 * b),
        whiteFraction: actualImage.getMean((r, g, b) => Math.abs(r - b) + Math.abs(g - b) < 9),
        changedFraction: actualImage.getChangedFraction(expectedImage, [0, 0.3, 1, 1]),
        shadowFraction: actualImage.getMean((r, g) => r > 2 * g && r < 110),
        overcastRatio,
        replacedCoverage: (await fixture.captureFrame()).getGrassCoverage(),
      };
    });
  expect(propCount).toBeGreaterThan(10);
  for (const fraction of [yellowFraction, shadowFraction, replacedCoverage]) expect(fraction).toBeGreaterThan(0.03);
  expect(whiteFraction).toBeGreaterThan(0.005);
  expect(changedFraction).toBeLessThan(0.03);
  expect(overcastRatio).toBeLessThan(0.85);
});

test('a mesh with plant shading is alpha-tested against its map in the correct orientation', async () => {
  const coverages = await runInPage(async ({ createFixture, createPropLook, createImageData, THREE }) => {
    const fixture = await createFixture();
    fixture.camera.position.set(0, 0.5, 4);
    fixture.camera.rotation.set(0, 0, 0);
    const canvas = new OffscreenCanvas(16, 16);
    canvas.getContext('2d')!.putImageData(
      createImageData(16, 16, (_, y) => [40, 200, 40, y < 8 ? 255 : 0]),
      0,
      0,
    );
    const card = new THREE.Mesh(
      new THREE.PlaneGeometry(),
      new THREE.MeshStandardMaterial({ map: new THREE.CanvasTexture(canvas), alphaTest: 0.5 }),
    );
    fixture.grass.setMesh('card', card, { shading: 'plant' });
    fixture.grass.setLook(createPropLook('card'));
    const image = await fixture.captureFrame();
    return [image.getGrassCoverage([0, 0.4, 1, 0.48]), image.getGrassCoverage([0, 0.54, 1, 0.62])];
  });
  expect(coverages[0]).toBeGreaterThan(0.4);
  expect(coverages[1]).toBeLessThan(0.05);
});

test('objects named _LOD0 and _LOD1 are the LODs of a prop, which mesh.colour colours', async () => {
  const { near, far } = await runInPage(async ({ createFixture, createPropLook, THREE }) => {
    const fixture = (await createFixture({ grass: { look: createPropLook('rock') } })).setTopDownView(7);
    const createLod = (name: string, color: number) =>
      Object.assign(new THREE.Mesh(new THREE.BoxGeometry(), new THREE.MeshBasicMaterial({ color })), { name });
    const coarse = createLod('Crate_LOD1', 0x00ffff);
    coarse.visible = false;
    fixture.grass.setMesh('crate', new THREE.Group().add(coarse, createLod('Crate_LOD0', 0xffff00)));
    fixture.grass.set('layers.0.mesh.name', 'crate').set('layers.0.mesh.colour', [1, 0, 1]);
    fixture.ground.visible = false;
    const measureColors = async (height: number) => {
      fixture.grass.set('layers.0.height', height);
      const image = await fixture.captureFrame();
      return {
        red: image.getMean((r, g, b) => r > g + 60 && r > b + 60),
        blue: image.getMean((r, g, b) => b > g + 60 && b > r + 60),
      };
    };
    return { near: await measureColors(3), far: await measureColors(0.3) };
  });
  expect(near.red).toBeGreaterThan(0.1);
  expect(far.blue).toBeGreaterThan(0.002);
  expect(far.red).toBe(0);
});
