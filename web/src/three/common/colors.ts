// Converts whatever THREE.Color takes to the colors that the core takes.

import { Color, type ColorRepresentation } from 'three';
import type { Parameter } from '../../field/parameters.js';
import { formatValue } from '../../field/validation.js';

const CORE_HEX_COLOR = /^#[\da-f]{6}$/i;

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Sets `target` to `color`, or throws if three does not recognize it. `label` names the function and the argument. */
export function resolveColor(label: string, color: unknown, target = new Color()): Color {
  // `set` leaves its object unchanged if the value is invalid. `color` may be `target` itself.
  if (color !== target) target.setScalar(NaN).set(color as ColorRepresentation);
  if (Number.isNaN(target.r) || (typeof color === 'number' && !Number.isFinite(color)))
    throw new TypeError(
      `Sward: ${label} must be a Color, a hexadecimal number or a CSS color, not ${formatValue(color)}`,
    );
  return target;
}

/** The core converts and validates arrays and "#rrggbb" itself, as in a look file. */
function convertColor(path: string, color: unknown): unknown {
  const isCoreColor = Array.isArray(color) || (typeof color === 'string' && CORE_HEX_COLOR.test(color));
  return isCoreColor || color === undefined ? color : resolveColor(path, color).toArray();
}

/** Returns `value` in the form that the core takes for the parameter at `path`. */
export function convertParameterValue(parameters: readonly Parameter[], path: string, value: unknown): unknown {
  const isColor = parameters.some(({ name, type }) => type === 'colour' && `.${path}`.endsWith(`.${name}`));
  return isColor ? convertColor(path, value) : value;
}

/** Returns `group` with the color at `keys` converted. It copies only the objects on that path. */
function convertNestedColor(group: unknown, [key, ...otherKeys]: string[], path: string): unknown {
  if (!isRecord(group) || group[key] === undefined) return group;
  const value = otherKeys.length > 0 ? convertNestedColor(group[key], otherKeys, path) : convertColor(path, group[key]);
  return { ...group, [key]: value };
}

/** Returns a copy of a look object with its colors converted. Any other value is left for the core to validate. */
export function convertLookColors(parameters: readonly Parameter[], look: unknown): unknown {
  const convertGroup = (group: unknown, prefix: string) =>
    parameters
      .filter(({ type, forms }) => type === 'colour' && forms.length > 0 === (prefix !== ''))
      .reduce((result, { name }) => convertNestedColor(result, name.split('.'), prefix + name), group);
  const converted = convertGroup(look, '');
  if (!isRecord(converted) || !Array.isArray(converted.layers)) return converted;
  return { ...converted, layers: converted.layers.map((layer, index) => convertGroup(layer, `layers.${index}.`)) };
}
