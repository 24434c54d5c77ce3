// Adds the core's shader functions to the program that three is building, in WGSL or in GLSL.

import type { Node, NodeBuilder } from 'three/webgpu';
import { findLibraryNames, LIBRARY_NAME_PATTERN, type ShaderLibrary } from '../../backend/shader-library.js';
import { assertDefined } from '../../field/validation.js';
import { addGlobalDeclarations, getBuilderInternals, usesWebGL } from './internals.js';

export type ShaderLanguage = 'wgsl' | 'glsl';

/** A binding of the core, as the node that makes three declare it. */
export interface BindingNode {
  /** For a sampler, the texture that it belongs to. */
  node: Node;
  kind: 'uniforms' | 'uniformArray' | 'texture' | 'sampler';
}

/** The bindings that library functions read, by name. */
export type BindingScope = ReadonlyMap<string, BindingNode>;

const BINDING_DECLARATION_PATTERN = /^(@group|uniform |layout\(std140\))/;
const TYPE_DECLARATION_PATTERN = /^(struct|const|precision)\b/;
/** In GLSL, a uniform block has one member, with this after the block's name. */
const BLOCK_MEMBER_SUFFIX = /_data$/;
/** three declares every buffer as an array. */
const SUFFIX_BY_KIND = { uniforms: '[0]', uniformArray: '', texture: '', sampler: '_sampler' };

const libraries: Partial<Record<ShaderLanguage, ShaderLibrary>> = {};
const linkers = new WeakMap<NodeBuilder, ShaderLinker>();

/** Makes a library available to every material. `createLibrary` is called only once for each language. */
export function registerShaderLibrary(language: ShaderLanguage, createLibrary: () => ShaderLibrary): void {
  libraries[language] ??= createLibrary();
}

/**
 * Returns the struct that the uniform binding `name` holds and, if it holds an array of them, its length. Returns
 * undefined if no library function uses the binding.
 */
export function findUniformType(name: string): { struct: string; length?: number } | undefined {
  const declaration = (libraries.wgsl ?? libraries.glsl)?.getDeclarations(name).at(-1) ?? '';
  const match = /\b(Sward\w+)(?:[^;]*[,[]\s*(\d+))?/.exec(declaration);
  return match ? { struct: match[1], length: Number(match[2]) || undefined } : undefined;
}

export function getShaderLinker(builder: NodeBuilder): ShaderLinker {
  const linker = linkers.get(builder) ?? new ShaderLinker(builder);
  linkers.set(builder, linker);
  return linker;
}

function findBinding(scope: BindingScope | undefined, name: string): BindingNode | undefined {
  return scope?.get(name) ?? scope?.get(name.replace(BLOCK_MEMBER_SUFFIX, ''));
}

class ShaderLinker {
  readonly language: ShaderLanguage;
  readonly #builder: NodeBuilder;
  readonly #declarationsByStage = new Map<string, Set<string>>();
  /** Each scope after the first gets a renamed copy of the functions, so that a material can use several fields. */
  readonly #scopes: BindingScope[] = [];

  constructor(builder: NodeBuilder) {
    this.#builder = builder;
    this.language = usesWebGL(builder.renderer) ? 'glsl' : 'wgsl';
    addGlobalDeclarations(builder, (stage) => {
      const declarations = [...(this.#declarationsByStage.get(stage) ?? [])];
      return {
        types: declarations.filter((declaration) => TYPE_DECLARATION_PATTERN.test(declaration)).join(''),
        functions: declarations.filter((declaration) => !TYPE_DECLARATION_PATTERN.test(declaration)).join(''),
      };
    });
  }

  /** Returns the nodes of the bindings that `code` reads, directly or not. */
  findBindingNodes(code: string, scope: BindingScope): Node[] {
    const names = findLibraryNames(code + this.#getDeclarations(code).join(''));
    return names.flatMap((name) => findBinding(scope, name)?.node ?? []);
  }

  /**
   * Declares what `code` uses in the current stage, and returns it with three's names for the bindings. It calls the
   * library with the WGSL signatures. The GLSL ones have no parameter for a uniform struct or a sampler.
   */
  link(code: string, scope?: BindingScope): string {
    const { shaderStage } = getBuilderInternals(this.#builder);
    const declarations = this.#declarationsByStage.get(shaderStage) ?? new Set();
    this.#declarationsByStage.set(shaderStage, declarations);
    for (const declaration of this.#getDeclarations(code)) declarations.add(this.#resolveNames(declaration, scope));
    const isImplicit = (name: string) =>
      this.language === 'glsl' && (scope?.get(name)?.kind ?? 'texture') !== 'texture';
    const call = code.replace(/\b(sward_\w+), /g, (argument, name: string) => (isImplicit(name) ? '' : argument));
    return this.#resolveNames(call, scope);
  }

  #getDeclarations(code: string): string[] {
    const library = assertDefined(libraries[this.language], `the ${this.language} library`);
    return library.getDeclarations(code).filter((declaration) => !BINDING_DECLARATION_PATTERN.test(declaration));
  }

  #resolveNames(code: string, scope?: BindingScope): string {
    if (!scope) return code;
    if (!this.#scopes.includes(scope)) this.#scopes.push(scope);
    const prefix = `sward${this.#scopes.indexOf(scope) || ''}`;
    return code.replace(LIBRARY_NAME_PATTERN, (name) => {
      const binding = findBinding(scope, name);
      if (!binding) return name.replace('sward', prefix);
      return (binding.node.build(this.#builder, 'property') as string) + SUFFIX_BY_KIND[binding.kind];
    });
  }
}
