// Compiles the core's full-screen programs.

import type { Program } from '../backend.js';
import type { BorrowedContext } from './context.js';
import type { GlslLibrary } from './glsl-library.js';

const COMPLETION_POLL_MS = 4;

/** The programs of one context, by program name. Fields share them, and they last as long as the context. */
const programsByContext = new WeakMap<WebGL2RenderingContext, Map<string, WebGLProgram>>();

function getContextPrograms(gl: WebGL2RenderingContext): Map<string, WebGLProgram> {
  let programs = programsByContext.get(gl);
  if (!programs) {
    programsByContext.set(gl, (programs = new Map<string, WebGLProgram>()));
    gl.canvas.addEventListener('webglcontextlost', () => programsByContext.delete(gl), { once: true });
  }
  return programs;
}

export class ProgramCache {
  readonly #checkedPrograms = new WeakSet<WebGLProgram>();

  constructor(
    private readonly context: BorrowedContext,
    private readonly library: GlslLibrary,
  ) {}

  /** Compiles `programs` without blocking the page, if the browser can. */
  async compileAhead(programs: readonly Program[]): Promise<void> {
    const { context } = this;
    if (context.isLost) return;
    const extension = context.gl.getExtension('KHR_parallel_shader_compile');
    for (const program of programs.map(({ name }) => this.#startLinking(name))) {
      while (extension && !context.gl.getProgramParameter(program, extension.COMPLETION_STATUS_KHR))
        await new Promise((resolve) => setTimeout(resolve, COMPLETION_POLL_MS));
      if (context.gl.isContextLost()) return;
    }
  }

  /** Returns a linked program. Throws if the driver rejects it. */
  get({ name }: Program): WebGLProgram {
    const { gl } = this.context;
    const program = this.#startLinking(name);
    if (this.#checkedPrograms.has(program)) return program;
    if (!gl.getProgramParameter(program, gl.LINK_STATUS) && !this.context.isLost) {
      const shaderLogs = gl.getAttachedShaders(program)?.map((shader) => gl.getShaderInfoLog(shader)) ?? [];
      const log = [gl.getProgramInfoLog(program), ...shaderLogs].join('\n').trim();
      throw new Error(`Sward: WebGL failed to link program "${name}": ${log}`);
    }
    this.#checkedPrograms.add(program);
    return program;
  }

  #startLinking(name: string): WebGLProgram {
    const { gl } = this.context;
    const programs = getContextPrograms(gl);
    let program = programs.get(name);
    if (program) return program;
    programs.set(name, (program = gl.createProgram()));
    for (const stage of ['vertex', 'fragment'] as const) {
      const shader = gl.createShader(stage === 'vertex' ? gl.VERTEX_SHADER : gl.FRAGMENT_SHADER);
      if (!shader) continue;
      gl.shaderSource(shader, this.library.getStageSource(name, stage));
      gl.compileShader(shader);
      gl.attachShader(program, shader);
      gl.deleteShader(shader);
    }
    gl.linkProgram(program);
    return program;
  }
}
