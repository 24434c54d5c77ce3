// Creates and destroys the WebGPU objects behind the core's resource table.

import { assertDefined } from '../../field/validation.js';
import {
  SWARD_RESOURCE_CLAMP_SAMPLER,
  SWARD_RESOURCE_INDICES,
  SWARD_RESOURCE_INDIRECT,
  SWARD_RESOURCE_R32_FLOAT,
  SWARD_RESOURCE_R32_UINT,
  SWARD_RESOURCE_RGBA32_UINT,
  SWARD_RESOURCE_RGBA8,
  SWARD_RESOURCE_RGBA8_SRGB,
  SWARD_RESOURCE_RGBA8_WRITTEN,
  SWARD_RESOURCE_STORAGE,
  SWARD_RESOURCE_UNIFORMS,
  SWARD_RESOURCE_REPEAT_SAMPLER,
  type SwardResource,
} from '../../generated/abi.js';
import type { Core } from '../../wasm/module.js';
import { ResourceTable } from '../resource-table.js';

/** The shadow maps and their sampler have no object, because three does the lighting. */
export interface WebGPUObjects {
  readonly buffer?: GPUBuffer;
  readonly texture?: GPUTexture;
  readonly bindingResource?: GPUBindingResource;
}

const LABEL = 'sward';

const TEXTURE_FORMAT_BY_KIND: Partial<Record<number, GPUTextureFormat>> = {
  [SWARD_RESOURCE_RGBA8]: 'rgba8unorm',
  [SWARD_RESOURCE_RGBA8_SRGB]: 'rgba8unorm-srgb',
  [SWARD_RESOURCE_RGBA8_WRITTEN]: 'rgba8unorm',
  [SWARD_RESOURCE_R32_FLOAT]: 'r32float',
  [SWARD_RESOURCE_R32_UINT]: 'r32uint',
  [SWARD_RESOURCE_RGBA32_UINT]: 'rgba32uint',
};

const ADDRESS_MODE_BY_KIND: Partial<Record<number, GPUAddressMode>> = {
  [SWARD_RESOURCE_REPEAT_SAMPLER]: 'repeat',
  [SWARD_RESOURCE_CLAMP_SAMPLER]: 'clamp-to-edge',
};

/** This is not a table, because `GPUBufferUsage` is undefined when the module loads in a browser without WebGPU. */
function getBufferUsage(kind: number): number | undefined {
  return {
    [SWARD_RESOURCE_UNIFORMS]: GPUBufferUsage.UNIFORM,
    [SWARD_RESOURCE_STORAGE]: GPUBufferUsage.STORAGE,
    [SWARD_RESOURCE_INDIRECT]: GPUBufferUsage.STORAGE | GPUBufferUsage.INDIRECT | GPUBufferUsage.COPY_SRC,
    [SWARD_RESOURCE_INDICES]: GPUBufferUsage.INDEX,
  }[kind];
}

function createBuffer(device: GPUDevice, { width: size }: SwardResource, usage: number): WebGPUObjects {
  const buffer = device.createBuffer({ label: LABEL, size, usage: usage | GPUBufferUsage.COPY_DST });
  return { buffer, bindingResource: { buffer } };
}

function createTexture(
  device: GPUDevice,
  { kind, width, height, mips }: SwardResource,
  format: GPUTextureFormat,
): WebGPUObjects {
  let usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST;
  if (kind === SWARD_RESOURCE_R32_UINT || kind === SWARD_RESOURCE_RGBA32_UINT || kind === SWARD_RESOURCE_RGBA8_WRITTEN)
    usage |= GPUTextureUsage.STORAGE_BINDING | GPUTextureUsage.COPY_SRC;
  const texture = device.createTexture({ label: LABEL, format, mipLevelCount: mips, size: [width, height], usage });
  return { texture, bindingResource: texture.createView() };
}

function createSampler(device: GPUDevice, addressMode: GPUAddressMode): WebGPUObjects {
  const samplerDescriptor: GPUSamplerDescriptor = {
    addressModeU: addressMode,
    addressModeV: addressMode,
    magFilter: 'linear',
    minFilter: 'linear',
    mipmapFilter: 'linear',
  };
  return { bindingResource: device.createSampler(samplerDescriptor) };
}

function createResource(device: GPUDevice, descriptor: SwardResource): WebGPUObjects {
  const usage = getBufferUsage(descriptor.kind);
  if (usage) return createBuffer(device, descriptor, usage);
  const format = TEXTURE_FORMAT_BY_KIND[descriptor.kind];
  if (format) return createTexture(device, descriptor, format);
  const addressMode = ADDRESS_MODE_BY_KIND[descriptor.kind];
  return addressMode ? createSampler(device, addressMode) : {};
}

export class WebGPUResourceTable extends ResourceTable<WebGPUObjects> {
  constructor(
    core: Core,
    private readonly device: GPUDevice,
  ) {
    super(core);
  }

  getBuffer(id: number): GPUBuffer {
    return assertDefined(this.get(id).buffer, 'a buffer that the core uses');
  }

  getTexture(id: number): GPUTexture {
    return assertDefined(this.get(id).texture, 'a texture that the core uses');
  }

  protected override createObjects(descriptor: SwardResource): WebGPUObjects {
    return createResource(this.device, descriptor);
  }

  protected override destroyObjects({ buffer, texture }: WebGPUObjects): void {
    (buffer ?? texture)?.destroy();
  }
}
