// Edits, queries and assets under Node, without a renderer.

import { BoxGeometry, Group, Mesh, MeshBasicMaterial, PlaneGeometry } from 'three';
import { expect, test } from 'vitest';
import { type GrassOptions, HeadlessGrass } from '../../../web/src/three.js';

/** Returns uniform grass that is 0.5 m tall, with 100 plants per square meter. */
async function createGrass(options: GrassOptions = {}): Promise<HeadlessGrass> {
  const layer = { form: 'blades', density: 100, height: 0.5, growth: { height: 0 } } as const;
  const grass = await HeadlessGrass.create({ look: { field: { growth: 1 }, layers: [layer] }, ...options });
  grass.update(null, 0);
  return grass;
}

function createFloor(x: number, y: number, size: number): Mesh {
  const floor = new Mesh(new PlaneGeometry(size, size).rotateX(-Math.PI / 2));
  floor.position.set(x, y, 0);
  return floor;
}

test('a permanent removal outlasts a temporary planting, in a loaded copy too', async () => {
  const [server, client] = [await createGrass(), await createGrass()];
  server.edits.remove({ x: 0, z: 0 });
  server.edits.plant({ x: 0, z: 0 }, { regrow: 10 });
  server.update(null, 4);
  client.edits.load(server.edits.save());
  expect(server.grassAt(0, 0).density).toBeCloseTo(60, 1);
  expect(client.grassAt(0, 0).density).toBeCloseTo(60, 1);
  expect(client.grassAt(0, 0).layer).toBe(0);
  client.update(null, 20);
  expect(client.grassAt(0, 0)).toMatchObject({ density: 0, layer: -1 });
});

test('queries and cuts follow a new terrain before the next update', async () => {
  const grass = await createGrass();
  grass.setTerrain({ heightAt: () => 7 });
  expect(grass.grassAt(3, 4).ground).toBe(7);
  expect(grass.edits.cut({ x: 0, z: 0 }, { radius: 2, softness: 0, height: 0.1 })).toBeCloseTo(1.6 * Math.PI, 0);
});

test('boxes, polygons and objects serve as brushes', async () => {
  const grass = await createGrass();
  const brush = { softness: 0, height: 0 };
  expect(grass.edits.cut({ x: 0, z: 0, width: 4, depth: 6 }, brush)).toBeCloseTo(12, 0);
  const triangle = [
    { x: 10, z: 0 },
    { x: 16, z: 0 },
    { x: 10, z: 6 },
  ];
  expect(grass.edits.cut(triangle, brush)).toBeCloseTo(9, 0);
  grass.edits.remove(new Group().add(createFloor(30, 0, 4), createFloor(34, 0, 4)));
  expect([29, 32, 35, 37].map((x) => Math.round(grass.grassAt(x, 0).density))).toEqual([0, 0, 0, 100]);
  expect(() => grass.edits.remove(triangle, { to: { x: 0, z: 0 } })).toThrow(/"to"/);
});

test('an edit on a surface stays on its floor', async () => {
  const grass = await createGrass({ surface: { mesh: new Mesh(new BoxGeometry(20, 3, 20)), align: 1 } });
  grass.edits.remove({ x: 0, y: -1.5, z: 0 }, { radius: 5 });
  expect(grass.grassAt({ x: 1, y: 1.5, z: 0 }).density).toBeCloseTo(100, 0);
  grass.edits.remove({ x: 0, y: 1.5, z: 0 }, { radius: 5 });
  expect(grass.grassAt({ x: 1, y: 1.5, z: 0 }).density).toBe(0);
});

test('removed atlases and meshes free their names', async () => {
  const grass = await createGrass();
  const image = { data: new Uint8Array(16 * 16 * 4).fill(255), width: 16, height: 16 };
  const box = new Mesh(new BoxGeometry(), new MeshBasicMaterial());
  for (let index = 0; index < 40; index++) {
    grass.setAtlas(`atlas ${index}`, { image, columns: 1, rows: 1 });
    grass.setMesh(`mesh ${index}`, box);
    grass.removeAtlas(`atlas ${index}`);
    grass.removeMesh(`mesh ${index}`);
  }
  expect(() => grass.removeAtlas('atlas 0')).toThrow('is not a registered atlas');
  grass.setMesh('crate', box);
  grass.set('layers.1.form', 'props').set('layers.1.mesh.name', 'crate');
  expect(() => grass.removeMesh('crate')).toThrow('the look uses the mesh "crate"');
});

test('local wind reaches queries, and lay, wetness and markings are validated', async () => {
  const grass = await createGrass();
  const still = grass.grassAt(3, 0).windX;
  grass.setWindSources([{ position: { x: 0, z: 0 }, radius: 3 }]);
  grass.update(null, 0);
  expect(grass.grassAt(3, 0).windX - still).toBeGreaterThan(0.4);
  expect(() => grass.setWindSources([{ position: { x: 0, z: 0 }, radius: -1 }])).toThrow('sources[0].radius_m');

  const emptySize = grass.edits.save().length;
  grass.edits.lay({ x: 0, z: 0 }, { heading: 1 });
  const laidSize = grass.edits.save().length;
  grass.edits.wet({ x: 0, z: 0 });
  expect(laidSize).toBeGreaterThan(emptySize);
  expect(grass.edits.save().length).toBeGreaterThan(laidSize);
  expect(() => grass.edits.lay({ x: 0, z: 0 }, { lay: 2 })).toThrow('edit.lay');

  const line = { from: { x: 0, z: 0 }, to: { x: 9, z: 0 } };
  grass.setMarkings([line, { ...line, arc: 2 * Math.PI, color: 'red' }]);
  expect(() => grass.setMarkings([{ ...line, width: 0 }])).toThrow('markings[0].width_m');
});
