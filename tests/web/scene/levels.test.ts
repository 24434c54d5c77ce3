// Whole levels as ground: groups, instances, streamed chunks, and transformed parents.

import { expect, test } from 'vitest';
import { runInPage } from '../support/browser.js';

test('mesh and surface take a group, a glTF result, an array or an instanced mesh', async () => {
  const heights = await runInPage(async ({ createFixture, THREE }) => {
    const { grass } = await createFixture();
    const geometry = new THREE.PlaneGeometry(2, 2).rotateX(-Math.PI / 2);
    const [first, second, hidden] = [0, 1, 2].map((index) =>
      new THREE.Mesh(geometry).translateX(3 * index).translateY(index + 1),
    );
    second.scale.x = -1;
    hidden.visible = false;
    const group = new THREE.Group().add(first, new THREE.Group().add(second, hidden), grass);
    const instanced = new THREE.InstancedMesh(geometry, undefined, 2);
    instanced.setMatrixAt(0, new THREE.Matrix4().makeTranslation(0, 1, 0));
    instanced.setMatrixAt(1, new THREE.Matrix4().makeTranslation(3, 2, 0));
    return [group, { scene: group }, [first, second], instanced].flatMap((source) =>
      [{ mesh: source }, { surface: source }].map((terrain) => {
        grass.setTerrain(terrain);
        return [0, 3, 6].map((x) => grass.grassAt(x, 0)).map(({ ground, density }) => [ground, density > 0]);
      }),
    );
  });
  const expected = [
    [expect.closeTo(1), true],
    [expect.closeTo(2), true],
    [NaN, false],
  ];
  expect(heights).toEqual(Array(8).fill(expected));
});

test('streaming a chunk in or out moves no plant of another', async () => {
  const results = await runInPage(async ({ createFixture, THREE }) => {
    const fixture = (await createFixture()).setTopDownView(8);
    const { grass } = fixture;
    const [left, right] = [-1.5, 1.5].map((x) =>
      new THREE.Mesh(new THREE.PlaneGeometry(2, 2, 3, 3).rotateX(-Math.PI / 2)).translateX(x),
    );
    const readRoots = async () => {
      await fixture.update();
      const plants = await grass.readPlants();
      const getRoots = (sign: number) =>
        plants.filter(({ x, z }) => Math.abs(x * sign - 1.5) < 0.6 && Math.abs(z) < 0.6);
      return [-1, 1].map((sign) =>
        getRoots(sign)
          .map(({ x, z }) => `${x.toFixed(3)} ${z.toFixed(3)}`)
          .sort(),
      );
    };
    const results = [];
    for (const option of ['mesh', 'surface']) {
      const chunks: (typeof left)[] = [];
      grass.setTerrain({ [option]: chunks });
      const empty = await readRoots();
      chunks.push(right);
      grass.refreshTerrain();
      const withRight = await readRoots();
      chunks.unshift(left);
      grass.refreshTerrain();
      const withBoth = await readRoots();
      grass.updateTerrain({ [option]: [left] });
      results.push({ empty, withRight, withBoth, withLeft: await readRoots() });
    }
    return results;
  });
  for (const { empty, withRight, withBoth, withLeft } of results) {
    expect(Math.min(withBoth[0].length, withBoth[1].length)).toBeGreaterThan(50);
    expect([empty, withRight, withLeft]).toEqual([
      [[], []],
      [[], withBoth[1]],
      [withBoth[0], []],
    ]);
  }
});

test('updateTerrain replaces only the options that it is given', async () => {
  const results = await runInPage(async ({ createFixture, THREE }) => {
    const { grass } = await createFixture({ grass: { heightAt: () => 1, maskAt: (x) => x > 0 } });
    const mesh = new THREE.Mesh(new THREE.PlaneGeometry(8, 8).rotateX(-Math.PI / 2)).translateY(2);
    mesh.geometry.setAttribute('bare', new THREE.Float32BufferAttribute([0, 0, 0, 0], 1));
    return [
      { mesh },
      { maskAt: undefined },
      { surface: { mesh, density: 'bare' } },
      { surface: mesh.clone().translateY(1) },
      { heightAt: () => 4 },
    ].map((changes) => {
      grass.updateTerrain(changes);
      return [Math.round(grass.grassAt(2, 0).ground), ...[-2, 2].map((x) => Number(grass.grassAt(x, 0).density > 0))];
    });
  });
  expect(results).toEqual([
    [2, 0, 1],
    [2, 1, 1],
    [2, 0, 0],
    [3, 0, 0],
    [4, 1, 1],
  ]);
});

test("stretching the terrain's parent stretches the ground and not the plants", async () => {
  const results = await runInPage(async ({ createFixture, THREE }) => {
    const fixture = (await createFixture()).setTopDownView(10);
    const { grass, scene } = fixture;
    const mesh = new THREE.Mesh(new THREE.PlaneGeometry(2, 2).rotateX(-Math.PI / 2)).translateY(0.5);
    const parent = new THREE.Group().add(mesh, grass);
    scene.add(parent);
    const area = { minX: -1, minZ: -1, maxX: 1, maxZ: 1 };
    const heightMap = { data: new Float32Array(4).fill(0.5), columns: 2, rows: 2, area };
    const results = [];
    for (const terrain of [{ mesh }, { surface: mesh }, { heightMap }, { heightAt: () => 0.5, bounds: area }]) {
      parent.scale.set(1, 1, 1);
      grass.setTerrain(terrain);
      const expectedHeight = grass.grassAt(0, 0).height;
      parent.scale.set(2, 3, 1);
      await fixture.update();
      const plants = await grass.readPlants();
      const { ground, height } = grass.grassAt(0.7, 0);
      const [maxX, maxY, maxZ] = (['x', 'y', 'z'] as const).map((axis) =>
        Math.max(...plants.map((plant) => plant[axis])),
      );
      results.push([maxX, maxY, maxZ, ground, height / expectedHeight]);
    }
    return results;
  });
  expect(results).toEqual(Array(4).fill([2, 1.5, 1, 0.5, 1].map((value) => expect.closeTo(value, 1) as number)));
});

test('grass that is added to a rotated plane grows out of the plane', async () => {
  const changedFractions = await runInPage(async ({ createFixture, THREE }) => {
    const fixture = await createFixture();
    const { grass, ground } = fixture;
    const expected = await fixture.captureFrame();
    ground.geometry = new THREE.PlaneGeometry(600, 600);
    ground.rotation.x = -Math.PI / 2;
    ground.add(grass);
    const automatic = await fixture.captureFrame();
    grass.rotation.x = Math.PI / 2;
    return [automatic, await fixture.captureFrame()].map((image) => image.getChangedFraction(expected));
  });
  for (const fraction of changedFractions) expect(fraction).toBeLessThan(0.01);
});

test('the frame after a camera jump is complete, although later frames have a small budget', async () => {
  const { waitingCount, changedFraction } = await runInPage(async ({ createFixture, THREE }) => {
    const mesh = new THREE.Mesh(new THREE.PlaneGeometry(600, 600).rotateX(-Math.PI / 2));
    const terrain = { mesh, maskAt: () => 1 };
    const fixture = await createFixture({ grass: { ...terrain, bakeMs: 0 }, turf: true });
    const { grass, camera, ground } = fixture;
    grass.patchTerrain(ground.material);
    await fixture.update();
    camera.position.x += 130;
    const afterJump = await fixture.captureFrame();
    const waitingCount = grass.stats.patchesWaiting;
    grass.setTerrain(terrain);
    return { waitingCount, changedFraction: (await fixture.captureFrame()).getChangedFraction(afterJump) };
  });
  expect([waitingCount, changedFraction]).toEqual([0, 0]);
});
