// Keeps a backend's objects in step with the core's resource table.

import { SWARD_MAX_RESOURCES, SWARD_RESOURCE_UNIFORMS, SwardResource } from '../generated/abi.js';
import { UINT32 } from '../wasm/heap.js';
import type { Core } from '../wasm/module.js';

/** One generation of a SwardResource. A kind that the backend does not use has no object. */
export interface Resource {
  readonly descriptor: SwardResource;
  readonly texture?: GPUTexture | WebGLTexture;
  /** A copy of a buffer's contents, for a renderer that uploads them itself. Every uniform buffer has one. */
  bytes?: Uint8Array<ArrayBuffer>;
}

/** Holds an `Objects` for each of the core's resources, by resource id. */
export abstract class ResourceTable<Objects extends object = object> {
  /** Increases whenever a resource is recreated, which invalidates bind groups. */
  version = 0;
  /** Called just before a resource's objects are destroyed. */
  onDestroy?: (resource: Resource) => void;
  readonly #resources: ((Resource & Objects) | undefined)[] = [];

  constructor(private readonly core: Core) {}

  /** Returns undefined if the core has not described the resource yet. */
  find(id: number): (Resource & Objects) | undefined {
    return this.#resources[id];
  }

  get(id: number): Resource & Objects {
    const resource = this.#resources[id];
    if (!resource) throw new Error(`Sward: internal error: resource ${id} does not exist`);
    return resource;
  }

  /** Recreates each resource whose generation differs from the core's. */
  synchronize(): void {
    const { api, heap, field } = this.core;
    const descriptors = api.sward_get_resources(field);
    for (let id = 0; id < SWARD_MAX_RESOURCES; id++) {
      const address = descriptors + id * SwardResource.size;
      // `generation` is the first member, and reading it alone allocates nothing.
      if (heap.read(UINT32, address) === (this.#resources[id]?.descriptor.generation ?? 0)) continue;
      const descriptor = heap.read(SwardResource, address);
      this.#scheduleDestroy(this.#resources[id]);
      const bytes = descriptor.kind === SWARD_RESOURCE_UNIFORMS ? new Uint8Array(descriptor.width) : undefined;
      this.#resources[id] = { descriptor, bytes, ...this.createObjects(descriptor) };
      this.version++;
    }
  }

  dispose(): void {
    for (const resource of this.#resources.splice(0)) this.#scheduleDestroy(resource);
    this.version++;
  }

  protected abstract createObjects(descriptor: SwardResource): Objects;

  protected abstract destroyObjects(objects: Objects): void;

  /** A render in progress may use `resource`. That render is submitted before the next microtask runs. */
  #scheduleDestroy(resource?: Resource & Objects): void {
    if (!resource) return;
    queueMicrotask(() => {
      this.onDestroy?.(resource);
      this.destroyObjects(resource);
    });
  }
}
