// The packed <Grass> component, in React Three Fiber on both of three's renderers.

import { join } from 'node:path';
import { build } from 'esbuild';
import { expect, inject, onTestFinished, test } from 'vitest';
import { openHelpersTab } from '../support/browser.js';
import { REPOSITORY_ROOT } from '../support/project.js';

test('<Grass> picks its entry point, and keeps its field and edits when an inline look changes', async () => {
  const { outputFiles } = await build({
    stdin: {
      contents: "import { exerciseComponent } from './react.js'; Object.assign(window, { exerciseComponent });",
      resolveDir: join(REPOSITORY_ROOT, 'tests/web/page'),
    },
    alias: { 'sward/react': join(inject('projectDirectory'), 'node_modules/sward/dist/react.js') },
    nodePaths: [join(REPOSITORY_ROOT, 'node_modules')],
    external: ['three'],
    jsx: 'automatic',
    tsconfigRaw: {},
    bundle: true,
    format: 'esm',
    write: false,
  });
  const tab = await openHelpersTab();
  onTestFinished(() => tab.page.close());
  await tab.page.addScriptTag({ content: outputFiles[0].text, type: 'module' });
  await tab.page.waitForFunction('window.exerciseComponent !== undefined');
  for (const hasNodeApi of [false, true]) {
    const actual = await tab.page.evaluate(`exerciseComponent(${hasNodeApi})`);
    expect(actual).toEqual({ ground: 2, density: 0, isSameField: true, hasNodeApi, isRecreated: true });
  }
  expect(tab.takeFirstError()).toBeUndefined();
}, 60_000);
