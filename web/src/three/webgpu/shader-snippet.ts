// Template literals that call the core's shader functions from three's node graphs. Unlike TSL, they can read members of
// the core's structs. A snippet is valid in both WGSL and GLSL, apart from the parts that give a text for each.

import { Node, type NodeBuilder } from 'three/webgpu';
import { getBuilderInternals } from './internals.js';
import { type BindingScope, getShaderLinker, type ShaderLanguage } from './shader-linker.js';

type Text = string | Record<ShaderLanguage, string>;
type SnippetPart = Node | Text;

const isNode = (part: SnippetPart): part is Node => typeof part === 'object' && 'isNode' in part;
const selectText = (text: Text, language: ShaderLanguage) => (typeof text === 'string' ? text : text[language]);

class SnippetNode extends Node {
  /** three finds a node's children among its public properties. */
  readonly inputs: Node[];
  readonly #parts: SnippetPart[];
  readonly #scope?: BindingScope;

  constructor(type: string, parts: SnippetPart[], scope?: BindingScope) {
    super(type);
    this.#parts = parts;
    this.#scope = scope;
    this.inputs = parts.filter(isNode);
  }

  /** A snippet may read a variable, so it is evaluated where it is used. */
  override isCacheable(): boolean {
    return false;
  }

  override setup(builder: NodeBuilder): Node | null | undefined {
    const linker = getShaderLinker(builder);
    const code = this.#parts.map((part) => (isNode(part) ? ' ' : selectText(part, linker.language))).join('');
    if (this.#scope) for (const node of linker.findBindingNodes(code, this.#scope)) node.build(builder);
    return super.setup(builder);
  }

  override generate(builder: NodeBuilder): string {
    const linker = getShaderLinker(builder);
    const buildPart = (part: SnippetPart) =>
      isNode(part)
        ? (part.build(builder, part.getNodeType(builder)) as string)
        : linker.link(selectText(part, linker.language), this.#scope);
    const code = this.#parts.map(buildPart).join('');
    if (this.nodeType !== 'void') return code;
    if (code) getBuilderInternals(builder).addLineFlowCode(code, this);
    return '';
  }
}

/** Returns a template tag for an expression. `type` is a TSL type or one of the core's structs, and `scope` its bindings. */
export function shaderExpression<Type extends string>(type: Type, scope?: BindingScope) {
  return (strings: TemplateStringsArray, ...values: SnippetPart[]) => {
    const parts = strings.flatMap((string, index) => (index ? [values[index - 1], string] : [string]));
    return new SnippetNode(type, parts, scope) as unknown as Node<Type>;
  };
}

/** A template tag that appends a statement to the function or stage that is being set up. */
export function shaderStatement(strings: TemplateStringsArray, ...values: SnippetPart[]): void {
  shaderExpression('void')(strings, ...values).toStack();
}

/** Appends the declaration of a variable that later snippets use by its `name`. */
export function declareVariable(glslType: string, name: string, value: Node): void {
  shaderStatement`${{ wgsl: 'var', glsl: glslType }} ${name} = ${value}`;
}
