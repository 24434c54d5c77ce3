// Grass on arbitrary meshes: the `surface` terrain option.

import { expect, test } from 'vitest';
import { runInPage } from '../support/browser.js';

test('on a sphere, plants grow radially on every side, and a trampler bends them', async () => {
  const { sides, coverages, trampleChanges } = await runInPage(async ({ createFixture, THREE }) => {
    const mesh = new THREE.Mesh(
      new THREE.IcosahedronGeometry(2, 8),
      new THREE.MeshLambertMaterial({ color: 0xc03030 }),
    );
    mesh.position.set(1, 5, 0);
    const fixture = await createFixture({ grass: { surface: { mesh, radial: true } } });
    const { grass, camera, scene, ground } = fixture;
    scene.remove(ground).add(mesh, new THREE.AmbientLight());
    const [sides, coverages] = [[] as { count: number; maxRadiusError: number; maxUpError: number }[], [] as number[]];
    for (const direction of [
      [0, 1, 0.1],
      [0, -1, 0.1],
      [1, 0, 0],
    ]) {
      camera.position.fromArray(direction).setLength(6).add(mesh.position);
      camera.lookAt(mesh.position);
      coverages.push((await fixture.captureFrame()).getGrassCoverage([0.3, 0.2, 0.7, 0.8]));
      const roots = (await grass.readPlants()).map((plant) => ({
        up: plant.up,
        radial: new THREE.Vector3().subVectors(plant, mesh.position),
      }));
      sides.push({
        count: roots.length,
        maxRadiusError: Math.max(...roots.map(({ radial }) => Math.abs(radial.length() - 2))),
        maxUpError: Math.max(...roots.map(({ radial, up }) => radial.normalize().distanceTo(up))),
      });
    }
    const before = await fixture.captureFrame();
    grass.addTrampler(new THREE.Object3D().translateX(3.2).translateY(5), { radius: 0.6 });
    const after = await fixture.captureFrame();
    return {
      sides,
      coverages,
      trampleChanges: [
        after.getChangedFraction(before, [0.45, 0.45, 0.55, 0.55]),
        after.getChangedFraction(before, [0, 0, 1, 0.15]),
      ],
    };
  });
  for (const { count, maxRadiusError, maxUpError } of sides)
    expect([count > 1000, maxRadiusError < 0.03, maxUpError < 0.02]).toEqual([true, true, true]);
  for (const coverage of coverages) expect(coverage).toBeGreaterThan(0.4);
  expect(trampleChanges[0]).toBeGreaterThan(0.2);
  expect(trampleChanges[1]).toBeLessThan(0.02);
});

test('stacked floors both have plants, and a wall has plants with `align: 1`', async () => {
  const [upright, aligned, terrain] = await runInPage(
    async ({ createFixture, createGrassLook, THREE, mergeGeometries }) => {
      const createFloor = (y: number) => new THREE.PlaneGeometry(2, 2).rotateX(-Math.PI / 2).translate(0, y, 0);
      const mesh = new THREE.Mesh(
        mergeGeometries([createFloor(0), createFloor(1), new THREE.PlaneGeometry(2, 2).translate(0, 0.5, -1.5)]),
      );
      const fixture = await createFixture({
        grass: { look: createGrassLook('blades', { rules: { slope: [0, 45] } }) },
      });
      const results = [];
      for (const terrain of [{ surface: mesh }, { surface: { mesh, align: 1 } }, { mesh }]) {
        fixture.grass.setTerrain(terrain);
        // Rendering between setTerrain() and the next update() must not raise an error.
        fixture.render(fixture.camera.clone().translateX(1));
        await fixture.update();
        const plants = await fixture.grass.readPlants();
        results.push(
          [
            plants.filter(({ y, z, up }) => z > -1.1 && Math.abs(y) < 0.01 && up.y > 0.99).length,
            plants.filter(({ y, z, up }) => z > -1.1 && Math.abs(y - 1) < 0.01 && up.y > 0.99).length,
            plants.filter(({ z, up }) => Math.abs(z + 1.5) < 0.01 && up.z > 0.99).length,
            plants.length,
          ].map((count) => Math.round(count / (4 * 120))),
        );
      }
      return results;
    },
  );
  expect([upright, aligned, terrain]).toEqual([
    [1, 1, 0, 2],
    [1, 1, 1, 3],
    [0, 1, 0, 1],
  ]);
});

test('a vertex color, an attribute or a texture sets the density of both plants and turf', async () => {
  const quadrantFlags = await runInPage(async ({ createFixture, createImageData, THREE }) => {
    const fixture = (await createFixture({ turf: true })).setTopDownView();
    const { grass, ground } = fixture;
    const geometry = (ground.geometry = new THREE.PlaneGeometry(6, 6, 24, 24).rotateX(-Math.PI / 2));
    const { position } = geometry.attributes;
    const createAttribute = (size: number, getValue: (x: number, z: number) => number[]) =>
      new THREE.Float32BufferAttribute(
        Array.from({ length: position.count }, (_, index) =>
          getValue(position.getX(index), position.getZ(index)),
        ).flat(),
        size,
      );
    geometry
      .setAttribute(
        'color',
        createAttribute(3, (x) => [Number(x > 0), 0, 0.3]),
      )
      .setAttribute(
        'lawn',
        createAttribute(1, (_, z) => [Number(z > 0)]),
      );
    ground.material.vertexColors = true;
    grass.patchTerrain(ground.material);
    const cornerImage = createImageData(16, 16, (x, y) => [x < 8 && y < 8 ? 255 : 0, 0, 0, 255]);
    const [imageTexture, data, shiftedTexture] = [
      new THREE.Texture(cornerImage),
      new THREE.DataTexture(cornerImage.data, 16, 16),
      new THREE.Texture(cornerImage),
    ];
    shiftedTexture.offset.x = 0.5;
    const quadrantFlags = [];
    for (const density of ['color', 'lawn', imageTexture, data, shiftedTexture, undefined]) {
      grass.setTerrain({ surface: { mesh: ground, density } });
      // With a draw distance of 1 m, only the turf is visible.
      for (const reach of [24, 1]) {
        grass.set('layers.0.reach', reach);
        const image = await fixture.captureFrame();
        quadrantFlags.push(
          [
            [0.2, 0.1],
            [0.6, 0.1],
            [0.2, 0.65],
            [0.6, 0.65],
          ]
            .map(([x, y]) => Number(image.getGrassCoverage([x, y, x + 0.2, y + 0.25]) > 0.3))
            .join(''),
        );
      }
    }
    return quadrantFlags;
  });
  expect(quadrantFlags).toEqual(['0101', '0011', '1000', '0010', '0100', '1111'].flatMap((flags) => [flags, flags]));
});

test('splat and winter, as attributes or textures, affect both plants and turf, and color tints plants', async () => {
  const { splatFlags, winterChanges, tintFlags } = await runInPage(
    async ({ createFixture, createGrassLook, LEFT_REGION, RIGHT_REGION, THREE }) => {
      const fixture = (await createFixture({ turf: true })).setTopDownView();
      const { grass, ground } = fixture;
      const geometry = (ground.geometry = new THREE.PlaneGeometry(8, 8, 32, 1).rotateX(-Math.PI / 2));
      const { position } = geometry.attributes;
      const getValues = (isRight: boolean) => (isRight ? [1, 0, 0, 1] : [0, 1, 0, 0]);
      const values = Array.from({ length: position.count }, (_, index) => getValues(position.getX(index) > 0)).flat();
      geometry.setAttribute('paint', new THREE.Float32BufferAttribute(values, 4));
      const bytes = Array.from({ length: 32 }, (_, x) => getValues(x >= 16)).flat();
      const texture = new THREE.DataTexture(
        Uint8Array.from(bytes, (value) => 255 * value),
        32,
        1,
      );
      grass.patchTerrain(ground.material);
      const [splatFlags, winterChanges, tintFlags] = [[] as boolean[][], [] as boolean[][], [] as boolean[][]];
      const regions = [LEFT_REGION, RIGHT_REGION];
      // With a draw distance of 1 m, only the turf is visible.
      const capturePlantsAndTurf = async (surfaceOptions: object, layerOptions = {}) => {
        grass.setTerrain({ surface: { mesh: ground, ...surfaceOptions } });
        const images = [];
        for (const reach of [24, 1]) {
          grass.setLook(createGrassLook('blades', { reach, ...layerOptions }));
          images.push(await fixture.captureFrame());
        }
        return images;
      };
      const summer = await capturePlantsAndTurf({});
      for (const source of ['paint', texture]) {
        for (const [index, image] of (await capturePlantsAndTurf({ winter: source })).entries())
          winterChanges.push(regions.map((region) => image.getChangedFraction(summer[index], region) > 0.3));
        for (const image of await capturePlantsAndTurf({ splat: source }, { rules: { splat: 'a' } }))
          splatFlags.push(regions.map((region) => image.getGrassCoverage(region) > 0.3));
      }
      // The turf takes its hue from the material, so the plants are measured without it.
      grass.unpatchTerrain(ground.material);
      grass.setLook(createGrassLook('blades', { colour: { ground: 1 } }));
      for (const color of ['paint', texture]) {
        grass.setTerrain({ surface: { mesh: ground, color } });
        const image = await fixture.captureFrame();
        tintFlags.push(regions.map((region) => image.getGrassCoverage(region) < 0.1));
      }
      return { splatFlags, winterChanges, tintFlags };
    },
  );
  expect([...splatFlags, ...winterChanges, ...tintFlags]).toEqual(Array(10).fill([false, true]));
});

test('a position selects its floor for grassAt, and listProps covers every floor', async () => {
  const { grounds, propHeights } = await runInPage(async ({ createFixture, createPropLook, THREE }) => {
    const geometry = new THREE.PlaneGeometry(4, 4).rotateX(-Math.PI / 2);
    const surface = [0, 3].map((y) => new THREE.Mesh(geometry).translateY(y));
    const { grass } = await createFixture({ grass: { surface, look: createPropLook('rock', { density: 2 }) } });
    const results = [grass.grassAt({ x: 0, y: 1.7, z: 0 }), grass.grassAt({ x: 0, y: 4, z: 0 })];
    results.push(grass.grassAt({ x: 0, z: 0 }), grass.grassAt(0, 0));
    const props = grass.listProps({ minX: -9, minZ: -9, maxX: 9, maxZ: 9 });
    return {
      grounds: results.map(({ ground }) => Math.round(ground)),
      propHeights: [...new Set(props.map(({ y }) => Math.abs(Math.round(y))))],
    };
  });
  expect([grounds, propHeights]).toEqual([
    [0, 3, 3, 3],
    [0, 3],
  ]);
});

test('an invalid surface throws an error that names the cause, and the previous surface stays', async () => {
  const { results, changedFraction } = await runInPage(async ({ createFixture, getErrorMessage, THREE }) => {
    const mesh = new THREE.Mesh(new THREE.PlaneGeometry(6, 6).rotateX(-Math.PI / 2));
    const fixture = await createFixture({ grass: { surface: mesh } });
    const before = await fixture.captureFrame();
    const texture = new THREE.DataTexture(new Uint8Array(4));
    const invalidTerrains: [RegExp, object][] = [
      [/align must be in \[0, 1\], got 2/, { surface: { mesh, align: 2 } }],
      [/attribute "color"/, { surface: { mesh, density: 'color' } }],
      [/not an image/, { surface: { mesh, density: new THREE.Texture() } }],
      [/not an image/, { surface: { mesh, density: 0.5 } }],
      [/same channel/, { surface: { mesh, splat: texture, winter: Object.assign(texture.clone(), { flipY: true }) } }],
      [/no option "radius"/, { surface: { mesh, radius: 1 } }],
      [/must be a Mesh/, { surface: [mesh.geometry] }],
      [/takes no maskAt/, { surface: mesh, maskAt: () => 1 }],
    ];
    const results = [];
    for (const [expected, terrain] of invalidTerrains) {
      results.push({ expected, actual: await getErrorMessage(() => fixture.grass.setTerrain(terrain)) });
    }
    return { results, changedFraction: (await fixture.captureFrame()).getChangedFraction(before) };
  });
  for (const { expected, actual } of results) expect.soft(actual).toMatch(expected);
  expect(changedFraction).toBe(0);
});
