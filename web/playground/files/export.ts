// Formats a document for use in a project: a look file, a snippet, and an archive of the files that the snippet loads.

import { MAP_AREA, SPLAT_SIZE_TEXELS } from '../field/splat-map.js';
import { type Asset, type EditorDocument, getLook } from '../state/document.js';
import { exportLook, type LookState } from '../state/look-state.js';

const INDENT = '  ';

/** Returns JSON with one line for each group of parameters. */
export function formatLookFile(look: LookState): string {
  const formatInline = (value: unknown) => JSON.stringify(value, null, 1).replace(/\n */g, ' ');
  const formatBlock = (lines: string[], [open, close]: string) =>
    lines.length > 0 ? `${open}\n${lines.join(',\n').replace(/^/gm, INDENT)}\n${close}` : open + close;
  const formatObject = (object: object): string =>
    formatBlock(
      Object.entries(object).map(
        ([key, value]) =>
          `"${key}": ${key === 'layers' ? formatBlock((value as object[]).map(formatObject), '[]') : formatInline(value)}`,
      ),
      '{}',
    );
  return formatObject(exportLook(look));
}

/** Returns the mask, and the meshes and atlases that the selected look names, with their paths in the archive. */
function listExportedAssets(document: EditorDocument): (Asset & { paths: string[] })[] {
  const { layers } = getLook(document);
  return [...document.assets.values()]
    .filter(({ kind, name }) => kind === 'mask' || layers.some(({ values }) => values[`${kind}.name`] === name))
    .map((asset, assetIndex) => ({
      ...asset,
      // The indices keep the paths distinct after the replacement.
      paths: asset.files.map((file, index) => `grass/${assetIndex}-${index}-${file.name.replace(/[^\w.-]/g, '_')}`),
    }));
}

const hasEdits = ({ segments }: EditorDocument) => segments.some(({ kind }) => kind !== 'splat');
const hasSplatMap = ({ assets, segments }: EditorDocument) =>
  assets.has('splat') || segments.some(({ kind }) => kind === 'splat');

/** Whether the snippet loads files, which only the archive holds. */
export function needsArchive(document: EditorDocument): boolean {
  return hasEdits(document) || hasSplatMap(document) || listExportedAssets(document).length > 0;
}

/** Returns JavaScript that creates the document's grass. It assumes `renderer`, `scene`, `ground` and `heightAt`. */
export function formatSnippet(document: EditorDocument): string {
  const assets = listExportedAssets(document);
  const formatMembers = (kind: string, formatValue: (paths: string[], grid: Asset['grid']) => string) =>
    assets
      .filter((asset) => asset.kind === kind)
      .map(
        ({ name, paths, grid }) =>
          `[${JSON.stringify(name)}]: ${formatValue(
            paths.map((path) => `'${path}'`),
            grid,
          )}`,
      )
      .join(', ');
  const meshes = formatMembers('mesh', ([path]) => `(await new GLTFLoader().loadAsync(${path})).scene`);
  const atlases = formatMembers('atlas', (paths, grid) =>
    grid
      ? `{ image: await loadImage(${paths[0]}), columns: ${grid.columns}, rows: ${grid.rows} }`
      : `{ cutouts: await Promise.all([${paths.join(', ')}].map(loadImage)) }`,
  );
  const maskPath = assets.find(({ kind }) => kind === 'mask')?.paths[0];
  const splatSize = `columns: ${SPLAT_SIZE_TEXELS}, rows: ${SPLAT_SIZE_TEXELS}`;
  const formatLines = (...lines: (string | false | undefined)[]) => lines.filter(Boolean).join('\n');
  const options = formatLines(
    'look,',
    'heightAt,',
    meshes && `meshes: { ${meshes} },`,
    atlases && `atlases: { ${atlases} },`,
    maskPath && `maskMap: { texture: await new TextureLoader().loadAsync('${maskPath}'), area },`,
    hasSplatMap(document) && `splatMap: { data: await loadBytes('grass/splat.bin'), ${splatSize}, area },`,
  );
  const imports = formatLines(
    "import { Grass } from 'sward/three'; // or 'sward/three-webgl'",
    maskPath && "import { TextureLoader } from 'three';",
    meshes && "import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';",
  );
  const declarations = formatLines(
    `const look = ${formatLookFile(getLook(document))};`,
    (maskPath || hasSplatMap(document)) && `const area = ${JSON.stringify(MAP_AREA)};`,
    atlases && 'const loadImage = async (url) => createImageBitmap(await (await fetch(url)).blob());',
    (hasEdits(document) || hasSplatMap(document)) &&
      'const loadBytes = async (url) => new Uint8Array(await (await fetch(url)).arrayBuffer());',
  );
  const statements = formatLines(
    `const grass = await Grass.create(renderer, {\n${options.replace(/^/gm, INDENT)}\n});`,
    hasEdits(document) && "grass.edits.load(await loadBytes('grass/edits.bin'));",
    'grass.patchTerrain(ground.material);',
    'scene.add(grass);',
    '// Before each render: grass.update(camera);',
  );
  return `${imports}\n\n${declarations}\n\n${statements}\n`;
}

/** Returns a zip file. `edits` is the result of `grass.edits.save()`, and `splatData` the painted splat map. */
export async function createArchive(
  document: EditorDocument,
  edits: Uint8Array,
  splatData?: Uint8ClampedArray,
): Promise<Uint8Array<ArrayBuffer>> {
  const { strToU8, zipSync } = await import('three/addons/libs/fflate.module.js');
  const entries: Record<string, Uint8Array> = {
    'grass.js': strToU8(formatSnippet(document)),
    'grass/look.json': strToU8(`${formatLookFile(getLook(document))}\n`),
  };
  if (hasEdits(document)) entries['grass/edits.bin'] = edits;
  if (splatData) entries['grass/splat.bin'] = new Uint8Array(splatData.buffer);
  for (const { files, paths } of listExportedAssets(document))
    for (const [index, file] of files.entries()) entries[paths[index]] = new Uint8Array(await file.arrayBuffer());
  return new Uint8Array(zipSync(entries));
}
