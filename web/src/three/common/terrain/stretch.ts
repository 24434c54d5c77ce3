// Applies a non-uniform scale of the grass to its terrain. The core's space is scaled uniformly, so plants keep their shape.

import type { Vector3Like } from 'three';
import { type Area, convertAreaToRect } from '../../../field/area.js';
import type { Raster, TerrainOptions } from './options.js';

/** Throws unless each edge of `area` is a number. `label` names the function and the argument. */
export function stretchArea(label: string, area: Area, { x, z }: Vector3Like): Area {
  convertAreaToRect(label, area);
  return { minX: area.minX * x, minZ: area.minZ * z, maxX: area.maxX * x, maxZ: area.maxZ * z };
}

/** Converts the functions, rasters and bounds of `options` from the grass's local space to the core's. */
export function stretchTerrain(
  options: TerrainOptions,
  { x: scaleX, y: scaleY, z: scaleZ }: Vector3Like,
): TerrainOptions {
  if (scaleX === 1 && scaleY === 1 && scaleZ === 1) return options;
  const stretch = { x: scaleX, y: scaleY, z: scaleZ };
  const stretchFunction = <Rest extends unknown[], Value>(sample?: (x: number, z: number, ...rest: Rest) => Value) =>
    sample && ((x: number, z: number, ...rest: Rest) => sample(x / scaleX, z / scaleZ, ...rest));
  const stretchRaster = (raster: Raster | undefined, valueScale = 1) =>
    raster && {
      ...raster,
      area: stretchArea("setTerrain: a raster's area", raster.area, stretch),
      scale: (raster.scale ?? 1) * valueScale,
      offset: (raster.offset ?? 0) * valueScale,
    };
  const heightAt = stretchFunction(options.heightAt);
  return {
    ...options,
    heightAt: heightAt && ((x, z) => heightAt(x, z) * scaleY),
    maskAt: stretchFunction(options.maskAt),
    colorAt: stretchFunction(options.colorAt),
    splatAt: stretchFunction(options.splatAt),
    winterAt: stretchFunction(options.winterAt),
    heightMap: stretchRaster(options.heightMap, scaleY),
    maskMap: stretchRaster(options.maskMap),
    colorMap: stretchRaster(options.colorMap),
    splatMap: stretchRaster(options.splatMap),
    winterMap: stretchRaster(options.winterMap),
    bounds: options.bounds && stretchArea('setTerrain: bounds', options.bounds, stretch),
  };
}
