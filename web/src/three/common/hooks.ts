// What the material hooks of every renderer have in common.

import { checkOptionNames, formatValue } from '../../field/validation.js';

/** The hooks that run in the fragment stage, where they need per-pixel lighting. */
const SHADING_HOOK_NAMES = ['color', 'emissive', 'output'] as const;

export const HOOK_NAMES = [...SHADING_HOOK_NAMES, 'position'] as const;
export type HookName = (typeof HOOK_NAMES)[number];

/** The inputs that hooks receive on the turf, which has no individual plants. */
export const TURF_INPUTS = { height: 0.5, random: 0.5, layer: -1 };

export function hasShadingHooks(hooks?: Partial<Record<HookName, unknown>>): boolean {
  return SHADING_HOOK_NAMES.some((name) => hooks?.[name]);
}

/** Returns a copy of `hooks`, or undefined for null. `typeByName` has the `typeof` of each allowed member. */
export function resolveHooks<Hooks extends object>(
  hooks: Hooks | null,
  typeByName: Record<keyof Hooks, string>,
): Hooks | undefined {
  if (hooks === null) return undefined;
  checkOptionNames('setHooks', hooks, Object.keys(typeByName));
  for (const [name, value] of Object.entries(hooks)) {
    const expectedType = typeByName[name as keyof Hooks];
    if (value !== undefined && typeof value !== expectedType)
      throw new TypeError(`Sward: setHooks: ${name} must be of type ${expectedType}, not ${formatValue(value)}`);
  }
  return { ...hooks };
}

/**
 * Returns the color of the grass alone in the SwardTurf `turf`, which is blended over the albedo `ground`. The arguments
 * and the result are expressions in WGSL and GLSL.
 */
export function formatTurfColor(turf: string, ground: string): string {
  return `((${turf}.albedo - ${ground} * (1.0 - ${turf}.cover)) / max(${turf}.cover, 1e-4))`;
}
