// Collects GLSL shaders, and stores each declaration that they share once. README.md describes the format.

import { type Declaration, visitDependencies } from './declarations.ts';
import { type EntryPoint, translateModule, type TranslateOptions } from './translate.ts';
import { type PreparedModule, prepareModule } from './wgsl.ts';

export interface ProgramOptions extends TranslateOptions {
  /** Functions that the fragment shader declares even though its entry point does not call them. */
  fragmentFunctions?: readonly string[];
  /** Returns the text that replaces a declaration's. */
  patch?: (declaration: Declaration) => string;
}

const PRECISION = 'precision highp float;\nprecision highp int;';

export class GlslBundle {
  readonly #declarations = [PRECISION];
  /** From a declaration's text and the indices of its dependencies to its index. */
  readonly #indices = new Map<string, number>();
  readonly #shaders = new Map<string, number[]>();
  readonly #modules = new Map<string, PreparedModule>();

  /** Adds the shaders `<name>.vertex` and `<name>.fragment`. Without `fragmentEntry` the latter does nothing. */
  addProgram(
    name: string,
    wgsl: string,
    vertexEntry: string,
    fragmentEntry?: string,
    options: ProgramOptions = {},
  ): void {
    const addStage = (entryPoint: EntryPoint, roots: readonly string[]): void => {
      const declarations = translateModule(this.#getModule(wgsl), entryPoint, roots, options);
      for (const declaration of declarations) declaration.text = options.patch?.(declaration) ?? declaration.text;
      this.#addShader(`${name}.${entryPoint.stage}`, declarations, [...roots, 'main']);
    };
    addStage({ name: vertexEntry, stage: 'vertex' }, []);
    if (fragmentEntry) addStage({ name: fragmentEntry, stage: 'fragment' }, options.fragmentFunctions ?? []);
    else this.#addShader(`${name}.fragment`, [{ name: 'main', text: 'void main() {}' }], ['main']);
  }

  /** Adds sources without main(). `sources` maps the key of each to the functions that it must declare. */
  addFunctions(wgsl: string, sources: Readonly<Record<string, readonly string[]>>): void {
    const declarations = translateModule(this.#getModule(wgsl), undefined, Object.values(sources).flat());
    for (const [key, roots] of Object.entries(sources)) this.#addShader(key, declarations, roots);
  }

  /** Returns JSON with one declaration or shader on each line, as cmake/EmbedGlsl.cmake expects. */
  format(): string {
    const declarations = this.#declarations.map((text) => JSON.stringify(`${text}\n`));
    const shaders = [...this.#shaders].map(([key, indices]) => `"${key}": ${JSON.stringify(indices)}`);
    return `{"declarations": [\n${declarations.join(',\n')}\n], "shaders": {\n${shaders.join(',\n')}\n}}\n`;
  }

  #getModule(wgsl: string): PreparedModule {
    const module = this.#modules.get(wgsl) ?? prepareModule(wgsl);
    this.#modules.set(wgsl, module);
    return module;
  }

  /** A declaration's index is above those of its dependencies, so ascending order is always valid. */
  #addShader(key: string, declarations: readonly Declaration[], roots: readonly string[]): void {
    const indices = visitDependencies<number>(declarations, roots, ({ text }, dependencies) => {
      const identity = `${dependencies.join()} ${text}`;
      const index = this.#indices.get(identity) ?? this.#declarations.push(text) - 1;
      this.#indices.set(identity, index);
      return index;
    });
    this.#shaders.set(key, [0, ...indices.sort((a, b) => a - b)]);
  }
}
