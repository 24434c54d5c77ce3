// Translates WGSL with naga, and rewrites the result so that it is valid as both GLSL ES 3.00 and GLSL 3.30, and so that
// a function has the same text in every shader.

import { NagaError, translate } from 'naga-wasm';
import { type Declaration, renameIdentifiers, splitDeclarations, visitDependencies } from './declarations.ts';
import type { PreparedModule } from './wgsl.ts';

export interface TranslateOptions {
  /** Converts gl_Position from WebGPU's conventions: it negates y, and maps depth to [-1, 1]. */
  adjustsClipSpace?: boolean;
}

export interface EntryPoint {
  name: string;
  stage: 'vertex' | 'fragment';
}

/** Captures the name of a struct, of a uniform block's member, or of a function or a variable. */
const NAME_PATTERN = /^struct (\w+)|^layout\(std140\) uniform \w+ \{ \w+ (\w+)|^(?:layout\([^)]*\) )?[\w ]+ (\w+)/;

const HAS_PACKING_2X16 = 'defined(GL_ES) || defined(SWARD_HAS_PACKING) || __VERSION__ >= 420';
const HAS_PACKING_4X8 = 'defined(SWARD_HAS_PACKING) || __VERSION__ >= 400';

/** GLSL's mix() takes a boolean vector only with floats. */
const SELECT_OVERLOADS = [2, 3, 4]
  .flatMap((size) => {
    const mask = `bvec${size} mask`;
    const overload = (type: string, body: string): string =>
      `${type} sward_select(${type} if_false, ${type} if_true, ${mask}) { return ${body}; }`;
    const overloadInteger = (type: string): string => overload(type, `if_false + (if_true - if_false) * ${type}(mask)`);
    return [
      overload(`vec${size}`, 'mix(if_false, if_true, mask)'),
      overloadInteger(`ivec${size}`),
      overloadInteger(`uvec${size}`),
    ];
  })
  .join('\n');

function runNaga(source: string, { name, stage }: EntryPoint, options: TranslateOptions): string {
  const flags = { adjustCoordinateSpace: options.adjustsClipSpace ?? false, includeUnusedItems: true };
  try {
    return translate({
      from: 'wgsl',
      to: 'glsl',
      source,
      options: { version: '300 es', stage, entryPoint: name, flags },
    });
  } catch (error) {
    throw error instanceof NagaError ? new Error(`${name}: ${error.formatted}`, { cause: error }) : error;
  }
}

/** Gives resources their WGSL names, and everything else that naga names the prefix `sward_`. */
function renameGlobals(glsl: string, bindingNames: readonly string[]): string {
  const blocks = new Set<string>();
  return glsl
    .replace(/^(#version|precision|uniform uint naga_vs_first_instance).*/gm, '')
    .replaceAll('(uint(gl_InstanceID) + naga_vs_first_instance)', 'uint(gl_InstanceID)')
    .replace(/uniform \w+( \{ \w+ _group_0_binding_(\d+))/g, (_, member: string, index: string) => {
      blocks.add(index);
      return `uniform ${bindingNames[Number(index)]}${member}`;
    })
    .replace(
      /\b_group_0_binding_(\d+)_[vf]s\b/g,
      (_, index: string) => bindingNames[Number(index)] + (blocks.has(index) ? '_data' : ''),
    )
    .replace(/\b_p2vs_location/g, 'sward_attribute_')
    .replace(/\b_vs2fs_location/g, 'sward_varying_')
    .replace(/\b_fs2p_location/g, 'sward_output_')
    .replace(/\b(?:naga|(?=_(?:modf|frexp)_result))_/g, 'sward_')
    .replace(/^smooth /gm, '')
    .replace(/^( +)\1/gm, '$1');
}

/** naga numbers local names across the whole module. This numbers them within the function, and keeps a suffix so that
 * none equals a keyword, a global or a host's macro. */
function renameLocals(text: string): string {
  const names = new Map<string, string>();
  const counts = new Map<string, number>();
  for (const [, name] of text.matchAll(/(?<=[(,\n] *(?:inout |highp )*)(?!return)\w+ (\w+)(?= =|[;,)[])/g)) {
    if (names.has(name)) continue;
    const stem = /^_e\d+$/.test(name) ? '_e' : name.replace(/_\d*$/, '') + '_';
    const count = counts.get(stem) ?? 0;
    counts.set(stem, count + 1);
    names.set(name, count === 0 && stem !== '_e' ? stem : `${stem}${count}`);
  }
  return renameIdentifiers(text, names);
}

/** Returns the last argument of the call whose opening parenthesis is at `start`. */
function getLastArgument(text: string, start: number): string {
  let argumentStart = start + 1;
  for (let index = start + 1, depth = 0; ; index++) {
    if (text[index] === '(') depth++;
    else if (text[index] === ',' && depth === 0) argumentStart = index + 1;
    else if (text[index] === ')' && depth-- === 0) return text.slice(argumentStart, index).trim();
  }
}

/** naga writes select() with a vector condition as mix(). */
function replaceVectorSelects(text: string): string {
  return text.replace(/\bmix(?=\()/g, (name, index: number) => {
    const first = /\w+/.exec(getLastArgument(text, index + name.length))?.[0] ?? '';
    const isMask = /^(lessThan|greaterThan|equal$|notEqual$|not$|bvec)/.test(first);
    return isMask || new RegExp(String.raw`\bbvec\d ${first}\b`).test(text) ? 'sward_select' : name;
  });
}

/** Uses the built-in function instead of a packing polyfill wherever it exists. */
function preferBuiltIn({ name, text }: Declaration): string {
  const [, verb, shape, format] = /^sward_((?:un)?pack)(2x16|4x8)(unorm|snorm|float)$/.exec(name) ?? [];
  if (!verb) return text;
  const builtIn = verb + { unorm: 'Unorm', snorm: 'Snorm', float: 'Half' }[format] + shape;
  return `#if ${shape === '4x8' ? HAS_PACKING_4X8 : HAS_PACKING_2X16}\n#define ${name} ${builtIn}\n#else\n${text}\n#endif`;
}

/** WebGL allows four levels of nesting in a uniform, and the block is one of them. */
const MAX_UNIFORM_STRUCT_DEPTH = 3;

/** `declarations` must be in dependency order. */
function validateUniformNesting(declarations: readonly Declaration[]): void {
  const depths = new Map<string, number>();
  for (const { name, text } of declarations) {
    const memberTypes = [...text.matchAll(/[{;]\s*(\w+)/g)];
    const depth = Math.max(0, ...memberTypes.map(([, type]) => depths.get(type) ?? 0));
    if (text.startsWith('struct ')) depths.set(name, depth + 1);
    if (text.startsWith('layout(std140)') && depth > MAX_UNIFORM_STRUCT_DEPTH)
      throw new Error(`\`${name}\` nests structs ${depth} deep, but WebGL allows ${MAX_UNIFORM_STRUCT_DEPTH}`);
  }
}

/** Returns the GLSL declarations of `entryPoint`, which becomes main(), of the functions `roots`, and of what they use. */
export function translateModule(
  module: PreparedModule,
  entryPoint: EntryPoint | undefined,
  roots: readonly string[],
  options: TranslateOptions = {},
): Declaration[] {
  const allRoots = entryPoint ? [entryPoint.name, ...roots] : roots;
  const wgsl = visitDependencies(module.declarations, allRoots, ({ text }) => text);
  if (!entryPoint) wgsl.push('@fragment fn sward_unused() {}');
  const glsl = runNaga(wgsl.join('\n'), entryPoint ?? { name: 'sward_unused', stage: 'fragment' }, options);
  const declarations = splitDeclarations(renameGlobals(glsl, module.bindingNames), NAME_PATTERN);
  validateUniformNesting(declarations);
  for (const declaration of declarations) {
    if (!declaration.text.endsWith('}')) continue;
    declaration.text = replaceVectorSelects(renameLocals(declaration.text));
    declaration.text = preferBuiltIn(declaration);
    if (declaration.name === 'main' && entryPoint?.stage === 'vertex')
      declaration.text = `invariant gl_Position;\n${declaration.text}`;
  }
  return [...declarations, { name: 'sward_select', text: SELECT_OVERLOADS }];
}
