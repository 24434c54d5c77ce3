// The types of the shared subset, and their C declarations.

import {
  ArrayType,
  type Member,
  type Node,
  Struct,
  TemplateType,
  type Type,
} from 'wgsl_reflect/wgsl_reflect.module.js';
import { failUnsupported } from './source.ts';

export type Scalar = 'f32' | 'u32' | 'bool';

/** `size` is 1 for a scalar or a struct, and 2 to 4 for a vector of `element`. */
export interface ValueType {
  element: Scalar | Struct;
  size: number;
}

const C_SCALARS: Record<Scalar, string> = { f32: 'float', u32: 'uint32_t', bool: 'bool' };

export function getCTypeName({ element }: ValueType): string {
  return element instanceof Struct ? element.name : C_SCALARS[element];
}

export function getWgslTypeName({ element, size }: ValueType): string {
  if (element instanceof Struct) return element.name;
  return size === 1 ? element : `vec${size}<${element}>`;
}

/** `location` is the node to blame, since the parser's built-in types have no line. */
export function resolveType(type: Type, location: Node): ValueType {
  if (type instanceof Struct) return { element: type, size: 1 };
  if (type.name === 'f32' || type.name === 'u32' || type.name === 'bool') return { element: type.name, size: 1 };
  const suffix = type instanceof TemplateType ? (type.format?.name ?? '') : '';
  const match = /^vec([234])(f|u)(?:32)?$/.exec(type.name + suffix);
  if (!match) failUnsupported(location, `the type \`${type.name}\``);
  return { element: match[2] === 'f' ? 'f32' : 'u32', size: Number(match[1]) };
}

export function declareVariable(type: ValueType, name: string): string {
  return `${getCTypeName(type)} ${name}${type.size > 1 ? `[${type.size}]` : ''}`;
}

/** Declares a struct member with WGSL's alignment. */
export function declareMember(member: Member): string {
  if (!member.type || member.attributes) failUnsupported(member, `an attribute on \`${member.name}\``);
  let [type, name] = [member.type, member.name];
  if (type instanceof ArrayType) {
    if (!type.format || !(type.count > 0)) failUnsupported(member, `the runtime-sized array \`${name}\``);
    [type, name] = [type.format, `${name}[${type.count}]`];
  }
  if (type.name === 'mat4x4f') return `alignas(16) float ${name}[16]`;
  const valueType = resolveType(type, member);
  if (valueType.element === 'bool') failUnsupported(member, `the bool member \`${member.name}\``);
  if (valueType.size === 3 && member.type instanceof ArrayType) failUnsupported(member, 'an array of 3-vectors');
  const alignment = valueType.size === 1 ? '' : `alignas(${valueType.size === 2 ? 8 : 16}) `;
  return alignment + declareVariable(valueType, name);
}
