// Ownership of the atlases and meshes that a field borrows.

import type { Pointer, Result } from '../wasm/exports.js';
import type { Core } from '../wasm/module.js';

/** Keeps each named asset of one type alive until it is replaced or removed. */
export class AssetRegistry {
  readonly #assets = new Map<string, Pointer>();

  /** The last three are the C functions for the asset type, such as sward_set_mesh. */
  constructor(
    private readonly core: Core,
    private readonly setAsset: (field: Pointer, name: Pointer, asset: Pointer) => Result,
    private readonly removeAsset: (field: Pointer, name: Pointer) => Result,
    private readonly destroyAsset: (asset: Pointer) => void,
  ) {}

  /** Takes ownership of `asset`. If the field rejects it, it is destroyed and the previous asset of that name stays. */
  register(name: string, asset: Pointer): void {
    const { core } = this;
    try {
      core.heap.withArena((arena) => core.checkResult(this.setAsset(core.field, arena.copyString(name), asset)));
    } catch (error) {
      this.destroyAsset(asset);
      throw error;
    }
    this.destroyAsset(this.#assets.get(name) ?? 0);
    this.#assets.set(name, asset);
  }

  /** Destroys the asset `name`, unless the field rejects its removal. */
  unregister(name: string): void {
    const { core } = this;
    core.heap.withArena((arena) => core.checkResult(this.removeAsset(core.field, arena.copyString(name))));
    this.destroyAsset(this.#assets.get(name) ?? 0);
    this.#assets.delete(name);
  }
}
