// Reads RGBA32_UINT textures back through pixel buffers and fences, without ever waiting for the GPU.

import type { BorrowedContext } from './context.js';

export interface Rectangle {
  x: number;
  y: number;
  width: number;
  height: number;
}

interface PendingRead {
  buffer: WebGLBuffer;
  fence: WebGLSync | null;
  byteCount: number;
  /** `texels` is undefined if the context was lost or the reader disposed. */
  complete: (texels?: Uint8Array) => void;
}

const TEXEL_BYTES = 16;

export class TextureReader {
  /** In the order in which the GPU finishes them. */
  readonly #pendingReads: PendingRead[] = [];

  constructor(private readonly context: BorrowedContext) {}

  get pendingCount(): number {
    return this.#pendingReads.length;
  }

  /** Starts to copy `rectangle` of the read framebuffer. A later `poll` calls `complete`. */
  start({ x, y, width, height }: Rectangle, complete: PendingRead['complete']): void {
    const { gl } = this.context;
    const buffer = gl.createBuffer();
    const byteCount = width * height * TEXEL_BYTES;
    this.#withPackBuffer(buffer, () => {
      gl.bufferData(gl.PIXEL_PACK_BUFFER, byteCount, gl.STREAM_READ);
      gl.readPixels(x, y, width, height, gl.RGBA_INTEGER, gl.UNSIGNED_INT, 0);
    });
    this.#pendingReads.push({ buffer, fence: gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0), byteCount, complete });
  }

  /** Completes the reads that the GPU has finished. */
  poll(): void {
    const { gl, isLost } = this.context;
    if (isLost) return this.dispose();
    for (let read; (read = this.#pendingReads.at(0));) {
      if (read.fence && gl.clientWaitSync(read.fence, 0, 0) === gl.TIMEOUT_EXPIRED) return;
      const texels = new Uint8Array(read.byteCount);
      this.#withPackBuffer(read.buffer, () => gl.getBufferSubData(gl.PIXEL_PACK_BUFFER, 0, texels));
      this.#pendingReads.shift();
      this.#finish(read, texels);
    }
  }

  dispose(): void {
    for (const read of this.#pendingReads.splice(0)) this.#finish(read);
  }

  #finish({ buffer, fence, complete }: PendingRead, texels?: Uint8Array): void {
    const { gl, isLost } = this.context;
    if (!isLost) {
      gl.deleteBuffer(buffer);
      gl.deleteSync(fence);
    }
    complete(texels);
  }

  #withPackBuffer(buffer: WebGLBuffer, callback: () => void): void {
    const { gl } = this.context;
    const previous = gl.getParameter(gl.PIXEL_PACK_BUFFER_BINDING) as WebGLBuffer | null;
    gl.bindBuffer(gl.PIXEL_PACK_BUFFER, buffer);
    callback();
    gl.bindBuffer(gl.PIXEL_PACK_BUFFER, previous);
  }
}
