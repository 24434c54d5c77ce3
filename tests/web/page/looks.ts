// Looks for tests. They set their own values, so tuning a preset does not change a test's result.

import type { Look } from 'sward/three';

const UNIFORM_GROWTH = {
  reach: 24,
  thin_px: 1,
  blend_px: 0,
  growth: { floor: 1, bare: 0 },
  dry: { patches: 0, share: 0 },
} as const;
const GREEN_COLORS = {
  root: [0.04, 0.16, 0.02],
  tip: [0.08, 0.32, 0.03],
  pale: [0.1, 0.34, 0.04],
  dry: [0.1, 0.3, 0.04],
  ground: 0,
} as const;
const LAYERS = {
  blades: { form: 'blades', density: 120, width: 0.04, height: 0.45 },
  tufts: { form: 'tufts', density: 5, width: 0.9, height: 0.5 },
  cards: { form: 'cards', density: 10, width: 0.9, height: 0.6, atlas: { colour: 0 } },
} as const;

/** Returns a look with one uniform green layer, a draw distance of 24 m and no wind. */
export function createGrassLook(form: keyof typeof LAYERS, layerOverrides: object = {}): Look {
  return {
    wind: { strength: 0 },
    season: { dry: 0 },
    relief: { height: 0, shadow: 0 },
    turf: { grain: 0 },
    layers: [{ ...UNIFORM_GROWTH, colour: GREEN_COLORS, ...LAYERS[form], ...layerOverrides }],
  };
}

/** Returns a look with one layer of identical upright props, 1 m tall, and no wind. */
export function createPropLook(meshName: string, layerOverrides: object = {}): Look {
  const noVariation = { height_jitter: 0, width_jitter: 0, lean: 0, root_depth: 0, colour: { jitter: 0 } };
  return {
    wind: { strength: 0 },
    layers: [{ form: 'props', density: 0.6, reach: 24, mesh: { name: meshName }, ...noVariation, ...layerOverrides }],
  };
}
