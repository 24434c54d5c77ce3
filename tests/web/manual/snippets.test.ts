// Runs each JavaScript code block of the manual against the default look, and asserts its effect.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as THREE from 'three/webgpu';
import { expect, test, vi } from 'vitest';
import { type Atlas, type GrassAt, HeadlessGrass, type Look } from '../../../web/src/three.js';
import { runInPage } from '../support/browser.js';
import { REPOSITORY_ROOT } from '../support/project.js';

type Scope = Record<string, unknown>;

const BLOCKS = ['README.md', 'docs/three.md'].flatMap((page) =>
  [...readFileSync(join(REPOSITORY_ROOT, page), 'utf8').matchAll(/^```js\n(.*?)^```/gms)].map(([, code]) => code),
);
const untestedBlocks = new Set(BLOCKS);

/**
 * Returns the source of an async function that runs the one block that contains `marker`, and returns its variables
 * `resultNames`. The function's argument supplies the block's imports and its other free variables.
 */
function compileBlock(marker: string, resultNames = ''): string {
  const [block, ...otherBlocks] = BLOCKS.filter((code) => code.includes(marker));
  if (!block || otherBlocks.length > 0) throw new Error(`Exactly one code block must contain ${marker}`);
  untestedBlocks.delete(block);
  return `async (scope) => { with (scope) { ${block.replace(/^import .*/gm, '')}\nreturn { ${resultNames} }; } }`;
}

/** Adds a test that needs no renderer. `runBlock` runs the block with `grass`, a field that has the default look. */
function testHeadless<Results>(
  marker: string,
  resultNames: string,
  check: (grass: HeadlessGrass, runBlock: (scope?: Scope) => Promise<Results>) => Promise<void>,
): void {
  const runBlock = (0, eval)(compileBlock(marker, resultNames)) as (scope: Scope) => Promise<Results>;
  test(`the block with ${marker}`, async () => {
    const grass = await HeadlessGrass.create();
    grass.update(null, 0);
    await check(grass, (scope) => runBlock({ THREE, HeadlessGrass, grass, ...scope }));
  });
}

function createBox(x: number, z: number): THREE.Mesh {
  return new THREE.Mesh(new THREE.BoxGeometry(2, 1, 2)).translateX(x).translateZ(z);
}

const createImage = (size: number) => ({ data: new Uint8Array(4 * size * size).fill(255), width: size, height: size });
const createLoader = (result: unknown) =>
  class {
    loadAsync = () => Promise.resolve(result);
  };

testHeadless('heightMap: {', '', async (grass, runBlock) => {
  const mask = new THREE.DataTexture(new Uint8Array([0, 0, 255, 255, 0, 0, 255, 255]), 4, 2, THREE.RedFormat);
  await runBlock({ heights: new Float32Array(513 ** 2).fill(0.5), THREE: { TextureLoader: createLoader(mask) } });
  expect(grass.grassAt(-200, 0)).toMatchObject({ ground: 40, density: 0 });
  expect(grass.grassAt(200, 0).density).toBeGreaterThan(0);
});

testHeadless('grass.exclude(', '', async (grass, runBlock) => {
  await runBlock({ gltf: { scene: createBox(-20, 0) } });
  grass.update(null, 0);
  expect([grass.grassAt(4, 9).density, grass.grassAt(2, 1).density]).toEqual([0, 0]);
  expect(grass.grassAt(-20, 0).density).toBeGreaterThan(0);
});

testHeadless('grass.setHoles(', '', async (grass, runBlock) => {
  await runBlock({ car: createBox(5, 5) });
  grass.update(null, 0);
  expect([5, 7].map((x) => grass.grassAt(x, 6.5).density > 0)).toEqual([false, true]);
});

testHeadless('radial: true', '', async (grass, runBlock) => {
  const planet = new THREE.Mesh(new THREE.SphereGeometry(10));
  const colors = planet.geometry.attributes.position.array.map((coordinate) => Number(coordinate > 0));
  planet.geometry.setAttribute('color', new THREE.BufferAttribute(colors, 3));
  const patchTerrain = vi.spyOn(grass, 'patchTerrain').mockImplementation((material) => material);
  await runBlock({ planet });
  planet.position.z = 100;
  expect([10, -10].map((x) => grass.grassAt({ x, y: 0.1, z: 100 }).density > 0)).toEqual([true, false]);
  expect(patchTerrain).toHaveBeenCalledWith(planet.material);
});

testHeadless('// z is up', '', async (grass, runBlock) => {
  grass.setTerrain({ heightAt: (x, z) => x + 10 * z });
  await runBlock({ shift: new THREE.Vector3(100, 0, 0) });
  expect(grass.grassAt({ x: 100, y: -300, z: 0 }).ground).toBeCloseTo(32);
});

testHeadless<{ file: string }>("fetch('my-look.json')", 'file', async (grass, runBlock) => {
  const layerCount = grass.getLook().layers.length;
  const { file } = await runBlock({
    fetch: () => new Response(readFileSync(join(REPOSITORY_ROOT, 'looks/meadow.json'))),
  });
  const { wind, layers } = JSON.parse(file) as Required<Look>;
  expect(wind.strength).toBe(1.5);
  expect(layers).toHaveLength(layerCount);
  expect(layers[0]).toMatchObject({ height: 0.3, colour: { tip: new THREE.Color('yellowgreen').toArray() } });
  expect(layers.at(-1)).toMatchObject({ name: 'sedge', colour: { tip: new THREE.Color(0x6f9e3a).toArray() } });
  expect(file).not.toContain('daisies');
});

testHeadless<{ atlas: Atlas }>('grass.setAtlas(', 'atlas', async (grass, runBlock) => {
  const { layers } = grass.getLook();
  const cutout = createImage(16);
  const { atlas } = await runBlock({ first: cutout, second: cutout, third: cutout, image: createImage(64) });
  expect(atlas.cellCount).toBe(3);
  expect(grass.getLook().layers).toMatchObject([...layers, { atlas: { name: 'reeds' }, cells: { green: [0, 2] } }]);
});

testHeadless<GrassAt & { cubicMetres: number; bytes: Uint8Array }>(
  'grass.addTrampler(',
  'cubicMetres, bytes, density',
  async (grass, runBlock) => {
    const [ball, player, blast, mower] = [-10, -20, -30, -40].map((x) => createBox(x, 0));
    const [start, end, before] = [new THREE.Vector3(), new THREE.Vector3(0, 1, 0), new THREE.Vector3(-44, 0, 0)];
    const { cubicMetres, bytes, density } = await runBlock({
      ball,
      player,
      blast,
      mower,
      start,
      end,
      before,
      x: 9,
      z: 0,
    });
    grass.update(null, 0.1);
    for (const x of [-10, -20, -30]) expect(grass.grassAt(x, 0).trampled, `at ${x}`).toBeGreaterThan(0.5);
    expect(cubicMetres).toBeGreaterThan(0.1);
    expect(density).toBe(0);
    const copy = await HeadlessGrass.create();
    copy.edits.load(bytes);
    expect(copy.grassAt(-42, 0).height).toBeLessThan(0.06);
  },
);

testHeadless<{ field: HeadlessGrass; isHidden: boolean }>(
  'HeadlessGrass.create(',
  'field, isHidden',
  async (grass, runBlock) => {
    const { field, isHidden } = await runBlock();
    grass.update(null, 0.05);
    expect(field.grassAt(4, 7).height).toBe(grass.grassAt(4, 7).height);
    expect(field.grassAt(4, 7).height).toBeGreaterThan(0.1);
    expect(isHidden).toBe(false);
  },
);

testHeadless('grass.setMesh(', '', async (grass, runBlock) => {
  const { layers } = grass.getLook();
  const addCollider = vi.fn<(...values: number[]) => void>();
  const area = { minX: 0, minZ: 0, maxX: 50, maxZ: 50 };
  await runBlock({ GLTFLoader: createLoader({ scene: createBox(0, 0) }), area, addCollider, camera: null, seconds: 0 });
  expect(grass.getLook().layers.slice(0, -1)).toEqual(layers);
  expect(addCollider.mock.calls.length).toBeGreaterThan(5);
  for (const [, , , footprint, height] of addCollider.mock.calls)
    expect(Math.min(footprint, height)).toBeGreaterThan(2);
});

const NODE_RENDERER_BLOCKS = {
  readme: compileBlock("// or 'sward/three-webgl'", 'grass'),
  introduction: compileBlock("{ look: 'meadow', heightAt", 'grass'),
  nodes: compileBlock('grass.trample()'),
  clouds: compileBlock('grass.setCloudMap('),
  move: compileBlock('grass.moveTo('),
};

test('the blocks that draw with WebGPURenderer', async () => {
  const results = await runInPage(
    async ({ createFixture, createImageData, createRenderer, getGrassClass, THREE, TSL }, blocks) => {
      const fixture = await createFixture({ kind: 'fallback', turf: true, grass: { look: undefined, quality: 'low' } });
      const { grass, scene, camera, ground } = fixture;
      let onFrame: (milliseconds: number) => void = () => undefined;
      const renderer = Object.assign(fixture.renderer, {
        setAnimationLoop: (callback: typeof onFrame) => (onFrame = callback),
      });
      const reeds = new THREE.Mesh(
        new THREE.BoxGeometry(0.3, 3, 0.3),
        new THREE.MeshBasicNodeMaterial({ color: 0xff00ff }),
      );
      const scope = {
        ...TSL,
        grass,
        renderer,
        scene,
        camera,
        ground,
        reeds,
        Grass: getGrassClass('fallback'),
        terrainHeight: () => 0.25,
      };
      const runBlock = (source: string, variables: object = scope) =>
        ((0, eval)(source) as (scope: object) => Promise<{ grass: typeof grass }>)(variables);
      fixture.setTopDownView(4);

      // These two create their own fields, and drawing each would only compile the same shaders again.
      const startups = [];
      for (const source of [blocks.readme, blocks.introduction]) {
        const created = (await runBlock(source)).grass;
        created.visible = false;
        onFrame(1000);
        startups.push([
          created.parent === scene,
          created.children.length > 0,
          'swardTurfNode' in ground.material,
          created.grassAt(0, 0).ground,
        ]);
        created.dispose();
      }

      ground.visible = false;
      scene.background = new THREE.Color(0);
      const sunlit = await fixture.captureFrame();
      await runBlock(blocks.clouds, { grass, seconds: 1, image: createImageData(4, 4, () => [255, 255, 255, 255]) });
      const cloudRatio = (await fixture.captureFrame()).getBrightness() / sunlit.getBrightness();

      scene.add(reeds);
      grass.visible = false;
      const upright = await fixture.captureFrame();
      await runBlock(blocks.nodes);
      reeds.material.needsUpdate = true;
      const bentFraction = (await fixture.captureFrame()).getChangedFraction(upright);

      const newRenderer = await createRenderer({}, 'fallback');
      const moveScope = {
        grass,
        renderer,
        THREE: {
          WebGPURenderer: function () {
            return newRenderer;
          },
        },
      };
      await runBlock(blocks.move, moveScope);
      grass.update(camera, 0);
      const isMoved = moveScope.renderer === newRenderer && (await grass.readPlants()).length > 0;
      grass.dispose();
      await newRenderer.dispose();
      return { startups, coverage: sunlit.getGrassCoverage(), cloudRatio, bentFraction, isMoved };
    },
    NODE_RENDERER_BLOCKS,
  );
  expect(results).toMatchObject({ startups: Array(2).fill([true, true, true, 0.25]), isMoved: true });
  expect(results.coverage).toBeGreaterThan(0.2);
  expect(results.cloudRatio).toBeLessThan(0.8);
  expect(results.bentFraction).toBeGreaterThan(0.005);
});

const GLSL_WIND_BLOCK = compileBlock('swardWind(', 'grass, material');

test('the block that bends a mesh in WebGLRenderer', async () => {
  const changedFraction = await runInPage(async ({ createFixture, getGrassClass, THREE }, source) => {
    const fixture = (await createFixture({ kind: 'webgl', grass: { look: 'none' } })).setTopDownView(4);
    const runBlock = (0, eval)(source) as (scope: object) => Promise<{ grass: typeof fixture.grass; material: never }>;
    const { grass, material } = await runBlock({
      Grass: getGrassClass('webgl'),
      MeshStandardMaterial: THREE.MeshStandardMaterial,
      WebGLRenderer: function () {
        return fixture.renderer;
      },
    });
    fixture.scene.add(new THREE.Mesh(new THREE.BoxGeometry(0.3, 3, 0.3), material));
    grass.update(fixture.camera, 0);
    const bent = await fixture.captureFrame();
    grass.dispose();
    return (await fixture.captureFrame()).getChangedFraction(bent);
  }, GLSL_WIND_BLOCK);
  expect(changedFraction).toBeGreaterThan(0.005);
});

test('every block has a test', () => {
  expect([...untestedBlocks]).toEqual([]);
});
