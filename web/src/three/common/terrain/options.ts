// The public description of the ground.

import type { Color, ColorRepresentation, Object3D, Texture, Vector4 } from 'three';
import type { Area } from '../../../field/area.js';

interface RasterMapping {
  /** The first sample is located at the area's minimum corner, and the last at its maximum corner. */
  area: Area;
  /** A value is `sample * scale + offset`, where integer samples are normalized to the range 0 to 1. */
  scale?: number;
  offset?: number;
}

/** Samples in rows of increasing z, with 1 to 4 channels each. */
export interface ArrayRaster extends RasterMapping {
  data: Float32Array | Uint16Array | Uint8Array | Uint8ClampedArray;
  columns: number;
  rows: number;
  /** Whether 8-bit samples are sRGB-encoded. */
  srgb?: boolean;
}

/** A loaded image or data texture, oriented as it would be on a horizontal `PlaneGeometry` that covers the area. */
export interface TextureRaster extends RasterMapping {
  texture: Texture;
}

export type Raster = ArrayRaster | TextureRaster;

/** Each function is called once for each terrain sample, with local coordinates. It must not call the grass. */
export interface TerrainFunctions {
  /** Returns the height in meters, or NaN where there is no ground. */
  heightAt?: (x: number, z: number) => number;
  /** Returns the coverage, from 0 (bare) to 1. */
  maskAt?: (x: number, z: number) => number | boolean;
  /** Returns the ground color, for layers that take its tint. It may set and return `target`. */
  colorAt?: (x: number, z: number, target: Color) => ColorRepresentation;
  /** Returns four splat weights from 0 to 1, which layers can depend on. It may set and return `target`. */
  splatAt?: (x: number, z: number, target: Vector4) => Vector4;
  /** Returns the local snow cover, from 0 to 1. */
  winterAt?: (x: number, z: number) => number;
}

/** A mesh, an instanced mesh, a group, or the result of a glTF loader. A group gives its visible meshes. */
export type GroundObject = Object3D | { scene: Object3D };

/** After adding chunks to an array or a group, or removing them, call `refreshTerrain`. */
export type GroundSource = GroundObject | readonly GroundObject[];

/** Any mesh as the ground: overhangs, stacked floors, a small planet. */
export interface Surface {
  /** It is read with its current transform relative to the grass. */
  mesh: GroundSource;
  /** At 0, the default, plants grow along the up vector. At 1 they grow along the normal, on walls and ceilings too. */
  align?: number;
  /** Whether the up vector points away from the origin of `mesh`, or of the grass if that is an array. */
  radial?: boolean;
  /** From 0 (bare) to 1: the first component of an attribute, such as `color`, or a texture's red channel at the mesh's uvs. */
  density?: string | Texture;
  /** The ground color, for layers that take its tint: an attribute's name, or a texture. */
  color?: string | Texture;
  /** Four splat weights from 0 to 1, which layers can depend on: an attribute's name, or a texture. */
  splat?: string | Texture;
  /** The local snow cover, from 0 to 1: the first component of an attribute, or a texture's red channel. */
  winter?: string | Texture;
}

/** The ground. With no option set, it is an infinite plane at height 0. */
export interface TerrainOptions extends TerrainFunctions {
  /** Takes the height from the top surface of this mesh, with its current transform relative to the grass. */
  mesh?: GroundSource;
  /** Grows grass all over a mesh. It excludes every other terrain option. */
  surface?: Surface | GroundSource;
  heightMap?: Raster;
  maskMap?: Raster;
  colorMap?: Raster;
  splatMap?: Raster;
  winterMap?: Raster;
  /** Nothing grows outside this area. */
  bounds?: Area;
  /** The spacing of the finest samples, from 0.01 to 64 meters. The default is 0.25. */
  step?: number;
  /** The diagonal along which the ground mesh triangulates its cells. The default, `rising`, matches `PlaneGeometry`. */
  split?: 'rising' | 'falling' | 'none';
  /** Whether grass behind a hill may be culled. The default is true, except for a mesh that is not a regular grid. */
  occludes?: boolean;
}

/** The options to replace. One that is `undefined` is removed. Those of `surface` are replaced one by one too. */
export interface TerrainChanges extends Omit<TerrainOptions, 'surface'> {
  surface?: Partial<Surface> | GroundSource;
}

export const TERRAIN_OPTION_NAMES: readonly (keyof TerrainOptions)[] = [
  'heightAt',
  'heightMap',
  'maskAt',
  'maskMap',
  'colorAt',
  'colorMap',
  'splatAt',
  'splatMap',
  'winterAt',
  'winterMap',
  'mesh',
  'surface',
  'bounds',
  'step',
  'split',
  'occludes',
];
