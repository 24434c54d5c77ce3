// Tracks the three.js objects that flatten the grass.

import { Box3, type Matrix4, type Mesh, type Object3D, Sphere, Vector3, type Vector3Like } from 'three';
import { formatValue } from '../../field/validation.js';
import { SWARD_MAX_TRAMPLERS, SwardTrampler } from '../../generated/abi.js';
import type { Result } from '../../wasm/exports.js';
import type { Core } from '../../wasm/module.js';

/** A sphere, or a capsule from `start` to `end`, in the object's local space. three's Sphere and Capsule both qualify. */
export interface TramplerShape {
  radius: number;
  /** The default is the object's origin. */
  center?: Vector3Like;
  start?: Vector3Like;
  end?: Vector3Like;
}

interface Trampler {
  object: Object3D;
  shape: TramplerShape;
  id: number;
}

const ORIGIN = new Vector3();

/** Returns the sphere whose diameter is the longest side of the bounding box of the meshes under `object`. */
function computeDefaultShape(object: Object3D): Sphere {
  object.updateWorldMatrix(true, true);
  const objectFromWorld = object.matrixWorld.clone().invert();
  const bounds = new Box3();
  object.traverse((child) => {
    const { geometry } = child as Partial<Mesh>;
    if (geometry && !geometry.boundingBox) geometry.computeBoundingBox();
    if (geometry?.boundingBox)
      bounds.union(geometry.boundingBox.clone().applyMatrix4(objectFromWorld.clone().multiply(child.matrixWorld)));
  });
  if (bounds.isEmpty())
    throw new Error(
      `Sward: addTrampler: object "${object.name}" has no mesh, so it needs a shape, such as { radius: 0.5 }`,
    );
  return new Sphere(bounds.getCenter(new Vector3()), Math.max(...bounds.getSize(new Vector3())) / 2);
}

export class Tramplers {
  readonly #tramplers = new Map<Object3D, Trampler>();
  #nextId = 1;
  #isCoreListEmpty = true;

  /** The caller keeps `localFromWorld` up to date. */
  constructor(
    private readonly core: Core,
    private readonly localFromWorld: Matrix4,
  ) {}

  /** Adds `object`, or replaces its shape. Throws if the core rejects it. */
  add(object: Object3D, shape?: TramplerShape): void {
    if (!(object as Partial<Object3D> | undefined)?.isObject3D)
      throw new TypeError(`Sward: addTrampler: object must be an Object3D, not ${formatValue(object)}`);
    const trampler = { object, shape: shape ?? computeDefaultShape(object), id: this.#nextId++ };
    // This call only has the core validate the shape and the count. The next update sends the whole list.
    const exceedsLimit = this.#tramplers.size === SWARD_MAX_TRAMPLERS && !this.#tramplers.has(object);
    this.core.checkResult(this.#sendToCore([trampler, ...(exceedsLimit ? this.#tramplers.values() : [])]));
    this.#tramplers.set(object, trampler);
  }

  remove(object: Object3D): void {
    this.#tramplers.delete(object);
  }

  /** Sends the current positions to the core. If it rejects one, nothing tramples, and the error is returned. */
  synchronize(): Error | undefined {
    if (this.#sendToCore(this.#tramplers.values()) === 0) return undefined;
    const error = this.core.getLastError();
    this.#sendToCore([]);
    return error;
  }

  #sendToCore(tramplers: Iterable<Trampler>): Result {
    const { core } = this;
    const localScale = this.localFromWorld.getMaxScaleOnAxis();
    const capsules: SwardTrampler[] = [];
    for (const { object, shape, id } of tramplers) {
      object.updateWorldMatrix(true, false);
      const objectScale = object.matrixWorld.getMaxScaleOnAxis();
      if (objectScale === 0) continue;
      const { radius, center = ORIGIN, start = center, end = start } = shape;
      capsules.push({
        a: new Vector3().copy(start).applyMatrix4(object.matrixWorld),
        b: new Vector3().copy(end).applyMatrix4(object.matrixWorld),
        radius_m: radius * objectScale * localScale,
        id,
      });
    }
    if (this.#isCoreListEmpty && capsules.length === 0) return 0;
    this.#isCoreListEmpty = capsules.length === 0;
    return core.heap.withArena((arena) =>
      core.api.sward_set_tramplers(core.field, arena.copyStructs(SwardTrampler, capsules), capsules.length),
    );
  }
}
