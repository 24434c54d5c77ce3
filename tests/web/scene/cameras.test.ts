// Cameras, viewports, depth modes, multiple render targets and post-processing.

import { expect, test } from 'vitest';
import type { RgbaImage } from '../page/image.js';
import { runInPage } from '../support/browser.js';
import { nodeRendererTest } from '../support/renderer.js';

test('`visible` and `layers` control whether the grass is drawn', async () => {
  const [visibleCoverage, hiddenCoverage, otherLayerCoverage, enabledLayerCoverage] = await runInPage(
    async ({ createFixture }) => {
      const fixture = await createFixture();
      const coverages = [];
      for (const applyChange of [
        () => undefined,
        () => (fixture.grass.visible = false),
        () => Object.assign(fixture.grass, { visible: true }).layers.set(3),
        () => fixture.camera.layers.enable(3),
      ]) {
        applyChange();
        coverages.push((await fixture.captureFrame()).getGrassCoverage());
      }
      return coverages;
    },
  );
  expect(visibleCoverage).toBeGreaterThan(0.6);
  expect([hiddenCoverage, otherLayerCoverage, enabledLayerCoverage]).toEqual([0, 0, visibleCoverage]);
});

test('sequential and nested renders cull the plants for their own camera', async () => {
  const { rearCoverage, sequentialChanges, outerChange, innerChange } = await runInPage(async ({ createFixture }) => {
    const fixture = await createFixture();
    const [rearCamera, rearTarget] = [fixture.camera.clone(), fixture.target.clone()];
    rearCamera.lookAt(0, 0, 8);
    const [frontImage, rearImage] = [await fixture.captureFrame(), await fixture.captureFrame(rearCamera)];
    await fixture.update();
    fixture.render();
    fixture.render(rearCamera, rearTarget);
    const sequentialChanges = [
      (await fixture.readImage()).getChangedFraction(frontImage),
      (await fixture.readImage(rearTarget)).getChangedFraction(rearImage),
    ];

    // Starts a nested render, as a mirror does, after the grass is recorded into the open render pass.
    fixture.ground.onBeforeRender = (_renderer, _scene, camera) => {
      if (camera === rearCamera) return;
      fixture.render(rearCamera, rearTarget);
      fixture.renderer.setRenderTarget(fixture.target);
    };
    const outerChange = (await fixture.captureFrame()).getChangedFraction(frontImage);
    return {
      rearCoverage: rearImage.getGrassCoverage(),
      sequentialChanges,
      outerChange,
      innerChange: (await fixture.readImage(rearTarget)).getChangedFraction(rearImage),
    };
  });
  expect(rearCoverage).toBeGreaterThan(0.6);
  for (const difference of [...sequentialChanges, outerChange, innerChange]) expect(difference).toBeLessThan(0.01);
});

test('an ArrayCamera renders grass for cameras that face opposite directions', async () => {
  const coverages = await runInPage(async ({ createFixture, THREE, WIDTH, HEIGHT, LEFT_REGION, RIGHT_REGION }) => {
    const fixture = await createFixture();
    const cameras = [0, 8].map((z, index) => {
      const camera = fixture.camera.clone();
      camera.viewport = new THREE.Vector4((index * WIDTH) / 2, 0, WIDTH / 2, HEIGHT);
      camera.lookAt(0, 0, z);
      camera.updateMatrixWorld();
      return camera;
    });
    const image = await fixture.captureFrame(new THREE.ArrayCamera(cameras));
    return [image.getGrassCoverage(LEFT_REGION), image.getGrassCoverage(RIGHT_REGION)];
  });
  for (const coverage of coverages) expect(coverage).toBeGreaterThan(0.6);
});

test("each viewport of a split screen matches its camera's separate render", async () => {
  const { coverages, differences } = await runInPage(async ({ createFixture, WIDTH, HEIGHT }) => {
    const fixture = await createFixture();
    const { target, renderer, grass } = fixture;
    const cameras = [fixture.camera, fixture.camera.clone().translateX(200)];
    const viewportRegions = [
      [0, 0, 0.5, 1],
      [0.5, 0, 1, 1],
    ] as const;
    const renderViewports = async (viewportIndices: number[]) => {
      await new Promise(requestAnimationFrame);
      for (const viewportIndex of viewportIndices) {
        renderer.autoClear = viewportIndex === viewportIndices[0];
        target.viewport.set((viewportIndex * WIDTH) / 2, 0, WIDTH / 2, HEIGHT);
        grass.update(cameras[viewportIndex], 0);
        fixture.render(cameras[viewportIndex]);
      }
      return fixture.readImage();
    };
    fixture.scene.background = null;
    const separateImages = [await renderViewports([0]), await renderViewports([1])];
    const splitImage = await renderViewports([0, 1]);
    return {
      coverages: viewportRegions.map((region) => splitImage.getGrassCoverage(region)),
      differences: viewportRegions.map((region, viewportIndex) =>
        splitImage.getChangedFraction(separateImages[viewportIndex], region),
      ),
    };
  });
  for (const coverage of coverages) expect(coverage).toBeGreaterThan(0.4);
  expect(differences).toEqual([0, 0]);
});

test('stereo cameras draw the same plants with parallax', async () => {
  const { commonFraction, haveEqualHeights, parallaxChange } = await runInPage(
    async ({ createFixture, createGrassLook, THREE }) => {
      const fixture = await createFixture({ grass: { look: createGrassLook('blades', { thin_px: 4 }) } });
      const stereo = new THREE.StereoCamera();
      fixture.camera.updateMatrixWorld();
      stereo.update(fixture.camera);
      await fixture.update();
      const [images, plants] = [[], []] as [RgbaImage[], Map<string, number>[]];
      for (const eyeCamera of [stereo.cameraL, stereo.cameraR]) {
        fixture.render(eyeCamera);
        images.push(await fixture.readImage());
        plants.push(
          new Map((await fixture.grass.readPlants(eyeCamera)).map(({ x, z, height }) => [`${x} ${z}`, height])),
        );
      }
      const commonPlants = [...plants[0]].filter(([root]) => plants[1].has(root));
      return {
        commonFraction: commonPlants.length / plants[0].size,
        haveEqualHeights: commonPlants.every(([root, height]) => plants[1].get(root) === height),
        parallaxChange: images[0].getChangedFraction(images[1]),
      };
    },
  );
  expect(commonFraction).toBeGreaterThan(0.95);
  expect(haveEqualHeights).toBe(true);
  expect(parallaxChange).toBeGreaterThan(0.05);
});

nodeRendererTest("three's reflector shows the grass behind the camera", async () => {
  const [visibleCoverage, hiddenCoverage] = await runInPage(async ({ createFixture, THREE, TSL }) => {
    const fixture = await createFixture({ grass: { maskAt: (_, z) => z > 4.5 } });
    const reflection = TSL.reflector();
    const mirror = new THREE.Mesh(
      new THREE.PlaneGeometry(20, 20),
      new THREE.MeshBasicNodeMaterial({ colorNode: reflection }),
    );
    fixture.scene.add(mirror.add(reflection.target).translateZ(2));
    const visibleCoverage = (await fixture.captureFrame()).getGrassCoverage();
    fixture.grass.visible = false;
    return [visibleCoverage, (await fixture.captureFrame()).getGrassCoverage()];
  });
  expect(visibleCoverage).toBeGreaterThan(0.2);
  expect(hiddenCoverage).toBe(0);
});

test('a distant orthographic camera renders grass at its target', async () => {
  expect(
    await runInPage(async ({ createFixture, THREE }) => {
      const camera = new THREE.OrthographicCamera(-2, 2, 1.5, -1.5, 1, 300);
      camera.position.set(60, 60, 60);
      camera.lookAt(0, 0, 0);
      return (await (await createFixture()).captureFrame(camera)).getGrassCoverage();
    }),
  ).toBeGreaterThan(0.5);
});

test('reversed and logarithmic depth buffers give the same image as the default', async () => {
  const { boxCoverage, differences } = await runInPage(async ({ createFixture, THREE }) => {
    const images = [];
    for (const renderer of [{}, { reversedDepthBuffer: true }, { logarithmicDepthBuffer: true }]) {
      const fixture = await createFixture({ renderer });
      fixture.scene.add(
        new THREE.Mesh(new THREE.BoxGeometry(1, 1.4, 1), new THREE.MeshBasicMaterial({ color: 0xffffff })),
      );
      fixture.addShadowCaster();
      fixture.sun.castShadow = true;
      images.push(await fixture.captureFrame());
    }
    const [defaultImage, ...otherImages] = images;
    return {
      boxCoverage: defaultImage.getMean((r, g, b) => r + g + b === 765),
      differences: otherImages.map((image) => image.getChangedFraction(defaultImage)),
    };
  });
  expect(boxCoverage).toBeGreaterThan(0.02);
  for (const difference of differences) expect(difference).toBeLessThan(0.03);
});

test('a 1 mm camera step 1,000 km from the origin changes few pixels', async () => {
  const { coverage, change } = await runInPage(async ({ createFixture }) => {
    const fixture = await createFixture();
    fixture.ground.visible = false;
    fixture.camera.position.set(1e6 + 0.0307, 2, -1e6);
    const before = await fixture.captureFrame();
    fixture.camera.position.x += 0.001;
    return { coverage: before.getGrassCoverage(), change: (await fixture.captureFrame()).getChangedFraction(before) };
  });
  expect(coverage).toBeGreaterThan(0.6);
  expect(change).toBeLessThan(0.1);
});

nodeRendererTest('multiple render targets receive normals, albedo and velocity', async () => {
  const { meanNormalZ, albedoGreenExcess, staticSpeed, grassVelocityX, groundVelocityX, windSpeed } = await runInPage(
    async ({ createFixture, THREE, TSL, WIDTH, HEIGHT }) => {
      const fixture = (await createFixture()).setTopDownView();
      const target = new THREE.RenderTarget(WIDTH, HEIGHT, { count: 4, type: THREE.HalfFloatType });
      ['output', 'normal', 'velocity', 'albedo'].forEach((name, index) => (target.textures[index].name = name));
      fixture.renderer.setMRT(
        TSL.mrt({
          output: TSL.output,
          normal: TSL.normalView,
          velocity: TSL.velocity,
          albedo: TSL.diffuseColor,
        }),
      );
      /** Renders a frame and returns the mean of `getValue` over an attachment's grass pixels or ground pixels. */
      const measureAttachment = async (
        attachment: number,
        getValue: (x: number, y: number, z: number) => number,
        selectGrass = true,
      ) => {
        await fixture.update();
        fixture.render(fixture.camera, target);
        const [{ data }, image] = await Promise.all([fixture.readImage(target), fixture.readImage(target, attachment)]);
        const isSelected = (offset: number) => data[offset + 1] > data[offset] === selectGrass;
        return (
          image.getMean((x, y, z, _, offset) => (isSelected(offset) ? getValue(x, y, z) : 0)) /
          image.getMean((...pixel) => isSelected(pixel[4]))
        );
      };
      const meanNormalZ = await measureAttachment(1, (_x, _y, z) => z);
      const albedoGreenExcess = await measureAttachment(3, (r, g) => g - r);
      const staticSpeed = await measureAttachment(2, (x, y) => Math.hypot(x, y));
      fixture.camera.position.x += 0.1;
      const grassVelocityX = await measureAttachment(2, (x) => x);
      fixture.camera.position.x += 0.1;
      const groundVelocityX = await measureAttachment(2, (x) => x, false);
      fixture.grass.set('wind.strength', 3);
      fixture.timeSeconds += 1;
      return {
        meanNormalZ,
        albedoGreenExcess,
        staticSpeed,
        grassVelocityX,
        groundVelocityX,
        windSpeed: await measureAttachment(2, (x, y) => Math.hypot(x, y)),
      };
    },
  );
  expect(meanNormalZ).toBeGreaterThan(0.95);
  expect(albedoGreenExcess).toBeGreaterThan(0.04);
  expect(staticSpeed).toBeLessThan(1e-4);
  expect(groundVelocityX).toBeLessThan(-0.02);
  expect(grassVelocityX / groundVelocityX).toBeGreaterThan(1);
  expect(grassVelocityX / groundVelocityX).toBeLessThan(1.12);
  expect(windSpeed).toBeGreaterThan(0.005);
});

nodeRendererTest('GTAO darkens the grass and TRAA antialiases it', async () => {
  const { unprocessed, processed } = await runInPage(async ({ createFixture, THREE, TSL, ao, traa }) => {
    const fixture = await createFixture();
    const { scene, camera, renderer } = fixture;
    fixture.sun.intensity = 0;
    fixture.skyLight.intensity = 3;
    const measureImage = (image: RgbaImage) => ({
      coverage: image.getGrassCoverage(),
      green: image.getMeanColor()[1],
      meanGradient: image.getMean((_r, g, _b, _a, offset) => Math.abs(g - image.data[offset + 5]), [0, 0, 0.9, 1]),
    });
    const unprocessed = measureImage(await fixture.captureFrame());

    const prePass = TSL.pass(scene, camera).setMRT(TSL.mrt({ output: TSL.normalView, velocity: TSL.velocity }));
    const [depth, mainPass] = [prePass.getTextureNode('depth'), TSL.pass(scene, camera)];
    const occlusion = ao(depth, prePass.getTextureNode(), camera);
    occlusion.radius.value = 1;
    mainPass.contextNode = TSL.builtinAOContext(occlusion.getTextureNode().sample(TSL.screenUV).r);
    const pipeline = new THREE.RenderPipeline(
      renderer,
      traa(mainPass, depth, prePass.getTextureNode('velocity'), camera),
    );
    pipeline.outputColorTransform = false;
    for (let frame = 0; frame < 6; frame++) {
      await fixture.update();
      pipeline.render();
    }
    return { unprocessed, processed: measureImage(await fixture.readImage()) };
  });
  expect(processed.coverage).toBeGreaterThan(0.5);
  expect(processed.green).toBeLessThan(0.95 * unprocessed.green);
  expect(processed.meanGradient).toBeLessThan(0.9 * unprocessed.meanGradient);
});
