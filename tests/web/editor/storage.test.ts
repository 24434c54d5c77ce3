// Links and the autosave, under Node.

import { deflateSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { importAsset } from '../../../web/playground/files/asset-import.js';
import { Autosave } from '../../../web/playground/state/autosave.js';
import { resetLook } from '../../../web/playground/state/document.js';
import { createLink, readLink } from '../../../web/playground/state/link.js';
import { createTestAsset, createEditor, schema } from './fixture.js';

const PAGE_URL = 'https://example.test/editor/';

const encodeLink = (json: string) => `${PAGE_URL}#look=${deflateSync(json).toString('base64url')}`;

/** Opens an editor that saves to `records`. */
async function openSession(records: Map<string, unknown>) {
  const fixture = await createEditor();
  const store = {
    isFull: false,
    readAll: () => Promise.resolve(new Map(records)),
    write(changes: ReadonlyMap<string, unknown>) {
      if (store.isFull) return Promise.reject(new Error('quota exceeded'));
      for (const [key, value] of changes) {
        if (value === undefined) records.delete(key);
        else records.set(key, structuredClone(value));
      }
      return Promise.resolve();
    },
  };
  const autosave = new Autosave(store, fixture.editor, schema);
  return { ...fixture, store, autosave, unreadableRecords: await autosave.restore(() => Promise.resolve()) };
}

test("a link opens its look beside the recipient's work", async () => {
  const [sender, recipient] = [await createEditor(), await createEditor()];
  sender.setValues({ name: 'prés <b>&#', height: 1.25 }, 0);
  recipient.setValues({ height: 0.1 }, 0);
  const link = await createLink(`${PAGE_URL}?look=wheat`, sender.editor.look);
  expect(link).toMatch(/^https:\/\/example\.test\/editor\/#look=[\w-]{1,1500}$/);
  recipient.editor.commit((await readLink(link, schema))!(recipient.editor.document));
  expect(recipient.grass.getLook()).toEqual(sender.grass.getLook());
  recipient.selectLook('meadow');
  expect(recipient.grass.get('layers.0.height')).toBe(0.1);
});

test('a link may name a preset, or hold no look', async () => {
  const { editor } = await createEditor();
  expect((await readLink(`${PAGE_URL}?look=wheat`, schema))!(editor.document).lookName).toBe('wheat');
  expect(await readLink(`${PAGE_URL}#section`, schema)).toBeUndefined();
});

test.each([
  ['truncated', encodeLink('{"wind":{"strength":2}}').slice(0, -6), /truncated or corrupt/],
  ['not base64', `${PAGE_URL}#look=<b>`, /truncated or corrupt/],
  ['too long', `${PAGE_URL}#look=${'A'.repeat(70000)}`, /at most 65536 characters, got 70000/],
  ['out of range', encodeLink('{"wind":{"strength":99}}'), /wind\.strength.*99/],
  ['an unknown preset', `${PAGE_URL}?look=tundra`, /no preset "tundra"; the presets are meadow/],
])('a link that is %s is rejected with its cause', async (_, link, expectedMessage) => {
  await expect(readLink(link, schema)).rejects.toThrow(expectedMessage);
});

test('the autosave restores looks, inactive forms, painting and assets', async () => {
  const records = new Map<string, unknown>();
  const first = await openSession(records);
  first.selectLook('lawn');
  first.setValues({ 'clump.dome': 0.9 }, 0);
  first.setValues({ form: 'tufts' }, 0);
  first.editor.commit(importAsset(first.editor.document, createTestAsset('mesh', 'birch')));
  first.paintCircle({ kind: 'remove' }, 0);
  await first.autosave.save();

  const second = await openSession(records);
  expect([second.unreadableRecords, second.editor.canUndo]).toEqual([[], false]);
  expect(second.grass.getLook()).toEqual(first.grass.getLook());
  expect(second.queryGrass(0).density).toBe(0);
  second.setValues({ form: 'blades' }, 0);
  expect(second.grass.get('layers.0.clump.dome')).toBe(0.9);
  second.editor.commit(resetLook(second.editor.document, schema.presets));
  await second.autosave.save();
  expect([...records.keys()].sort()).toEqual(['asset/mesh/birch', 'segments', 'selection']);
});

test('two tabs that edit different looks keep both', async () => {
  const records = new Map<string, unknown>();
  const tabs = [await openSession(records), await openSession(records)];
  tabs[1].selectLook('wheat');
  for (const tab of tabs) {
    tab.setValues({ 'wind.strength': 2.75 });
    await tab.autosave.save();
  }
  const { looks } = (await openSession(records)).editor.document;
  expect(['meadow', 'wheat'].map((name) => looks.get(name)!.values['wind.strength'])).toEqual([2.75, 2.75]);
});

test('unreadable records are reported and kept until they are discarded, and the others are restored', async () => {
  const laterLook = { look: { version: 2 }, inactiveForms: [] };
  const records = new Map<string, unknown>([
    ['look/meadow', laterLook],
    ['look/mine', { look: { wind: { strength: 2 }, layers: [] }, inactiveForms: [] }],
    ['segments', [{ kind: 'burn' }]],
    ['selection', 'mine'],
  ]);
  const { grass, unreadableRecords, autosave, selectLook, setValues } = await openSession(records);
  expect(unreadableRecords.map(({ key, error }) => `${key} ${String(error)}`)).toEqual([
    expect.stringMatching(/^look\/meadow .*version 2/),
    expect.stringMatching(/^segments .*unknown kind "burn"/),
  ]);
  expect(grass.get('wind.strength')).toBe(2);
  selectLook('meadow');
  setValues({ height: 1 }, 0);
  await autosave.save();
  await autosave.discard('segments');
  expect((await openSession(records)).unreadableRecords.map(({ value }) => value)).toEqual([laterLook]);
});

test('the changes of a failed save are written by the next one', async () => {
  const records = new Map<string, unknown>();
  const { store, autosave, setValues } = await openSession(records);
  setValues({ height: 1 }, 0);
  store.isFull = true;
  await expect(autosave.save()).rejects.toThrow('quota exceeded');
  store.isFull = false;
  await autosave.save();
  expect((await openSession(records)).grass.get('layers.0.height')).toBe(1);
});
