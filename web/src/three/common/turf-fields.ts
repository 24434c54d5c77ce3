// Tracks which fields show their turf on each ground material.

import type { Material, Texture } from 'three';

/** The textures that every device allows in a fragment shader. */
const MAX_TEXTURE_COUNT = 16;
const TEXTURES_PER_FIELD = 5;
/** For shadow maps, the environment and three's lookup tables. */
const RESERVED_TEXTURE_COUNT = 4;

/** Returns the number of fields whose textures fit beside the maps of `material`. It is at least 1. */
function getFieldCapacity(material: Material): number {
  const mapCount = Object.values(material).filter((value) => (value as Partial<Texture> | null)?.isTexture).length;
  return Math.max(Math.floor((MAX_TEXTURE_COUNT - RESERVED_TEXTURE_COUNT - mapCount) / TEXTURES_PER_FIELD), 1);
}

export class TurfFields<Field> {
  readonly #fieldsByMaterial = new WeakMap<Material, Field[]>();

  add(material: Material, field: Field): void {
    this.remove(material, field);
    const fields = [...(this.#fieldsByMaterial.get(material) ?? []), field];
    this.#fieldsByMaterial.set(material, fields);
    const capacity = getFieldCapacity(material);
    if (fields.length > capacity) {
      console.warn(
        `Sward: patchTerrain: ${fields.length} fields patch material "${material.name}", which has texture units for ` +
          `only the last ${capacity}. Give the other fields' ground its own material.`,
      );
    }
  }

  remove(material: Material, field: Field): void {
    const others = this.#fieldsByMaterial.get(material)?.filter((other) => other !== field);
    this.#fieldsByMaterial.set(material, others ?? []);
  }

  /** Returns the latest fields that fit, in the order in which they were added. */
  getShownFields(material: Material): Field[] {
    return this.#fieldsByMaterial.get(material)?.slice(-getFieldCapacity(material)) ?? [];
  }
}
