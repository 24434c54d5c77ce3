// The settings of the preview, the imported files and the benchmark.

import { type Asset, removeAsset } from '../state/document.js';
import type { Editor } from '../state/editor.js';
import type { Viewport } from '../viewport.js';
import { createElement, getElement, replaceChildren } from './dom.js';
import { ASSET_KIND_LABELS } from './file-import.js';
import { type Binding, bindProperty, createButton, createRow, createSlider } from './inputs.js';
import { runAndReportError } from './notices.js';

function installSettings(editor: Editor, viewport: Viewport): void {
  const { grass, world } = viewport;
  const createSliderRow = (label: string, unit: string, min: number, max: number, binding: Binding<number>) =>
    createRow(label, unit, createSlider(label, { min, max, unit }, binding).element);
  const pathCheckbox = createElement('input', { type: 'checkbox', checked: world.terrain.hasPath, ariaLabel: 'Path' });
  pathCheckbox.onchange = () => {
    world.terrain.hasPath = pathCheckbox.checked;
    world.updatePathVisibility();
    grass.refreshTerrain();
  };
  const heightRangeRow = createSliderRow('Height range', 'm', 0, 300, bindProperty(world.terrain, 'heightRangeM'));
  heightRangeRow.addEventListener('change', () => viewport.rebuildTerrain());
  editor.subscribe(() => (heightRangeRow.hidden = !world.terrain.heightmap));
  replaceChildren(
    getElement('scene-controls'),
    createSliderRow('Sun elevation', 'deg', -8, 90, bindProperty(world.sky, 'elevationDegrees')),
    createSliderRow('Sun azimuth', 'deg', 0, 360, bindProperty(world.sky, 'azimuthDegrees')),
    createSliderRow('Quality', '', 0, 3, bindProperty(grass, 'quality')),
    heightRangeRow,
    createRow('Path', '', pathCheckbox),
  );
  getElement('reset-camera').onclick = () => viewport.resetCamera();
}

function installAssetList(editor: Editor): void {
  const createItem = (title: string, name: string, onRemove: () => void) =>
    createElement(
      'li',
      {},
      createElement('span', {}, createElement('small', {}, `${title} `), name),
      createButton('Remove', onRemove, { className: 'link', ariaLabel: `Remove ${name}` }),
    );
  const createAssetItem = (asset: Asset) =>
    createItem(ASSET_KIND_LABELS[asset.kind].title, asset.name, () =>
      editor.commit(removeAsset(editor.document, asset)),
    );
  editor.subscribe(() => {
    const { assets, segments } = editor.document;
    replaceChildren(
      getElement('assets'),
      ...[...assets.values()].map(createAssetItem),
      segments.length > 0 &&
        createItem('Painted', 'brush strokes', () => editor.commit({ ...editor.document, segments: [] })),
    );
  });
}

function installBenchmark(viewport: Viewport): void {
  const [button, output] = [getElement<HTMLButtonElement>('benchmark'), getElement('benchmark-result')];
  const showBenchmark = async () => {
    const { grassMs, frameMs } = await viewport.runBenchmark();
    const { width, height } = viewport.renderer.domElement;
    const conditions = `${width} × ${height} pixels, quality ${viewport.grass.quality}, ${viewport.backendName}`;
    replaceChildren(
      output,
      createElement('strong', {}, grassMs > 0 ? `${grassMs.toFixed(2)} ms` : 'Too little to measure'),
      ` for the grass, in a frame of ${frameMs.toFixed(2)} ms. ${conditions}.`,
    );
  };
  button.onclick = async () => {
    output.textContent = 'Measuring…';
    // A change during the run would invalidate it.
    document.body.inert = true;
    await runAndReportError(showBenchmark, 'The benchmark failed');
    document.body.inert = false;
    if (output.childElementCount === 0) output.textContent = '';
    button.focus();
  };
}

export function installScenePanel(editor: Editor, viewport: Viewport): void {
  installSettings(editor, viewport);
  installAssetList(editor);
  installBenchmark(viewport);
}
