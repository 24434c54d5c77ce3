// The buttons that select a preset or an imported look.

import { isEqualLook, resetLook } from '../state/document.js';
import type { Editor } from '../state/editor.js';
import type { LookSchema } from '../state/look-schema.js';
import { getElement, replaceChildren, scrollToPressedButton } from './dom.js';
import { createToggle } from './inputs.js';

/** These presets reproduce other methods for benchmarks. */
const BENCHMARK_PRESET_NAMES = ['blades', 'tufts', 'tufts-lod', 'cards'];

export function installLookList(editor: Editor, { presets }: LookSchema): void {
  const resetButton = getElement<HTMLButtonElement>('reset-look');
  resetButton.onclick = () => editor.commit(resetLook(editor.document, presets));
  let previousKey = '';
  editor.subscribe(() => {
    const { looks, lookName } = editor.document;
    const modifiedNames = [...looks.keys()].filter((name) => {
      const [look, preset] = [looks.get(name), presets.get(name)];
      return look !== preset && !(look && preset && isEqualLook(look, preset));
    });
    const key = JSON.stringify([lookName, modifiedNames]);
    if (key === previousKey) return;
    previousKey = key;

    const createLookButton = (name: string) => {
      const selectLook = () => name !== lookName && editor.commit({ ...editor.document, lookName: name });
      const button = createToggle(name, name === lookName, selectLook);
      button.classList.toggle('modified', modifiedNames.includes(name));
      return button;
    };
    const createButtons = (isBenchmark: boolean) =>
      [...looks.keys()].filter((name) => BENCHMARK_PRESET_NAMES.includes(name) === isBenchmark).map(createLookButton);
    replaceChildren(getElement('looks'), ...createButtons(false));
    scrollToPressedButton(getElement('looks'));
    replaceChildren(getElement('benchmark-looks'), ...createButtons(true));
    resetButton.textContent = presets.has(lookName) ? 'Revert' : 'Delete';
    resetButton.disabled = !modifiedNames.includes(lookName);
  });
}
