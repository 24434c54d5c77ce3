// Executes the core's command lists on a WebGPU device, as src/backend/wgpu does natively.

import { assertDefined } from '../../field/validation.js';
import {
  SWARD_ACCESS_FILTERED,
  SWARD_ACCESS_READ,
  SWARD_ACCESS_READ_WRITE,
  SWARD_ACCESS_SAMPLER,
  SWARD_ACCESS_UINT,
  SWARD_ACCESS_UNFILTERED,
  SWARD_ACCESS_UNIFORM,
  SWARD_ACCESS_WRITE_R32_UINT,
  SWARD_ACCESS_WRITE_RGBA8,
  SWARD_ACCESS_WRITE_RGBA32_UINT,
  SWARD_MODULE_HOST_API,
  SWARD_OP_WRITE_BUFFER,
  SWARD_OP_WRITE_TEXTURE,
  SWARD_PROGRAM_COMPUTE,
  SWARD_PROGRAM_DRAW,
  type SwardCommand,
} from '../../generated/abi.js';
import type { Core } from '../../wasm/module.js';
import { Backend, getLayoutId } from '../backend.js';
import { WebGPUResourceTable } from './resources.js';
import { WgslLibrary } from './wgsl-library.js';

const RGBA32_TEXEL_BYTES = 16;

const LAYOUT_ENTRY_BY_ACCESS: Record<number, Partial<GPUBindGroupLayoutEntry>> = {
  [SWARD_ACCESS_UNIFORM]: { buffer: { type: 'uniform' } },
  [SWARD_ACCESS_READ]: { buffer: { type: 'read-only-storage' } },
  [SWARD_ACCESS_READ_WRITE]: { buffer: { type: 'storage' } },
  [SWARD_ACCESS_FILTERED]: { texture: { sampleType: 'float' } },
  [SWARD_ACCESS_UNFILTERED]: { texture: { sampleType: 'unfilterable-float' } },
  [SWARD_ACCESS_UINT]: { texture: { sampleType: 'uint' } },
  [SWARD_ACCESS_WRITE_RGBA32_UINT]: { storageTexture: { format: 'rgba32uint' } },
  [SWARD_ACCESS_WRITE_R32_UINT]: { storageTexture: { format: 'r32uint' } },
  [SWARD_ACCESS_WRITE_RGBA8]: { storageTexture: { format: 'rgba8unorm' } },
  [SWARD_ACCESS_SAMPLER]: { sampler: { type: 'filtering' } },
};

export class WebGPUBackend extends Backend {
  override readonly resources: WebGPUResourceTable;
  readonly #device: GPUDevice;
  readonly #moduleSources: readonly string[];
  /** Each of these caches is indexed by the id that the core uses. */
  readonly #modules: GPUShaderModule[] = [];
  readonly #bindGroupLayouts: GPUBindGroupLayout[] = [];
  readonly #pipelines: GPUComputePipeline[] = [];
  readonly #bindGroups = new Map<number, { bindGroup: GPUBindGroup; resourceVersion: number }>();

  /** Compiles the programs that every field needs. The others are compiled at their first dispatch. */
  static async create(core: Core, device: GPUDevice): Promise<WebGPUBackend> {
    const { sources, modules } = (await import('../../generated/wgsl.js')).WGSL_BUNDLE;
    const moduleSources = modules.map((indices) => indices.map((index) => sources[index]).join(''));
    const backend = new WebGPUBackend(core, device, moduleSources);
    await Promise.all(
      backend.programs.map(async ({ kind, is_always_used: isAlwaysUsed }, id) => {
        if (kind !== SWARD_PROGRAM_COMPUTE || !isAlwaysUsed) return;
        backend.#pipelines[id] = await device.createComputePipelineAsync(backend.#describePipeline(id));
      }),
    );
    return backend;
  }

  private constructor(core: Core, device: GPUDevice, moduleSources: readonly string[]) {
    super(core, { has_compute: true, has_gl_conventions: false, has_zero_to_one_depth: true });
    this.#device = device;
    this.#moduleSources = moduleSources;
    this.resources = new WebGPUResourceTable(core, device);
  }

  /** Returns the host API, and the functions of the draw programs. */
  createShaderLibrary(): WgslLibrary {
    const drawProgram = assertDefined(
      this.programs.find(({ kind }) => kind === SWARD_PROGRAM_DRAW),
      'a draw program',
    );
    return new WgslLibrary([SWARD_MODULE_HOST_API, drawProgram.module].map((id) => this.#moduleSources[id]));
  }

  override dispose(): void {
    this.resources.dispose();
  }

  protected override executeCommands(commands: readonly SwardCommand[]): void {
    this.resources.synchronize();
    let encoder: GPUCommandEncoder | undefined;
    let pass: GPUComputePassEncoder | undefined;
    for (const command of commands) {
      if (command.op === SWARD_OP_WRITE_BUFFER) {
        this.#writeBuffer(command);
      } else if (command.op === SWARD_OP_WRITE_TEXTURE) {
        this.#writeTexture(command);
      } else {
        encoder ??= this.#device.createCommandEncoder();
        pass ??= encoder.beginComputePass();
        pass.setPipeline(this.#getPipeline(command.program));
        pass.setBindGroup(0, this.#getBindGroup(command.bind_group));
        pass.dispatchWorkgroups(command.width, command.height);
      }
    }
    pass?.end();
    if (encoder) this.#device.queue.submit([encoder.finish()]);
  }

  protected override async readTextureRows(resourceId: number, rowCount: number): Promise<Uint8Array> {
    const texture = this.resources.getTexture(resourceId);
    const bytesPerRow = texture.width * RGBA32_TEXEL_BYTES;
    const buffer = this.#device.createBuffer({
      size: bytesPerRow * rowCount,
      usage: GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ,
    });
    const encoder = this.#device.createCommandEncoder();
    encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow }, [texture.width, rowCount]);
    this.#device.queue.submit([encoder.finish()]);
    try {
      await buffer.mapAsync(GPUMapMode.READ);
      return new Uint8Array(buffer.getMappedRange().slice(0));
    } finally {
      buffer.destroy();
    }
  }

  #writeBuffer({ resource, data, bytes }: SwardCommand): void {
    this.resources.get(resource).bytes?.set(this.core.heap.viewBytes(data, bytes));
    this.#device.queue.writeBuffer(this.resources.getBuffer(resource), 0, this.core.heap.buffer, data, bytes);
  }

  #writeTexture({ resource, x, y, width, height, mip, data, bytes }: SwardCommand): void {
    const destination = { texture: this.resources.getTexture(resource), mipLevel: mip, origin: [x, y] };
    const texels = this.core.heap.viewBytes(data, bytes);
    this.#device.queue.writeTexture(destination, texels, { bytesPerRow: bytes / height }, [width, height]);
  }

  #getBindGroupLayout(layoutId: number): GPUBindGroupLayout {
    return (this.#bindGroupLayouts[layoutId] ??= this.#device.createBindGroupLayout({
      entries: this.layouts[layoutId].map(({ binding, access }) => ({
        binding,
        visibility: GPUShaderStage.COMPUTE,
        ...LAYOUT_ENTRY_BY_ACCESS[access],
      })),
    }));
  }

  #describePipeline(programId: number): GPUComputePipelineDescriptor {
    const { name, module: moduleId, entryPoint, layouts } = this.programs[programId];
    const module = (this.#modules[moduleId] ??= this.#device.createShaderModule({
      label: 'sward',
      code: this.#moduleSources[moduleId],
    }));
    const layout = this.#device.createPipelineLayout({ bindGroupLayouts: [this.#getBindGroupLayout(layouts[0])] });
    return { label: name, layout, compute: { module, entryPoint } };
  }

  #getPipeline(programId: number): GPUComputePipeline {
    return (this.#pipelines[programId] ??= this.#device.createComputePipeline(this.#describePipeline(programId)));
  }

  #getBindGroup(bindGroupId: number): GPUBindGroup {
    const resourceVersion = this.resources.version;
    const cached = this.#bindGroups.get(bindGroupId);
    if (cached?.resourceVersion === resourceVersion) return cached.bindGroup;
    const layoutId = getLayoutId(bindGroupId);
    const entries = this.getBindings(bindGroupId).map(({ binding, resourceId }) => ({
      binding,
      resource: assertDefined(this.resources.get(resourceId).bindingResource, 'a compute binding'),
    }));
    const bindGroup = this.#device.createBindGroup({ layout: this.#getBindGroupLayout(layoutId), entries });
    this.#bindGroups.set(bindGroupId, { bindGroup, resourceVersion });
    return bindGroup;
  }
}
