// Prepares a WGSL module for translation to GLSL.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Declaration, renameIdentifiers, splitDeclarations } from './declarations.ts';

export interface PreparedModule {
  declarations: Declaration[];
  /** The names of the resources. Each one's index is now its `@binding`, in group 0. */
  bindingNames: string[];
}

const NAME_PATTERN = /\b(?:fn|struct|const|alias|override|var(?:<[^>]*>)?)\s+(\w+)/;
const BINDING_PATTERN = /@group\([^)]*\)\s*@binding\([^)]*\)/;

const parseWgsl = (source: string): Declaration[] => splitDeclarations(source.replace(/\/\/.*/g, ''), NAME_PATTERN);

const POLYFILLS = parseWgsl(readFileSync(join(import.meta.dirname, 'polyfills.wgsl'), 'utf8'));
const POLYFILL_NAMES = new Map(POLYFILLS.map(({ name }) => [name.replace('sward_', ''), name]));

/** Removes the list item that matches `pattern`, with its comma, from every argument or parameter list. */
function removeListItem(text: string, pattern: string): string {
  return text
    .replace(new RegExp(String.raw`(?<=[(,]\s*)${pattern}\s*,\s*`, 'g'), '')
    .replace(new RegExp(String.raw`(?:,\s*|(?<=\w\(\s*))${pattern}\s*(?=\))`, 'g'), '');
}

/** Makes functions read the uniform `variable` directly, instead of through a parameter of its `type`. GLSL passes a
 * struct by copying it, and some compilers do not eliminate the copy. */
function removeUniformParameter(text: string, variable: string, type: string): string {
  const parameter = new RegExp(String.raw`[(,]\s*(\w+)\s*:\s*${type}\s*[,)]`).exec(text)?.[1];
  const isShadowed = new RegExp(String.raw`\b(?:let|var)\s+${variable}\b|[(,]\s*${variable}\s*:`).test(text);
  if (!parameter) return isShadowed ? text : removeListItem(text, variable);
  const withoutParameter = removeListItem(text, String.raw`${parameter}\s*:\s*${type}`);
  return removeListItem(renameIdentifiers(withoutParameter, new Map([[parameter, variable]])), variable);
}

function removeUniformParameters(declarations: Declaration[]): void {
  const functions = declarations.filter(({ text }) => /\bfn\s/.test(text));
  const others = declarations.filter((declaration) => !functions.includes(declaration));
  for (const { name, text } of others) {
    const type = /var<uniform>\s*\w+\s*:\s*(\w+);/.exec(text)?.[1];
    if (!type) continue;
    // The type must be a struct that no other variable or struct contains, so that it has only one value.
    const users = others.filter((other) => new RegExp(String.raw`\b${type}\b`).test(other.text));
    if (users.length !== 2 || !users.some((user) => user.name === type)) continue;
    for (const declaration of functions) declaration.text = removeUniformParameter(declaration.text, name, type);
  }
}

export function prepareModule(source: string): PreparedModule {
  const declarations = parseWgsl(source);
  const bindingNames: string[] = [];
  for (const declaration of declarations) {
    // GLSL ES rejects an invariant fragment input, so the translator declares gl_Position invariant itself.
    declaration.text = renameIdentifiers(declaration.text, POLYFILL_NAMES)
      .replaceAll('@invariant', '')
      .replace(BINDING_PATTERN, () => `@group(0) @binding(${bindingNames.push(declaration.name) - 1})`);
  }
  removeUniformParameters(declarations);
  return { declarations: [...declarations, ...POLYFILLS], bindingNames };
}
