// Checks that the C library, through the command line, and the three.js package treat look files identically.

import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { runInPage } from '../support/browser.js';

const VALID_FILES = [
  '{}',
  '{"version": 1.0, "layers": [], "wind": {}}',
  '\uFEFF{\r\n\t"layers": [{"height": 2, "atlas": {"rows": 2.0}, "colour": {}, "form": "cards"}]}\r\n',
  '{"wind": {"gust": [0.25]}, "season": {"snow_tip": "#80ff00"}}',
  '{"layers": [{"form": "blades", "name": "Pré \\"d\'été\\""}, {"form": "props", "rules": {"slope": [5, 2e1]}}]}',
];

const INVALID_FILES = [
  '[]',
  '"meadow"',
  '{"future": 1, "layers": 5, "version": 7}',
  '{"version": "1"}',
  '{"version": 0}',
  '{"wind": {"gust": 1, "strenth": 1}}',
  '{"wnid": {}}',
  '{"größe": 1}',
  '{"a\\nb": 1}',
  `{"${'a'.repeat(200)}": 1}`,
  '{"wind.gust": 1}',
  '{"wind": {"gust": 99}}',
  '{"wind": {"gust": "1"}}',
  '{"wind": {"gust": null}}',
  '{"wind": {"gust": true}}',
  '{"wind": {"gust": {}}}',
  '{"shadow": {"tint": [0, 0, 0, 0, 0]}}',
  '{"shadow": {"tint": [0, 0, "0"]}}',
  '{"shadow": {"tint": [[0], 0, 0]}}',
  '{"layers": {}}',
  '{"layers": null}',
  '{"layers": [5]}',
  '{"layers": [{"form": "blades"}, {"height": 1}]}',
  '{"layers": [{"form": "trees"}]}',
  '{"layers": [{"form": "cards", "fullness": 1}]}',
  '{"layers": [{"form": "blades", "wind": {"speed": 1}}]}',
  JSON.stringify({ layers: Array(17).fill({ form: 'blades' }) }),
  `${'{"a":'.repeat(20)}1${'}'.repeat(20)}`,
];

const directory = mkdtempSync(join(tmpdir(), 'sward-looks-'));
afterAll(() => rmSync(directory, { recursive: true }));

/** Returns the look as the command line writes it back, in compact JSON, or its error without the file name. */
function loadNatively(text: string): { look: string } | { error: string } {
  const program = process.env.SWARD_PROGRAM;
  if (!program) throw new Error('SWARD_PROGRAM must be the path of the built program; CTest sets it');
  writeFileSync(join(directory, 'look.json'), text);
  const { status, stdout, stderr } = spawnSync(program, ['looks', 'look.json'], { cwd: directory, encoding: 'utf8' });
  return status === 0
    ? { look: JSON.stringify(JSON.parse(stdout)) }
    : { error: stderr.replace(/^.*?look\.json: /, '').trim() };
}

const loadInBrowser = (texts: string[]) =>
  runInPage(async ({ createFixture }, looks) => {
    const { grass } = await createFixture({});
    return looks.map((look) => {
      try {
        grass.setLook(look);
        return { look: JSON.stringify(grass.getLook()) };
      } catch (error) {
        return { error: (error as Error).message.replace(/^Sward: /, '') };
      }
    });
  }, texts);

test('C and TypeScript accept the same look files and write them back identically', async () => {
  const expected = VALID_FILES.map(loadNatively);
  expect(expected.filter((result) => 'error' in result)).toEqual([]);
  expect(await loadInBrowser(VALID_FILES)).toEqual(expected);
});

test('C and TypeScript reject the same look files with the same messages', async () => {
  const expected = INVALID_FILES.map(loadNatively);
  expect(expected.filter((result) => 'look' in result)).toEqual([]);
  expect(await loadInBrowser(INVALID_FILES)).toEqual(expected);
});
