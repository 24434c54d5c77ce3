// Creates and deletes the WebGL objects behind the core's resource table.

import {
  SWARD_RESOURCE_R32_FLOAT,
  SWARD_RESOURCE_R32_UINT,
  SWARD_RESOURCE_RGBA32_UINT,
  SWARD_RESOURCE_RGBA8,
  SWARD_RESOURCE_RGBA8_SRGB,
  SWARD_RESOURCE_RGBA8_WRITTEN,
  SWARD_RESOURCE_UNIFORMS,
  type SwardResource,
} from '../../generated/abi.js';
import type { Core } from '../../wasm/module.js';
import { ResourceTable } from '../resource-table.js';
import type { BorrowedContext } from './context.js';

interface TextureFormat {
  internalFormat: 'RGBA8' | 'SRGB8_ALPHA8' | 'R32F' | 'R32UI' | 'RGBA32UI';
  format: 'RGBA' | 'RED' | 'RED_INTEGER' | 'RGBA_INTEGER';
  type: 'UNSIGNED_BYTE' | 'FLOAT' | 'UNSIGNED_INT';
}

/** Samplers have no object, because a texture has its own sampler state. Nor have indices: the renderer uploads them. */
export interface WebGLObjects {
  buffer?: WebGLBuffer;
  texture?: WebGLTexture;
}

export const TEXTURE_FORMAT_BY_KIND: Partial<Record<number, TextureFormat>> = {
  [SWARD_RESOURCE_RGBA8]: { internalFormat: 'RGBA8', format: 'RGBA', type: 'UNSIGNED_BYTE' },
  [SWARD_RESOURCE_RGBA8_SRGB]: { internalFormat: 'SRGB8_ALPHA8', format: 'RGBA', type: 'UNSIGNED_BYTE' },
  [SWARD_RESOURCE_RGBA8_WRITTEN]: { internalFormat: 'RGBA8', format: 'RGBA', type: 'UNSIGNED_BYTE' },
  [SWARD_RESOURCE_R32_FLOAT]: { internalFormat: 'R32F', format: 'RED', type: 'FLOAT' },
  [SWARD_RESOURCE_R32_UINT]: { internalFormat: 'R32UI', format: 'RED_INTEGER', type: 'UNSIGNED_INT' },
  [SWARD_RESOURCE_RGBA32_UINT]: { internalFormat: 'RGBA32UI', format: 'RGBA_INTEGER', type: 'UNSIGNED_INT' },
};

/** Call `synchronize` inside `BorrowedContext.borrow`. */
export class WebGLResourceTable extends ResourceTable<WebGLObjects> {
  constructor(
    core: Core,
    private readonly context: BorrowedContext,
  ) {
    super(core);
  }

  protected override createObjects(descriptor: SwardResource): WebGLObjects {
    if (descriptor.kind === SWARD_RESOURCE_UNIFORMS)
      return { buffer: this.context.createUniformBuffer(descriptor.width) };
    const format = TEXTURE_FORMAT_BY_KIND[descriptor.kind];
    return format ? { texture: this.#createTexture(descriptor, format) } : {};
  }

  protected override destroyObjects({ buffer, texture }: WebGLObjects): void {
    const { gl, isLost } = this.context;
    if (isLost) return;
    if (buffer) gl.deleteBuffer(buffer);
    if (texture) gl.deleteTexture(texture);
  }

  #createTexture({ width, height, mips, is_clamped }: SwardResource, format: TextureFormat): WebGLTexture {
    const { gl } = this.context;
    const texture = gl.createTexture();
    const isFiltered = format.type === 'UNSIGNED_BYTE';
    this.context.bindTexture(0, texture);
    gl.texStorage2D(gl.TEXTURE_2D, mips, gl[format.internalFormat], width, height);
    const minFilter = mips > 1 ? gl.LINEAR_MIPMAP_LINEAR : gl.LINEAR;
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, isFiltered ? minFilter : gl.NEAREST);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, isFiltered ? gl.LINEAR : gl.NEAREST);
    for (const axis of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T])
      gl.texParameteri(gl.TEXTURE_2D, axis, is_clamped ? gl.CLAMP_TO_EDGE : gl.REPEAT);
    return texture;
  }
}
