// The core's shader functions, for a renderer that builds its own programs.

export interface ShaderLibrary {
  /** Returns the declarations that `code` uses, directly or not, with each after those that it uses. */
  getDeclarations(code: string): string[];
}

/** Matches the name of each of the library's functions and bindings. */
export const LIBRARY_NAME_PATTERN = /\bsward_\w+/g;

export function findLibraryNames(code: string): string[] {
  return [...new Set(code.match(LIBRARY_NAME_PATTERN))];
}
