// CPU and GPU profilers. The GPU profiler wraps the WebGPU calls, so it includes all work that the renderer submits.

const MAX_PASSES = 64;
const MAX_INDIRECT_DRAWS = 512;
const TIMESTAMP_PAIR_BYTES = 16;
/** The first two indirect arguments: the vertex or index count, and the instance count. */
const DRAW_COUNTS_BYTES = 8;
const TEXEL_BYTES = { r8unorm: 1, rg8unorm: 2, rg32float: 8, rgba16float: 8, rgba32float: 16, rgba32uint: 16 };

/** Accumulates CPU time in milliseconds by name, until takeTotals() returns and resets it. */
export class CpuProfiler {
  #totalsMs = {};

  measure(name, callback) {
    const startMs = performance.now();
    const result = callback();
    this.add(name, performance.now() - startMs);
    return result;
  }

  add(name, ms) {
    this.#totalsMs[name] = (this.#totalsMs[name] ?? 0) + ms;
  }

  takeTotals() {
    const totalsMs = this.#totalsMs;
    this.#totalsMs = {};
    return totalsMs;
  }
}

/** Times every pass, counts every draw and tracks every allocation of a device. */
export class GpuProfiler {
  /** Returns the name of the render pass that is about to begin: 'main' or 'shadow'. */
  getRenderPassName = () => 'main';
  #resourceBytes = new Map();
  #passes = [];
  #indirectDraws = [];

  constructor(device) {
    this.device = device;
    this.querySet = device.createQuerySet({ type: 'timestamp', count: MAX_PASSES * 2 });
    const size = MAX_PASSES * TIMESTAMP_PAIR_BYTES;
    this.resolveBuffer = device.createBuffer({ size, usage: GPUBufferUsage.QUERY_RESOLVE | GPUBufferUsage.COPY_SRC });
    this.readbackBuffer = device.createBuffer({
      size: size + MAX_INDIRECT_DRAWS * DRAW_COUNTS_BYTES,
      usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST,
    });

    wrapMethod(device, 'createBuffer', (create, descriptor) =>
      this.#trackResource(create(descriptor), descriptor.size),
    );
    wrapMethod(device, 'createTexture', (create, descriptor) => {
      const texture = create(descriptor);
      return this.#trackResource(texture, getTextureBytes(texture));
    });
    wrapMethod(device, 'createCommandEncoder', (create, descriptor) => {
      const encoder = create(descriptor);
      wrapMethod(encoder, 'beginComputePass', (begin, pass) => this.#beginPass('compute', begin, pass));
      wrapMethod(encoder, 'beginRenderPass', (begin, pass) => this.#beginPass(this.getRenderPassName(), begin, pass));
      return encoder;
    });
  }

  /** Returns the size of the resources that were created since the previous call and are not destroyed. */
  takeAllocatedBytes() {
    const bytes = [...this.#resourceBytes.values()].reduce((a, b) => a + b, 0);
    this.#resourceBytes.clear();
    return bytes;
  }

  /** Returns the passes submitted since the previous call, each with its GPU duration and draw counts. */
  async takePasses() {
    const passes = this.#passes.splice(0);
    const encoder = this.device.createCommandEncoder();
    encoder.resolveQuerySet(this.querySet, 0, passes.length * 2, this.resolveBuffer, 0);
    encoder.copyBufferToBuffer(this.resolveBuffer, 0, this.readbackBuffer, 0, passes.length * TIMESTAMP_PAIR_BYTES);
    // The arguments of the indirect draws follow the timestamps in the readback buffer.
    const draws = this.#indirectDraws.splice(0);
    draws.forEach(({ buffer, offset }, index) =>
      encoder.copyBufferToBuffer(
        buffer,
        offset,
        this.readbackBuffer,
        passes.length * TIMESTAMP_PAIR_BYTES + index * DRAW_COUNTS_BYTES,
        DRAW_COUNTS_BYTES,
      ),
    );
    this.device.queue.submit([encoder.finish()]);
    await this.readbackBuffer.mapAsync(GPUMapMode.READ);
    const timestamps = new BigUint64Array(this.readbackBuffer.getMappedRange());
    passes.forEach((pass, index) => {
      pass.durationMs = Number(timestamps[index * 2 + 1] - timestamps[index * 2]) / 1e6;
    });
    const counts = new Uint32Array(timestamps.buffer, passes.length * TIMESTAMP_PAIR_BYTES);
    draws.forEach(({ pass }, index) => recordDraw(pass, counts[index * 2], counts[index * 2 + 1]));
    this.readbackBuffer.unmap();
    return passes;
  }

  #beginPass(name, begin, descriptor) {
    const pass = { name, drawCount: 0, instanceCount: 0, triangleCount: 0 };
    const firstQueryIndex = (this.#passes.push(pass) - 1) * 2;
    const timestampWrites = {
      querySet: this.querySet,
      beginningOfPassWriteIndex: firstQueryIndex,
      endOfPassWriteIndex: firstQueryIndex + 1,
    };
    const encoder = begin({ ...descriptor, timestampWrites });
    for (const method of name === 'compute' ? [] : ['draw', 'drawIndexed']) {
      wrapMethod(encoder, method, (draw, vertexCount, instanceCount = 1, ...rest) => {
        recordDraw(pass, vertexCount, instanceCount);
        draw(vertexCount, instanceCount, ...rest);
      });
      wrapMethod(encoder, `${method}Indirect`, (draw, buffer, offset) => {
        this.#indirectDraws.push({ pass, buffer, offset });
        draw(buffer, offset);
      });
    }
    return encoder;
  }

  #trackResource(resource, bytes) {
    this.#resourceBytes.set(resource, bytes);
    wrapMethod(resource, 'destroy', (destroy) => {
      this.#resourceBytes.delete(resource);
      destroy();
    });
    return resource;
  }
}

function recordDraw(pass, vertexCount, instanceCount) {
  pass.drawCount += 1;
  pass.instanceCount += instanceCount;
  pass.triangleCount += (instanceCount * vertexCount) / 3;
}

function wrapMethod(object, method, replacement) {
  const original = object[method].bind(object);
  Object.defineProperty(object, method, { value: (...args) => replacement(original, ...args) });
}

function getTextureBytes({ width, height, depthOrArrayLayers, mipLevelCount, sampleCount, format }) {
  let texelCount = 0;
  for (let level = 0; level < mipLevelCount; level++)
    texelCount += Math.max(1, width >> level) * Math.max(1, height >> level);
  return texelCount * depthOrArrayLayers * sampleCount * (TEXEL_BYTES[format] ?? 4);
}
