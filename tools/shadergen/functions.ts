// Translates WGSL functions and their statements to C.

import * as wgsl from 'wgsl_reflect/wgsl_reflect.module.js';
import {
  checkOperator,
  checkType,
  formatInitializer,
  getValueType,
  type Scope,
  translateExpression,
} from './expressions.ts';
import { failAt, failUnsupported } from './source.ts';
import { declareVariable, getCTypeName, resolveType, type ValueType } from './types.ts';

const createChildScope = (scope: Scope): Scope => ({ ...scope, variables: new Map(scope.variables) });

/** Shadowing is rejected, because in C a declaration is in scope within its own initialiser. */
function addVariable(node: wgsl.Node, name: string, type: ValueType, scope: Scope): void {
  if (scope.variables.has(name)) failUnsupported(node, `shadowing \`${name}\``);
  scope.variables.set(name, type);
}

/** Returns a declaration without its qualifiers and semicolon, and adds it to `scope`. */
export function translateDeclaration(node: wgsl.Let | wgsl.Var | wgsl.Const, scope: Scope): string {
  if (!node.value) failUnsupported(node, `\`${node.name}\` without an initialiser`);
  const value = translateExpression(node.value, scope);
  if (node.type) checkType(node, value, resolveType(node.type, node));
  if (node instanceof wgsl.Var && value.components.length > 1) failUnsupported(node, 'a vector `var`');
  addVariable(node, node.name, getValueType(value), scope);
  return `${declareVariable(getValueType(value), node.name)} = ${formatInitializer(value)}`;
}

function translateCondition(node: wgsl.Expression, scope: Scope): string {
  const value = translateExpression(node, scope);
  checkType(node, value, { element: 'bool', size: 1 });
  return formatInitializer(value);
}

function translateAssignment(node: wgsl.Assign, scope: Scope): string {
  const [target, value] = [node.variable, node.value].map((operand) => translateExpression(operand, scope));
  if (target.components.length > 1) failUnsupported(node, 'an assignment to a vector');
  checkType(node, value, getValueType(target));
  const operator = String(node.operator);
  if (operator !== '=') checkOperator(node, operator.slice(0, -1), target);
  return `${target.components[0]} ${operator} ${formatInitializer(value)}`;
}

/** Translates a statement that contains no block, without its semicolon. */
function translateSimpleStatement(node: wgsl.Node, scope: Scope): string {
  if (node instanceof wgsl.Let) return `const ${translateDeclaration(node, scope)}`;
  if (node instanceof wgsl.Var) return translateDeclaration(node, scope);
  if (node instanceof wgsl.Assign) return translateAssignment(node, scope);
  if (node instanceof wgsl.Increment) return translateExpression(node.variable, scope).components[0] + node.operator;
  if (node instanceof wgsl.Break && !node.condition) return 'break';
  if (node instanceof wgsl.Continue) return 'continue';
  if (node instanceof wgsl.Return && node.value)
    return `return ${formatInitializer(translateExpression(node.value, scope))}`;
  return failUnsupported(node, `the statement \`${node.astNodeType}\``);
}

function translateStatement(node: wgsl.Node, scope: Scope): string {
  if (node instanceof wgsl.If) {
    const branches = [node, ...(node.elseif ?? [])].map(
      ({ condition, body }) => `if (${translateCondition(condition, scope)}) ${translateBlock(body, scope)}`,
    );
    if (node.else) branches.push(translateBlock(node.else, scope));
    return branches.join(' else ');
  }
  if (node instanceof wgsl.For) {
    const loopScope = createChildScope(scope);
    const clauses = [
      node.init ? translateSimpleStatement(node.init, loopScope) : '',
      node.condition ? translateCondition(node.condition, loopScope) : '',
      node.increment ? translateSimpleStatement(node.increment, loopScope) : '',
    ];
    return `for (${clauses.join('; ')}) ${translateBlock(node.body, loopScope)}`;
  }
  return `${translateSimpleStatement(node, scope)};`;
}

function translateBlock(statements: wgsl.Node[], parentScope: Scope): string {
  const scope = createChildScope(parentScope);
  const body = statements.map((statement) => {
    // The parser represents a nested block as an array.
    if (Array.isArray(statement)) return translateBlock(statement as wgsl.Node[], scope);
    return translateStatement(statement, scope);
  });
  return `{\n  ${body.join('\n').replaceAll('\n', '\n  ')}\n}`;
}

/** Returns the definition of an inline function, and adds it to `moduleScope`. */
export function translateFunction(node: wgsl.Function, moduleScope: Scope): string {
  if (!node.returnType) failUnsupported(node, `the function \`${node.name}\`, which has no result,`);
  if (moduleScope.functions.has(node.name)) failAt(node, `\`${node.name}\` is declared twice`);
  const resultType = resolveType(node.returnType, node);
  if (resultType.size > 1) failUnsupported(node, `the vector result of \`${node.name}\``);
  const scope = createChildScope(moduleScope);
  const parameters = node.args.map((parameter) => {
    const type = resolveType(parameter.type, parameter);
    addVariable(parameter, parameter.name, type, scope);
    return (type.size > 1 ? 'const ' : '') + declareVariable(type, parameter.name);
  });
  const body = translateBlock(node.body, scope);
  moduleScope.functions.set(node.name, resultType);
  return `static inline ${getCTypeName(resultType)} ${node.name}(${parameters.join(', ') || 'void'}) ${body}`;
}
