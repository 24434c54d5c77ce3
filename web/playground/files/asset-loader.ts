// Decodes the files of assets, and keeps the results for as long as a document refers to them.

import type { Pixels } from 'sward/three';
import type { Object3D } from 'three/webgpu';
import type { Asset } from '../state/document.js';
import { Heightmap } from '../world/heightmap.js';
import { decodeImage } from './image-decoder.js';

export type AssetContent =
  | { kind: 'mesh'; object: Object3D }
  | { kind: 'ground'; object: Object3D }
  | { kind: 'atlas'; images: Pixels[] }
  | { kind: 'mask' | 'splat'; image: Pixels }
  | { kind: 'heightmap'; heightmap: Heightmap };

async function decodeModel(file: File): Promise<Object3D> {
  if ((await file.slice(0, 4).text()) !== 'glTF') throw new Error('the file is not a binary glTF model');
  const [{ GLTFLoader }, { DRACOLoader }, { MeshoptDecoder }] = await Promise.all([
    import('three/addons/loaders/GLTFLoader.js'),
    import('three/addons/loaders/DRACOLoader.js'),
    import('three/addons/libs/meshopt_decoder.module.js'),
  ]);
  const dracoLoader = new DRACOLoader();
  try {
    const loader = new GLTFLoader().setDRACOLoader(dracoLoader).setMeshoptDecoder(MeshoptDecoder);
    const { scene } = await loader.parseAsync(await file.arrayBuffer(), '');
    if (!scene.getObjectByProperty('isMesh', true)) throw new Error('its scene has no mesh');
    return scene;
  } catch (cause) {
    throw new Error(`the model cannot be read: ${(cause as Error).message}`, { cause });
  } finally {
    dracoLoader.dispose();
  }
}

async function decodeAsset({ kind, files }: Asset): Promise<AssetContent> {
  switch (kind) {
    case 'mesh':
    case 'ground':
      return { kind, object: await decodeModel(files[0]) };
    case 'atlas': {
      // One at a time, because each image takes a WebGL context.
      const images = [];
      for (const file of files) images.push(await decodeImage(file));
      return { kind, images };
    }
    case 'mask':
    case 'splat':
      return { kind, image: await decodeImage(files[0]) };
    case 'heightmap':
      return { kind, heightmap: await Heightmap.read(files[0]) };
    default:
      throw new Error(`an asset has the unknown kind "${String(kind)}"`);
  }
}

export class AssetLoader {
  readonly #contents = new WeakMap<Asset, AssetContent>();

  readonly loadAsset = async (asset: Asset): Promise<void> => {
    this.#contents.set(asset, await decodeAsset(asset));
  };

  getContent(asset: Asset): AssetContent {
    const content = this.#contents.get(asset);
    if (!content) throw new Error(`getContent: the asset "${asset.name}" has not been loaded`);
    return content;
  }
}
