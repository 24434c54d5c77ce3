// Exposes the backend's bind groups to WebGLRenderer's materials as uniforms.

import {
  DataTexture,
  ExternalTexture,
  type IUniform,
  RGBAIntegerFormat,
  UnsignedIntType,
  type WebGLRenderer,
} from 'three';
import type { Binding } from '../../backend/backend.js';
import type { WebGL2Backend } from '../../backend/webgl2/backend.js';
import { SWARD_ACCESS_UINT, SWARD_ACCESS_UNIFORM } from '../../generated/abi.js';
import type { StateCache } from '../common/webgl-host.js';

/** A renderer, and the backend on its context. */
export interface Device {
  readonly renderer: WebGLRenderer;
  readonly backend: WebGL2Backend;
}

let integerPlaceholder: DataTexture | undefined;

/** three binds a float texture in place of a missing one, which is an error for an integer sampler. */
function getIntegerPlaceholder(): DataTexture {
  return (integerPlaceholder ??= Object.assign(
    new DataTexture(new Uint32Array(4), 1, 1, RGBAIntegerFormat, UnsignedIntType),
    { needsUpdate: true },
  ));
}

/** three's types omit some of the cache's methods. */
export function getStateCache({ state }: WebGLRenderer): StateCache & WebGLRenderer['state'] {
  return state as StateCache & WebGLRenderer['state'];
}

export class BindGroupUniforms {
  #device: Device;
  #bindings: readonly Binding[] = [];
  #boundKey = '';

  constructor(device: Device, bindGroups: readonly number[]) {
    this.#device = device;
    this.bind(device, bindGroups);
  }

  /**
   * Returns a uniform for each texture. three reads them after it selects a program, which also binds the uniform blocks.
   * `prefix` replaces "sward" in the names of the textures and the blocks.
   */
  createUniforms(prefix = 'sward'): Record<string, IUniform> {
    const rename = (binding: Binding) => ({ ...binding, name: binding.name.replace('sward', prefix) });
    const uniforms: Record<string, IUniform> = {};
    this.#bindings.map(rename).forEach(({ name, access }, index) => {
      if (access === SWARD_ACCESS_UNIFORM) return;
      const wrapper = new ExternalTexture();
      const get = () => {
        const { backend } = this.#device;
        backend.bindUniformBlocks(prefix === 'sward' ? this.#bindings : this.#bindings.map(rename));
        wrapper.sourceTexture = backend.getTexture(this.#bindings[index]);
        return wrapper.sourceTexture || access !== SWARD_ACCESS_UINT ? wrapper : getIntegerPlaceholder();
      };
      uniforms[name] = Object.defineProperty({} as IUniform, 'value', { get, enumerable: true });
    });
    return uniforms;
  }

  /** Points the uniforms at the current resources of `bindGroups`, which must have the constructor's layouts. */
  bind(device: Device, bindGroups: readonly number[]): void {
    const key = `${bindGroups.join()} ${device.backend.bindingVersion}`;
    if (key === this.#boundKey && device === this.#device) return;
    this.#boundKey = key;
    this.#device = device;
    this.#bindings = bindGroups.flatMap((bindGroup) => device.backend.getBindings(bindGroup));
    // three skips the uniforms of a material that it has just drawn, unless the program has changed.
    getStateCache(device.renderer).useProgram(null);
  }
}
