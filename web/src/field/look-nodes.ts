// Converts between JSON values and the core's SwardLookNode arrays. The rules of look files are the core's.

import {
  SWARD_JSON_MAX_BYTES,
  SWARD_LOOK_MAX_DEPTH,
  SWARD_LOOK_NODE_ARRAY,
  SWARD_LOOK_NODE_BOOL,
  SWARD_LOOK_NODE_NULL,
  SWARD_LOOK_NODE_NUMBER,
  SWARD_LOOK_NODE_OBJECT,
  SWARD_LOOK_NODE_STRING,
  type SwardLookNode,
} from '../generated/abi.js';
import type { Arena, Heap } from '../wasm/heap.js';

/** The most that a file within the size limit can have. It bounds the traversal of a cyclic object. */
const MAX_NODE_COUNT = SWARD_JSON_MAX_BYTES / 2;

const encoder = new TextEncoder();
const decoder = new TextDecoder();

const createSizeError = () => new Error(`Sward: a look file may be at most ${SWARD_JSON_MAX_BYTES} bytes`);

/** Recognises two extensions that other JSON readers accept. */
function findSyntaxCause(text: string): string | undefined {
  for (const { 0: token, index } of text.matchAll(/"(?:[^"\\]|\\.)*"|\/[/*]|#|,\s*[}\]]/g)) {
    if (token.startsWith('"')) continue;
    const line = text.slice(0, index).split('\n').length;
    return `line ${line}: JSON does not allow ${token.startsWith(',') ? 'a trailing comma' : 'comments'}`;
  }
  return undefined;
}

/** Parses the text of a look file, which may start with a byte order mark. */
export function parseLookText(text: string): unknown {
  if (encoder.encode(text).length > SWARD_JSON_MAX_BYTES) throw createSizeError();
  try {
    return JSON.parse(text.replace(/^\uFEFF/, ''));
  } catch (cause) {
    throw new Error(`Sward: the look is not valid JSON: ${findSyntaxCause(text) ?? (cause as Error).message}`, {
      cause,
    });
  }
}

function getNodeType(value: unknown): number {
  if (Array.isArray(value)) return SWARD_LOOK_NODE_ARRAY;
  if (typeof value === 'string') return SWARD_LOOK_NODE_STRING;
  if (typeof value === 'number') return SWARD_LOOK_NODE_NUMBER;
  if (typeof value === 'boolean') return SWARD_LOOK_NODE_BOOL;
  return typeof value === 'object' && value !== null ? SWARD_LOOK_NODE_OBJECT : SWARD_LOOK_NODE_NULL;
}

/** Lists `root` and its descendants in pre-order, with their strings in `arena`. Undefined members are omitted. */
export function encodeNodes(arena: Arena, root: unknown): SwardLookNode[] {
  const nodes: SwardLookNode[] = [];
  const appendNodes = (value: unknown, depth: number, key?: string): void => {
    if (nodes.length === MAX_NODE_COUNT) throw createSizeError();
    const type = getNodeType(value);
    nodes.push({
      type,
      depth,
      key: key === undefined ? 0 : arena.copyString(key),
      key_length: encoder.encode(key).length,
      number: typeof value === 'number' ? value : Number(value === true),
      string: typeof value === 'string' ? arena.copyString(value) : 0,
    });
    if (depth === SWARD_LOOK_MAX_DEPTH) return;
    if (Array.isArray(value)) {
      for (const element of value) appendNodes(element, depth + 1);
    } else if (type === SWARD_LOOK_NODE_OBJECT) {
      for (const [memberKey, member] of Object.entries(value as object)) {
        if (member !== undefined) appendNodes(member, depth + 1, memberKey);
      }
    }
  };
  appendNodes(root, 0);
  return nodes;
}

/** Builds the JSON value of `nodes` from sward_look_write_nodes(), whose only scalars are strings and numbers. */
export function decodeNodes(heap: Heap, nodes: readonly SwardLookNode[]): unknown {
  const latestByDepth: unknown[] = [];
  for (const node of nodes) {
    let value: unknown = node.number;
    if (node.type === SWARD_LOOK_NODE_OBJECT) value = {};
    else if (node.type === SWARD_LOOK_NODE_ARRAY) value = [];
    else if (node.type === SWARD_LOOK_NODE_STRING) value = heap.readString(node.string);
    latestByDepth[node.depth] = value;
    const parent = latestByDepth[node.depth - 1];
    if (Array.isArray(parent)) parent.push(value);
    else if (parent)
      (parent as Record<string, unknown>)[decoder.decode(heap.viewBytes(node.key, node.key_length))] = value;
  }
  return latestByDepth[0];
}
