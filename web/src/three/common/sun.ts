// Tells the core where the scene's sun is, for the shadows that the canopy casts on itself.

import { type AmbientLight, Color, type DirectionalLight, type Light, type Object3D, type Scene, Vector3 } from 'three';
import { SwardLight } from '../../generated/abi.js';
import type { Core } from '../../wasm/module.js';

/** A search visits the whole scene, so it runs only once in this many updates. */
const SEARCH_INTERVAL = 30;
/** The irradiance that an environment map of intensity 1 is assumed to give. */
const ENVIRONMENT_IRRADIANCE = 1.2;

const toSun = new Vector3();
const targetPosition = new Vector3();
const sunColor = new Color();
const skyColor = new Color();
const scratchColor = new Color();

function isDirectional(light: Light): light is DirectionalLight {
  return 'isDirectionalLight' in light;
}

function isAmbient(light: Light): light is AmbientLight {
  return 'isAmbientLight' in light || 'isHemisphereLight' in light;
}

function getRoot(object: Object3D): Object3D & Partial<Pick<Scene, 'environment' | 'environmentIntensity'>> {
  return object.parent ? getRoot(object.parent) : object;
}

/** The core requires finite, non-negative irradiances, which three does not. */
function toIrradiance(color: Color): number[] {
  return [color.r, color.g, color.b].map((value) => (value > 0 ? Math.min(value, 1e30) : 0));
}

export class SunTracker {
  #lights: Light[] = [];
  #root: Object3D | undefined;
  #updatesUntilSearch = 0;

  constructor(private readonly core: Core) {}

  /** Sends the brightest directional light and the ambient light of the scene that contains `object`. */
  synchronize(object: Object3D): void {
    const root = getRoot(object);
    if (root !== this.#root || this.#updatesUntilSearch-- <= 0) this.#findLights(root);
    let sun: DirectionalLight | undefined;
    skyColor.setScalar(root.environment ? ENVIRONMENT_IRRADIANCE * (root.environmentIntensity ?? 1) : 0);
    for (const light of this.#lights) {
      if (!light.visible || getRoot(light) !== root) continue;
      if (isAmbient(light)) skyColor.add(scratchColor.copy(light.color).multiplyScalar(light.intensity));
      if (isDirectional(light) && light.intensity > (sun?.intensity ?? 0)) sun = light;
    }
    sunColor.setScalar(0);
    if (sun) {
      sunColor.copy(sun.color).multiplyScalar(sun.intensity);
      sun.getWorldPosition(toSun).sub(targetPosition.setFromMatrixPosition(sun.target.matrixWorld));
    }
    if (!sun || !(toSun.normalize().lengthSq() > 0.5)) toSun.set(0, 1, 0);
    const light = { to_sun: toSun.toArray(), sun: toIrradiance(sunColor), sky: toIrradiance(skyColor) };
    const { core } = this;
    core.heap.withArena((arena) =>
      core.checkResult(core.api.sward_set_light(core.field, arena.copyStruct(SwardLight, light))),
    );
  }

  #findLights(root: Object3D): void {
    this.#root = root;
    this.#updatesUntilSearch = SEARCH_INTERVAL;
    this.#lights = [];
    root.traverseVisible((object) => {
      if ('isLight' in object) this.#lights.push(object as Light);
    });
  }
}
