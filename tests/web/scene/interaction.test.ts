// Trampling, edits and queries.

import { expect, test } from 'vitest';
import { runInPage } from '../support/browser.js';

test('tramplers and stamps bend the grass, which then recovers', async () => {
  const { restBends, sphereBends, sweptBends, capsuleBends, recoveredBends, imageChanges } = await runInPage(
    async ({ createFixture, THREE, LEFT_REGION, RIGHT_REGION }) => {
      const fixture = (await createFixture()).setTopDownView(8);
      const { grass } = fixture;
      const measureBends = async (deltaSeconds: number, ...positions: number[][]) => {
        fixture.timeSeconds += deltaSeconds;
        await fixture.update();
        const plants = await grass.readPlants();
        return positions.map(([x, z]) => {
          const nearbyPlants = plants.filter((plant) => Math.hypot(plant.x - x, plant.z - z) < 0.3);
          return (
            nearbyPlants.reduce((sum, { bendX, bendZ }) => sum + Math.hypot(bendX, bendZ), 0) / nearbyPlants.length
          );
        });
      };
      const positions = [
        [-2, 0],
        [-2, 1.2],
        [2, 0],
        [2, -2],
      ];
      const restBends = await measureBends(0, ...positions);
      const before = await fixture.captureFrame();

      const ball = new THREE.Mesh(new THREE.SphereGeometry(0.3));
      const parent = new THREE.Group().add(ball);
      parent.scale.setScalar(2);
      parent.position.set(-2, 0.3, 0);
      grass.addTrampler(ball);
      const sphereBends = await measureBends(0.2, ...positions);
      const image = await fixture.captureFrame();
      parent.position.z = 2.4;
      const sweptBends = await measureBends(0.2, ...positions);

      const capsuleObject = new THREE.Object3D().rotateY(Math.PI / 2);
      capsuleObject.position.set(2, 0.2, 0);
      grass.addTrampler(capsuleObject, { radius: 0.5, start: new THREE.Vector3(), end: new THREE.Vector3(2, 0, 0) });
      grass.stamp({ x: 0, z: 0 }, 0.6);
      const capsuleBends = await measureBends(0.2, [2, 0], [2, -2], [0, 0]);
      grass.removeTrampler(ball);
      grass.removeTrampler(capsuleObject);
      await measureBends(0.1);
      const recoveredBends = await measureBends(20, ...positions);
      return {
        restBends,
        sphereBends,
        sweptBends,
        capsuleBends,
        recoveredBends,
        imageChanges: [image.getChangedFraction(before, LEFT_REGION), image.getChangedFraction(before, RIGHT_REGION)],
      };
    },
  );
  const getFlattenedFlags = (values: number[]) => values.map((bend) => bend > Math.max(...restBends) + 0.3);
  expect(getFlattenedFlags(sphereBends)).toEqual([true, false, false, false]);
  expect(getFlattenedFlags(sweptBends)).toEqual([true, true, false, false]);
  expect(getFlattenedFlags(capsuleBends)).toEqual([true, true, true]);
  recoveredBends.forEach((bend, index) => expect(bend).toBeCloseTo(restBends[index], 1));
  expect(imageChanges[0]).toBeGreaterThan(0.02);
  expect(imageChanges[1]).toBe(0);
});

test('a cut shortens the plants, returns the cut volume, and regrows', async () => {
  const { volumes, heights, queriedHeights } = await runInPage(async ({ createFixture }) => {
    const fixture = (await createFixture({ grass: { heightAt: () => 0.5, bakeMs: 0 } })).setTopDownView(8);
    const { grass } = fixture;
    const [heights, queriedHeights] = [[] as number[], [] as number[]];
    const recordHeights = async (seconds: number) => {
      fixture.timeSeconds = seconds;
      await fixture.update();
      heights.push(
        Math.max(
          ...(await grass.readPlants())
            .filter(({ x, z }) => Math.abs(x) < 2 && Math.abs(z) < 0.4)
            .map(({ height }) => height),
        ),
      );
      queriedHeights.push(grass.grassAt(1, 0).height);
    };
    await recordHeights(0);
    const cutStroke = () =>
      grass.edits.cut({ x: -2, z: 0 }, { to: { x: 2, z: 0 }, height: 0.1, softness: 0, regrow: 10 });
    const volumes = [cutStroke(), cutStroke()];
    await recordHeights(0);
    await recordHeights(11);
    return { volumes, heights, queriedHeights: [...queriedHeights, grass.grassAt(9000, 9000).ground] };
  });
  expect(volumes[0] / ((8 + Math.PI) * (queriedHeights[0] - 0.1))).toBeCloseTo(1, 0);
  expect(volumes[1]).toBeLessThan(0.02 * volumes[0]);
  expect(heights[0]).toBeGreaterThan(0.4);
  expect(heights[1]).toBeLessThan(0.15);
  expect(heights[2]).toBeCloseTo(heights[0], 2);
  expect(queriedHeights[1]).toBeCloseTo(0.1, 1);
  expect(queriedHeights[3]).toBeCloseTo(0.5, 3);
});

test('remove, plant, tint and restore change the image, and edits round-trip through save and load', async () => {
  const actual = await runInPage(async ({ createFixture, getErrorMessage }) => {
    const fixture = (await createFixture({ grass: { maskAt: (x) => x < 0 } })).setTopDownView();
    const { grass } = fixture;
    const { edits } = grass;
    const [upper, lower, right] = [
      [0.2, 0.18, 0.26, 0.28],
      [0.2, 0.72, 0.26, 0.82],
      [0.74, 0.45, 0.8, 0.55],
    ] as const;
    const before = await fixture.captureFrame();
    edits.remove({ x: -2, z: -1.5 });
    edits.tint({ x: -2, z: 1.5 }, 'blue');
    edits.plant({ x: 2, z: 0 });
    const edited = await fixture.captureFrame();
    const densities = [grass.grassAt(-2, -1.5).density, grass.grassAt(2, 0).density];
    const saved = edits.save();
    edits.clear();
    const cleared = (await fixture.captureFrame()).getChangedFraction(before);
    edits.load(saved.buffer);
    const truncatedError = await getErrorMessage(() => edits.load(saved.subarray(0, -1)));
    const loaded = (await fixture.captureFrame()).getChangedFraction(edited);
    edits.restore({ x: 0, z: 0 }, { radius: 20 });
    return {
      upper: [before.getGrassCoverage(upper), edited.getGrassCoverage(upper)],
      right: [before.getGrassCoverage(right), edited.getGrassCoverage(right)],
      blue: edited.getMean((r, g, b) => b > r && b > g, lower),
      densities,
      truncatedError,
      changes: [cleared, loaded, (await fixture.captureFrame()).getChangedFraction(before)],
    };
  });
  for (const coverage of [actual.upper[0], actual.right[1], actual.blue]) expect(coverage).toBeGreaterThan(0.3);
  expect([actual.upper[1], actual.right[0], actual.densities[0], ...actual.changes]).toEqual([0, 0, 0, 0, 0, 0]);
  expect(actual.densities[1]).toBeGreaterThan(60);
  expect(actual.truncatedError).toMatch(/^Sward: .*edits/);
});

test('an invalid interaction call throws an error that names the cause, and the field stays usable', async () => {
  const { results, coverage } = await runInPage(async ({ createFixture, getErrorMessage, THREE }) => {
    let isReentrant = false;
    const fixture = await createFixture({
      grass: { heightAt: () => (isReentrant ? fixture.grass.grassAt(0, 0).ground : 0) },
    });
    const { grass } = fixture;
    const [position, object] = [{ x: 0, z: 0 }, new THREE.Object3D()];
    const invalidCalls: [RegExp, () => unknown][] = [
      [/radius/, () => grass.edits.cut(position, { radius: -1 })],
      [/no option "raduis"/, () => grass.edits.cut(position, { raduis: 1 } as never)],
      [/finite/, () => grass.stamp({ x: NaN, z: 0 }, 1)],
      [/needs a shape/, () => grass.addTrampler(object)],
      [/radius/, () => grass.addTrampler(object, { radius: 100 })],
      [/area\.minX \(1\) must be <= area\.maxX \(0\)/, () => grass.listProps({ minX: 1, minZ: 0, maxX: 0, maxZ: 1 })],
      [/vertex_count/, () => grass.setMesh('empty', object)],
    ];
    const results: { expected: RegExp; actual: string }[] = [];
    const recordError = async (expected: RegExp, call: () => unknown) =>
      results.push({ expected, actual: await getErrorMessage(call) });

    await recordError(/no error/, () => grass.grassAt(0, 0));
    await fixture.update();
    for (const [expected, call] of invalidCalls) await recordError(expected, call);

    isReentrant = true;
    await recordError(/must not call its grass/, () => grass.grassAt(9000, 0));
    isReentrant = false;

    grass.addTrampler(object, { radius: 1 });
    object.scale.setScalar(100);
    await recordError(/radius/, () => fixture.update());
    object.scale.setScalar(0);
    await recordError(/no error/, () => fixture.update());
    object.scale.setScalar(1);
    await recordError(/at most 1024 tramplers/, () => {
      for (let index = 0; index < 1024; index++) grass.addTrampler(new THREE.Object3D().translateY(9), { radius: 1 });
    });
    return { results, coverage: (await fixture.captureFrame()).getGrassCoverage() };
  });
  for (const { expected, actual } of results) expect.soft(actual).toMatch(expected);
  expect(coverage).toBeGreaterThan(0.5);
});
