// Applies changed props to a field that already exists, so that its edits and trampling survive a render.

import type { Material, Mesh, Object3D } from 'three';
import type { GrassBase } from '../three/common/grass.js';
import type { GrassRenderer } from '../three/common/grass-renderer.js';
import type { GrassOptions } from '../three/common/options.js';
import type { TerrainOptions } from '../three/common/terrain/options.js';

/** A material, or an object whose meshes' materials are meant. */
export type GroundTarget = Material | Object3D;

/** The options that can change while a field exists. */
export interface FieldProps extends Pick<GrassOptions, 'look' | 'quality' | 'atlases' | 'meshes' | 'bakeMs'> {
  terrain: TerrainOptions;
  ground: readonly GroundTarget[];
}

type AnyFunction = (...args: unknown[]) => unknown;

const isPlain = (value: unknown): value is Record<string, unknown> =>
  Array.isArray(value) || (value instanceof Object && Object.getPrototypeOf(value) === Object.prototype);

const isColor = (value: unknown): value is { toArray(): number[] } => value instanceof Object && 'isColor' in value;

/** A loaded glTF and an image are compared by identity, although they may be plain objects. */
const isContainer = (value: unknown): value is Record<string, unknown> => isPlain(value) && !('scene' in value);

/** Returns a copy of the arrays, plain objects and colors in `value`, which later mutation of those does not affect. */
function createSnapshot(value: unknown): unknown {
  if (isColor(value)) return value.toArray();
  if (!isContainer(value)) return value;
  const entries = Object.entries(value).filter(([, member]) => member !== undefined);
  return Object.fromEntries(entries.map(([key, member]) => [key, createSnapshot(member)]));
}

function areSnapshotsEqual(a: unknown, b: unknown): boolean {
  if (!isContainer(a) || !isContainer(b)) return Object.is(a, b);
  return Object.keys({ ...a, ...b }).every((key) => areSnapshotsEqual(a[key], b[key]));
}

function collectMaterials(targets: readonly GroundTarget[], field: Object3D): Set<Material> {
  const listMaterials = (target: GroundTarget): Material[] => {
    if ('isMaterial' in target) return [target];
    if (target === field) return [];
    return [(target as Partial<Mesh>).material ?? [], ...target.children.map(listMaterials)].flat();
  };
  return new Set(targets.flatMap(listMaterials));
}

export class FieldUpdater {
  readonly #snapshots = new Map<string, unknown>();
  readonly #defaults: { look: string; quality: number; bakeMs: number };
  #terrainFunctions: Record<string, AnyFunction> = {};
  #groundMaterials = new Set<Material>();

  /** `field` must have its default look, quality and `bakeMs`. An omitted prop returns to those. */
  constructor(private readonly field: GrassBase<GrassRenderer>) {
    this.#defaults = { look: field.presets[0], quality: field.quality, bakeMs: field.bakeMs };
  }

  /** Makes only the calls whose arguments differ by value from those of the last successful call. */
  apply({ look, quality, atlases = {}, meshes = {}, bakeMs, terrain, ground }: FieldProps): void {
    const { field } = this;
    for (const [name, source] of Object.entries(atlases))
      this.#callIfChanged(`atlas ${name}`, source, () => field.setAtlas(name, source));
    for (const [name, object] of Object.entries(meshes))
      this.#callIfChanged(`mesh ${name}`, object, () => field.setMesh(name, object));
    this.#callIfChanged('look', look, () => field.setLook(look ?? this.#defaults.look));
    this.#removeAssets('atlas ', atlases, (name) => field.removeAtlas(name));
    this.#removeAssets('mesh ', meshes, (name) => field.removeMesh(name));
    this.#callIfChanged('quality', quality, () => (field.quality = quality ?? this.#defaults.quality));
    this.#callIfChanged('bakeMs', bakeMs, () => (field.bakeMs = bakeMs ?? this.#defaults.bakeMs));
    this.#applyTerrain(terrain);
    this.#applyGround(collectMaterials(ground, field));
  }

  /** Returns whether it called `action`. */
  #callIfChanged(key: string, value: unknown, action: () => unknown): boolean {
    const snapshot = createSnapshot(value);
    if (areSnapshotsEqual(snapshot, this.#snapshots.get(key))) return false;
    action();
    this.#snapshots.set(key, snapshot);
    return true;
  }

  #removeAssets(keyPrefix: string, assets: object, removeAsset: (name: string) => void): void {
    for (const key of this.#snapshots.keys()) {
      const name = key.slice(keyPrefix.length);
      if (!key.startsWith(keyPrefix) || Object.hasOwn(assets, name)) continue;
      removeAsset(name);
      this.#snapshots.delete(key);
    }
  }

  /** A new function only refreshes the terrain, which keeps the old grass in view until the new patches are sampled. */
  #applyTerrain(terrain: TerrainOptions): void {
    const functionEntries = Object.entries(terrain).filter(([, value]) => typeof value === 'function');
    const functions = Object.fromEntries(functionEntries) as Record<string, AnyFunction>;
    const areFunctionsEqual = areSnapshotsEqual(functions, this.#terrainFunctions);
    // The field may still hold the wrapper of a function that the props no longer have.
    this.#terrainFunctions = { ...this.#terrainFunctions, ...functions };
    const replaceFunctions = (getValue: (name: string) => unknown) => ({
      ...terrain,
      ...Object.fromEntries(functionEntries.map(([name]) => [name, getValue(name)])),
    });
    const createWrapper =
      (name: string): AnyFunction =>
      (...args) =>
        this.#terrainFunctions[name](...args);
    const isReplaced = this.#callIfChanged(
      'terrain',
      replaceFunctions(() => true),
      () => this.field.setTerrain(replaceFunctions(createWrapper)),
    );
    this.#terrainFunctions = functions;
    if (!isReplaced && !areFunctionsEqual) this.field.refreshTerrain();
  }

  #applyGround(materials: Set<Material>): void {
    for (const material of this.#groundMaterials) if (!materials.has(material)) this.field.unpatchTerrain(material);
    for (const material of materials) if (!this.#groundMaterials.has(material)) this.field.patchTerrain(material);
    this.#groundMaterials = materials;
  }
}
