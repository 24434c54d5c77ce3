// Rectangles on the ground, and their C equivalent.

import type { SwardRect } from '../generated/abi.js';
import { formatValue } from './validation.js';

/** A rectangle on the ground, in the grass's local space, in meters. */
export interface Area {
  minX: number;
  minZ: number;
  maxX: number;
  maxZ: number;
}

export const INFINITE_AREA: Area = { minX: -Infinity, minZ: -Infinity, maxX: Infinity, maxZ: Infinity };

/** Throws unless each edge of `area` is a number. `label` names the function and the argument. */
export function convertAreaToRect(label: string, area: Area): SwardRect {
  for (const edge of ['minX', 'minZ', 'maxX', 'maxZ'] as const) {
    const value: unknown = (area as Area | undefined)?.[edge];
    if (typeof value !== 'number')
      throw new TypeError(`Sward: ${label}.${edge} must be a number, not ${formatValue(value)}`);
  }
  return { min_x_m: area.minX, min_z_m: area.minZ, max_x_m: area.maxX, max_z_m: area.maxZ };
}

/** Throws if a minimum of `area` exceeds its maximum, or either is NaN. */
export function checkAreaOrder(functionName: string, area: Area): void {
  for (const [min, max] of [
    ['minX', 'maxX'],
    ['minZ', 'maxZ'],
  ] as const) {
    if (!(area[min] <= area[max]))
      throw new RangeError(`Sward: ${functionName}: area.${min} (${area[min]}) must be <= area.${max} (${area[max]})`);
  }
}
