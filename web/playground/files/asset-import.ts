// The changes that importing a file makes to the document.

import { addAsset, type Asset, type AssetKind, type EditorDocument, getLook, setLook } from '../state/document.js';
import { type LookSchema, MAX_TEXT_BYTES } from '../state/look-schema.js';
import { appendLayer, type LookState, type Values } from '../state/look-state.js';

const IMPORTED_PROP_VALUES: Values = { density: 0.02, height: 1.5 };
const IMPORTED_TUFT_VALUES: Values = { density: 1, height: 0.8, width: 0.8, 'tuft.cards': 2, 'atlas.colour': 1 };

/** Returns the file's name without its extension, truncated to fit a look. */
export function getFileStem(file: File): string {
  const name = file.name.replace(/(?<=.)\.[^.]*$/, '');
  return name.slice(0, new TextEncoder().encodeInto(name, new Uint8Array(MAX_TEXT_BYTES)).read);
}

/** Returns the kinds of asset that a file can be, by its extension or media type. */
export function listAssetKinds(file: File): AssetKind[] {
  if (/\.glb$/i.test(file.name)) return ['mesh', 'ground'];
  if (/\.(raw|r16)$/i.test(file.name)) return ['heightmap'];
  const isImage = file.type.startsWith('image/') || /\.(png|jpe?g|webp|avif)$/i.test(file.name);
  return isImage ? ['atlas', 'mask', 'splat', 'heightmap'] : [];
}

/** Names an asset. A look may refer to the file by its path, as on the command line; an image is then a grid of cells. */
export function createAsset(look: LookState, schema: LookSchema, kind: AssetKind, files: readonly File[]): Asset {
  const parameterName = `${kind}.name`;
  const layerIndex = look.layers.findIndex(
    ({ values }) => String(values[parameterName]).split(/[/\\]/).at(-1) === files[0].name,
  );
  if (layerIndex >= 0 && files.length === 1) {
    const getValue = (name: string) => schema.getValue(look, name, layerIndex);
    const grid =
      kind === 'atlas'
        ? { columns: Number(getValue('atlas.columns')), rows: Number(getValue('atlas.rows')) }
        : undefined;
    return { kind, name: String(getValue(parameterName)), files, grid };
  }
  // An asset with a built-in name would replace the built-in one in every look.
  const stem = getFileStem(files[0]);
  const isBuiltIn = schema.parameters.some(({ name, choices }) => name === parameterName && choices.includes(stem));
  return { kind, name: isBuiltIn ? `imported ${stem}` : stem, files };
}

/** Adds `asset`. A mesh or an atlas that no layer of the selected look names gets a new layer. */
export function importAsset(document: EditorDocument, asset: Asset): EditorDocument {
  const { kind, name, files } = asset;
  const look = getLook(document);
  const result = addAsset(document, asset);
  if (kind !== 'mesh' && kind !== 'atlas') return result;
  if (look.layers.some(({ values }) => values[`${kind}.name`] === name)) return result;
  if (kind === 'mesh')
    return setLook(result, appendLayer(look, 'props', { ...IMPORTED_PROP_VALUES, name, 'mesh.name': name }));
  const cells = [0, files.length - 1];
  const values = { ...IMPORTED_TUFT_VALUES, name, 'atlas.name': name, 'cells.green': cells, 'cells.dry': cells };
  return setLook(result, appendLayer(look, 'tufts', values));
}
