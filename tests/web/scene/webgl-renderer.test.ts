// The features that only WebGLRenderer has: GLSL hooks, EffectComposer and its own addons.

import type { Grass as WebGLGrass } from 'sward/three-webgl';
import { expect } from 'vitest';
import { runInPage } from '../support/browser.js';
import { webglRendererTest } from '../support/renderer.js';

webglRendererTest.each(['before', 'after', 'chained after'] as const)(
  "the turf keeps a ground material's onBeforeCompile that is assigned %s patchTerrain",
  async (order) => {
    const { hookCoverage, turfCoverage, unpatchedCoverages, otherGroundCoverage } = await runInPage(
      async ({ createFixture, THREE, LEFT_REGION, RIGHT_REGION }, order) => {
        const fixture = await createFixture({ turf: true, grass: { maskAt: (x) => x > 0 } });
        const { grass, ground } = fixture;
        const material = (ground.material = new THREE.MeshStandardMaterial({ color: 0xc03030 }));
        if (order !== 'before') grass.patchTerrain(material);
        const previousHook = order === 'chained after' ? material.onBeforeCompile.bind(material) : undefined;
        material.onBeforeCompile = (shader, renderer) => {
          previousHook?.(shader, renderer);
          shader.uniforms.soil = { value: new THREE.Color(0x202080) };
          shader.fragmentShader = `uniform vec3 soil;\n${shader.fragmentShader}`.replace(
            '#include <map_fragment>',
            'diffuseColor.rgb = soil;',
          );
        };
        if (order === 'before') grass.patchTerrain(material);
        grass.set('layers.0.reach', 1).layers.set(1);
        const image = await fixture.setTopDownView().captureFrame();
        // The two materials differ only in the user's hook, so they must not share a program.
        ground.material = grass.patchTerrain(new THREE.MeshStandardMaterial({ color: 0xc03030 }));
        const otherImage = await fixture.captureFrame();
        grass.unpatchTerrain((ground.material = material));
        const unpatchedImage = await fixture.captureFrame();
        const isSoil = (r: number, g: number, b: number) => b > r && b > g;
        return {
          hookCoverage: image.getMean(isSoil, LEFT_REGION),
          turfCoverage: image.getGrassCoverage(RIGHT_REGION),
          otherGroundCoverage: otherImage.getMean(isSoil, LEFT_REGION),
          unpatchedCoverages: [unpatchedImage.getMean(isSoil), unpatchedImage.getGrassCoverage()],
        };
      },
      order,
    );
    expect([hookCoverage, otherGroundCoverage, ...unpatchedCoverages]).toEqual([1, 0, 1, 0]);
    expect(turfCoverage).toBeGreaterThan(0.3);
  },
);

webglRendererTest.each(['Basic', 'Phong', 'Toon', 'Physical'] as const)(
  'patchTerrain adds turf to a Mesh%sMaterial',
  async (type) => {
    const coverages = await runInPage(async ({ createFixture, THREE, LEFT_REGION, RIGHT_REGION }, type) => {
      const fixture = (await createFixture({ turf: true, grass: { maskAt: (x) => x > 0 } })).setTopDownView();
      fixture.ground.material = fixture.grass.patchTerrain(new THREE[`Mesh${type}Material`]({ color: 0x602020 }));
      if (type === 'Phong') fixture.ground.geometry.deleteAttribute('normal');
      fixture.grass.set('layers.0.reach', 1).layers.set(1);
      const image = await fixture.captureFrame();
      return [image.getGrassCoverage(LEFT_REGION), image.getGrassCoverage(RIGHT_REGION)];
    }, type);
    expect(coverages[0]).toBe(0);
    expect(coverages[1]).toBeGreaterThan(0.3);
  },
);

webglRendererTest('patchMaterial declares swardWind and swardTrample, which are 0 after dispose', async () => {
  const { calm, active, disposed } = await runInPage(async ({ createFixture, createGrassLook, THREE }) => {
    const wind = { strength: 0, direction: 90, steady: 0.4, gust: 0.1 };
    const fixture = (await createFixture({ grass: { look: { ...createGrassLook('blades'), wind } } })).setTopDownView();
    const grass = fixture.grass as unknown as WebGLGrass;
    const material = new THREE.ShaderMaterial({
      vertexShader: `
        varying vec3 point;
        varying float bendX;
        void main() {
          point = (modelMatrix * vec4(position, 1.0)).xyz;
          bendX = swardWind(vec3(0.0), 0.0).x;
          gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
        }`,
      fragmentShader: `
        varying vec3 point;
        varying float bendX;
        void main() { gl_FragColor = vec4(step(0.1, bendX), swardTrample(point).xz, 1.0); }`,
    });
    fixture.ground.material = grass.patchMaterial(material);
    fixture.ground.position.y = 1;
    const readChannelBits = async () => {
      fixture.render();
      const image = await fixture.readImage();
      return [0.15, 0.71].map((x) =>
        image
          .getMeanColor([x, 0.49, x + 0.03, 0.51])
          .map((value) => Math.round(value / 255))
          .join(''),
      );
    };
    const calm = await readChannelBits();
    await fixture.update();
    grass.set('wind.strength', 1);
    fixture.timeSeconds = 10;
    await fixture.update();
    grass.stamp({ x: 1, z: 0 }, 1.2);
    fixture.timeSeconds += 0.2;
    await fixture.update();
    const active = await readChannelBits();
    grass.dispose();
    return { calm, active, disposed: await readChannelBits() };
  });
  expect([calm, active, disposed]).toEqual([
    ['000', '000'],
    ['100', '111'],
    ['000', '000'],
  ]);
});

webglRendererTest("a prop's material keeps its onBeforeCompile", async () => {
  const coverage = await runInPage(async ({ createFixture, createPropLook, THREE }) => {
    const material = new THREE.MeshPhongMaterial({ color: 0xff0000 });
    material.onBeforeCompile = (shader) => {
      shader.fragmentShader = shader.fragmentShader.replace(
        '#include <map_fragment>',
        'diffuseColor.rgb = diffuse.grb;',
      );
    };
    const box = new THREE.Mesh(new THREE.BoxGeometry(), material);
    const fixture = await createFixture({ grass: { meshes: { box }, look: createPropLook('box') } });
    return (await fixture.captureFrame()).getGrassCoverage();
  });
  expect(coverage).toBeGreaterThan(0.2);
});

webglRendererTest('EffectComposer renders the grass, also in a pass with an override material', async () => {
  const { composedChange, grassNormalCoverage } = await runInPage(
    async ({ createFixture, createGrassLook, createTarget, importAddon, THREE }) => {
      const fixture = await createFixture({ grass: { look: createGrassLook('tufts') } });
      const { renderer, scene, camera } = fixture;
      const { EffectComposer } = await importAddon<typeof import('three/addons/postprocessing/EffectComposer.js')>(
        'postprocessing/EffectComposer',
      );
      const { RenderPass } =
        await importAddon<typeof import('three/addons/postprocessing/RenderPass.js')>('postprocessing/RenderPass');
      const directImage = await fixture.captureFrame();
      const composer = new EffectComposer(
        renderer as never,
        createTarget({ colorSpace: THREE.SRGBColorSpace }) as never,
      );
      composer.renderToScreen = false;
      composer.addPass(new RenderPass(scene, camera));
      const captureComposedFrame = async () => {
        await fixture.update();
        composer.render();
        return fixture.readImage(composer.readBuffer);
      };
      const composedImage = await captureComposedFrame();
      fixture.ground.visible = false;
      composer.addPass(new RenderPass(scene, camera, new THREE.MeshNormalMaterial()));
      return {
        composedChange: composedImage.getChangedFraction(directImage),
        // The normals point up, and towards the camera.
        grassNormalCoverage: (await captureComposedFrame()).getMean((r, g, b) => r > 100 && g > 200 && b > 150),
      };
    },
  );
  expect(composedChange).toBe(0);
  expect(grassNormalCoverage).toBeGreaterThan(0.5);
});

webglRendererTest("three's Reflector shows the grass behind the camera", async () => {
  const coverage = await runInPage(async ({ createFixture, importAddon, THREE }) => {
    const fixture = await createFixture({ grass: { maskAt: (_, z) => z > 4.5 } });
    const { Reflector } = await importAddon<typeof import('three/addons/objects/Reflector.js')>('objects/Reflector');
    const options = { textureWidth: 128, textureHeight: 96, color: 0xbcbcbc };
    fixture.scene.add(new Reflector(new THREE.PlaneGeometry(20, 20), options).translateZ(2));
    return (await fixture.captureFrame()).getGrassCoverage();
  });
  expect(coverage).toBeGreaterThan(0.2);
});
