// The link, the snippet and the downloads.

import type { Grass } from 'sward/three';
import type { Painting } from '../field/painting.js';
import { createArchive, formatLookFile, formatSnippet, needsArchive } from '../files/export.js';
import type { Editor } from '../state/editor.js';
import { createLink } from '../state/link.js';
import { downloadFile, getElement } from './dom.js';
import { runAndReportError, showStatus } from './notices.js';

/** Copies the text of `field`. It stays selected, for a manual copy where the clipboard is unavailable. */
async function copyText(field: HTMLInputElement | HTMLTextAreaElement, name: string): Promise<void> {
  field.select();
  try {
    await navigator.clipboard.writeText(field.value);
    showStatus(`Copied the ${name}.`);
  } catch {
    showStatus(`The browser denied access to the clipboard. Copy the selected ${name}.`);
  }
}

export function installExportPanel(editor: Editor, grass: Grass, painting: Painting): void {
  const [linkField, snippetField] = [getElement<HTMLInputElement>('link'), getElement<HTMLTextAreaElement>('snippet')];
  const tab = getElement<HTMLInputElement>('export-tab');
  const refresh = async () => {
    if (!tab.checked) return;
    const { look } = editor;
    snippetField.value = formatSnippet(editor.document);
    getElement('archive').hidden = !needsArchive(editor.document);
    const link = await createLink(location.href, look);
    if (look === editor.look) linkField.value = link;
  };
  tab.onchange = refresh;
  editor.subscribe(() => void refresh());

  const actions = {
    'copy-link': () => copyText(linkField, 'link'),
    'copy-snippet': () => copyText(snippetField, 'snippet'),
    'download-look': () => downloadFile(`${editor.document.lookName}.json`, `${formatLookFile(editor.look)}\n`),
    'download-archive': async () =>
      downloadFile(
        `${editor.document.lookName}.zip`,
        await createArchive(editor.document, grass.edits.save(), painting.splatMap?.data),
      ),
  };
  for (const [id, action] of Object.entries(actions)) getElement(id).onclick = () => void runAndReportError(action);
}
