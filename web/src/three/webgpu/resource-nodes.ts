// Exposes the backend's uniforms and textures to three's materials as nodes.

import { texture, vec2 } from 'three/tsl';
import {
  BufferNode,
  ClampToEdgeWrapping,
  DataTexture,
  ExternalTexture,
  LinearFilter,
  LinearMipmapLinearFilter,
  NearestFilter,
  RepeatWrapping,
  RGBAIntegerFormat,
  type Texture,
  type TextureNode,
  UnsignedIntType,
} from 'three/webgpu';
import type { Backend, Binding } from '../../backend/backend.js';
import type { Resource } from '../../backend/resource-table.js';
import { assertDefined } from '../../field/validation.js';
import {
  SWARD_ACCESS_FILTERED,
  SWARD_ACCESS_SAMPLER,
  SWARD_ACCESS_UINT,
  SWARD_ACCESS_UNFILTERED,
  SWARD_ACCESS_UNIFORM,
  SWARD_RESOURCE_CLAMP_SAMPLER,
} from '../../generated/abi.js';
import { type BindingNode, findUniformType } from './shader-linker.js';

/** The uniform binding size that every device supports, which exceeds each of the core's uniform structs. */
const PLACEHOLDER_UNIFORM_BYTES = 16384;
const TEXTURE_ACCESSES = [SWARD_ACCESS_FILTERED, SWARD_ACCESS_UNFILTERED, SWARD_ACCESS_UINT];

interface TextureBinding {
  node: TextureNode;
  placeholder: Texture;
  /** three has no standalone samplers, so the first filtered texture of a group carries the group's sampler. */
  hasSampler: boolean;
}

/** Sets the type and the filtering from which three derives a binding's layout. */
function configureTexture<T extends Texture>(target: T, access: number, hasSampler: boolean, isClamped = false): T {
  target.generateMipmaps = false;
  if (access === SWARD_ACCESS_UINT) Object.assign(target, { type: UnsignedIntType, format: RGBAIntegerFormat });
  target.minFilter = hasSampler ? LinearMipmapLinearFilter : NearestFilter;
  target.magFilter = hasSampler ? LinearFilter : NearestFilter;
  target.wrapS = target.wrapT = isClamped ? ClampToEdgeWrapping : RepeatWrapping;
  return target;
}

/** Wraps a backend's textures for three. */
export class ExternalTextures {
  /** Each resource has a wrapper for each binding name, because three merges bindings that hold the same wrapper. */
  readonly #wrappers = new Map<Resource, Partial<Record<string, Texture>>>();

  constructor(readonly backend: Backend) {
    backend.resources.onDestroy = (resource) => {
      for (const wrapper of Object.values(this.#wrappers.get(resource) ?? {})) wrapper?.dispose();
      this.#wrappers.delete(resource);
    };
  }

  /** Returns the cached wrapper of a binding's texture, if it has one. It is disposed along with the resource. */
  wrap({ name, resourceId, access }: Binding, hasSampler: boolean, isClamped: boolean): Texture | undefined {
    const resource = this.backend.resources.find(resourceId);
    if (!resource?.texture) return undefined;
    const wrappers = this.#wrappers.get(resource) ?? {};
    this.#wrappers.set(resource, wrappers);
    return (wrappers[name] ??= configureTexture(new ExternalTexture(resource.texture), access, hasSampler, isClamped));
  }
}

/** Some of the core's bind groups, as nodes whose resources can be replaced without a new shader. They read zeros until `bind`. */
export class BindGroupNodes {
  /** A shader declares only the bindings that it uses. */
  readonly scope = new Map<string, BindingNode>();
  readonly #textures = new Map<string, TextureBinding>();
  /** three uploads these from the backend's copies of the uniforms. */
  readonly #uniforms = new Map<string, BufferNode<string, Float32Array>>();
  #boundKey = '';

  /** With `hasFixedNames`, equal materials generate equal shaders, but a material can use only one such object. */
  constructor(backend: Backend, bindGroups: readonly number[], hasFixedNames: boolean) {
    for (const bindGroup of bindGroups) {
      const bindings = backend.getBindings(bindGroup);
      const samplerOwner = bindings.find(({ access }) => access === SWARD_ACCESS_FILTERED);
      for (const binding of bindings) {
        if (binding.access === SWARD_ACCESS_UNIFORM) this.#addUniformNode(binding, hasFixedNames);
        else if (TEXTURE_ACCESSES.includes(binding.access)) this.#addTextureNode(binding, binding === samplerOwner);
      }
      for (const { name } of bindings.filter(({ access }) => access === SWARD_ACCESS_SAMPLER)) {
        const { node } = assertDefined(samplerOwner && this.#textures.get(samplerOwner.name), 'a filtered texture');
        this.scope.set(name, { node, kind: 'sampler' });
      }
    }
  }

  /** Points the nodes at the current resources of `bindGroups`. Call `unbind` before changing `textures`. */
  bind(textures: ExternalTextures, bindGroups: readonly number[]): void {
    const { backend } = textures;
    const key = `${bindGroups.join()} ${backend.bindingVersion}`;
    if (key === this.#boundKey) return;
    this.#boundKey = key;
    for (const bindings of bindGroups.map((bindGroup) => backend.getBindings(bindGroup))) {
      const isClamped = bindings.some(
        ({ resourceId }) => backend.resources.find(resourceId)?.descriptor.kind === SWARD_RESOURCE_CLAMP_SAMPLER,
      );
      for (const binding of bindings) {
        const bytes = backend.resources.find(binding.resourceId)?.bytes;
        const uniforms = this.#uniforms.get(binding.name);
        if (uniforms && bytes && uniforms.value.buffer !== bytes.buffer)
          uniforms.value = new Float32Array(bytes.buffer);
        const target = this.#textures.get(binding.name);
        if (target) target.node.value = textures.wrap(binding, target.hasSampler, isClamped) ?? target.placeholder;
      }
    }
  }

  /** Releases every resource. A material that outlives the field then reads zeros. */
  unbind(): void {
    this.#boundKey = '';
    for (const node of this.#uniforms.values()) node.value = new Float32Array(node.value.length);
    for (const { node, placeholder } of this.#textures.values()) {
      node.value = placeholder;
      // three uploads the placeholder again if it is drawn after this.
      queueMicrotask(() => placeholder.dispose());
    }
  }

  #addUniformNode({ name }: Binding, hasFixedName: boolean): void {
    const { struct, length } = findUniformType(name) ?? {};
    if (!struct) return;
    const zeros = new Float32Array(PLACEHOLDER_UNIFORM_BYTES / Float32Array.BYTES_PER_ELEMENT);
    const node = new BufferNode<string, Float32Array>(zeros, struct, length ?? 1);
    if (hasFixedName) node.name = name;
    this.#uniforms.set(name, node);
    this.scope.set(name, { node, kind: length ? 'uniformArray' : 'uniforms' });
  }

  #addTextureNode({ name, access }: Binding, hasSampler: boolean): void {
    const placeholder = new DataTexture(access === SWARD_ACCESS_UINT ? new Uint32Array(4) : new Uint8Array(4), 1, 1);
    placeholder.needsUpdate = true;
    const node = texture(configureTexture(placeholder, access, hasSampler), vec2(0));
    this.#textures.set(name, { node, placeholder, hasSampler });
    this.scope.set(name, { node, kind: 'texture' });
  }
}
