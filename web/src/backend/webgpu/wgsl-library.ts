// Selects declarations from the core's WGSL, so that a material declares only the bindings that it uses.

import type { ShaderLibrary } from '../shader-library.js';

const DECLARED_NAME_PATTERN = /\b(?:fn|struct|const|alias|override|var(?:<[^>]*>)?)\s*\b(\w+)/;
const NAME_PATTERN = /\b(?:sward_|Sward|SWARD_)\w+/g;

/** Splits `source` into its module-scope declarations. */
function splitDeclarations(source: string): string[] {
  const code = source.replace(/\/\/.*/g, '');
  const declarations = [];
  let [start, depth] = [0, 0];
  for (const { 0: delimiter, index } of code.matchAll(/[{};]/g)) {
    if (delimiter === '{') depth++;
    if (delimiter === '}') depth--;
    if (depth > 0) continue;
    declarations.push(`${code.slice(start, index + 1).trim()}\n`);
    start = index + 1;
  }
  return declarations;
}

export class WgslLibrary implements ShaderLibrary {
  readonly #declarationByName = new Map<string, string>();

  /** A name that several of `moduleSources` declare must mean the same in each. */
  constructor(moduleSources: string[]) {
    for (const declaration of moduleSources.flatMap(splitDeclarations)) {
      const name = DECLARED_NAME_PATTERN.exec(declaration)?.[1];
      if (name) this.#declarationByName.set(name, declaration);
    }
  }

  getDeclarations(code: string): string[] {
    const visitedNames = new Set<string>();
    const declarations: string[] = [];
    const visitNames = (text: string) => {
      for (const name of text.match(NAME_PATTERN) ?? []) {
        const declaration = this.#declarationByName.get(name);
        if (!declaration || visitedNames.has(name)) continue;
        visitedNames.add(name);
        visitNames(declaration);
        declarations.push(declaration);
      }
    };
    visitNames(code);
    return declarations;
  }
}
