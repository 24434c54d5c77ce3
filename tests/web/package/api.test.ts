// Looks, colors, layer names, texture transforms and React's props, under Node.

import {
  BoxGeometry,
  Color,
  DataTexture,
  DoubleSide,
  FloatType,
  Group,
  Mesh,
  MeshBasicMaterial,
  MirroredRepeatWrapping,
  RedFormat,
  RepeatWrapping,
  Vector2,
} from 'three';
import { expect, test, vi } from 'vitest';
import { type FieldProps, FieldUpdater } from '../../../web/src/react/field-updater.js';
import { HeadlessGrass, type MeshOptions } from '../../../web/src/three.js';

const AREA = { minX: 0, minZ: 0, maxX: 64, maxZ: 64 };

test('a look without layers has the default layers, and one with an empty array has none', async () => {
  const grass = await HeadlessGrass.create();
  const { layers } = grass.getLook();
  grass.setLook({ wind: { strength: 2 } });
  expect(grass.getLook()).toMatchObject({ wind: { strength: 2 }, layers });
  grass.setLook({ layers: [] });
  expect(grass.grassAt(0, 0).density).toBe(0);
});

test.each([0x336699, 'skyblue', '#9c4', 'hsl(90, 50%, 40%)', new Color(0.1, 0.2, 0.3)])(
  '%s is a color everywhere',
  async (color) => {
    const look = { shadow: { tint: color }, layers: [{ form: 'blades', colour: { root: color } }] } as const;
    const grass = await HeadlessGrass.create({ look, colorAt: () => color });
    grass.set('trample.tint', color).set('layers.*.colour.tip', color).grassAt(0, 0);
    for (const path of ['shadow.tint', 'trample.tint', 'layers.0.colour.root', 'layers.0.colour.tip'] as const)
      expect(grass.get(path)).toEqual(new Color(color).toArray());
    expect(look.shadow.tint).toBe(color);
  },
);

test('an unknown color throws, and changes nothing', async () => {
  const grass = await HeadlessGrass.create();
  const look = grass.getLook();
  const warn = vi.spyOn(console, 'warn').mockReturnValue();
  expect(() => grass.set('layers.0.colour.tip', 'gren')).toThrow(/layers\.0\.colour\.tip must be .*"gren"/);
  expect(() => grass.setLook({ shadow: { tint: {} as never } })).toThrow('shadow.tint must be');
  expect(() => grass.edits.tint({ x: 0, z: 0 }, 'gren')).toThrow('edits.tint: color must be');
  warn.mockRestore();
  expect(grass.getLook()).toEqual(look);
});

test('layers are added, found and removed by name', async () => {
  const grass = await HeadlessGrass.create();
  const look = grass.getLook();
  expect(grass.addLayer({ form: 'cards', name: 'reeds', height: 2 })).toBe(look.layers.length);
  expect([grass.getLayerIndex('reeds'), grass.get('layers.reeds.height')]).toEqual([look.layers.length, 2]);
  expect(() => grass.addLayer({ form: 'tufts', name: 'reeds' })).toThrow('already has a layer');
  expect(() => grass.addLayer({ form: 'tufts', height: -1 })).toThrow('height');
  expect(() => grass.removeLayer('reed')).toThrow('no layer has the name "reed"');
  grass.removeLayer('reeds');
  expect(grass.getLook()).toEqual(look);
});

test('a double-sided prop has a footprint, unless it uses alpha or is declared a leaf', async () => {
  const grass = await HeadlessGrass.create();
  const getFootprint = (parameters: object, options?: MeshOptions) => {
    grass.setMesh('box', new Mesh(new BoxGeometry(), new MeshBasicMaterial(parameters)), options);
    grass.setLook({ layers: [{ form: 'props', mesh: { name: 'box' } }] });
    return grass.listProps(AREA)[0].footprint;
  };
  expect(getFootprint({})).toBeGreaterThan(0);
  expect(getFootprint({ side: DoubleSide })).toBe(getFootprint({}));
  expect([getFootprint({ alphaTest: 0.5 }), getFootprint({}, { isLeaf: () => true })]).toEqual([0, 0]);
});

test.each([
  { repeat: new Vector2(0.5, 0.25), offset: new Vector2(0.25, 0.5) },
  {
    repeat: new Vector2(3, 2),
    offset: new Vector2(0.1, 0),
    wrapS: RepeatWrapping,
    wrapT: MirroredRepeatWrapping,
    flipY: true,
  },
  { rotation: 0.5, center: new Vector2(0.5, 0.5) },
])("a raster follows its texture's transform %#", async (properties) => {
  const size = 129;
  const heights = new Float32Array(size ** 2).map(
    (_, index) => ((index % size) + 2 * Math.floor(index / size)) / (size - 1),
  );
  const texture = new DataTexture(heights, size, size, RedFormat, FloatType);
  Object.assign(texture, properties);
  const grass = await HeadlessGrass.create({ heightMap: { texture, area: AREA } });
  for (const [x, z] of [
    [7, 12],
    [30, 50],
    [52, 21],
  ]) {
    const uv = texture.transformUv(new Vector2(x / 64, 1 - z / 64));
    expect(Math.abs(grass.grassAt(x, z).ground - (uv.x + 2 * uv.y))).toBeLessThan(0.01);
  }
});

test('React props that are equal by value make no calls, and changed ones keep the edits', async () => {
  const grass = await HeadlessGrass.create();
  const updater = new FieldUpdater(grass);
  const createProps = (strength: number, height: number): FieldProps => ({
    look: { wind: { strength }, shadow: { tint: new Color('navy') } },
    terrain: { heightAt: () => height, bounds: { ...AREA } },
    ground: [],
  });
  updater.apply(createProps(2, 1));
  grass.edits.remove({ x: 9, z: 9 });
  const spies = [vi.spyOn(grass, 'setLook'), vi.spyOn(grass, 'setTerrain')];
  updater.apply(createProps(2, 1));
  for (const spy of spies) expect(spy).not.toHaveBeenCalled();
  updater.apply(createProps(3, 5));
  expect(grass.get('wind.strength')).toBe(3);
  expect(grass.grassAt(9, 9)).toMatchObject({ ground: 5, density: 0 });
  updater.apply({ terrain: {}, ground: [] });
  expect([grass.get('wind.strength'), grass.grassAt(9, 9).ground]).toEqual([1, 0]);
});

test("React's assets and ground materials are added and removed with their props", async () => {
  const grass = await HeadlessGrass.create();
  const updater = new FieldUpdater(grass);
  const patchTerrain = vi.spyOn(grass, 'patchTerrain').mockImplementation((material) => material);
  const unpatchTerrain = vi.spyOn(grass, 'unpatchTerrain').mockReturnValue();
  const box = new Mesh(new BoxGeometry());
  const look = { layers: [{ form: 'props', mesh: { name: 'box' } }] } as const;
  const props = { look, meshes: { box }, terrain: {}, ground: [new Group().add(box)] };
  updater.apply(props);
  updater.apply(props);
  expect(grass.listProps(AREA).length).toBeGreaterThan(0);
  updater.apply({ terrain: {}, ground: [] });
  expect([patchTerrain.mock.calls, unpatchTerrain.mock.calls]).toEqual([[[box.material]], [[box.material]]]);
  expect(() => grass.removeMesh('box')).toThrow('is not a registered');
});
