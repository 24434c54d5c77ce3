// The transform of the Grass object: rotation, scale, mirroring and origin rebasing.

import { expect, test } from 'vitest';
import { runInPage } from '../support/browser.js';
import { nodeRendererTest } from '../support/renderer.js';

nodeRendererTest(
  'rotating, scaling, mirroring or translating the whole scene preserves colors, normals and velocity',
  async () => {
    const { movingFraction, differences } = await runInPage(
      async ({ createFixture, createGrassLook, createPropLook, RgbaImage, THREE, TSL, WIDTH, HEIGHT }) => {
        const layers = [
          ...createGrassLook('blades', { cast: 'all', density: 60, reach: 10 }).layers!,
          ...createPropLook('post', { density: 0.2, reach: 10 }).layers!,
        ];
        const post = new THREE.Mesh(
          new THREE.ConeGeometry(0.2, 1, 8).translate(0, 0.5, 0),
          new THREE.MeshLambertMaterial({ color: 0xe0e020 }),
        );
        const mirrorX = new THREE.Matrix4().makeScale(-1, 1, 1);
        const fixture = await createFixture({
          turf: true,
          grass: { look: { wind: { strength: 2 }, layers }, meshes: { post }, maskAt: (x, z) => x + z < 2 },
        });
        const { grass, camera, scene, sun, skyLight, ground } = fixture;
        const ball = new THREE.Object3D().translateX(-1).translateY(0.2).translateZ(1.5);
        const flag = new THREE.Mesh(
          new THREE.BoxGeometry(0.4, 0.4, 0.4).translate(1, 1.2, 0),
          new THREE.MeshBasicNodeMaterial(),
        );
        flag.material.colorNode = grass.wind().abs();
        const root = Object.assign(new THREE.Group(), { matrixAutoUpdate: false }).add(
          grass,
          ground,
          sun,
          sun.target,
          ball,
          flag,
        );
        const fog = (scene.add(root).fog = new THREE.Fog(0xffffff));
        sun.castShadow = true;
        grass.patchTerrain(ground.material);
        grass.addTrampler(ball, { radius: 0.5 });
        const target = new THREE.RenderTarget(WIDTH, HEIGHT, { count: 3, type: THREE.HalfFloatType });
        ['output', 'normal', 'velocity'].forEach((name, index) => (target.textures[index].name = name));
        fixture.renderer.setMRT(TSL.mrt({ output: TSL.output, normal: TSL.normalView, velocity: TSL.velocity }));
        const cameraPose = new THREE.Matrix4().compose(camera.position, camera.quaternion, camera.scale);

        const renderTransformed = async (matrix: InstanceType<typeof THREE.Matrix4>) => {
          const [scale, isMirrored] = [matrix.getMaxScaleOnAxis(), matrix.determinant() < 0];
          const toWorld = (x: number, y: number, z: number) => new THREE.Vector3(x, y, z).applyMatrix4(matrix);
          root.matrix.copy(matrix);
          root.updateMatrixWorld(true);
          skyLight.position.set(0, 1, 0).transformDirection(matrix);
          matrix
            .clone()
            .multiply(cameraPose)
            .multiply(isMirrored ? mirrorX : new THREE.Matrix4())
            .decompose(camera.position, camera.quaternion, new THREE.Vector3());
          sun.shadow.camera.up.copy(skyLight.position);
          Object.assign(sun.shadow.camera, {
            left: -8 * scale,
            right: 8 * scale,
            top: 8 * scale,
            bottom: -8 * scale,
            near: scale,
            far: 50 * scale,
          }).updateProjectionMatrix();
          Object.assign(camera, { near: 0.1 * scale, far: 500 * scale }).updateProjectionMatrix();
          Object.assign(fog, { near: 2 * scale, far: 40 * scale });
          grass.edits.clear();
          grass.edits.tint(toWorld(-2, 0, -1), 'blue', { to: toWorld(0, 0, -2) });
          grass.setHoles([{ ...toWorld(0, 0, 0), width: 1.5, depth: 0.6, yaw: 0.5 }]);
          // The jump to 60 s clears the previous stamp, and the return to 1 s restores the wind's phase.
          for (fixture.timeSeconds of [60, 1, 1.3]) {
            if (fixture.timeSeconds === 1) grass.stamp(toWorld(0.5, 0, 1), 0.4);
            await fixture.update();
            fixture.render(camera, target);
          }
          // The gains scale color, normal and velocity to the range that getChangedFraction() expects.
          return Promise.all(
            [700, 128, 16000].map(async (gain, attachment) => {
              const { data } = await fixture.readImage(target, attachment);
              const getMirroredValue = (index: number) => {
                const column = (index >> 2) % WIDTH;
                const isVectorX = attachment > 0 && index % 4 === 0;
                return data[index + 4 * (WIDTH - 1 - 2 * column)] * (isVectorX ? -1 : 1);
              };
              const values = Array.from(data, (value, index) => gain * (isMirrored ? getMirroredValue(index) : value));
              return new RgbaImage(values, WIDTH, HEIGHT);
            }),
          );
        };
        const referenceImages = await renderTransformed(new THREE.Matrix4());
        const differences: Record<string, number[]> = {};
        for (const [name, matrix] of Object.entries({
          'z up, in centimetres': new THREE.Matrix4()
            .makeRotationX(Math.PI / 2)
            .scale(new THREE.Vector3(100, 100, 100)),
          'tilted and moved': new THREE.Matrix4()
            .makeRotationFromEuler(new THREE.Euler(0.7, 2, -2.4))
            .setPosition(30, -20, 50),
          mirrored: mirrorX,
        }))
          differences[name] = (await renderTransformed(matrix)).map((image, attachment) =>
            image.getChangedFraction(referenceImages[attachment]),
          );
        return { movingFraction: referenceImages[2].getMean((x, y) => Math.hypot(x, y) > 24), differences };
      },
    );
    expect(movingFraction).toBeGreaterThan(0.1);
    for (const [name, fractions] of Object.entries(differences))
      expect.soft(Math.max(...fractions), name).toBeLessThan(0.02);
  },
);

nodeRendererTest(
  'rebasing the origin by 1,000 km changes no pixel and gives no velocity, but rotating the grass does',
  async () => {
    const { coverage, changes, movingFractions, rotationVelocities } = await runInPage(
      async ({ createFixture, THREE, TSL, WIDTH, HEIGHT }) => {
        const fixture = await createFixture();
        const { grass, camera, ground } = fixture;
        ground.visible = false;
        const target = new THREE.RenderTarget(WIDTH, HEIGHT, { count: 2, type: THREE.HalfFloatType });
        ['output', 'velocity'].forEach((name, index) => (target.textures[index].name = name));
        fixture.renderer.setMRT(TSL.mrt({ output: TSL.output, velocity: TSL.velocity }));
        const renderAttachments = async () => {
          await fixture.update();
          fixture.render(camera, target);
          return Promise.all([fixture.readImage(target), fixture.readImage(target, 1)]);
        };
        const [firstImage] = await renderAttachments();
        const isGrass = (offset: number) => firstImage.data[offset + 1] > firstImage.data[offset + 2];
        const [changes, movingFractions] = [[] as number[], [] as number[]];
        for (const shiftM of [1e6, 0, -1e6]) {
          for (const object of [grass, camera]) object.position.add(new THREE.Vector3(shiftM, shiftM / 8, -shiftM));
          const [color, velocity] = await renderAttachments();
          changes.push(color.getMean((_r, g, _b, _a, offset) => g !== firstImage.data[offset + 1]));
          movingFractions.push(velocity.getMean((x, y, _z, _w, offset) => isGrass(offset) && Math.hypot(x, y) > 1e-4));
        }
        fixture.setTopDownView();
        await renderAttachments();
        grass.rotation.y = 0.05;
        const [color, velocity] = await renderAttachments();
        const getMeanVelocityY = (region: [number, number, number, number]) =>
          velocity.getMean(
            (_x, y, _z, _w, offset) => (color.data[offset + 1] > color.data[offset + 2] ? y : 0),
            region,
          ) / color.getGrassCoverage(region);
        return {
          coverage: firstImage.getGrassCoverage(),
          changes,
          movingFractions,
          rotationVelocities: [getMeanVelocityY([0.2, 0, 0.3, 1]), getMeanVelocityY([0.7, 0, 0.8, 1])],
        };
      },
    );
    expect(coverage).toBeGreaterThan(0.6);
    expect([changes, movingFractions]).toEqual([
      [0, 0, 0],
      [0, 0, 0],
    ]);
    // Halfway to the edge of a 4:3 image, a rotation of 0.05 rad moves a point by 0.033 in NDC y.
    expect(rotationVelocities).toEqual([expect.closeTo(-0.033, 2), expect.closeTo(0.033, 2)]);
  },
);

test('terrain and areas are in local space, and positions and listed props are in world space', async () => {
  const { plants, listedProps, localHeight, worldHeight, projectedHeights, shearedResult, restoredResult } =
    await runInPage(async ({ createFixture, createPropLook, getErrorMessage, THREE }) => {
      const fixture = await createFixture({ grass: { look: createPropLook('rock', { density: 2 }) } });
      const { grass, camera } = fixture;
      grass.position.set(100, 200, 300);
      grass.rotation.x = Math.PI / 2;
      grass.scale.setScalar(10);
      const floor = new THREE.Mesh(new THREE.PlaneGeometry(40, 20));
      floor.position.set(120, 200, 305);
      grass.setTerrain({ mesh: floor });
      camera.position.set(120, 200, 365);
      camera.rotation.set(0, 0, 0);
      await fixture.update();
      const plants = await grass.readPlants();
      const listedProps = grass.listProps({ minX: 0, minZ: -1, maxX: 2, maxZ: 1 });
      const [localHeight, worldHeight] = [grass.grassAt(1, 0.5).ground, grass.grassAt({ x: 110, y: 195, z: 0 }).ground];
      const projectedHeights = [grass.grassAt({ x: 110, z: 0 }).ground, grass.grassAt({ x: 110, y: 150, z: 0 }).ground];
      grass.matrixAutoUpdate = false;
      grass.matrix.multiply(new THREE.Matrix4().makeShear(0.5, 0, 0, 0, 0, 0));
      grass.matrixWorldNeedsUpdate = true;
      const shearedResult = [await getErrorMessage(() => fixture.update()), (await grass.readPlants()).length];
      grass.matrixAutoUpdate = true;
      return {
        plants,
        listedProps,
        localHeight,
        worldHeight,
        projectedHeights,
        shearedResult,
        restoredResult: await getErrorMessage(() => fixture.update()),
      };
    });
  expect(plants.length).toBeGreaterThan(8);
  for (const { x, y, z } of plants)
    expect([Math.abs(x - 2) <= 2, y, Math.abs(z) <= 1]).toEqual([true, expect.closeTo(0.5, 2), true]);
  expect(listedProps.length).toBeGreaterThan(3);
  for (const { x, z, up } of listedProps)
    expect([Math.abs(x - 110) <= 10, z, up.z]).toEqual([true, expect.closeTo(305, 1), expect.closeTo(1, 2)]);
  expect([localHeight, worldHeight, ...projectedHeights]).toEqual([
    expect.closeTo(0.5),
    expect.closeTo(0.5),
    expect.closeTo(0.5),
    NaN,
  ]);
  expect(shearedResult).toEqual([expect.stringMatching(/at right angles and of one scale/), plants.length]);
  expect(restoredResult).toBe('no error');
});
