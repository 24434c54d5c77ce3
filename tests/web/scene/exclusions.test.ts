// Exclusions, holes, and trampling far from the camera.

import { expect, test } from 'vitest';
import { runInPage } from '../support/browser.js';

test('boxes, polygons, groups, instances and batches exclude grass until they are removed', async () => {
  const { excluded, restored, rejection, countAfterRejection } = await runInPage(async ({ createFixture, THREE }) => {
    const fixture = (await createFixture()).setTopDownView(12);
    const { grass } = fixture;
    const positions = [
      [-4, -4],
      [0, -4],
      [4, -4],
      [-4, 0],
      [0, 0],
      [4, 0],
      [0, 4],
    ];
    const findGrass = async () => {
      await fixture.update();
      const plants = await grass.readPlants();
      return {
        drawn: positions.map(([x, z]) => plants.some((plant) => Math.hypot(plant.x - x, plant.z - z) < 0.7)),
        queried: positions.map(([x, z]) => grass.grassAt(x, z).density > 0),
      };
    };
    const cube = new THREE.BoxGeometry(1, 1, 1);
    const translate = (x: number, z: number) => new THREE.Matrix4().makeTranslation(x, 0, z);
    const instances = new THREE.InstancedMesh(cube, undefined, 3);
    instances.setMatrixAt(0, translate(-2, 0));
    instances.setMatrixAt(1, translate(0, 0));
    instances.setMatrixAt(2, translate(0, 2).scale(new THREE.Vector3()));
    const batch = new THREE.BatchedMesh(2, 100, 100);
    batch.addGeometry(new THREE.BoxGeometry(50, 1, 50));
    const cubeId = batch.addGeometry(cube);
    const deletedId = batch.addInstance(cubeId);
    batch.setMatrixAt(batch.addInstance(cubeId), translate(2, 0));
    batch.deleteInstance(deletedId);
    const group = new THREE.Group().add(new THREE.Mesh(cube).translateX(2).translateZ(-2), instances, batch);
    group.scale.setScalar(2);
    const handles = [
      grass.exclude({ x: -4, z: -4, width: 1, depth: 1 }, { margin: 0.5 }),
      grass.exclude([
        { x: -2, z: -5 },
        { x: 2, z: -5 },
        { x: 0, z: -2 },
      ]),
      grass.exclude(group),
    ];
    grass.edits.plant({ x: 0, z: 0 });
    const excluded = await findGrass();
    for (const handle of [...handles, ...handles]) handle.remove();
    const restored = await findGrass();

    instances.setMatrixAt(2, translate(NaN, 0));
    let rejection = '';
    try {
      grass.exclude(group);
    } catch (error) {
      rejection = String(error);
    }
    const countAfterRejection = positions.filter(([x, z]) => grass.grassAt(x, z).density > 0).length;
    return { excluded, restored, rejection, countAfterRejection };
  });
  const expected = [false, false, false, false, false, false, true];
  expect(excluded).toEqual({ drawn: expected, queried: expected });
  expect([...restored.drawn, ...restored.queried]).not.toContain(false);
  expect(rejection).toMatch(/must be finite/);
  expect(countAfterRejection).toBe(7);
});

test('queries count holes, and a track that is far from the camera and was never drawn', async () => {
  const { track, besideTrack, densityInHole } = await runInPage(async ({ createFixture, THREE }) => {
    const { grass, camera } = await createFixture();
    const ball = new THREE.Object3D().translateZ(-300);
    grass.addTrampler(ball, { radius: 0.35 });
    for (let step = 0; step <= 12; step++) {
      ball.position.x = step;
      grass.update(camera, 1);
    }
    grass.setHoles([{ x: 0, z: 0, width: 2, depth: 2 }]);
    return {
      track: [0.5, 6.5, 11.5].map((x) => grass.grassAt(x, -300).trampled),
      besideTrack: grass.grassAt(6, -302).trampled,
      densityInHole: grass.grassAt(0, 0).density,
    };
  });
  expect(Math.min(...track)).toBeGreaterThan(0.99);
  expect([besideTrack, densityInHole]).toEqual([0, 0]);
});
