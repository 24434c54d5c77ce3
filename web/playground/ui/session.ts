// Connects the editor to the browser's storage and to the page's URL, and reports their errors.

import type { AssetLoader } from '../files/asset-loader.js';
import { Autosave, type UnreadableRecord } from '../state/autosave.js';
import type { Editor } from '../state/editor.js';
import { openIndexedDbStore } from '../state/indexed-db-store.js';
import { readLink } from '../state/link.js';
import type { LookSchema } from '../state/look-schema.js';
import { downloadFile, getElement } from './dom.js';
import { createButton } from './inputs.js';
import { runAndReportError, showError } from './notices.js';

/** The minimum time between writes during a drag. */
const SAVE_INTERVAL_MS = 250;

function reportUnreadableRecord({ key, value, error }: UnreadableRecord, autosave: Autosave): void {
  const { look = value, files } = Object(value) as { look?: unknown; files?: unknown };
  const download = async () => {
    if (Array.isArray(files)) for (const file of files as File[]) downloadFile(file.name, file);
    else downloadFile('autosave.json', JSON.stringify(look, null, 2));
    await autosave.discard(key);
  };
  showError(error, `The autosaved “${key}” cannot be opened`, createButton('Download and remove', download));
}

export async function startAutosave(editor: Editor, schema: LookSchema, loader: AssetLoader): Promise<void> {
  const status = getElement('save-status');
  status.textContent = 'Not saved';
  const autosave = new Autosave(await openIndexedDbStore(), editor, schema);
  for (const record of await autosave.restore(loader.loadAsset)) reportUnreadableRecord(record, autosave);

  let timer: ReturnType<typeof setTimeout> | undefined;
  const save = async () => {
    clearTimeout(timer);
    timer = undefined;
    try {
      await autosave.save();
      if (!timer) status.textContent = 'Saved';
    } catch (error) {
      status.textContent = 'Not saved';
      showError(error, 'The autosave failed, so export your work');
    }
  };
  editor.subscribe(() => {
    status.textContent = 'Saving…';
    timer ??= setTimeout(() => void save(), SAVE_INTERVAL_MS);
  });
  document.addEventListener('visibilitychange', () => void save());
}

/** Opens the look of the page's URL, now and whenever its fragment changes. */
export async function startOpeningLinks(editor: Editor, schema: LookSchema): Promise<void> {
  const openLink = async () => {
    const change = await readLink(location.href, schema);
    if (!change) return;
    editor.commit(change(editor.document));
    // Otherwise a reload would select the link's look again, in place of the user's changes to it.
    history.replaceState(null, '', location.pathname);
  };
  const openLinkAndReportError = () => runAndReportError(openLink, 'The link cannot be opened');
  addEventListener('hashchange', () => void openLinkAndReportError());
  await openLinkAndReportError();
}
