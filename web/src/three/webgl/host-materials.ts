// Tracks the user's materials that one field has patched.

import type { Material, ShaderMaterial } from 'three';
import { formatValue } from '../../field/validation.js';
import type { SurfaceAttributes } from '../common/terrain/surface-maps.js';
import { TurfFields } from '../common/turf-fields.js';
import type { GrassHooks } from './hooks.js';
import { createFunctionsPatch, type HostApi } from './host-patches.js';
import { setShaderPatch } from './shader-patch.js';
import { createTurfPatch } from './turf-patch.js';

const turfFields = new TurfFields<HostApi>();
/** The fields that have declared their functions in each material. The functions read the last one. */
const functionFields = new WeakMap<Material, HostApi[]>();

const isMaterial = (material: unknown) => Boolean((material as Partial<Material> | undefined)?.isMaterial);

function updatePatches(material: Material): void {
  const functionField = functionFields.get(material)?.at(-1);
  // The material's own code still calls the functions after `dispose`, so they stay declared.
  if (functionFields.has(material)) setShaderPatch(material, 'functions', createFunctionsPatch(functionField));
  const fields = turfFields.getShownFields(material);
  // The functions use the library's own names, and every other field a renamed copy.
  const unrenamedField = functionField ?? fields[0];
  const prefixedFields = fields.map((api, index) => ({
    api,
    prefix: api === unrenamedField ? 'sward' : `sward${index}`,
  }));
  setShaderPatch(material, 'turf', fields.length > 0 ? createTurfPatch(material, prefixedFields) : undefined);
}

export class HostMaterials {
  readonly #turfMaterials = new Set<Material>();
  readonly #functionMaterials = new Set<Material>();

  constructor(private readonly api: HostApi) {}

  /** Rebuilds the turf's shaders if an argument has changed. */
  configure(surfaceAttributes?: SurfaceAttributes, hooks?: GrassHooks): void {
    if (surfaceAttributes === this.api.surfaceAttributes && hooks === this.api.hooks) return;
    Object.assign(this.api, { surfaceAttributes, hooks });
    for (const material of this.#turfMaterials) updatePatches(material);
  }

  addTurf(material: Material): void {
    if (!isMaterial(material) || 'isShaderMaterial' in material || 'isNodeMaterial' in material)
      throw new TypeError(`Sward: patchTerrain takes one of three's mesh materials, not ${formatValue(material)}`);
    this.#turfMaterials.add(material);
    turfFields.add(material, this.api);
    updatePatches(material);
  }

  /** Does nothing unless this field's turf was added to `material`. */
  removeTurf(material: Material): void {
    if (!this.#turfMaterials.delete(material)) return;
    turfFields.remove(material, this.api);
    updatePatches(material);
  }

  addFunctions(material: Material): void {
    if (!isMaterial(material))
      throw new TypeError(`Sward: patchMaterial takes a material, not ${formatValue(material)}`);
    this.#functionMaterials.add(material);
    functionFields.set(material, [...this.#getOtherFunctionFields(material), this.api]);
    updatePatches(material);
  }

  dispose(): void {
    for (const material of this.#turfMaterials) this.removeTurf(material);
    for (const material of this.#functionMaterials) {
      functionFields.set(material, this.#getOtherFunctionFields(material));
      updatePatches(material);
      // three compiles a ShaderMaterial with its own `uniforms` object, which would keep the field's memory alive.
      const { uniforms = {} } = material as Partial<ShaderMaterial>;
      for (const name of Object.keys(this.api.createUniforms('sward'))) Reflect.deleteProperty(uniforms, name);
    }
    this.#functionMaterials.clear();
  }

  #getOtherFunctionFields(material: Material): HostApi[] {
    return functionFields.get(material)?.filter((api) => api !== this.api) ?? [];
  }
}
