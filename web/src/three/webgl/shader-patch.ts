// Edits the shaders of three's materials through `onBeforeCompile`, alongside the user's own edits.

import { Material, REVISION, type WebGLProgramParametersWithUniforms, type WebGLRenderer } from 'three';
import type { ShaderLibrary } from '../../backend/shader-library.js';

export type Shader = WebGLProgramParametersWithUniforms;
export type ShaderStage = 'vertexShader' | 'fragmentShader';
type CompileHook = (this: Material, shader: Shader, renderer: WebGLRenderer) => void;

/** One edit of a material's shaders. */
export interface ShaderPatch {
  /** Patches with equal keys must generate equal source. */
  readonly cacheKey: string;
  apply(shader: Shader): void;
}

const MAIN_PATTERN = /\bvoid\s+main\s*\(\s*(?:void)?\s*\)\s*\{/;
const LIBRARY_END = '// End of the Sward library.\n';

const hooksByMaterial = new WeakMap<Material, MaterialHooks>();

/** Inserts `code` before the first of `anchors` that `source` contains. With none, the shader fails to compile. */
export function insertBefore(source: string, anchors: readonly RegExp[], code: string): string {
  const anchor = anchors.find((pattern) => pattern.test(source));
  if (!anchor)
    return `#error Sward cannot patch this material: in three r${REVISION}, its shader has no "${anchors[0].source}"\n${source}`;
  return source.replace(anchor, (match) => `\n${code}\n${match}`);
}

export function insertBeforeMain(source: string, code: string): string {
  return insertBefore(source, [MAIN_PATTERN], code);
}

export function prependToMain(source: string, code: string): string {
  return source.replace(MAIN_PATTERN, (match) => `${match}\n${code}\n`);
}

/** `main` must be the last function of `source`. */
export function appendToMain(source: string, code: string): string {
  return insertBefore(source, [/\}[^}]*$/], code);
}

/** Starts `stage` with `prologue`, after the declarations of `library` that either uses and no earlier patch has added. */
export function linkLibrary(shader: Shader, stage: ShaderStage, library?: ShaderLibrary, prologue = ''): void {
  const [declared, body] = shader[stage].includes(LIBRARY_END) ? shader[stage].split(LIBRARY_END) : ['', shader[stage]];
  const missing = library?.getDeclarations(prologue + body).filter((declaration) => !declared.includes(declaration));
  shader[stage] = declared + (missing?.join('') ?? '') + prologue + LIBRARY_END + body;
}

/** Replaces a material's two shader hooks with accessors, so that the user may assign them before or after a patch. */
class MaterialHooks {
  readonly patches = new Map<string, ShaderPatch>();
  readonly #material: Material;
  /** The material's own properties that the accessors hide. */
  readonly #hidden: { onBeforeCompile?: CompileHook; customProgramCacheKey?: (this: Material) => string } = {};

  constructor(material: Material) {
    this.#material = material;
    for (const key of ['onBeforeCompile', 'customProgramCacheKey'] as const) {
      let hook: unknown;
      const set = (value: unknown) => {
        if (value) Reflect.set(this.#hidden, key, value);
        // A user's hook may call the previous value, so each value keeps the hook that it wrapped.
        const isCurrent = (candidate: unknown) => candidate === hook;
        hook = key === 'onBeforeCompile' ? this.#wrapCompileHook(isCurrent) : this.#wrapCacheKey();
      };
      set(Object.getOwnPropertyDescriptor(material, key)?.value);
      Object.defineProperty(material, key, { get: () => hook, set, configurable: true });
    }
  }

  restore(): void {
    for (const key of ['onBeforeCompile', 'customProgramCacheKey']) Reflect.deleteProperty(this.#material, key);
    Object.assign(this.#material, this.#hidden);
  }

  #getUserHooks(): { onBeforeCompile: CompileHook; customProgramCacheKey: (this: Material) => string } {
    const prototype = Object.getPrototypeOf(this.#material) as object;
    return {
      onBeforeCompile: Reflect.get(prototype, 'onBeforeCompile') as CompileHook,
      customProgramCacheKey: Reflect.get(prototype, 'customProgramCacheKey') as () => string,
      ...this.#hidden,
    };
  }

  /** Only the current hook applies the patches, so they follow all of the user's edits. */
  #wrapCompileHook(isCurrent: (hook: CompileHook) => boolean): CompileHook {
    const { onBeforeCompile } = this.#getUserHooks();
    const { patches } = this;
    return function runHooks(shader, renderer) {
      onBeforeCompile.call(this, shader, renderer);
      if (isCurrent(runHooks)) for (const patch of patches.values()) patch.apply(shader);
    };
  }

  #wrapCacheKey(): () => string {
    const { customProgramCacheKey } = this.#getUserHooks();
    // three's default key is the source of `onBeforeCompile`, which would be that of the wrapper.
    const isDefault = customProgramCacheKey === Reflect.get(Material.prototype, 'customProgramCacheKey');
    return () => {
      const userKey = isDefault
        ? this.#getUserHooks().onBeforeCompile.toString()
        : customProgramCacheKey.call(this.#material);
      return [userKey, ...[...this.patches].map(([name, { cacheKey }]) => `sward ${name} ${cacheKey}`)].join();
    };
  }
}

/** Sets or, without `patch`, removes the patch `name` of `material`. Removing the last one restores its own hooks. */
export function setShaderPatch(material: Material, name: string, patch?: ShaderPatch): void {
  const hooks = hooksByMaterial.get(material) ?? new MaterialHooks(material);
  hooksByMaterial.set(material, hooks);
  if (patch) hooks.patches.set(name, patch);
  else hooks.patches.delete(name);
  if (hooks.patches.size === 0) {
    hooks.restore();
    hooksByMaterial.delete(material);
  }
  // three would reuse an earlier program of the material with the uniforms of the latest. This releases them all.
  material.dispose();
  material.needsUpdate = true;
}
