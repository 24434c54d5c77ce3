// Executes the core's command lists on a WebGL 2 context, as src/backend/gl does natively.

import { assertDefined } from '../../field/validation.js';
import {
  SWARD_ACCESS_UNIFORM,
  SWARD_OP_READ,
  SWARD_OP_RENDER,
  SWARD_OP_WRITE_BUFFER,
  SWARD_OP_WRITE_TEXTURE,
  SWARD_PROGRAM_FULL_SCREEN,
  type SwardCommand,
  type SwardFrame,
} from '../../generated/abi.js';
import type { Core } from '../../wasm/module.js';
import { Backend, type Binding } from '../backend.js';
import { BorrowedContext, type ContextHost } from './context.js';
import type { GlslLibrary } from './glsl-library.js';
import { ProgramCache } from './programs.js';
import { TEXTURE_FORMAT_BY_KIND, WebGLResourceTable } from './resources.js';
import { TextureReader } from './texture-reader.js';

/** Further SWARD_OP_READ commands are ignored, because a page that never yields completes none. */
const MAX_PENDING_READS = 64;
const READ_POLL_MS = 2;
/** The uniform block size that every context supports, which exceeds each of the core's uniform structs. */
const PLACEHOLDER_UNIFORM_BYTES = 16384;

const ARRAY_BY_TEXEL_TYPE = { UNSIGNED_BYTE: Uint8Array, FLOAT: Float32Array, UNSIGNED_INT: Uint32Array };

/** For each program, by binding name: a uniform block's binding point or a sampler's unit; null if it is not used. */
const slotsByProgram = new WeakMap<WebGLProgram, Map<string, number | null>>();

function getProgramSlots(program: WebGLProgram): Map<string, number | null> {
  const slots = slotsByProgram.get(program) ?? new Map<string, number | null>();
  slotsByProgram.set(program, slots);
  return slots;
}

export class WebGL2Backend extends Backend {
  override readonly resources: WebGLResourceTable;
  readonly #context: BorrowedContext;
  readonly #programCache: ProgramCache;
  readonly #reader: TextureReader;
  /** Keyed by the targets' resource ids. */
  readonly #framebuffers = new Map<string, WebGLFramebuffer>();
  #framebufferResourceVersion = 0;
  #emptyVertexArray?: WebGLVertexArrayObject;
  #placeholderUniforms?: WebGLBuffer;

  /** Compiles the programs that every field needs. The others are compiled at their first use. */
  static async create(core: Core, host: ContextHost, library: GlslLibrary): Promise<WebGL2Backend> {
    const backend = new WebGL2Backend(core, host, library);
    await backend.#programCache.compileAhead(
      backend.programs.filter(
        ({ kind, is_always_used: isAlwaysUsed }) => kind === SWARD_PROGRAM_FULL_SCREEN && isAlwaysUsed,
      ),
    );
    return backend;
  }

  constructor(
    core: Core,
    host: ContextHost,
    readonly library: GlslLibrary,
  ) {
    super(core, { has_compute: false, has_gl_conventions: true, has_zero_to_one_depth: false });
    this.#context = new BorrowedContext(host);
    this.#programCache = new ProgramCache(this.#context, library);
    this.#reader = new TextureReader(this.#context);
    this.resources = new WebGLResourceTable(core, this.#context);
  }

  override update(frame: SwardFrame): void {
    this.#reader.poll();
    super.update(frame);
  }

  /** Binds the uniform blocks among `bindings` for the renderer's current program. One that does not exist yet is zero. */
  bindUniformBlocks(bindings: readonly Binding[]): void {
    const { gl, isLost } = this.#context;
    const program = gl.getParameter(gl.CURRENT_PROGRAM) as WebGLProgram | null;
    if (!program || isLost) return;
    for (const binding of bindings)
      if (binding.access === SWARD_ACCESS_UNIFORM) this.#bindUniformBlock(program, binding);
  }

  /** Returns null if the binding has no texture yet, or no longer has one. */
  getTexture({ resourceId }: Binding): WebGLTexture | null {
    return this.#context.isLost ? null : (this.resources.find(resourceId)?.texture ?? null);
  }

  override dispose(): void {
    const { gl, isLost } = this.#context;
    this.#reader.dispose();
    this.resources.dispose();
    this.#context.dispose();
    if (isLost) return;
    this.#deleteFramebuffers();
    gl.deleteVertexArray(this.#emptyVertexArray ?? null);
    gl.deleteBuffer(this.#placeholderUniforms ?? null);
  }

  protected override executeCommands(commands: readonly SwardCommand[]): void {
    if (this.#context.isLost) return;
    this.#context.borrow(() => {
      this.resources.synchronize();
      for (const command of commands) {
        if (command.op === SWARD_OP_WRITE_BUFFER) this.#writeBuffer(command);
        else if (command.op === SWARD_OP_WRITE_TEXTURE) this.#writeTexture(command);
        else if (command.op === SWARD_OP_RENDER) this.#render(command);
        else if (command.op === SWARD_OP_READ) this.#startRead(command);
      }
    });
  }

  protected override readTextureRows(resourceId: number, rowCount: number): Promise<Uint8Array> {
    return new Promise((resolve, reject) => {
      let isComplete = false;
      const complete = (texels?: Uint8Array) => {
        isComplete = true;
        if (texels) resolve(texels);
        else reject(new Error('Sward: the WebGL context was lost, or the grass disposed, during a read-back'));
      };
      if (this.#context.isLost) return complete();
      const { gl } = this.#context;
      this.#context.borrow(() => {
        this.#bindFramebuffer(gl.READ_FRAMEBUFFER, [resourceId]);
        const { width } = this.resources.get(resourceId).descriptor;
        this.#reader.start({ x: 0, y: 0, width, height: rowCount }, complete);
      });
      gl.flush();
      const timer = setInterval(() => (isComplete ? clearInterval(timer) : this.#reader.poll()), READ_POLL_MS);
    });
  }

  #writeBuffer({ resource: resourceId, data, bytes: byteCount }: SwardCommand): void {
    const { gl } = this.#context;
    const resource = this.resources.get(resourceId);
    const bytes = this.core.heap.viewBytes(data, byteCount);
    if (!resource.buffer) {
      resource.bytes = bytes.slice();
      return;
    }
    resource.bytes?.set(bytes);
    gl.bindBuffer(gl.UNIFORM_BUFFER, resource.buffer);
    gl.bufferSubData(gl.UNIFORM_BUFFER, 0, bytes);
  }

  #writeTexture({ resource: resourceId, x, y, width, height, mip, data, bytes }: SwardCommand): void {
    const { gl } = this.#context;
    const { texture = null, descriptor } = this.resources.get(resourceId);
    const { format, type } = assertDefined(TEXTURE_FORMAT_BY_KIND[descriptor.kind], 'the format of a written texture');
    const TexelArray = ARRAY_BY_TEXEL_TYPE[type];
    const texels = new TexelArray(this.core.heap.buffer, data, bytes / TexelArray.BYTES_PER_ELEMENT);
    this.#context.bindTexture(0, texture);
    gl.texSubImage2D(gl.TEXTURE_2D, mip, x, y, width, height, gl[format], gl[type], texels);
  }

  #render(command: SwardCommand): void {
    const { gl } = this.#context;
    const program = this.#programCache.get(this.programs[command.program]);
    gl.useProgram(program);
    let textureCount = 0;
    for (const binding of this.getBindings(command.bind_group)) {
      if (binding.access === SWARD_ACCESS_UNIFORM) this.#bindUniformBlock(program, binding);
      else if (this.#bindSampler(program, binding, textureCount)) textureCount++;
    }
    this.#bindFramebuffer(gl.DRAW_FRAMEBUFFER, command.targets.slice(0, command.target_count));
    gl.bindVertexArray((this.#emptyVertexArray ??= gl.createVertexArray()));
    gl.viewport(command.x, command.y, command.width, command.height);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
  }

  #startRead(command: SwardCommand): void {
    if (this.#reader.pendingCount >= MAX_PENDING_READS) return;
    const { api, field, heap } = this.core;
    this.#bindFramebuffer(this.#context.gl.READ_FRAMEBUFFER, [command.resource]);
    this.#reader.start(command, (texels) => {
      if (!texels) return;
      heap.withArena((arena) => api.sward_complete_read(field, command.ticket, arena.copyBytes(texels), texels.length));
    });
  }

  #bindUniformBlock(program: WebGLProgram, { name, resourceId }: Binding): void {
    const { gl } = this.#context;
    const slots = getProgramSlots(program);
    let bindingPoint = slots.get(name);
    if (bindingPoint === undefined) {
      const blockIndex = gl.getUniformBlockIndex(program, name);
      slots.set(name, (bindingPoint = blockIndex === gl.INVALID_INDEX ? null : this.#context.getBindingPoint(name)));
      if (bindingPoint !== null) gl.uniformBlockBinding(program, blockIndex, bindingPoint);
    }
    if (bindingPoint === null) return;
    const buffer =
      this.resources.find(resourceId)?.buffer ??
      (this.#placeholderUniforms ??= this.#context.createUniformBuffer(PLACEHOLDER_UNIFORM_BYTES));
    gl.bindBufferBase(gl.UNIFORM_BUFFER, bindingPoint, buffer);
  }

  /** Returns whether `program`, which must be current, samples the binding. If so, it now has texture unit `unit`. */
  #bindSampler(program: WebGLProgram, binding: Binding, unit: number): boolean {
    const { name } = binding;
    const { gl } = this.#context;
    const slots = getProgramSlots(program);
    if (!slots.has(name)) {
      const location = gl.getUniformLocation(program, name);
      slots.set(name, location && unit);
      gl.uniform1i(location, unit);
    }
    if (slots.get(name) === null) return false;
    this.#context.bindTexture(unit, this.getTexture(binding));
    return true;
  }

  #bindFramebuffer(target: number, resourceIds: number[]): void {
    const { gl } = this.#context;
    if (this.#framebufferResourceVersion !== this.resources.version) this.#deleteFramebuffers();
    const key = resourceIds.join();
    let framebuffer = this.#framebuffers.get(key);
    if (!framebuffer) {
      this.#framebuffers.set(key, (framebuffer = gl.createFramebuffer()));
      gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, framebuffer);
      const attachments = resourceIds.map((_, index) => gl.COLOR_ATTACHMENT0 + index);
      resourceIds.forEach((resourceId, index) => {
        const { texture = null } = this.resources.get(resourceId);
        gl.framebufferTexture2D(gl.DRAW_FRAMEBUFFER, attachments[index], gl.TEXTURE_2D, texture, 0);
      });
      gl.drawBuffers(attachments);
    }
    gl.bindFramebuffer(target, framebuffer);
  }

  #deleteFramebuffers(): void {
    for (const framebuffer of this.#framebuffers.values()) this.#context.gl.deleteFramebuffer(framebuffer);
    this.#framebuffers.clear();
    this.#framebufferResourceVersion = this.resources.version;
  }
}
