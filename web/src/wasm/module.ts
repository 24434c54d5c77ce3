// Loads the C core, and wraps its calling conventions: result codes, output arguments and callbacks.

import { type Codec, MAX_STRUCT_BYTES, SWARD_MESSAGE_BYTES, SwardPatch } from '../generated/abi.js';
import { WASM_GZIP_BASE64 } from '../generated/wasm.js';
import type { Exports, Pointer, Result } from './exports.js';
import { type Arena, Heap, UINT32 } from './heap.js';

/** Answers the core's requests for terrain. Neither method may throw, because C cannot unwind. */
export interface PatchSampler {
  /** Returns whether there is time to sample another patch. */
  canSamplePatch(): boolean;
  /** Fills the arrays of `patch`. Returning false makes the core request it again later. */
  samplePatch(patch: SwardPatch): boolean;
}

const WASI_ERRNO_NOSYS = 52;
const failWasiCall = () => WASI_ERRNO_NOSYS;

/** wasi-libc links these along with snprintf. The core does no I/O, so it never calls them. */
const WASI_IMPORTS = { fd_close: failWasiCall, fd_seek: failWasiCall, fd_write: failWasiCall };

let compiledModule: Promise<WebAssembly.Module> | undefined;

async function compileModule(): Promise<WebAssembly.Module> {
  const binary = atob(WASM_GZIP_BASE64);
  const gzipBytes = new Uint8Array(binary.length).map((_, index) => binary.charCodeAt(index));
  const stream = new Blob([gzipBytes]).stream().pipeThrough(new DecompressionStream('gzip'));
  return WebAssembly.compile(await new Response(stream).arrayBuffer());
}

/** An instance of the wasm module with one SwardField. Garbage-collecting it frees all of the field's CPU memory. */
export class Core {
  patchSampler: PatchSampler | null = null;
  readonly api: Exports;
  readonly heap: Heap;
  readonly field: Pointer;
  readonly #output: Pointer;

  static async create(seed: number): Promise<Core> {
    const { exports } = await WebAssembly.instantiate(await (compiledModule ??= compileModule()), {
      wasi_snapshot_preview1: WASI_IMPORTS,
      sward: {
        canSamplePatch: () => core.patchSampler?.canSamplePatch(),
        samplePatch: (patch: Pointer) => core.patchSampler?.samplePatch(core.heap.read(SwardPatch, patch)),
      },
    });
    const core: Core = new Core(exports as unknown as Exports, seed);
    return core;
  }

  private constructor(api: Exports, seed: number) {
    api._initialize();
    this.api = api;
    this.heap = new Heap(api);
    this.#output = this.heap.allocate(MAX_STRUCT_BYTES);
    this.field = this.readOutput(UINT32, (outField) =>
      this.checkResultCode('sward_create', api.sward_create(0, seed, outField)),
    );
  }

  /** Returns the field's most recent error. */
  getLastError(): Error {
    return this.createError(this.api.sward_error(this.field));
  }

  /** Wraps the C string `message`. */
  createError(message: Pointer): Error {
    return new Error(`Sward: ${this.heap.readString(message)}`);
  }

  /** Throws if a function that takes the field failed. */
  checkResult(result: Result): void {
    if (result !== 0) throw this.getLastError();
  }

  /** Throws if `functionName`, which reports only a result code, failed. */
  checkResultCode(functionName: string, result: Result): void {
    if (result !== 0)
      throw new Error(`Sward: ${functionName}: ${this.heap.readString(this.api.sward_result_text(result))}`);
  }

  /** Gives `call` the address for one output argument, and decodes it. Calls share that address, so they cannot nest. */
  readOutput<Value>(codec: Codec<Value>, call: (output: Pointer) => void): Value {
    call(this.#output);
    return this.heap.read(codec, this.#output);
  }

  /** Calls a C constructor that reports errors in a SwardMessage. Returns the new object, or throws the message. */
  createObject(construct: (arena: Arena, outObject: Pointer, outError: Pointer) => Result): Pointer {
    return this.heap.withArena((arena) => {
      const outObject = arena.allocate(UINT32.size);
      const outError = arena.allocate(SWARD_MESSAGE_BYTES);
      if (construct(arena, outObject, outError) !== 0) throw this.createError(outError);
      return this.heap.read(UINT32, outObject);
    });
  }
}
