// Editing and exporting looks, under Node.

import { expect, test } from 'vitest';
import { formatLookFile } from '../../../web/playground/files/export.js';
import { importLook, resetLook } from '../../../web/playground/state/document.js';
import { appendLayer, exportLook } from '../../../web/playground/state/look-state.js';
import { searchParameters } from '../../../web/playground/ui/parameter-search.js';
import { createSliderScale } from '../../../web/playground/ui/slider-scale.js';
import { createEditor, schema } from './fixture.js';

test('the exported file of each preset loads as that preset', async () => {
  const { grass } = await createEditor();
  expect([...schema.presets.keys()]).toEqual(grass.presets);
  for (const [name, look] of schema.presets) {
    grass.setLook(name);
    const expected = grass.getLook();
    grass.setLook(formatLookFile(look));
    expect(grass.getLook(), name).toEqual(expected);
  }
});

test('an export has only the values that differ from the defaults', async () => {
  const { grass, editor, setValues } = await createEditor();
  grass.setLook({ wind: { strength: 2 }, layers: [{ form: 'tufts', height: 0.9 }] });
  editor.commit(importLook(editor.document, schema.readLook(grass.getLook()), 'mine'));
  expect(exportLook(editor.look)).toEqual({
    version: 1,
    wind: { strength: 2 },
    layers: [{ form: 'tufts', height: 0.9 }],
  });
  setValues({ height: schema.getDefault('height', 'tufts') }, 0);
  expect(exportLook(editor.look).layers).toEqual([{ form: 'tufts' }]);
});

test('a gesture is one undo step, and a new change clears the redo steps', async () => {
  const { grass, editor, setValues } = await createEditor();
  const initialHeight = grass.get('layers.0.height');
  for (const height of [1, 1.1, 1.2]) setValues({ height }, 0, 'first drag');
  setValues({ height: 2 }, 0, 'second drag');
  editor.undo();
  expect(grass.get('layers.0.height')).toBe(1.2);
  editor.undo();
  expect([grass.get('layers.0.height'), editor.canUndo]).toEqual([initialHeight, false]);
  editor.redo();
  expect([grass.get('layers.0.height'), editor.canRedo]).toEqual([1.2, true]);
  setValues({ height: 3 }, 0);
  expect(editor.canRedo).toBe(false);
});

test('a rejected value changes neither the document nor the history', async () => {
  const { editor, setValues } = await createEditor();
  const { document } = editor;
  expect(() => setValues({ height: -1 }, 0)).toThrow(/layers\.0\.height.*-1/);
  expect(editor.document).toBe(document);
  expect(editor.canUndo).toBe(false);
});

test('each preset keeps its changes while another is selected, and reverting can be undone', async () => {
  const { grass, editor, setValues, selectLook } = await createEditor();
  setValues({ 'wind.strength': 2.5 });
  selectLook('wheat');
  expect(grass.get('wind.strength')).not.toBe(2.5);
  selectLook('meadow');
  expect(grass.get('wind.strength')).toBe(2.5);
  editor.commit(resetLook(editor.document, schema.presets));
  expect(editor.look).toBe(schema.presets.get('meadow'));
  editor.undo();
  expect(grass.get('wind.strength')).toBe(2.5);
});

test('a change of form keeps the shared values, and the others return with their form', async () => {
  const { grass, editor, setValues } = await createEditor();
  setValues({ density: 900, height: 0.7, 'clump.dome': 0.9, 'colour.tip': '#ff0000', 'rules.slope': [0, 20] }, 0);
  const [blades] = grass.getLook().layers;
  setValues({ form: 'tufts' }, 0);
  const tuftDensity = schema.getDefault('density', 'tufts');
  expect(grass.getLook().layers[0]).toMatchObject({ density: tuftDensity, height: 0.7, colour: { tip: [1, 0, 0] } });
  for (const form of ['cards', 'props']) setValues({ form }, 0);
  setValues({ 'rules.slope': [0, 10], height: 9 }, 0);
  setValues({ form: 'blades' }, 0);
  expect(grass.getLook().layers[0]).toEqual({ ...blades, rules: { ...blades.rules, slope: [0, 10] } });
  expect(JSON.stringify(exportLook(editor.look))).not.toContain('props');
});

test('an imported look replaces none, whatever its name is', async () => {
  const { editor } = await createEditor();
  const look = appendLayer({ values: {}, layers: [] }, 'cards', { height: 3 });
  editor.commit(importLook(editor.document, look, 'meadow'));
  editor.commit(importLook(editor.document, look, 'duplicate'));
  expect(editor.document.lookName).toBe('meadow 2');
  expect(editor.document.looks.get('meadow')).toBe(schema.presets.get('meadow'));
});

test.each([
  [null, /must be a JSON object, got null/],
  ['wheat', /must be a JSON object, got "wheat"/],
  [{ version: 99 }, /version 99/],
  [{ layers: [{ form: 'blades', hieght: 1 }] }, /hieght/],
  [{ layers: [{ form: 'blades', mesh: { name: 'birch' } }] }, /mesh/],
  [{ layers: [{ form: 'props', mesh: { name: 'x'.repeat(300) } }] }, /mesh\.name/],
])('invalid look %# is rejected with its cause', (file, expectedMessage) => {
  expect(() => schema.readLook(file)).toThrow(expectedMessage);
});

test('the search finds every parameter by name, and others by description', () => {
  for (const parameter of schema.parameters)
    expect(searchParameters(schema.parameters, parameter.name)).toContain(parameter);
  const findNames = (query: string) => searchParameters(schema.parameters, query).map(({ name }) => name);
  expect(findNames('Tip Color')[0]).toBe('colour.tip');
  expect(findNames('draw distance')).toContain('reach');
  expect(findNames('wind.').every((name) => name.startsWith('wind.'))).toBe(true);
});

test('each slider covers its range, and resolves 10 % around a positive default', () => {
  for (const parameter of schema.parameters.filter(({ type }) => type === 'number')) {
    const value = schema.getDefault(parameter.name, parameter.forms[0]) as number;
    const scale = createSliderScale(parameter, value);
    expect(scale.getValue(0), parameter.name).toBeCloseTo(parameter.min, 2);
    expect(scale.getValue(1) / parameter.max, parameter.name).toBeCloseTo(1, 2);
    if (value >= 0.05)
      expect(scale.getPosition(1.1 * value) - scale.getPosition(value), parameter.name).toBeGreaterThan(0.002);
  }
});
