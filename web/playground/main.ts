// Entry point of the editor: connects the document to the viewport and the panels.

import { HeadlessGrass } from 'sward/three';
import { FieldSynchronizer } from './field/field-synchronizer.js';
import { AssetLoader } from './files/asset-loader.js';
import { createDocument } from './state/document.js';
import { Editor } from './state/editor.js';
import { LookSchema } from './state/look-schema.js';
import { ToolController } from './tools/tool-controller.js';
import { getElement } from './ui/dom.js';
import { installExportPanel } from './ui/export-panel.js';
import { installFileImport } from './ui/file-import.js';
import { installLookList } from './ui/look-list.js';
import { LookPanel } from './ui/look-panel.js';
import { runAndReportError, showError } from './ui/notices.js';
import { installScenePanel } from './ui/scene-panel.js';
import { startAutosave, startOpeningLinks } from './ui/session.js';
import { StatsDisplay } from './ui/stats.js';
import { installHistoryControls, installToolbar } from './ui/toolbar.js';
import { Viewport } from './viewport.js';

async function main(): Promise<void> {
  const [viewport, validator] = await Promise.all([Viewport.create(getElement('viewport')), HeadlessGrass.create()]);
  const { grass } = viewport;
  const schema = new LookSchema(validator);
  const loader = new AssetLoader();
  const synchronizer = new FieldSynchronizer(grass, schema, loader, viewport.setTerrain);
  const editor = new Editor(createDocument(schema.presets), synchronizer.applyDocument);
  await runAndReportError(() => startAutosave(editor, schema, loader), 'Autosave is unavailable, so export your work');
  await startOpeningLinks(editor, schema);

  const lookPanel = new LookPanel(editor, schema);
  const tools = new ToolController(viewport, editor, schema, () => lookPanel.layerIndex);
  installLookList(editor, schema);
  installToolbar(tools);
  installHistoryControls(editor);
  installFileImport(editor, schema, loader);
  installScenePanel(editor, viewport);
  installExportPanel(editor, grass, synchronizer.painting);
  editor.subscribe(() => {
    const names = synchronizer.missingAssetNames.map((name) => `“${name}”`).join(', ');
    getElement('missing-assets').textContent =
      names && `Built-in assets replace ${names} until you import files with those names.`;
  });
  document.body.classList.remove('loading');

  const statsDisplay = new StatsDisplay(grass);
  await viewport.start(
    (deltaSeconds) => void runAndReportError(() => tools.update(deltaSeconds)),
    () => void statsDisplay.recordFrame(),
  );
}

// An error in the frame loop has no other handler.
addEventListener('error', ({ message, error }) => showError(error ?? message));
void runAndReportError(main, 'The editor cannot start');
