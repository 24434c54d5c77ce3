// Builds and loads the user's texture atlases.

import { SwardAtlasInfo, SwardAtlasOptions, SwardImage } from '../generated/abi.js';
import type { Pointer } from '../wasm/exports.js';
import type { Core } from '../wasm/module.js';
import { AssetRegistry } from './asset-registry.js';
import { BYTES_PER_PIXEL, copyImage, type Picture, type Pixels, readPixels } from './images.js';
import { checkUint32 } from './validation.js';

/** Each alpha-masked image becomes one cell: trimmed, scaled to fit, aligned to the bottom edge and normalized in luminance. */
export interface AtlasCutouts {
  cutouts: readonly Picture[];
  /** The width and height of a cell: a power of two from 16 to 1024. The default is 256. */
  cellPixels?: number;
  /** The mean luminance that each image is scaled to; 0 leaves it unchanged. The default is 0.18. */
  luminance?: number;
}

/** An atlas that is already laid out as a grid, such as one from `sward atlas`. */
export interface AtlasSheet {
  image: Picture;
  columns: number;
  rows: number;
}

export type AtlasSource = AtlasCutouts | AtlasSheet;

/** A finished atlas. Its cells are numbered from the top left, row by row. */
export interface Atlas extends AtlasSheet {
  image: Pixels;
  cellCount: number;
}

function buildAtlas(core: Core, { cutouts, cellPixels, luminance }: AtlasCutouts): Pointer {
  const images = cutouts.map((cutout, index) => readPixels(`setAtlas: cutouts[${index}]`, cutout));
  const defaults = core.readOutput(SwardAtlasOptions, (options) => core.api.sward_atlas_options(options));
  const options = {
    cell_px: checkUint32('setAtlas: cellPixels', cellPixels ?? defaults.cell_px),
    luminance: luminance ?? defaults.luminance,
  };
  return core.createObject((arena, outAtlas, outError) => {
    const imageArray = arena.copyStructs(
      SwardImage,
      images.map((pixels) => copyImage(arena, pixels)),
    );
    return core.api.sward_atlas_build(
      imageArray,
      images.length,
      arena.copyStruct(SwardAtlasOptions, options),
      outAtlas,
      outError,
    );
  });
}

function loadAtlas(core: Core, { image, columns, rows }: AtlasSheet): Pointer {
  const pixels = readPixels('setAtlas: image', image);
  checkUint32('setAtlas: columns', columns);
  checkUint32('setAtlas: rows', rows);
  return core.createObject((arena, outAtlas, outError) =>
    core.api.sward_atlas_load(
      arena.copyStruct(SwardImage, copyImage(arena, pixels)),
      columns,
      rows,
      0,
      outAtlas,
      outError,
    ),
  );
}

function readAtlas({ api, heap }: Core, atlas: Pointer): Atlas {
  const { columns, rows, cell_count, mips } = heap.read(SwardAtlasInfo, api.sward_atlas_info(atlas));
  const { rgba, width, height } = mips[0];
  const data = heap.viewBytes(rgba, width * height * BYTES_PER_PIXEL).slice();
  return { columns, rows, cellCount: cell_count, image: { data, width, height } };
}

/** The atlases that the user has given to a field, by name. */
export class Atlases {
  readonly #registry: AssetRegistry;

  constructor(private readonly core: Core) {
    this.#registry = new AssetRegistry(
      core,
      core.api.sward_set_atlas.bind(null),
      core.api.sward_remove_atlas.bind(null),
      core.api.sward_atlas_destroy.bind(null),
    );
  }

  /** Replaces any atlas of that name, and returns a copy of the finished atlas. */
  set(name: string, source: AtlasSource): Atlas {
    const atlas = 'cutouts' in source ? buildAtlas(this.core, source) : loadAtlas(this.core, source);
    this.#registry.register(name, atlas);
    return readAtlas(this.core, atlas);
  }

  remove(name: string): void {
    this.#registry.unregister(name);
  }
}
