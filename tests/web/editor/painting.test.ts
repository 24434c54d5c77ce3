// Painting, assets and the exported archive, under Node.

import { strFromU8, unzipSync } from 'three/addons/libs/fflate.module.js';
import { runInThisContext } from 'node:vm';
import { expect, test } from 'vitest';
import { createAsset, importAsset } from '../../../web/playground/files/asset-import.js';
import { createArchive, formatSnippet } from '../../../web/playground/files/export.js';
import { importLook } from '../../../web/playground/state/document.js';
import { beginHeightStroke, beginSpeciesStroke } from '../../../web/playground/state/splat-strokes.js';
import { type GrassOptions, HeadlessGrass } from '../../../web/src/three.js';
import { createTestAsset, createEditor, schema } from './fixture.js';

/** Returns an editor whose look has `layerCount` layers of uniform grass that is 0.5 m tall. */
async function createUniformEditor(layerCount = 1) {
  const fixture = await createEditor();
  const { editor, paintCircle } = fixture;
  const layers = Array.from({ length: layerCount }, () => ({ form: 'blades', height: 0.5, growth: { height: 0 } }));
  editor.commit(importLook(editor.document, schema.readLook({ field: { growth: 1 }, layers }), 'uniform'));
  const paintSpecies = (layerIndex: number, isErasing: boolean, x: number) => {
    const { document, operation } = beginSpeciesStroke(editor.document, schema, layerIndex, isErasing);
    paintCircle(operation, x, document);
  };
  return { ...fixture, paintSpecies };
}

test('painted density and cuts are undone and redone', async () => {
  const { editor, paintCircle, queryGrass } = await createUniformEditor();
  const initial = queryGrass(10);
  paintCircle({ kind: 'remove' }, 0);
  paintCircle({ kind: 'cut', heightM: 0.2 }, 10);
  expect(queryGrass(10).height).toBeCloseTo(0.2, 1);
  editor.undo();
  expect([queryGrass(0).density, queryGrass(10).height]).toEqual([0, initial.height]);
  editor.undo();
  expect(queryGrass(0).density).toBeGreaterThan(0);
  editor.redo();
  expect(queryGrass(0).density).toBe(0);
});

test.each([
  ['adding', false, [true, true, false]],
  ['erasing', true, [false, false, true]],
])('%s a species changes where it grows, and undo restores the layer', async (_, isErasing, expectedGrowth) => {
  const { grass, editor, paintSpecies, queryGrass } = await createUniformEditor();
  const listGrowth = () => [0, 10, 20].map((x) => queryGrass(x).density > 0);
  paintSpecies(0, isErasing, 0);
  listGrowth();
  paintSpecies(0, isErasing, 10);
  expect(listGrowth()).toEqual(expectedGrowth);
  editor.undo();
  editor.undo();
  expect([grass.get('layers.0.rules.splat'), listGrowth()]).toEqual(['none', [true, true, true]]);
});

test('painted height applies only under the brush, can be raised again, and leaves the species their channels', async () => {
  const { grass, editor, paintCircle, paintSpecies, queryGrass } = await createUniformEditor();
  const paintHeight = (heightScale: number, x: number) => {
    const { document, operation } = beginHeightStroke(editor.document, schema, heightScale);
    paintCircle(operation, x, document);
  };
  const fullHeight = queryGrass(0).height;
  paintHeight(0.3, 0);
  expect(queryGrass(0).height / fullHeight).toBeCloseTo(0.3, 1);
  paintHeight(0.8, 0);
  paintSpecies(0, true, 20);
  expect(queryGrass(0).height / fullHeight).toBeCloseTo(0.8, 1);
  expect(queryGrass(10).height / fullHeight).toBeCloseTo(1, 1);
  expect([grass.get('paint.height'), grass.get('layers.0.rules.splat')]).toEqual(['a', 'r']);
});

test('four species get their own channels, and a fifth is rejected', async () => {
  const { paintSpecies, queryGrass } = await createUniformEditor(5);
  for (const layerIndex of [0, 1, 2, 3]) paintSpecies(layerIndex, false, 10 * layerIndex);
  expect(queryGrass(30).density).toBeCloseTo(2 * queryGrass(50).density, 0);
  expect(() => paintSpecies(4, false, 0)).toThrow(/all 4 splat channels are in use/);
});

test('a mask and a splat map apply until their import is undone', async () => {
  const { editor, setValues, queryGrass } = await createUniformEditor();
  const listGrowth = () => [-299, 299].map((x) => queryGrass(x).density > 50);
  editor.commit(importAsset(editor.document, createTestAsset('mask', 'paths')));
  expect(listGrowth()).toEqual([false, true]);
  editor.undo();
  expect(listGrowth()).toEqual([true, true]);
  editor.commit(importAsset(editor.document, createTestAsset('splat', 'species')));
  setValues({ 'rules.splat': 'g' }, 0);
  expect(listGrowth()).toEqual([true, false]);
});

test('a look keeps the name of a missing asset, and uses the asset once it is imported', async () => {
  const { grass, editor, synchronizer } = await createEditor();
  const look = schema.readLook({ layers: [{ form: 'props', mesh: { name: 'birch' } }] });
  editor.commit(importLook(editor.document, look, 'forest'));
  expect(synchronizer.missingAssetNames).toEqual(['birch']);
  editor.commit(importAsset(editor.document, createTestAsset('mesh', 'birch')));
  expect([synchronizer.missingAssetNames, grass.getLook().layers]).toMatchObject([[], [{ mesh: { name: 'birch' } }]]);
  editor.commit(importAsset(editor.document, createTestAsset('atlas', 'reeds')));
  expect(grass.get('layers.1.atlas.name')).toBe('reeds');
  editor.undo();
  editor.undo();
  expect(synchronizer.missingAssetNames).toEqual(['birch']);
});

test('a file takes the path that the look gives it, and never a built-in name', async () => {
  const { editor } = await createEditor();
  const look = schema.readLook({ layers: [{ form: 'cards', atlas: { name: 'art/reeds.png', columns: 2, rows: 1 } }] });
  const sheet = createAsset(look, schema, 'atlas', [new File([], 'reeds.png')]);
  expect(sheet).toMatchObject({ name: 'art/reeds.png', grid: { columns: 2, rows: 1 } });
  expect(formatSnippet(importAsset(importLook(editor.document, look, 'mine'), sheet))).toMatch(
    /reeds\.png'\), columns: 2, rows: 1/,
  );
  expect(createAsset(look, schema, 'mesh', [new File([], 'rock.glb')]).name).toBe('imported rock');
});

test("the archive's snippet recreates the painted field", async () => {
  const { grass, editor, synchronizer, setValues, paintCircle, paintSpecies, queryGrass } = await createUniformEditor();
  setValues({ name: '`${a}` \'"\n' }, 0);
  paintSpecies(0, true, 0);
  paintCircle({ kind: 'cut', heightM: 0.2 }, 10);
  const files = unzipSync(
    await createArchive(editor.document, grass.edits.save(), synchronizer.painting.splatMap?.data),
  );

  const create = async (_: unknown, options: GrassOptions) =>
    Object.assign(await HeadlessGrass.create(options), { patchTerrain: () => undefined });
  const fetchFile = (path: string) => new Response(files[path].slice());
  const body = strFromU8(files['grass.js']).replace(/^import .*/gm, '');
  const runSnippet = runInThisContext(
    `async (Grass, fetch, heightAt = () => 0, scene = new Set(), ground = {}, renderer) => { ${body} return grass; }`,
  ) as (...values: unknown[]) => Promise<HeadlessGrass>;
  const copy = await runSnippet({ create }, fetchFile);
  copy.update(null, 0);
  expect(copy.getLook()).toEqual(grass.getLook());
  for (const x of [0, 10, 20]) expect(copy.grassAt(x, 0)).toEqual(queryGrass(x));
});
