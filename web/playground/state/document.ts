// Everything that the user has made. Documents are immutable, so undo steps share what they have in common.

import { exportLook, isEqualJson, type LookState } from './look-state.js';

export type GroundPoint = { readonly x: number; readonly z: number };

export type PaintOperation =
  | { readonly kind: 'plant' | 'remove' | 'restore' }
  | { readonly kind: 'cut'; readonly heightM: number }
  | { readonly kind: 'tint'; readonly color: string }
  /** Blends a channel of the splat map towards `weight`. With `fillsChannel`, the channel is first set to 1 everywhere. */
  | {
      readonly kind: 'splat';
      readonly target: 'species' | 'height';
      readonly channel: number;
      readonly weight: number;
      readonly fillsChannel?: boolean;
    };

/** A straight part of a brush stroke. */
export type Segment = PaintOperation & {
  readonly from: GroundPoint;
  readonly to: GroundPoint;
  readonly radiusM: number;
  readonly strength: number;
};

export type AssetKind = 'mesh' | 'atlas' | 'mask' | 'splat' | 'heightmap' | 'ground';

/** Imported files. Only an atlas has more than one. */
export interface Asset {
  readonly kind: AssetKind;
  readonly name: string;
  readonly files: readonly File[];
  /** The layout of an atlas whose one file is a grid of cells. Without it, each file is a cutout. */
  readonly grid?: { readonly columns: number; readonly rows: number };
}

export interface EditorDocument {
  /** The presets, each with the user's changes, and the imported looks. */
  readonly looks: ReadonlyMap<string, LookState>;
  readonly lookName: string;
  readonly segments: readonly Segment[];
  /** By getAssetKey(). */
  readonly assets: ReadonlyMap<string, Asset>;
}

export function createDocument(presets: ReadonlyMap<string, LookState>): EditorDocument {
  return { looks: presets, lookName: [...presets.keys()][0], segments: [], assets: new Map() };
}

export function getLook({ looks, lookName }: EditorDocument): LookState {
  const look = looks.get(lookName);
  if (!look) throw new Error(`there is no look "${lookName}"; the looks are ${[...looks.keys()].join(', ')}`);
  return look;
}

export function setLook(document: EditorDocument, look: LookState, lookName = document.lookName): EditorDocument {
  return { ...document, lookName, looks: new Map(document.looks).set(lookName, look) };
}

export const isEqualLook = (first: LookState, second: LookState) => isEqualJson(exportLook(first), exportLook(second));

/** Selects a look that equals `look`, or else adds it under an unused name. No look is replaced. */
export function importLook(document: EditorDocument, look: LookState, name: string): EditorDocument {
  const [equalName] = [...document.looks].find(([, existing]) => isEqualLook(existing, look)) ?? [];
  if (equalName !== undefined) return { ...document, lookName: equalName };
  let unusedName = name;
  for (let suffix = 2; document.looks.has(unusedName); suffix++) unusedName = `${name} ${suffix}`;
  return setLook(document, look, unusedName);
}

/** Restores the selected look if it is a preset, and deletes it otherwise. */
export function resetLook(document: EditorDocument, presets: ReadonlyMap<string, LookState>): EditorDocument {
  const preset = presets.get(document.lookName);
  if (preset) return setLook(document, preset);
  const looks = new Map([...document.looks].filter(([name]) => name !== document.lookName));
  return { ...document, looks, lookName: [...looks.keys()][0] };
}

/** Meshes and atlases are identified by name. A document has one map of each kind, and one source of heights. */
export function getAssetKey({ kind, name }: Pick<Asset, 'kind' | 'name'>): string {
  if (kind === 'mesh' || kind === 'atlas') return `${kind}/${name}`;
  return kind === 'ground' || kind === 'heightmap' ? 'terrain' : kind;
}

export function addAsset(document: EditorDocument, asset: Asset): EditorDocument {
  return { ...document, assets: new Map(document.assets).set(getAssetKey(asset), asset) };
}

export function removeAsset(document: EditorDocument, asset: Asset): EditorDocument {
  return { ...document, assets: new Map([...document.assets].filter(([, existing]) => existing !== asset)) };
}
