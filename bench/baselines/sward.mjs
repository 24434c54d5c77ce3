// Sward's three.js package as a method: "sward-LOOK", followed by overrides such as "+PATH=VALUE" and "+quality=Q".

import { existsSync, readFileSync } from 'node:fs';
import { Color } from 'three/webgpu';
import { config, getTerrainHeight, isMaskedOut } from './scene.mjs';

const PACKAGE_URL = new URL('../../dist/three.js', import.meta.url);

/** Splits `list` at commas, except those between the components of a vector value. */
export const splitMethodList = (list) => list.split(/,(?![-.\d])/);

/** Imports the package with its `three` imports resolved from this directory, so that both use one copy of three.js. */
function loadPackage() {
  if (!existsSync(PACKAGE_URL)) throw new Error("dist/three.js does not exist; run 'make web' first");
  const source = readFileSync(PACKAGE_URL, 'utf8')
    .replace(/"(three\/\w+)"/g, (_, name) => `"${import.meta.resolve(name)}"`)
    .replace('"./wgsl.js"', `"${new URL('wgsl.js', PACKAGE_URL)}"`);
  return import(`data:text/javascript;base64,${Buffer.from(source).toString('base64')}`);
}

function parseValue(token) {
  const numbers = token
    .replace(/^\[|\]$/g, '')
    .split(',')
    .map(Number);
  if (numbers.some(Number.isNaN)) return token;
  return numbers.length > 1 ? numbers : numbers[0];
}

function scaleDensity(grass, factor) {
  grass.getLook().layers.forEach(({ density }, index) => grass.set(`layers.${index}.density`, density * factor));
}

/** Repeats the layers cyclically until there are `count`. The copies of a layer divide its density equally. */
function repeatLayers(grass, count) {
  const { layers: sourceLayers, ...rest } = grass.getLook();
  if (!sourceLayers.length || !Number.isInteger(count) || sourceLayers.length > count)
    throw new Error(
      `+layers=${count} must be an integer >= the look's layer count (${sourceLayers.length}), which must not be 0`,
    );
  const layers = Array.from({ length: count }, (_, index) => {
    const sourceIndex = index % sourceLayers.length;
    return {
      ...sourceLayers[sourceIndex],
      density: sourceLayers[sourceIndex].density / Math.ceil((count - sourceIndex) / sourceLayers.length),
    };
  });
  grass.setLook({ ...rest, layers });
}

export async function createSward({ world, renderer, cpuProfiler, method }) {
  const [look, ...overrides] = method.slice('sward-'.length).split(/\+(?=[a-z][^+,=]*=)/);
  const settings = overrides.map((override) => override.split('=')).map(([path, token]) => [path, parseValue(token)]);
  const { quality, lighting } = Object.fromEntries(settings);
  const { Grass } = await loadPackage();
  // Unlimited terrain sampling time makes every frame complete.
  const grass = await Grass.create(renderer, {
    look: look.endsWith('.json') ? readFileSync(look, 'utf8') : look,
    quality,
    lighting,
    bakeMs: Infinity,
    firstBakeMs: Infinity,
  });
  for (const [path, value] of settings) {
    if (path === 'denser') scaleDensity(grass, value);
    else if (path === 'layers') repeatLayers(grass, value);
    else if (path !== 'quality' && path !== 'lighting') grass.set(path, value);
  }

  const albedo = new Color(...config.terrain.albedo);
  const hasCards = grass.getLook().layers.some(({ form }) => form === 'cards');
  const heights = world.heightmap ? { heightMap: world.heightmap.raster } : { heightAt: getTerrainHeight };
  grass.setTerrain({ ...heights, maskAt: (x, z) => !isMaskedOut(x, z), colorAt: hasCards ? () => albedo : undefined });
  grass.patchTerrain(world.ground.material);
  grass.renderOrder = world.ground.renderOrder - 0.5;
  world.scene.add(grass);

  let pendingCounts;
  return {
    update() {
      grass.update(world.camera, world.timeSeconds.value);
      cpuProfiler.add('placement', grass.stats.bakeMs);
      // The turf is baked with a frame's first view. Hidden grass has no view, so readCounts() creates one.
      if (!grass.visible) pendingCounts = grass.readCounts();
    },
    getStats: () => grass.stats,
    /** One draw instance is a batch of plants, so the GPU profiler cannot count plants. */
    countPlants: async () => (await grass.readCounts()).plants,
    async runWithoutPlants(callback) {
      grass.visible = false;
      const result = await callback();
      await pendingCounts;
      grass.visible = true;
      return result;
    },
  };
}
