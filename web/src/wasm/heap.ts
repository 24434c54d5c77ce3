// Typed access to the wasm module's memory.

import type { Codec } from '../generated/abi.js';
import type { Exports, Pointer } from './exports.js';

/** A uint32_t, a size_t or a pointer. */
export const UINT32: Codec<number> = {
  size: Uint32Array.BYTES_PER_ELEMENT,
  read: (heap, address) => heap.getUint32(address, true),
  write: (heap, address, value) => heap.setUint32(address, value, true),
};

export const FLOAT32: Codec<number> = {
  size: Float32Array.BYTES_PER_ELEMENT,
  read: (heap, address) => heap.getFloat32(address, true),
  write: (heap, address, value) => heap.setFloat32(address, value, true),
};

/** The module's memory is limited to 2 GiB, and a larger size would wrap around as a 32-bit argument. */
const MAX_ALLOCATION_BYTES = 2 ** 31 - 1;

const encoder = new TextEncoder();
const decoder = new TextDecoder();

export function viewAsBytes(array: ArrayBufferView): Uint8Array {
  return new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
}

export class Heap {
  readonly #api: Exports;
  #buffer = new ArrayBuffer(0);
  #view = new DataView(this.#buffer);

  constructor(api: Exports) {
    this.#api = api;
  }

  /** Growing the memory detaches this buffer, so do not keep it, or a view of it, across a call into the core. */
  get buffer(): ArrayBuffer {
    return this.#getView().buffer;
  }

  /** Returns a view of the memory, not a copy. Without `byteCount` it extends to the end of the memory. */
  viewBytes(address: Pointer, byteCount?: number): Uint8Array<ArrayBuffer> {
    return new Uint8Array(this.buffer, address, byteCount);
  }

  /** Returns uninitialized memory, which the caller must `free`. Throws if the memory is exhausted. */
  allocate(byteCount: number): Pointer {
    const address = byteCount <= MAX_ALLOCATION_BYTES ? this.#api.malloc(Math.max(byteCount, 1)) : 0;
    if (!address) throw new Error(`Sward: out of memory while allocating ${byteCount} bytes`);
    return address;
  }

  free(address: Pointer): void {
    this.#api.free(address);
  }

  read<Value>(codec: Codec<Value>, address: Pointer): Value {
    return codec.read(this.#getView(), address);
  }

  write<Value>(codec: Codec<Value>, address: Pointer, value: Value): void {
    codec.write(this.#getView(), address, value);
  }

  readArray<Value>(codec: Codec<Value>, address: Pointer, count: number): Value[] {
    const values: Value[] = [];
    for (let index = 0; index < count; index++) values.push(this.read(codec, address + index * codec.size));
    return values;
  }

  /** Decodes a null-terminated UTF-8 string. A null pointer gives the empty string. */
  readString(address: Pointer): string {
    if (!address) return '';
    const bytes = this.viewBytes(address);
    return decoder.decode(bytes.subarray(0, bytes.indexOf(0)));
  }

  /** Decodes the strings that `getAddress` returns for 0, 1, 2 and so on, until it returns null. */
  readStringList(getAddress: (index: number) => Pointer): string[] {
    const strings: string[] = [];
    for (let address = getAddress(0); address; address = getAddress(strings.length))
      strings.push(this.readString(address));
    return strings;
  }

  /** Runs `callback` with an arena whose allocations are freed when it returns or throws. */
  withArena<T>(callback: (arena: Arena) => T): T {
    const arena = new Arena(this);
    try {
      return callback(arena);
    } finally {
      arena.freeAll();
    }
  }

  #getView(): DataView<ArrayBuffer> {
    if (this.#buffer.byteLength === 0) {
      this.#buffer = this.#api.memory.buffer;
      this.#view = new DataView(this.#buffer);
    }
    return this.#view;
  }
}

/** Temporary memory for the arguments of calls into the core. See `Heap.withArena`. */
export class Arena {
  readonly #heap: Heap;
  readonly #allocations: Pointer[] = [];

  constructor(heap: Heap) {
    this.#heap = heap;
  }

  /** Returns zeroed memory. */
  allocate(byteCount: number): Pointer {
    const address = this.#heap.allocate(byteCount);
    this.#allocations.push(address);
    this.#heap.viewBytes(address, byteCount).fill(0);
    return address;
  }

  copyBytes(array: ArrayBufferView): Pointer {
    const address = this.allocate(array.byteLength);
    this.#heap.viewBytes(address).set(viewAsBytes(array));
    return address;
  }

  /** Copies `string` as null-terminated UTF-8. */
  copyString(string: string): Pointer {
    if (typeof string !== 'string') throw new TypeError(`Sward: a name or path must be a string, not ${typeof string}`);
    if (string.includes('\0')) throw new Error(`Sward: the string ${JSON.stringify(string)} must not contain \\u0000`);
    return this.copyBytes(encoder.encode(`${string}\0`));
  }

  /** Members that `codec` does not know are zero. */
  copyStruct<Value>(codec: Codec<Value>, value: Value): Pointer {
    return this.copyStructs(codec, [value]);
  }

  copyStructs<Value>(codec: Codec<Value>, values: readonly Value[]): Pointer {
    const address = this.allocate(values.length * codec.size);
    values.forEach((value, index) => this.#heap.write(codec, address + index * codec.size, value));
    return address;
  }

  freeAll(): void {
    for (const address of this.#allocations.splice(0)) this.#heap.free(address);
  }
}
