// Saves and restores the document. Each look and asset is a separate record, and only changed records are written, so a
// corrupt record affects no other, and two tabs can edit different looks.

import type { Look } from 'sward/three';
import { addAsset, type Asset, type EditorDocument, type Segment } from './document.js';
import type { Editor } from './editor.js';
import type { LookSchema } from './look-schema.js';
import { exportLook, type LookState } from './look-state.js';

export interface RecordStore {
  readAll(): Promise<Map<string, unknown>>;
  /** Writes all of `records` or none. The value `undefined` deletes a record. */
  write(records: ReadonlyMap<string, unknown>): Promise<void>;
}

export interface UnreadableRecord {
  key: string;
  value: unknown;
  error: unknown;
}

/** Both members are look files, so the package's rules for their versions apply. */
interface LookRecord {
  look: Look;
  /** For each layer, a look whose layers are its inactive forms. */
  inactiveForms: Look[];
}

/** The key prefixes, in the order of restoration: a look may name an asset, and the selection names a look. */
const RECORD_TYPES = ['asset/', 'look/', 'segments', 'selection', 'unreadable/'] as const;

function encodeLook(look: LookState): LookRecord {
  const inactiveForms = look.layers.map((layer) => exportLook({ values: {}, layers: layer.inactiveForms }));
  return { look: exportLook(look), inactiveForms };
}

function decodeLook(record: LookRecord, schema: LookSchema): LookState {
  const { values, layers } = schema.readLook(record.look);
  const readInactiveForms = (layerIndex: number) => schema.readLook(record.inactiveForms[layerIndex]).layers;
  return { values, layers: layers.map((layer, index) => ({ ...layer, inactiveForms: readInactiveForms(index) })) };
}

export class Autosave {
  /** The document that the store is known to hold. */
  #savedDocument: EditorDocument;
  /** The stored records that could not be restored, by key. */
  readonly #unreadableValues = new Map<string, unknown>();
  #pendingWrite: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly store: RecordStore,
    private readonly editor: Editor,
    private readonly schema: LookSchema,
  ) {
    this.#savedDocument = editor.document;
  }

  /** Commits each readable record to the editor. The others are returned, and stay in the store until `discard`. */
  async restore(loadAsset: (asset: Asset) => Promise<unknown>): Promise<UnreadableRecord[]> {
    const records = [...(await this.store.readAll())];
    const unreadableRecords: UnreadableRecord[] = [];
    for (const type of RECORD_TYPES) {
      for (const [key, value] of records.filter(([key]) => key.startsWith(type))) {
        try {
          if (type === 'asset/') await loadAsset(value as Asset);
          this.editor.commit(this.#decodeRecord(type, key.slice(type.length), value));
        } catch (error) {
          unreadableRecords.push({ key, value, error });
          this.#unreadableValues.set(key, value);
        }
      }
    }
    this.editor.clearHistory();
    this.#savedDocument = this.editor.document;
    return unreadableRecords;
  }

  /** Deletes an unreadable record, unless a save has since moved it. */
  async discard(key: string): Promise<void> {
    if (this.#unreadableValues.delete(key)) await this.store.write(new Map([[key, undefined]]));
  }

  /** Writes what has changed since the last successful call. Calls run in order. */
  save(): Promise<void> {
    const write = this.#pendingWrite.then(async () => {
      const { document } = this.editor;
      const records = this.#listChangedRecords(document);
      const replacedKeys = [...this.#unreadableValues.keys()].filter((key) => records.has(key));
      for (const key of replacedKeys) records.set(`unreadable/${Date.now()}/${key}`, this.#unreadableValues.get(key));
      if (records.size > 0) await this.store.write(records);
      for (const key of replacedKeys) this.#unreadableValues.delete(key);
      this.#savedDocument = document;
    });
    this.#pendingWrite = Promise.allSettled([write]);
    return write;
  }

  #decodeRecord(type: (typeof RECORD_TYPES)[number], name: string, value: unknown): EditorDocument {
    const { document } = this.editor;
    switch (type) {
      case 'asset/':
        return addAsset(document, value as Asset);
      case 'look/':
        return { ...document, looks: new Map(document.looks).set(name, decodeLook(value as LookRecord, this.schema)) };
      case 'segments':
        if (!Array.isArray(value)) throw new Error(`the brush strokes must be an array, got ${typeof value}`);
        return { ...document, segments: value as Segment[] };
      case 'unreadable/':
        throw new Error('it was unreadable in an earlier session, and has since been replaced');
      case 'selection':
        return document.looks.has(value as string) ? { ...document, lookName: value as string } : document;
    }
  }

  #listChangedRecords({ looks, assets, segments, lookName }: EditorDocument): Map<string, unknown> {
    const saved = this.#savedDocument;
    const records = new Map<string, unknown>();
    for (const name of new Set([...looks.keys(), ...saved.looks.keys()])) {
      const look = looks.get(name);
      if (look === saved.looks.get(name)) continue;
      // An unchanged preset has no record, so that it follows the package.
      records.set(`look/${name}`, look && look !== this.schema.presets.get(name) ? encodeLook(look) : undefined);
    }
    for (const key of new Set([...assets.keys(), ...saved.assets.keys()]))
      if (assets.get(key) !== saved.assets.get(key)) records.set(`asset/${key}`, assets.get(key));
    if (segments !== saved.segments) records.set('segments', segments);
    if (lookName !== saved.lookName) records.set('selection', lookName);
    return records;
  }
}
