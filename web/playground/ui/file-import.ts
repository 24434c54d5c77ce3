// Imports the files that the user drops or selects.

import { createAsset, getFileStem, importAsset, listAssetKinds } from '../files/asset-import.js';
import type { AssetLoader } from '../files/asset-loader.js';
import { type AssetKind, importLook } from '../state/document.js';
import type { Editor } from '../state/editor.js';
import type { LookSchema } from '../state/look-schema.js';
import { createElement, getElement, replaceChildren } from './dom.js';
import { runAndReportError, showError } from './notices.js';

export const ASSET_KIND_LABELS: Record<AssetKind, { title: string; description: string }> = {
  mesh: { title: 'Prop', description: 'Scattered by a layer, as rocks or trees are' },
  ground: { title: 'Ground', description: 'Replaces the landscape' },
  atlas: { title: 'Cutouts', description: 'Plants on a transparent background, for a layer of tufts' },
  mask: { title: 'Mask', description: 'Grass grows where it is white' },
  splat: { title: 'Splat map', description: 'Each channel holds the weight of a species' },
  heightmap: { title: 'Heightmap', description: 'Replaces the hills' },
};

const isLookFile = (file: File) => /\.json$/i.test(file.name);
const formatFileNames = (files: readonly File[]) => files.map(({ name }) => name).join(', ');

/** Asks which of `kinds` the files are. Resolves to undefined if the user cancels. */
function promptForKind(files: readonly File[], kinds: AssetKind[]): Promise<AssetKind | undefined> {
  const dialog = getElement<HTMLDialogElement>('import-dialog');
  getElement('import-names').textContent = formatFileNames(files);
  const createKindButton = (kind: AssetKind) => {
    const { title, description } = ASSET_KIND_LABELS[kind];
    return createElement('button', { value: kind }, createElement('strong', {}, title), description);
  };
  replaceChildren(getElement('import-kinds'), ...kinds.map(createKindButton));
  dialog.returnValue = '';
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(kinds.find((kind) => kind === dialog.returnValue))));
}

export function installFileImport(editor: Editor, schema: LookSchema, loader: AssetLoader): void {
  const importLookFile = async (file: File) => {
    const text = await file.text();
    let contents: unknown;
    try {
      contents = JSON.parse(text);
    } catch (cause) {
      throw new Error(`the file is not valid JSON: ${(cause as Error).message}`, { cause });
    }
    editor.commit(importLook(editor.document, schema.readLook(contents), getFileStem(file)));
  };
  const importAssetFiles = async (files: File[], kind: AssetKind) => {
    // The copies stay readable after the originals change on disk.
    const copies = await Promise.all(files.map(async (file) => new File([await file.arrayBuffer()], file.name)));
    const asset = createAsset(editor.look, schema, kind, copies);
    await loader.loadAsset(asset);
    editor.commit(importAsset(editor.document, asset));
  };
  /** Images that are dropped together may be the cutouts of one atlas. Any other file is a separate asset. */
  const importFiles = async (files: File[]) => {
    for (const file of files.filter(isLookFile)) await runAndReportError(() => importLookFile(file), file.name);
    const remainingFiles = files.filter((file) => !isLookFile(file));
    while (remainingFiles.length > 0) {
      const [file] = remainingFiles;
      const kinds = listAssetKinds(file);
      if (kinds.length === 0)
        showError('expected a look (.json), a model (.glb), an image or a .raw or .r16 heightmap', file.name);
      const kind = kinds.length > 1 ? await promptForKind([file], kinds) : kinds.at(0);
      const group = kind === 'atlas' ? remainingFiles.filter((other) => listAssetKinds(other).includes(kind)) : [file];
      for (const member of group) remainingFiles.splice(remainingFiles.indexOf(member), 1);
      if (kind) await runAndReportError(() => importAssetFiles(group, kind), formatFileNames(group));
    }
  };
  let pendingImport = Promise.resolve();
  const enqueueFiles = (fileList?: FileList | null) => {
    const files = [...(fileList ?? [])];
    pendingImport = pendingImport.then(() => importFiles(files));
  };

  const input = getElement<HTMLInputElement>('file');
  getElement('open').onclick = () => input.click();
  input.onchange = () => {
    enqueueFiles(input.files);
    input.value = '';
  };
  for (const type of ['dragover', 'dragleave', 'drop'] as const) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      document.body.classList.toggle('dropping', type === 'dragover');
      if (type === 'drop') enqueueFiles(event.dataTransfer.files);
    });
  }
}
