// The geometries through which three issues the core's indirect draws on WebGPU.

import {
  BufferAttribute,
  BufferGeometry,
  IndirectStorageBufferAttribute,
  type Material,
  type Mesh,
  type WebGPURenderer,
} from 'three/webgpu';
import type { WebGPUResourceTable } from '../../backend/webgpu/resources.js';
import { assertDefined } from '../../field/validation.js';
import type { SwardDraw } from '../../generated/abi.js';
import { addPlaceholderAttributes, type DrawGeometries, PLACEHOLDER_ARRAY_LENGTH } from '../common/draw-geometries.js';
import { setAttributeBuffer } from './internals.js';

/** The number of 32-bit arguments of drawIndexedIndirect. */
const INDIRECT_ARGUMENT_COUNT = 5;

export class IndirectDrawGeometries implements DrawGeometries {
  /** Keyed by object index and index width. Disposing one destroys the core's buffers, so they last as long as the field. */
  readonly #geometries = new Map<string, BufferGeometry>();
  readonly #indirect = new IndirectStorageBufferAttribute(
    new Uint32Array(INDIRECT_ARGUMENT_COUNT),
    INDIRECT_ARGUMENT_COUNT,
  );

  constructor(
    private readonly renderer: WebGPURenderer,
    private readonly resources: WebGPUResourceTable,
  ) {}

  getMeshMaterial(material: Material): Material {
    return material;
  }

  getGeometry(draw: SwardDraw): BufferGeometry {
    const { renderer, resources } = this;
    const key = `${draw.object_index} ${draw.index_bits}`;
    const geometry = this.#geometries.get(key) ?? this.#createGeometry(draw.index_bits);
    this.#geometries.set(key, geometry);
    const index = assertDefined(geometry.index, 'an index attribute');
    setAttributeBuffer(renderer, index, resources.getBuffer(draw.index_buffer));
    setAttributeBuffer(renderer, this.#indirect, resources.getBuffer(draw.indirect_buffer));
    return geometry;
  }

  selectDraws(mesh: Mesh, draws: readonly SwardDraw[]): void {
    const offsets = draws.filter((draw) => !draw.is_empty).map((draw) => draw.indirect_offset);
    mesh.count = offsets.length > 0 ? 1 : 0;
    mesh.geometry.indirectOffset = offsets;
  }

  dispose(): void {
    queueMicrotask(() => {
      this.#indirect.dispose();
      for (const geometry of this.#geometries.values()) geometry.dispose();
    });
  }

  #createGeometry(indexBits: number): BufferGeometry {
    const IndexArray = indexBits === 32 ? Uint32Array : Uint16Array;
    return addPlaceholderAttributes(new BufferGeometry())
      .setIndex(new BufferAttribute(new IndexArray(PLACEHOLDER_ARRAY_LENGTH), 1))
      .setIndirect(this.#indirect);
  }
}
