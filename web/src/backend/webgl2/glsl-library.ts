// Assembles shaders from the GLSL that tools/shadergen translates from the WGSL.

import { assertDefined } from '../../field/validation.js';
import { findLibraryNames, type ShaderLibrary } from '../shader-library.js';

/** The contents of shaders/generated/glsl.json. */
export interface GlslBundle {
  /** Each depends only on earlier ones. */
  declarations: string[];
  /** For each program stage and each library function: the indices of its declarations, ascending. */
  shaders: Partial<Record<string, number[]>>;
}

export class GlslLibrary implements ShaderLibrary {
  constructor(private readonly bundle: GlslBundle) {}

  getStageSource(programName: string, stage: 'vertex' | 'fragment'): string {
    const indices = assertDefined(this.bundle.shaders[`${programName}.${stage}`], `the GLSL of ${programName}`);
    return `#version 300 es\n${indices.map((index) => this.bundle.declarations[index]).join('')}`;
  }

  getDeclarations(code: string): string[] {
    const { declarations, shaders } = this.bundle;
    const indices = findLibraryNames(code).flatMap((name) => shaders[name] ?? this.#findBindingIndices(name));
    return [...new Set(indices)].sort((a, b) => a - b).map((index) => declarations[index]);
  }

  /** Returns the declaration of the binding `name`, with the types that it needs. */
  #findBindingIndices(name: string): number[] {
    const { declarations, shaders } = this.bundle;
    const pattern = new RegExp(`^(layout\\(std140\\) )?uniform .*\\b${name}\\b`);
    const bindingIndex = declarations.findIndex((declaration) => pattern.test(declaration));
    if (bindingIndex < 0) return [];
    const indices = [bindingIndex];
    for (const index of Object.values(shaders)
      .find((list) => list?.includes(bindingIndex))
      ?.toReversed() ?? []) {
      const typeName = /^(?:struct|const \w+) (\w+)/.exec(declarations[index])?.[1];
      if (typeName && indices.some((user) => declarations[user].includes(typeName))) indices.push(index);
    }
    return indices;
  }
}
