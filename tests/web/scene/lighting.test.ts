// Lights, shadows, cloud shadows, fog, tone mapping and MSAA.

import { expect, test } from 'vitest';
import type { Region } from '../page/image.js';
import { runInPage } from '../support/browser.js';
import { RENDERER } from '../support/renderer.js';

test('the page loads the three.js release that the THREE variable selects', async () => {
  expect(await runInPage(({ THREE }) => THREE.REVISION)).toBe(process.env.THREE?.match(/\d+$/)?.[0] ?? '188');
});

test('the grass is black without lights, and each light type illuminates it', async () => {
  const { unlitBrightness, brightnessByLight } = await runInPage(async ({ createFixture, THREE, createImageData }) => {
    const fixture = (await createFixture()).setTopDownView();
    const { scene, sun, skyLight, ground } = fixture;
    scene.remove(sun, skyLight, ground);
    scene.background = new THREE.Color(0);
    const unlitBrightness = (await fixture.captureFrame()).getBrightness();
    const brightnessByLight: Record<string, number[]> = {};
    const [point, spot] = [new THREE.PointLight(0xffffff, 8), new THREE.SpotLight(0xffffff, 30, 0, 0.35)];
    point.position.y = 1.5;
    spot.position.y = 3;
    const measureCenterAndCorner = async () => {
      const image = await fixture.captureFrame();
      return [image.getMeanColor([0.45, 0.45, 0.55, 0.55])[1], image.getMeanColor([0, 0, 0.2, 0.2])[1]];
    };
    for (const [name, light] of Object.entries({ sun, skyLight, point, spot })) {
      scene.add(light);
      brightnessByLight[name] = await measureCenterAndCorner();
      scene.remove(light);
    }
    scene.environment = new THREE.DataTexture(createImageData(64, 32, () => [255, 255, 255, 255]).data, 64, 32);
    Object.assign(scene.environment, { mapping: THREE.EquirectangularReflectionMapping, needsUpdate: true });
    brightnessByLight.environment = await measureCenterAndCorner();
    return { unlitBrightness, brightnessByLight };
  });
  expect(unlitBrightness).toBe(0);
  for (const name of ['sun', 'skyLight', 'point', 'spot', 'environment'])
    expect(brightnessByLight[name][0], name).toBeGreaterThan(12);
  expect(brightnessByLight.point[1]).toBeLessThan(brightnessByLight.point[0] / 2);
  expect(brightnessByLight.spot[1]).toBe(0);
});

test.each(['blades', 'cards'] as const)(
  '%s receive the same shadows and fog with vertex and pixel lighting',
  async (form) => {
    const [vertex, pixel] = await runInPage(
      async ({ createFixture, createGrassLook, THREE, LEFT_REGION, RIGHT_REGION }, form) => {
        const results = [];
        for (const lighting of ['auto', 'pixel'] as const) {
          const fixture = await createFixture({ grass: { look: createGrassLook(form), lighting } });
          fixture.addShadowCaster();
          fixture.sun.castShadow = true;
          const fog = (fixture.scene.fog = new THREE.Fog(0xff00ff, 400, 500));
          const clearImage = await fixture.captureFrame();
          Object.assign(fog, { near: 0, far: 10 });
          const fogImage = await fixture.captureFrame();
          results.push({
            coverage: clearImage.getGrassCoverage(),
            shadowedBrightness: clearImage.getMeanColor(LEFT_REGION)[1],
            litBrightness: clearImage.getMeanColor(RIGHT_REGION)[1],
            far: fogImage.getMeanColor([0, 0, 1, 0.15]),
            near: fogImage.getMeanColor([0, 0.8, 1, 1]),
          });
        }
        return results;
      },
      form,
    );
    expect(vertex.coverage).toBeGreaterThan(0.5);
    expect(vertex.shadowedBrightness).toBeLessThan(0.65 * vertex.litBrightness);
    expect(vertex.far.map(Math.round)).toEqual([255, 0, 255]);
    expect(vertex.near[1]).toBeGreaterThan(30);
    for (const name of ['shadowedBrightness', 'litBrightness'] as const)
      expect(Math.abs(vertex[name] / pixel[name] - 1), name).toBeLessThan(0.12);
    expect(vertex.near[2] / pixel.near[2]).toBeCloseTo(1, 1);
  },
);

test.each(['blades', 'tufts'] as const)(
  '%s cast shadows in their own shape, only with `cast: all` and `castShadow`',
  async (form) => {
    const { contactCoverage, castAllCoverage, disabledCoverage } = await runInPage(
      async ({ createFixture, createGrassLook }, form) => {
        const fixture = (
          await createFixture({
            grass: { look: createGrassLook(form, form === 'blades' ? { density: 25 } : { density: 1 }) },
          })
        ).setTopDownView(4);
        fixture.sun.castShadow = true;
        fixture.sun.position.set(14, 14, 0);
        Object.assign(fixture.sun.shadow.camera, { left: -3, right: 3, top: 3, bottom: -3 });
        // The near plane lies between the roots and the ground, so the image shows the shadows without the plants.
        // Layers cannot do that in three 0.186, whose WebGLRenderer ignores those of the shadow camera.
        fixture.ground.position.y = -0.5;
        fixture.camera.near = 4.3;
        fixture.camera.updateProjectionMatrix();
        const measureShadowCoverage = async () => (await fixture.captureFrame()).getMean((r) => r < 140);
        const contactCoverage = await measureShadowCoverage();
        fixture.grass.set('layers.0.cast', 'all');
        const castAllCoverage = await measureShadowCoverage();
        fixture.grass.castShadow = false;
        return { contactCoverage, castAllCoverage, disabledCoverage: await measureShadowCoverage() };
      },
      form,
    );
    expect([contactCoverage, disabledCoverage]).toEqual([0, 0]);
    expect(castAllCoverage).toBeGreaterThan(0.02);
    expect(castAllCoverage).toBeLessThan(0.45);
  },
);

test("a nested shadow pass preserves the main camera's plants, and shadows use `shadow.tint`", async () => {
  const { coverageWithoutShadows, coverageWithShadows, untintedBrightness, tintedBrightness } = await runInPage(
    async ({ createFixture, createGrassLook, LEFT_REGION }) => {
      const layers = [120, 1].flatMap((density) => createGrassLook('blades', { cast: 'all', density }).layers!);
      const fixture = await createFixture({ grass: { look: { ...createGrassLook('blades'), layers } } });
      const coverageWithoutShadows = (await fixture.captureFrame()).getGrassCoverage();
      fixture.addShadowCaster();
      fixture.sun.castShadow = true;
      Object.assign(fixture.sun.shadow.camera, { left: -3, right: 1, top: 1, bottom: -3 });
      const image = await fixture.captureFrame();
      fixture.grass.set('shadow.tint', [0.6, 0.6, 0.6]);
      return {
        coverageWithoutShadows,
        coverageWithShadows: image.getGrassCoverage(),
        untintedBrightness: image.getMeanColor(LEFT_REGION)[1],
        tintedBrightness: (await fixture.captureFrame()).getMeanColor(LEFT_REGION)[1],
      };
    },
  );
  expect(coverageWithShadows).toBeCloseTo(coverageWithoutShadows, 2);
  expect(tintedBrightness).toBeGreaterThan(1.2 * untintedBrightness);
});

test.each(['cascades', 'point', 'spot'] as const)(
  'the grass receives and casts shadows with light type %s',
  async (lightType) => {
    const { shadowedBrightness, litBrightness, castChange } = await runInPage(
      async (
        { createFixture, createGrassLook, THREE, CSMShadowNode, SunLight, LEFT_REGION, RIGHT_REGION },
        lightType,
      ) => {
        const fixture = await createFixture({ grass: { look: createGrassLook('tufts', { density: 2, height: 0.9 }) } });
        fixture.addShadowCaster();
        fixture.sun.position.z = -12;
        const light = {
          cascades: fixture.kind === 'webgl' ? new SunLight(0xffffff, 3) : fixture.sun,
          point: new THREE.PointLight(0xffffff, 900),
          spot: new THREE.SpotLight(0xffffff, 900, 0, 0.5),
        }[lightType];
        fixture.scene.remove(fixture.sun).add(light);
        light.castShadow = true;
        light.shadow.mapSize.set(256, 256);
        if (light instanceof SunLight) {
          light.position.copy(fixture.sun.position);
          Object.assign(light.shadow, { bias: -0.001 }).camera.far = 30;
        } else if (lightType === 'cascades')
          light.shadow.shadowNode = new CSMShadowNode(fixture.sun, { cascades: 2, maxFar: 16, lightMargin: 20 });
        else light.position.set(0, 12, -9);
        if (lightType === 'spot') light.shadow.bias = -1e-4;
        await fixture.captureFrame();
        const before = await fixture.captureFrame();
        fixture.grass.set('layers.0.cast', 'all');
        const getGrassBrightness = (region: Region) =>
          before.getMean((r, g) => (g > r ? g : 0), region) / before.getGrassCoverage(region);
        return {
          shadowedBrightness: getGrassBrightness(LEFT_REGION),
          litBrightness: getGrassBrightness(RIGHT_REGION),
          castChange: (await fixture.captureFrame()).getChangedFraction(before, RIGHT_REGION),
        };
      },
      lightType,
    );
    expect(shadowedBrightness).toBeLessThan(0.65 * litBrightness);
    expect(castChange).toBeGreaterThan(0.03);
  },
);

test('tone mapping applies on a multisampled canvas', async () => {
  const [normalExposure, lowExposure] = await runInPage(async ({ createFixture, THREE, RgbaImage, WIDTH, HEIGHT }) => {
    const fixture = await createFixture({ renderer: { antialias: true } });
    const { renderer } = fixture;
    renderer.toneMapping = THREE.ACESFilmicToneMapping;
    const results = [];
    for (const exposure of [1, 0.2]) {
      renderer.toneMappingExposure = exposure;
      await fixture.update();
      renderer.render(fixture.scene, fixture.camera);
      const context = new OffscreenCanvas(WIDTH, HEIGHT).getContext('2d')!;
      context.drawImage(renderer.domElement, 0, 0);
      const image = new RgbaImage(context.getImageData(0, 0, WIDTH, HEIGHT).data, WIDTH, HEIGHT);
      results.push({ coverage: image.getGrassCoverage(), green: image.getMeanColor()[1] });
    }
    return results;
  });
  expect(normalExposure.coverage).toBeGreaterThan(0.3);
  expect(lowExposure.green).toBeLessThan(0.5 * normalExposure.green);
});

test('MSAA antialiases alpha-tested edges and leaves the target opaque', async () => {
  const [singleSample, multisample] = await runInPage(
    async ({ createFixture, createGrassLook, createTarget, THREE }) => {
      const fixture = await createFixture({ grass: { look: createGrassLook('cards', { density: 1 }) } });
      fixture.ground.visible = false;
      await fixture.update();
      const results = [];
      for (const target of [fixture.target, createTarget({ samples: 4, colorSpace: THREE.SRGBColorSpace })]) {
        fixture.render(fixture.camera, target);
        const image = await fixture.readImage(target);
        results.push({
          edgeFraction: image.getMean((_r, _g, b) => b > 90 && b < 180),
          alpha: image.getMean((_r, _g, _b, a) => a),
        });
      }
      return results;
    },
  );
  expect(singleSample.edgeFraction).toBe(0);
  expect(multisample.edgeFraction).toBeGreaterThan(0.04);
  expect(multisample.alpha).toBe(255);
});

test.each(['variance shadows', 'compileAsync', 'a clipping plane'])('the grass renders with %s', async (feature) => {
  const { left, right } = await runInPage(async ({ createFixture, THREE, LEFT_REGION, RIGHT_REGION }, feature) => {
    const fixture = (await createFixture()).setTopDownView();
    const { renderer, scene, sun, grass } = fixture;
    if (feature === 'a clipping plane') {
      const clippingPlanes = [new THREE.Plane(new THREE.Vector3(1, 0, 0))];
      if (fixture.kind === 'webgl') Object.assign(renderer, { clippingPlanes });
      else scene.add(Object.assign(new THREE.ClippingGroup(), { clippingPlanes }).add(grass));
      fixture.ground.visible = false;
      scene.background = new THREE.Color(0);
    } else {
      fixture.addShadowCaster();
      sun.castShadow = true;
    }
    if (feature === 'variance shadows') renderer.shadowMap.type = THREE.VSMShadowMap;
    if (feature === 'compileAsync') {
      await fixture.update();
      renderer.setRenderTarget(fixture.target);
      await renderer.compileAsync(scene, fixture.camera);
    }
    const image = await fixture.captureFrame();
    const [left, right] = [LEFT_REGION, RIGHT_REGION].map((region) => image.getMean((r, g) => (g > r ? g : 0), region));
    return { left, right };
  }, feature);
  expect(right).toBeGreaterThan(15);
  expect(left).toBeLessThan(0.65 * right);
});

test('cloud shadows attenuate only the sun, equally on plants and turf', async () => {
  const { plants, turf, tinted, pointLight, sunVisibilities, overcastVisibility } = await runInPage(
    async ({ createFixture, createImageData, createTarget, THREE, LEFT_REGION, RIGHT_REGION }) => {
      const fixture = (await createFixture({ turf: true })).setTopDownView();
      const { grass, ground } = fixture;
      const target = createTarget({ type: THREE.HalfFloatType });
      const captureHdrFrame = async () => (
        await fixture.update(),
        fixture.render(fixture.camera, target),
        fixture.readImage(target)
      );
      const map = createImageData(64, 64, (x) => [x < 32 ? 0 : 255, 0, 0, 255]);
      /** Returns the brightness with the cloud map divided by that without it, for the left and right regions. */
      const measureTransmittance = async () => {
        grass.setCloudMap(null);
        const clearImage = await captureHdrFrame();
        grass.setCloudMap(map);
        grass.moveCloudMap({ x: 0, z: 0 }, 16);
        const cloudImage = await captureHdrFrame();
        return [LEFT_REGION, RIGHT_REGION].map(
          (region) => cloudImage.getBrightness(region) / clearImage.getBrightness(region),
        );
      };
      grass.set('clouds.darkness', 0.6);
      fixture.scene.background = null;
      fixture.skyLight.intensity = 0;
      ground.visible = false;
      const plants = await measureTransmittance();
      const allPlants = await grass.readPlants();
      const sunVisibilities = [allPlants.find(({ x }) => x < -1)!.sun, allPlants.find(({ x }) => x > 1)!.sun];

      grass.set('layers.0.reach', 1).patchTerrain(ground.material);
      grass.layers.set(1);
      ground.visible = true;
      const turf = await measureTransmittance();
      grass.set('shadow.tint', [0.5, 0.5, 0.5]);
      const tinted = await measureTransmittance();
      fixture.scene.remove(fixture.sun).add(new THREE.PointLight(0xffffff, 50).translateY(4));
      const pointLight = await measureTransmittance();

      grass.setCloudMap(null);
      grass.set('layers.0.reach', 24).set('clouds.cover', 1);
      await fixture.update();
      return {
        plants,
        turf,
        tinted,
        pointLight,
        sunVisibilities,
        overcastVisibility: (await grass.readPlants())[0].sun,
      };
    },
  );
  const closeTo = (...values: number[]) => values.map((value): unknown => expect.closeTo(value, 1.5));
  for (const fractions of [plants, turf, sunVisibilities]) expect(fractions).toEqual(closeTo(0.4, 1));
  expect([tinted, pointLight]).toEqual([closeTo(0.7, 1), closeTo(1, 1)]);
  expect(overcastVisibility).toBeLessThan(0.6);
});

test('a distant RectAreaLight matches a directional light of the same irradiance, and emits from one side', async () => {
  const { directional, front, back } = await runInPage(async ({ createFixture, THREE, importAddon, RENDERER }) => {
    const fixture = (await createFixture()).setTopDownView();
    const { scene, sun, skyLight, ground } = fixture;
    if (RENDERER !== 'webgl') {
      const { RectAreaLightTexturesLib } = await importAddon<
        typeof import('three/addons/lights/RectAreaLightTexturesLib.js')
      >('lights/RectAreaLightTexturesLib');
      THREE.RectAreaLightNode.setLTC(RectAreaLightTexturesLib.init());
    }
    scene.remove(skyLight, ground);
    scene.background = new THREE.Color(0);
    sun.position.set(0, 100, 0);
    const directional = (await fixture.captureFrame()).getBrightness();
    // The rectangle subtends 0.01 steradians.
    const light = new THREE.RectAreaLight(0xffffff, sun.intensity * 100, 10, 10);
    light.position.y = 100;
    light.rotation.x = -Math.PI / 2;
    scene.remove(sun).add(light);
    const front = (await fixture.captureFrame()).getBrightness();
    light.rotation.x = Math.PI / 2;
    return { directional, front, back: (await fixture.captureFrame()).getBrightness() };
  });
  expect(front / directional).toBeCloseTo(1, 1);
  expect(back).toBe(0);
});

test.runIf(RENDERER !== 'webgl')('under DynamicLighting, clouds dim directional lights and no others', async () => {
  const [sunRatio, pointRatio] = await runInPage(async ({ createFixture, createImageData, THREE, importAddon }) => {
    const fixture = (await createFixture()).setTopDownView();
    const { scene, grass, sun, skyLight, ground, renderer } = fixture;
    const { DynamicLighting } =
      await importAddon<typeof import('three/addons/lighting/DynamicLighting.js')>('lighting/DynamicLighting');
    renderer.lighting = new DynamicLighting();
    const point = new THREE.PointLight(0xffffff, 0);
    point.position.y = 3;
    scene.remove(skyLight, ground).add(point);
    scene.background = new THREE.Color(0);
    grass.setCloudMap(createImageData(4, 4, () => [255, 0, 0, 255]));
    const ratios = [];
    for ([sun.intensity, point.intensity] of [
      [3, 0],
      [0, 30],
    ]) {
      grass.set('clouds.darkness', 0);
      const clearBrightness = (await fixture.captureFrame()).getBrightness();
      grass.set('clouds.darkness', 0.9);
      ratios.push((await fixture.captureFrame()).getBrightness() / clearBrightness);
    }
    return ratios;
  });
  expect(sunRatio).toBeLessThan(0.7);
  expect(pointRatio).toBeCloseTo(1, 2);
});
