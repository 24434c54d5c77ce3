// Looks with many layers: the instance budget, the turf, and rules that lack their map.

import { expect, test } from 'vitest';
import { runInPage } from '../support/browser.js';

test('absent layers take no budget, and the turf shows the sixteenth layer', async () => {
  const { alone, amongAbsent, turfColor } = await runInPage(async ({ THREE, createFixture, createGrassLook }) => {
    const present = createGrassLook('blades', {
      density: 200,
      colour: { root: '#0000ff', tip: '#0000ff', pale: '#0000ff' },
    });
    const absent = createGrassLook('blades', { density: 400, rules: { altitude: [5000, 6000] } });
    const fixture = await createFixture({ turf: true, grass: { look: present, quality: 'low' } });
    const { grass } = fixture;
    const measure = async () => {
      await fixture.captureFrame();
      return { plants: (await grass.readCounts()).plants, tiles: grass.stats.tiles, keptShare: grass.stats.keptShare };
    };
    const alone = await measure();
    grass.setLook({ ...present, layers: [...Array.from({ length: 15 }, () => absent.layers![0]), present.layers![0]] });
    const amongAbsent = await measure();

    const ground = new THREE.Mesh(new THREE.PlaneGeometry(900, 900).rotateX(-Math.PI / 2).translate(0, 0.1, 0));
    ground.material = grass.patchTerrain(new THREE.MeshLambertMaterial({ color: 0xff0000 }));
    fixture.scene.add(ground);
    grass.set('layers.*.reach', 1);
    return { alone, amongAbsent, turfColor: (await fixture.captureFrame()).getMeanColor([0, 0.6, 1, 1]) };
  });
  expect(amongAbsent.keptShare).toBe(1);
  expect(amongAbsent.tiles).toBe(alone.tiles);
  expect(amongAbsent.plants / alone.plants).toBeCloseTo(1, 1);
  expect(turfColor[2]).toBeGreaterThan(turfColor[0]);
});

test('a layer whose splat channel has no map logs one warning', async () => {
  const warnings = await runInPage(async ({ createFixture, createGrassLook }) => {
    const fixture = await createFixture({ grass: { look: createGrassLook('blades', { rules: { splat: 'g' } }) } });
    const warnings: string[] = [];
    const { warn } = console;
    console.warn = (message: string) => warnings.push(message);
    try {
      await fixture.update();
      await fixture.update();
      fixture.grass.setTerrain({ splatAt: (_x, _z, out) => out.set(0, 1, 0, 0) });
      await fixture.update();
    } finally {
      console.warn = warn;
    }
    return warnings;
  });
  expect(warnings).toEqual([
    'Sward: layers.0.rules.splat is "g", but the ground has no splat map, so the layer does not grow',
  ]);
});

test('a ground with five maps, an environment and four shadow maps has room for the turf', async () => {
  const coverage = await runInPage(async ({ THREE, createFixture, createGrassLook }) => {
    const fixture = await createFixture({ turf: true, grass: { look: createGrassLook('blades', { reach: 1 }) } });
    const createMap = (width = 1, height = 1) =>
      Object.assign(new THREE.DataTexture(new Uint8Array(4 * width * height).fill(128), width, height), {
        minFilter: THREE.LinearFilter,
        magFilter: THREE.LinearFilter,
        needsUpdate: true,
      });
    const mapNames = ['map', 'normalMap', 'roughnessMap', 'metalnessMap', 'aoMap'];
    const material = new THREE.MeshStandardMaterial(Object.fromEntries(mapNames.map((name) => [name, createMap()])));
    material.normalScale.set(0, 0);
    material.envMap = Object.assign(createMap(64, 32), { mapping: THREE.EquirectangularReflectionMapping });
    const ground = new THREE.Mesh(new THREE.PlaneGeometry(900, 900).rotateX(-Math.PI / 2).translate(0, 0.1, 0));
    Object.assign(ground, { material: fixture.grass.patchTerrain(material), receiveShadow: true });
    fixture.renderer.shadowMap.enabled = true;
    fixture.scene.traverse((object) => (object.castShadow = false));
    for (let i = 0; i < 4; i++) {
      const light = Object.assign(new THREE.DirectionalLight(0xffffff, 0.1), { castShadow: true });
      light.shadow.mapSize.set(8, 8);
      fixture.scene.add(light);
    }
    fixture.scene.add(ground);
    return (await fixture.captureFrame()).getGrassCoverage([0, 0.6, 1, 1]);
  });
  expect(coverage).toBeGreaterThan(0.9);
});
