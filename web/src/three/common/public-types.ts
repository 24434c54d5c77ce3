// The types that every entry point exports.

export type { Area } from '../../field/area.js';
export type { Atlas, AtlasCutouts, AtlasSheet, AtlasSource } from '../../field/atlases.js';
export type { Hole } from '../../field/holes.js';
export type { Picture, Pixels } from '../../field/images.js';
export type { Parameter } from '../../field/parameters.js';
export type { GrassAt, Prop } from '../../field/queries.js';
export type { Counts, Plant } from '../../field/readback.js';
export type { Stats } from '../../field/stats.js';
export type * from '../../generated/look.js';
export type { Brush, CutBrush, Edits, EditTarget, LayBrush } from './edits.js';
export type { Exclusion } from './exclusions.js';
export type { BoxShape, GroundShape, ShapeOptions } from './shapes.js';
export type { Marking } from './markings.js';
export type { GrassOptions, LookSource, Quality } from './options.js';
export type { MeshOptions } from './prop-meshes.js';
export type {
  ArrayRaster,
  GroundObject,
  GroundSource,
  Raster,
  Surface,
  TerrainChanges,
  TerrainFunctions,
  TerrainOptions,
  TextureRaster,
} from './terrain/options.js';
export type { TramplerShape } from './tramplers.js';
export type { Place } from './transform.js';
export type { WindSource } from './wind-sources.js';
