// Uses a renderer's WebGL context without invalidating the renderer's state cache.

/** The renderer that owns a context. */
export interface ContextHost {
  readonly gl: WebGL2RenderingContext;
  /**
   * Enables color writes and sets the default unpack parameters, through the renderer's state cache. Querying that state
   * in order to restore it would wait for the browser's GPU process.
   */
  resetUncachedState(): void;
}

/** Keyed by block name, so that programs can be shared between fields. */
const uniformBlockSlots = new Map<string, number>();

export class BorrowedContext {
  readonly gl: WebGL2RenderingContext;
  readonly #host: ContextHost;
  readonly #bindingPointCount: number;
  /** The host's texture on each unit that the current `borrow` has changed. */
  readonly #savedTextures = new Map<number, WebGLTexture | null>();
  #wasLost = false;

  readonly #recordLoss = () => {
    this.#wasLost = true;
  };

  constructor(host: ContextHost) {
    this.#host = host;
    this.gl = host.gl;
    this.#bindingPointCount = this.gl.getParameter(this.gl.MAX_UNIFORM_BUFFER_BINDINGS) as number;
    this.gl.canvas.addEventListener('webglcontextlost', this.#recordLoss);
  }

  /** Whether the context has ever been lost. Objects from before a loss must not be used after it is restored. */
  get isLost(): boolean {
    return (this.#wasLost ||= this.gl.isContextLost());
  }

  /**
   * Runs `callback` with no blending, culling or scissor test, and then restores the host's state. The callback may change
   * the framebuffers, viewport, program and vertex array, and may call `bindTexture`. Browsers cache all of this state.
   */
  borrow<T>(callback: () => T): T {
    const { gl } = this;
    this.#host.resetUncachedState();
    const capabilities = [gl.BLEND, gl.CULL_FACE, gl.SCISSOR_TEST].filter((capability) => gl.isEnabled(capability));
    const drawFramebuffer = gl.getParameter(gl.DRAW_FRAMEBUFFER_BINDING) as WebGLFramebuffer | null;
    const readFramebuffer = gl.getParameter(gl.READ_FRAMEBUFFER_BINDING) as WebGLFramebuffer | null;
    const program = gl.getParameter(gl.CURRENT_PROGRAM) as WebGLProgram | null;
    const vertexArray = gl.getParameter(gl.VERTEX_ARRAY_BINDING) as WebGLVertexArrayObject | null;
    const activeTexture = gl.getParameter(gl.ACTIVE_TEXTURE) as number;
    const viewport = gl.getParameter(gl.VIEWPORT) as Int32Array | null;
    for (const capability of capabilities) gl.disable(capability);
    try {
      return callback();
    } finally {
      for (const [unit, texture] of this.#savedTextures) this.bindTexture(unit, texture);
      this.#savedTextures.clear();
      gl.activeTexture(activeTexture);
      gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, drawFramebuffer);
      gl.bindFramebuffer(gl.READ_FRAMEBUFFER, readFramebuffer);
      gl.useProgram(program);
      gl.bindVertexArray(vertexArray);
      if (viewport) gl.viewport(viewport[0], viewport[1], viewport[2], viewport[3]);
      for (const capability of capabilities) gl.enable(capability);
    }
  }

  /** Activates texture unit `unit` and binds `texture` to it, until the current `borrow` ends. */
  bindTexture(unit: number, texture: WebGLTexture | null): void {
    const { gl } = this;
    gl.activeTexture(gl.TEXTURE0 + unit);
    if (!this.#savedTextures.has(unit))
      this.#savedTextures.set(unit, gl.getParameter(gl.TEXTURE_BINDING_2D) as WebGLTexture | null);
    gl.bindTexture(gl.TEXTURE_2D, texture);
  }

  /** Returns a zeroed buffer. Renderers bind the generic UNIFORM_BUFFER target before each use, so it is not restored. */
  createUniformBuffer(byteCount: number): WebGLBuffer {
    const { gl } = this;
    const buffer = gl.createBuffer();
    gl.bindBuffer(gl.UNIFORM_BUFFER, buffer);
    gl.bufferData(gl.UNIFORM_BUFFER, byteCount, gl.DYNAMIC_DRAW);
    return buffer;
  }

  /** Returns the binding point of the uniform block `name`. They count down from the last, and renderers' from 0 up. */
  getBindingPoint(name: string): number {
    const slot = uniformBlockSlots.get(name) ?? uniformBlockSlots.size;
    uniformBlockSlots.set(name, slot);
    return this.#bindingPointCount - 1 - slot;
  }

  dispose(): void {
    this.gl.canvas.removeEventListener('webglcontextlost', this.#recordLoss);
  }
}
