// The options of Grass.create, their defaults and their validation.

import type { Object3D } from 'three';
import type { AtlasSource } from '../../field/atlases.js';
import { checkChoice, checkOptionNames, checkUint32, formatValue } from '../../field/validation.js';
import {
  SWARD_QUALITY_HIGH,
  SWARD_QUALITY_LOW,
  SWARD_QUALITY_MEDIUM,
  SWARD_QUALITY_ULTRA,
} from '../../generated/abi.js';
import type { Look, Preset } from '../../generated/look.js';
import { TERRAIN_OPTION_NAMES, type TerrainOptions } from './terrain/options.js';

const QUALITY_LEVELS = {
  low: SWARD_QUALITY_LOW,
  medium: SWARD_QUALITY_MEDIUM,
  high: SWARD_QUALITY_HIGH,
  ultra: SWARD_QUALITY_ULTRA,
};

/** A number from 0 to 3, or the name of one of the four integer levels. */
export type Quality = number | keyof typeof QUALITY_LEVELS;

/** A preset name, the text of a look file, or the object that such a file parses to. */
export type LookSource = Preset | Look | (string & Record<never, never>);

/** The shader stage that computes lights, shadows and fog. `auto` is per vertex, unless the scene's lighting needs pixels. */
export type LightingStage = 'auto' | 'pixel';

export interface GrassOptions extends TerrainOptions {
  /** The default is the first preset. */
  look?: LookSource;
  /** The default is `high`. */
  quality?: Quality;
  /** An integer from 0 to 2^32 - 1. The same seed gives the same plants here and in the C library. The default is 1. */
  seed?: number;
  /** Atlases that layers select by their `atlas.name`. */
  atlases?: Record<string, AtlasSource>;
  /** Meshes that prop layers select by their `mesh.name`. */
  meshes?: Record<string, Object3D>;
  /** The stage that computes three's lights, shadows and fog. `pixel` costs more than the default, `auto`. */
  lighting?: LightingStage;
  /** The milliseconds that an update may spend in the terrain functions. Deferred grass fades in later. The default is 2. */
  bakeMs?: number;
  /** The same budget for the first update on a terrain, and for one after the camera has jumped. The default is 250. */
  firstBakeMs?: number;
}

/** The options that are needed before the field exists, with defaults applied. */
export type FieldSettings = Required<Pick<GrassOptions, 'seed' | 'lighting' | 'bakeMs' | 'firstBakeMs'>>;

const OPTION_NAMES: readonly (keyof GrassOptions)[] = [
  'look',
  'quality',
  'seed',
  'atlases',
  'meshes',
  'lighting',
  'bakeMs',
  'firstBakeMs',
  ...TERRAIN_OPTION_NAMES,
];

/** Returns the number for `quality`. The core checks its range. */
export function resolveQuality(quality: Quality): number {
  if (typeof quality === 'number') return quality;
  if (Object.hasOwn(QUALITY_LEVELS, quality)) return QUALITY_LEVELS[quality];
  const names = Object.keys(QUALITY_LEVELS).join(', ');
  throw new Error(`Sward: quality must be a number from 0 to 3 or one of ${names}, not ${formatValue(quality)}`);
}

/** Throws if `options` has an unknown key, or one of the settings is invalid. */
export function resolveFieldSettings(options: GrassOptions): FieldSettings {
  checkOptionNames('Grass.create', options, OPTION_NAMES);
  const { seed = 1, lighting = 'auto', bakeMs = 2, firstBakeMs = 250 } = options;
  checkUint32('Grass.create: seed', seed);
  checkChoice('Grass.create: lighting', lighting, ['auto', 'pixel']);
  for (const [name, value] of Object.entries({ bakeMs, firstBakeMs })) {
    if (!(value >= 0)) throw new RangeError(`Sward: Grass.create: ${name} must be >= 0, not ${formatValue(value)}`);
  }
  return { seed, lighting, bakeMs, firstBakeMs };
}
