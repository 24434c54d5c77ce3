// Type-checks WGSL expressions and translates them to C, one expression for each component.

import * as wgsl from 'wgsl_reflect/wgsl_reflect.module.js';
import { failAt, failUnsupported } from './source.ts';
import { getCTypeName, getWgslTypeName, resolveType, type Scalar, type ValueType } from './types.ts';

export interface Value {
  element: ValueType['element'];
  /** C expressions, which need no parentheses as operands. */
  components: string[];
}

/** The types of the visible constants and variables, and the visible functions. */
export interface Scope {
  variables: Map<string, ValueType>;
  functions: Map<string, ValueType>;
}

/** Component-wise functions of floats. shader_types.h and math.h define those with the prefix. */
const FLOAT_FUNCTIONS = new Map([
  ...['clamp', 'max', 'min', 'mix', 'saturate', 'smoothstep'].map((name) => [name, `sw_${name}`] as const),
  ...['cos', 'exp', 'floor', 'sin', 'sqrt'].map((name) => [name, `${name}f`] as const),
  ['abs', 'fabsf'],
]);

/** The size of each function's result. Its C counterpart takes the index of a component. */
const UNPACK_FUNCTIONS = new Map([
  ['unpack2x16float', 2],
  ['unpack2x16snorm', 2],
  ['unpack4x8snorm', 4],
  ['unpack4x8unorm', 4],
]);

const OPERATORS: Record<Scalar, string[]> = {
  f32: ['+', '-', '*', '/'],
  u32: ['+', '-', '*', '/', '%', '&', '|', '^', '<<', '>>'],
  bool: ['&&', '||'],
};
const COMPARISONS = ['==', '!=', '<', '<=', '>', '>='];

const createIndices = (count: number) => Array.from({ length: count }, (_, index) => index);

export const getValueType = ({ element, components }: Value): ValueType => ({ element, size: components.length });

/** Returns the C expression of a value without its outer parentheses, or the initialiser of a vector. */
export function formatInitializer({ components }: Value): string {
  return components.length > 1 ? `{${components.map(stripParentheses).join(', ')}}` : stripParentheses(components[0]);
}

function stripParentheses(expression: string): string {
  let depth = 0;
  const firstGroupEnd = [...expression].findIndex((character) => {
    depth += Number(character === '(') - Number(character === ')');
    return depth === 0;
  });
  return firstGroupEnd > 0 && firstGroupEnd === expression.length - 1 ? expression.slice(1, -1) : expression;
}

export function checkType(node: wgsl.Node, value: Value, expected: ValueType): void {
  const [actualName, expectedName] = [getValueType(value), expected].map(getWgslTypeName);
  if (actualName !== expectedName) failAt(node, `expected a value of type ${expectedName}, got ${actualName}`);
}

export function checkOperator(node: wgsl.Node, operator: string, { element }: Value): void {
  if (element instanceof wgsl.Struct || !OPERATORS[element].includes(operator))
    failUnsupported(node, `the operator \`${operator}\` on ${getWgslTypeName({ element, size: 1 })}`);
}

/** Returns the shortest C literal that rounds to the float `value`. */
function formatFloat(value: number): string {
  let precision = 1;
  while (Math.fround(Number(value.toPrecision(precision))) !== Math.fround(value)) precision++;
  const digits = String(Number(value.toPrecision(precision)));
  return /[.e]/.test(digits) ? `${digits}f` : `${digits}.0f`;
}

function translateLiteral(node: wgsl.LiteralExpr): Value {
  const typeName = node.type.name;
  if (typeName === 'x32' || typeName === 'i32') failUnsupported(node, 'an integer literal without the suffix `u`');
  const { element, size } = resolveType(node.type, node);
  if (size > 1 || element instanceof wgsl.Struct) failUnsupported(node, 'a constant that is not a scalar');
  const value = node.scalarValue;
  if (element === 'bool') return { element, components: [String(Boolean(value))] };
  if (element === 'f32') return { element, components: [formatFloat(value)] };
  return { element, components: [value > 0xffff ? `0x${value.toString(16)}u` : `${value}u`] };
}

function readVariable(name: string, { element, size }: ValueType): Value {
  return { element, components: size === 1 ? [name] : createIndices(size).map((index) => `${name}[${index}]`) };
}

/** Applies `format` to corresponding components of operands of type `element`. A scalar is repeated. */
function mapComponents(
  node: wgsl.Node,
  operands: Value[],
  element: Value['element'],
  format: (...components: string[]) => string,
): Value {
  const size = Math.max(...operands.map(({ components }) => components.length));
  for (const operand of operands) checkType(node, operand, { element, size: operand.components.length > 1 ? size : 1 });
  const components = createIndices(size).map((index) =>
    format(...operands.map((operand) => operand.components[index % operand.components.length])),
  );
  return { element, components };
}

function translateBinary(node: wgsl.BinaryOperator, scope: Scope): Value {
  const [left, right] = [node.left, node.right].map((operand) => translateExpression(operand, scope));
  const result = mapComponents(node, [left, right], left.element, (a, b) => `(${a} ${node.operator} ${b})`);
  if (!COMPARISONS.includes(node.operator)) {
    checkOperator(node, node.operator, left);
    return result;
  }
  if (result.components.length > 1) failUnsupported(node, 'a comparison of vectors');
  return { ...result, element: 'bool' };
}

function translateUnary(node: wgsl.UnaryOperator, scope: Scope): Value {
  const operandTypes: Partial<Record<string, Scalar>> = { '-': 'f32', '~': 'u32', '!': 'bool' };
  const element = operandTypes[node.operator] ?? failUnsupported(node, `the unary operator \`${node.operator}\``);
  return mapComponents(node, [translateExpression(node.right, scope)], element, (a) => `(${node.operator}${a})`);
}

function translateConstructor(node: wgsl.CreateExpr, scope: Scope): Value {
  if (!node.type || !node.args?.length) failUnsupported(node, 'a constructor without arguments');
  const type = resolveType(node.type, node);
  const values = node.args.map((argument) => translateExpression(argument, scope));
  if (type.element instanceof wgsl.Struct) {
    const { name, members } = type.element;
    if (values.length !== members.length) failAt(node, `${name} has ${members.length} members, got ${values.length}`);
    const initializers = members.map((member, index) => {
      checkType(node, values[index], resolveType(member.type!, node));
      return `\n      .${member.name} = ${formatInitializer(values[index])}`;
    });
    return { element: type.element, components: [`((${name}){${initializers.join(',')}})`] };
  }
  const components = values.flatMap((value) =>
    value.components.map((part) => (value.element === type.element ? part : `((${getCTypeName(type)})${part})`)),
  );
  const result = {
    element: type.element,
    components: components.length === 1 ? createIndices(type.size).map(() => components[0]) : components,
  };
  checkType(node, result, type);
  return result;
}

function translateBitcast(node: wgsl.BitcastExpr, scope: Scope): Value {
  if (!node.type || resolveType(node.type, node).element !== 'f32') failUnsupported(node, 'a bitcast to a non-float');
  const operand = translateExpression(node.value, scope);
  return { ...mapComponents(node, [operand], 'u32', (bits) => `sw_float_from_bits(${bits})`), element: 'f32' };
}

function formatArgument(value: Value): string {
  const prefix = value.components.length > 1 ? `(const ${getCTypeName(getValueType(value))}[])` : '';
  return prefix + formatInitializer(value);
}

function translateCall(node: wgsl.CallExpr, scope: Scope): Value {
  const { name } = node;
  const values = (node.args ?? []).map((argument) => translateExpression(argument, scope));
  const resultType = scope.functions.get(name);
  if (resultType) return readVariable(`${name}(${values.map(formatArgument).join(', ')})`, resultType);

  const cName = FLOAT_FUNCTIONS.get(name);
  if (cName) return mapComponents(node, values, 'f32', (...all) => `${cName}(${all.map(stripParentheses).join(', ')})`);
  const unpackedSize = UNPACK_FUNCTIONS.get(name);
  if (unpackedSize) {
    checkType(node, values[0], { element: 'u32', size: 1 });
    const bits = formatInitializer(values[0]);
    return { element: 'f32', components: createIndices(unpackedSize).map((index) => `sw_${name}(${bits}, ${index})`) };
  }
  if (name === 'dot') {
    const products = mapComponents(node, values, 'f32', (a, b) => `(${a} * ${b})`);
    return { element: 'f32', components: [`(${products.components.join(' + ')})`] };
  }
  if (name === 'select') {
    checkType(node, values[2], { element: 'bool', size: 1 });
    const [condition] = values[2].components;
    return mapComponents(node, values.slice(0, 2), values[0].element, (a, b) => `(${condition} ? ${b} : ${a})`);
  }
  return failUnsupported(node, `a call of \`${name}\`, which is not declared above it,`);
}

/** Applies a member access or a swizzle. */
function translatePostfix(node: wgsl.Expression, { element, components }: Value): Value {
  if (!(node instanceof wgsl.StringExpr)) failUnsupported(node, 'indexing');
  if (element instanceof wgsl.Struct) {
    const memberType = element.members.find(({ name }) => name === node.value)?.type;
    if (!memberType) failAt(node, `${element.name} has no member \`${node.value}\``);
    return readVariable(`${components[0]}.${node.value}`, resolveType(memberType, node));
  }
  const selected = [...node.value].map((letter) => components['xyzwrgba'.indexOf(letter) % 4] as string | undefined);
  if (components.length === 1 || selected.includes(undefined)) failAt(node, `invalid swizzle \`${node.value}\``);
  return { element, components: selected as string[] };
}

function translatePrimary(node: wgsl.Expression, scope: Scope): Value {
  if (node instanceof wgsl.LiteralExpr) return translateLiteral(node);
  if (node instanceof wgsl.BinaryOperator) return translateBinary(node, scope);
  if (node instanceof wgsl.UnaryOperator) return translateUnary(node, scope);
  if (node instanceof wgsl.CreateExpr) return translateConstructor(node, scope);
  if (node instanceof wgsl.BitcastExpr) return translateBitcast(node, scope);
  if (node instanceof wgsl.CallExpr) return translateCall(node, scope);
  if (node instanceof wgsl.VariableExpr || node instanceof wgsl.ConstExpr)
    return readVariable(node.name, scope.variables.get(node.name) ?? failAt(node, `\`${node.name}\` is not declared`));
  return failUnsupported(node, `the expression \`${node.astNodeType}\``);
}

export function translateExpression(node: wgsl.Expression, scope: Scope): Value {
  let value = translatePrimary(node, scope);
  for (let postfix = node.postfix; postfix; postfix = postfix.postfix) value = translatePostfix(postfix, value);
  return value;
}
