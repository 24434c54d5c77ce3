// Makes a field show a document.

import type { Pixels } from 'sward/three';
import type { AssetContent, AssetLoader } from '../files/asset-loader.js';
import { type Asset, type EditorDocument, getAssetKey, getLook } from '../state/document.js';
import type { LookSchema } from '../state/look-schema.js';
import { type Field, Painting } from './painting.js';
import { MAP_AREA } from './splat-map.js';

/** A source of heights. `undefined` is the procedural landscape. */
export type TerrainContent = (AssetContent & { kind: 'heightmap' | 'ground' }) | undefined;

export class FieldSynchronizer {
  readonly painting: Painting;
  /** The atlases and meshes that the look names, but that are not loaded. */
  missingAssetNames: string[] = [];
  readonly #assets = new Map<string, Asset>();
  #lookJson = '';
  #splatImage: Pixels | undefined;

  constructor(
    private readonly grass: Field,
    private readonly schema: LookSchema,
    private readonly loader: Pick<AssetLoader, 'getContent'>,
    private readonly setTerrain: (content: TerrainContent) => void,
  ) {
    this.painting = new Painting(grass);
  }

  /** Applies what differs from the previous call, even if that call threw. The document's assets must be loaded. */
  readonly applyDocument = (document: EditorDocument): void => {
    for (const [key, asset] of document.assets) {
      if (this.#assets.get(key) === asset) continue;
      this.#addAsset(asset, this.loader.getContent(asset));
      this.#assets.set(key, asset);
    }
    const { file, missingNames } = this.schema.resolveAssets(getLook(document), (parameterName, name) =>
      document.assets.has(getAssetKey({ kind: parameterName === 'mesh.name' ? 'mesh' : 'atlas', name })),
    );
    const lookJson = JSON.stringify(file);
    if (lookJson !== this.#lookJson) this.grass.setLook(lookJson);
    [this.#lookJson, this.missingAssetNames] = [lookJson, missingNames];
    // An atlas or a mesh can be removed only after the look has stopped using it.
    for (const [key, asset] of this.#assets) {
      if (document.assets.has(key)) continue;
      this.#removeAsset(asset);
      this.#assets.delete(key);
    }
    this.painting.synchronize(document.segments, this.#splatImage);
  };

  #addAsset({ name, grid }: Asset, content: AssetContent): void {
    switch (content.kind) {
      case 'mesh':
        return this.grass.setMesh(name, content.object);
      case 'atlas':
        this.grass.setAtlas(name, grid ? { image: content.images[0], ...grid } : { cutouts: content.images });
        return;
      case 'mask': {
        const { data, width, height } = content.image;
        return this.grass.updateTerrain({ maskMap: { data, columns: width, rows: height, area: MAP_AREA } });
      }
      case 'splat':
        this.#splatImage = content.image;
        return;
      default:
        return this.setTerrain(content);
    }
  }

  #removeAsset({ kind, name }: Asset): void {
    if (kind === 'mesh') this.grass.removeMesh(name);
    else if (kind === 'atlas') this.grass.removeAtlas(name);
    else if (kind === 'mask') this.grass.updateTerrain({ maskMap: undefined });
    else if (kind === 'splat') this.#splatImage = undefined;
    else this.setTerrain(undefined);
  }
}
