// Material hooks, the cloud shadow function, and several fields on one ground material.

import { expect, test } from 'vitest';
import { runInPage } from '../support/browser.js';
import { nodeRendererTest } from '../support/renderer.js';

test('the shading hooks receive their inputs on plants and turf, and outlast a change of form', async () => {
  const { blades, cards, randomFraction, randomChange, turf, restoredChange } = await runInPage(
    async ({ createFixture, createGrassLook, TSL, RENDERER, LEFT_REGION, RIGHT_REGION }) => {
      const fixture = (await createFixture({ turf: true })).setTopDownView();
      const { grass, ground } = fixture;
      grass.position.x = 3;
      grass.patchTerrain(ground.material);
      const initialImage = await fixture.captureFrame();
      // The right half is black and emits blue. On the left, plants with a low random value are white.
      const { vec3, step, mix, float } = TSL;
      const glslHooks = {
        declarations: 'uniform float boundary;',
        uniforms: { boundary: { value: 0 } },
        color: 'return color * step(plant.root.x, boundary);',
        emissive: 'return vec3(0.0, 0.0, step(boundary, plant.root.x) * step(0.01, plant.height));',
        output: 'return plant.root.x < boundary && plant.random < 0.3 && plant.layer == 0 ? vec3(1.0) : color;',
      };
      grass.setHooks(
        RENDERER === 'webgl'
          ? (glslHooks as never)
          : {
              color: (color, { root }) => color.mul(step(root.x, 0)),
              emissive: ({ root, height }) => vec3(0, 0, step(0, root.x).mul(step(0.01, height))),
              output: (color, { root, random, layer }) =>
                mix(color, vec3(1), float(root.x.lessThan(0).and(random.lessThan(0.3)).and(layer.equal(0)))),
            },
      );
      const measureHalves = async () => {
        const image = await fixture.captureFrame();
        return { left: image.getGrassCoverage(LEFT_REGION), right: image.getMeanColor(RIGHT_REGION) };
      };
      const blades = await measureHalves();
      const randomImage = await fixture.readImage();
      fixture.camera.position.y += 1e-4;
      const randomChange = (await fixture.captureFrame()).getChangedFraction(randomImage);
      fixture.camera.position.y -= 1e-4;
      grass.setLook(createGrassLook('cards'));
      const cards = await measureHalves();
      grass.setLook(createGrassLook('blades', { reach: 1 }));
      const turf = await measureHalves();
      grass.setLook(createGrassLook('blades'));
      grass.setHooks(null);
      return {
        blades,
        cards,
        turf,
        randomChange,
        randomFraction: randomImage.getMean((r, g, b) => r + g + b === 765, LEFT_REGION),
        restoredChange: (await fixture.captureFrame()).getChangedFraction(initialImage),
      };
    },
  );
  for (const [name, { left, right }] of Object.entries({ blades, cards, turf })) {
    expect(left, name).toBeGreaterThan(0.15);
    expect(right[1], name).toBeLessThan(30);
    expect(right[2], name).toBeGreaterThan(150);
  }
  expect(randomFraction).toBeGreaterThan(0.05);
  expect(randomFraction).toBeLessThan(0.35);
  expect(randomChange).toBeLessThan(0.02);
  expect(restoredChange).toBe(0);
});

test('the position hook moves plants and their shadows in world axes', async () => {
  const { coverages, groundReds } = await runInPage(
    async ({ createFixture, createGrassLook, TSL, RENDERER, LEFT_REGION, RIGHT_REGION }) => {
      const look = createGrassLook('blades', { cast: 'all', density: 15, width: 0.15 });
      const fixture = (await createFixture({ grass: { look, maskAt: (x) => x > 0 } })).setTopDownView();
      const { grass, sun } = fixture;
      // The plants are rooted at world x < 0, and the hook mirrors their roots.
      grass.rotation.y = Math.PI;
      sun.castShadow = true;
      sun.position.set(0, 12, 12);
      grass.setHooks({
        position:
          RENDERER === 'webgl'
            ? ('return offset - vec3(2.0 * plant.root.x, 0.0, 0.0);' as never)
            : (offset, { root }) => offset.sub(TSL.vec3(root.x.mul(2), 0, 0)),
      });
      const image = await fixture.captureFrame();
      const regions = [LEFT_REGION, RIGHT_REGION];
      return {
        coverages: regions.map((region) => image.getGrassCoverage(region)),
        groundReds: regions.map(
          (region) => image.getMean((r, g) => (r > g ? r : 0), region) / image.getMean((r, g) => r > g, region),
        ),
      };
    },
  );
  expect(coverages[0]).toBe(0);
  expect(coverages[1]).toBeGreaterThan(0.1);
  expect(groundReds[1]).toBeLessThan(0.95 * groundReds[0]);
});

test("hooks apply to a prop's own material", async () => {
  const { color, coverageRatio } = await runInPage(async ({ createFixture, createPropLook, THREE, TSL, RENDERER }) => {
    const box = new THREE.Mesh(new THREE.BoxGeometry(0.5, 1, 0.5), new THREE.MeshLambertMaterial({ color: 0x00ff00 }));
    const fixture = await createFixture({ grass: { meshes: { box }, look: createPropLook('box') } });
    const { grass } = fixture.setTopDownView(12);
    const initialCoverage = (await fixture.captureFrame()).getGrassCoverage();
    const glslHooks = {
      color: 'return vec3(0.0);',
      emissive: 'return vec3(0, 1, 0);',
      position: 'return 0.5 * offset;',
    };
    grass.setHooks(
      RENDERER === 'webgl'
        ? (glslHooks as never)
        : {
            color: () => TSL.vec3(0),
            emissive: ({ root }) => TSL.vec3(0, grass.cloudShadow(root), 0),
            position: (offset, { root }) => offset.mul(0.5).add(grass.trample(root).xyz),
          },
    );
    const image = await fixture.captureFrame();
    const coverage = image.getGrassCoverage();
    return {
      color: [0, 1, 2].map(
        (channel) => image.getMean((...pixel) => (pixel[1] > pixel[0] ? pixel[channel] : 0)) / coverage,
      ),
      coverageRatio: coverage / initialCoverage,
    };
  });
  expect(color.map(Math.round)).toEqual([0, 255, 0]);
  expect(coverageRatio).toBeGreaterThan(0.15);
  expect(coverageRatio).toBeLessThan(0.35);
});

nodeRendererTest('a position hook that depends on the time has motion vectors', async () => {
  const [moving, paused] = await runInPage(async ({ createFixture, THREE, TSL, WIDTH, HEIGHT }) => {
    const fixture = (await createFixture()).setTopDownView();
    const target = new THREE.RenderTarget(WIDTH, HEIGHT, { count: 2, type: THREE.HalfFloatType });
    ['output', 'velocity'].forEach((name, index) => (target.textures[index].name = name));
    fixture.renderer.setMRT(TSL.mrt({ output: TSL.output, velocity: TSL.velocity }));
    fixture.grass.setHooks({ position: (offset, { time }) => offset.add(TSL.vec3(time, 0, 0)) });
    const velocities = [];
    for (fixture.timeSeconds of [0, 0.2, 0.2]) {
      await fixture.update();
      fixture.render(fixture.camera, target);
      velocities.push((await fixture.readImage(target, 1)).getMean((x) => x));
    }
    return velocities.slice(1);
  });
  expect(moving).toBeGreaterThan(0.01);
  expect(Math.abs(paused)).toBeLessThan(1e-4);
});

test('setHooks rejects an unknown name and a value of the wrong type', async () => {
  const messages = await runInPage(async ({ createFixture, getErrorMessage }) => {
    const { grass } = await createFixture();
    return Promise.all(
      [{ colour: 1 }, { color: 1 }].map((hooks) => getErrorMessage(() => grass.setHooks(hooks as never))),
    );
  });
  expect(messages[0]).toContain('there is no option "colour"');
  expect(messages[1]).toMatch(/color must be of type (function|string), not 1/);
});

test("the cloud shadow function follows the field's clouds, and is 1 after dispose", async () => {
  const { cloudy, disposed } = await runInPage(
    async ({ createFixture, createImageData, THREE, TSL, RENDERER, LEFT_REGION, RIGHT_REGION }) => {
      const fixture = (await createFixture()).setTopDownView();
      const { grass, ground } = fixture;
      ground.position.y = 1;
      if (RENDERER === 'webgl') {
        ground.material = new THREE.MeshBasicMaterial();
        ground.material.onBeforeCompile = (shader) => {
          const position = '(modelMatrix * vec4(position, 1.0)).xyz';
          shader.vertexShader = `varying vec3 point;\n${shader.vertexShader.replace('main() {', `$& point = ${position};`)}`;
          shader.fragmentShader = `varying vec3 point;\n${shader.fragmentShader.replace('#include <color_fragment>', 'diffuseColor.rgb *= swardCloudShadow(point);')}`;
        };
        (grass as unknown as { patchMaterial(material: unknown): void }).patchMaterial(ground.material);
      } else {
        ground.material = new THREE.MeshBasicNodeMaterial({ colorNode: TSL.vec3(grass.cloudShadow()) });
      }
      grass.set('clouds.darkness', 0.6).setCloudMap(createImageData(64, 64, (x) => [x < 32 ? 0 : 255, 0, 0, 255]));
      grass.moveCloudMap({ x: 0, z: 0 }, 16);
      const cloudyImage = await fixture.captureFrame();
      grass.dispose();
      await new Promise(requestAnimationFrame);
      fixture.render();
      return {
        cloudy: [LEFT_REGION, RIGHT_REGION].map((region) => cloudyImage.getBrightness(region)),
        disposed: (await fixture.readImage()).getBrightness(),
      };
    },
  );
  // 170 is 0.4 in sRGB.
  expect(Math.abs(cloudy[0] - 170)).toBeLessThan(8);
  expect(cloudy[1]).toBeGreaterThan(250);
  expect(disposed).toBe(255);
});

test('two fields show their turf on one material, and disposing of them restores it', async () => {
  const { bothFields, firstField, changedKeys } = await runInPage(
    async ({ createFixture, createGrassLook, getGrassClass, LEFT_REGION, RIGHT_REGION }) => {
      const look = createGrassLook('blades', { reach: 1 });
      const fixture = (await createFixture({ turf: true, grass: { look, maskAt: (x) => x < 0 } })).setTopDownView();
      const { grass, ground, renderer, kind, scene, camera } = fixture;
      const second = await getGrassClass(kind).create(renderer, { look, maskAt: (x) => x > 0, firstBakeMs: Infinity });
      const initialKeys = Object.getOwnPropertyNames(ground.material);
      second.patchTerrain(grass.patchTerrain(ground.material));
      scene.add(second);
      const measureCoverages = async () => {
        const image = await fixture.captureFrame();
        return [LEFT_REGION, RIGHT_REGION].map((region) => image.getGrassCoverage(region));
      };
      second.update(camera, 0);
      const bothFields = await measureCoverages();
      second.dispose();
      const firstField = await measureCoverages();
      grass.dispose();
      const keys = Object.getOwnPropertyNames(ground.material);
      return {
        bothFields,
        firstField,
        changedKeys: keys.filter((key) => !initialKeys.includes(key) && key !== '_listeners'),
      };
    },
  );
  expect(Math.min(...bothFields, firstField[0])).toBeGreaterThan(0.5);
  expect(firstField[1]).toBe(0);
  expect(changedKeys).toEqual([]);
});
