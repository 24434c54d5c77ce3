// Translates a module in the shared subset of WGSL to C declarations.

import * as wgsl from 'wgsl_reflect/wgsl_reflect.module.js';
import type { Scope } from './expressions.ts';
import { translateDeclaration, translateFunction } from './functions.ts';
import { failAt, failUnsupported, type SourceFile, translateFiles } from './source.ts';
import { declareMember } from './types.ts';

/** The assertions make the C compiler compare its layout with the one that wgsl_reflect computes. */
function translateStruct(node: wgsl.Struct, layouts: wgsl.StructInfo[]): string {
  const { name } = node;
  const members = node.members.map((member) => `  ${declareMember(member)};\n`);
  const layout = layouts.find((struct) => struct.name === name) ?? failAt(node, `${name} has no layout`);
  return [
    `typedef struct ${name} {\n${members.join('')}} ${name};`,
    `static_assert(sizeof(${name}) == ${layout.size});`,
    ...layout.members.map((member) => `static_assert(offsetof(${name}, ${member.name}) == ${member.offset});`),
  ].join('\n');
}

export function translateSharedModule(files: SourceFile[]): string {
  return translateFiles(files, (declarations, text) => {
    const layouts = new wgsl.WgslReflect(text).structs;
    const scope: Scope = { variables: new Map(), functions: new Map() };
    const definitions = declarations.map((node) => {
      if ('attributes' in node && node.attributes) failUnsupported(node, 'a declaration with an attribute');
      if (node instanceof wgsl.Const) return `static constexpr ${translateDeclaration(node, scope)};`;
      if (node instanceof wgsl.Struct) return `\n${translateStruct(node, layouts)}`;
      if (node instanceof wgsl.Function) return `\n${translateFunction(node, scope)}`;
      return failUnsupported(node, `a module-scope \`${node.astNodeType}\``);
    });
    return definitions.join('\n');
  });
}
