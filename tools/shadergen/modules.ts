// Resolves which files make up a WGSL module, and which names an entry point uses.

import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ModuleDefinition } from './programs.ts';
import type { SourceFile } from './source.ts';

export const ROOT = join(import.meta.dirname, '../..');

export const readSource = (path: string): SourceFile => ({ path, text: readFileSync(join(ROOT, path), 'utf8') });

/** A module-scope declaration. */
interface Declaration {
  file: SourceFile;
  /** Its identifiers, except for member accesses. Local names are included, so dependencies are overestimated. */
  identifiers: Set<string>;
}

function readFiles(path: string): SourceFile[] {
  const paths = path.endsWith('/')
    ? readdirSync(join(ROOT, 'shaders', path))
        .sort()
        .map((name) => path + name)
    : [path];
  return paths.map((relativePath) => readSource(`shaders/${relativePath}`));
}

/** Splits the files at each line that starts a declaration. Only those lines start with a letter or an attribute. */
function indexDeclarations(files: SourceFile[]): Map<string, Declaration> {
  const declarations = new Map<string, Declaration>();
  for (const file of files) {
    for (const text of file.text.replaceAll(/\/\/.*/g, '').split(/^(?=[a-z@])/m)) {
      const name = /\b(?:fn|struct|const|alias|override|var(?:<.*?>)?)\s+(\w+)/.exec(text)?.[1];
      if (name) declarations.set(name, { file, identifiers: new Set(text.match(/(?<![.\w])[A-Za-z_]\w*/g)) });
    }
  }
  return declarations;
}

/** Returns the module's files: those of shared/ and lib/ that it depends on, and then its own. */
export function resolveModule({ files, exports = [] }: ModuleDefinition): SourceFile[] {
  const libraryFiles = [...readFiles('shared/'), ...readFiles('lib/')];
  const library = indexDeclarations(libraryFiles);
  const missingName = exports.find((name) => !library.has(name));
  if (missingName)
    throw new Error(`tools/shadergen/programs.ts: no file of shared/ or lib/ declares \`${missingName}\``);
  const ownFiles = files.flatMap(readFiles);
  const usedFiles = new Set([...ownFiles, ...exports.flatMap((name) => library.get(name)?.file ?? [])]);
  // A Set's iterator visits the elements that are added during the loop.
  for (const file of usedFiles) {
    for (const { identifiers } of indexDeclarations([file]).values())
      for (const name of identifiers) usedFiles.add(library.get(name)?.file ?? file);
  }
  return [...libraryFiles.filter((file) => usedFiles.has(file)), ...ownFiles];
}

/** Returns the names that `entryPoints` use, directly or not, among the declarations of `files`. */
export function findUsedNames(files: SourceFile[], entryPoints: string[]): Set<string> {
  const declarations = indexDeclarations(files);
  const usedNames = new Set(entryPoints);
  for (const name of usedNames) {
    const declaration = declarations.get(name);
    if (!declaration) throw new Error(`tools/shadergen/programs.ts: the module has no entry point \`${name}\``);
    // A name without the prefix is local in the library, although it may equal a pass's binding.
    const isInLibrary = /^shaders[/](shared|lib)[/]/.test(declaration.file.path);
    for (const identifier of declaration.identifiers)
      if (declarations.has(identifier) && (!isInLibrary || identifier.startsWith('sward_'))) usedNames.add(identifier);
  }
  return usedNames;
}
