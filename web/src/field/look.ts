// The field's look. The core validates every path, value and look file.

import { SwardLookNode, SwardValue } from '../generated/abi.js';
import type { Pointer, Result } from '../wasm/exports.js';
import { type Arena, UINT32 } from '../wasm/heap.js';
import type { Core } from '../wasm/module.js';
import { decodeNodes, encodeNodes, parseLookText } from './look-nodes.js';
import { type Parameter, readParameters } from './parameters.js';
import { formatValue } from './validation.js';

function createLook(core: Core): Pointer {
  return core.readOutput(UINT32, (outLook) =>
    core.checkResultCode('sward_look_create', core.api.sward_look_create(0, outLook)),
  );
}

/** Reads and changes the field's look. A change that throws leaves the look unchanged. */
export class Looks {
  readonly parameters: readonly Parameter[];

  readonly #core: Core;
  /** The SwardLook that the field uses. */
  readonly #current: Pointer;
  /** The copy that a change is applied to, until the field has accepted it. */
  readonly #pending: Pointer;

  constructor(core: Core) {
    this.#core = core;
    this.#current = createLook(core);
    this.#pending = createLook(core);
    this.parameters = readParameters(core);
  }

  get layerCount(): number {
    return this.#core.api.sward_look_layer_count(this.#current);
  }

  /** Replaces the look with a preset's name, the text of a look file, or the value that such text parses to. */
  load(look: unknown): void {
    const { api } = this.#core;
    this.#applyChange((pending, arena) => {
      const isPresetName = typeof look === 'string' && !/[{["]/.test(look);
      if (isPresetName) return api.sward_look_load_preset(pending, arena.copyString(look));
      const nodes = encodeNodes(arena, typeof look === 'string' ? parseLookText(look) : look);
      return api.sward_look_read_nodes(pending, arena.copyStructs(SwardLookNode, nodes), nodes.length);
    });
  }

  /** Returns every parameter, nested as in a look file. */
  save(): unknown {
    const { api, heap } = this.#core;
    return heap.withArena((arena) => {
      const nodeCount = api.sward_look_write_nodes(this.#current, 0, 0);
      const outNodes = arena.allocate(nodeCount * SwardLookNode.size);
      api.sward_look_write_nodes(this.#current, outNodes, nodeCount);
      return decodeNodes(heap, heap.readArray(SwardLookNode, outNodes, nodeCount));
    });
  }

  /** Returns undefined if the look has no parameter at `path`. */
  get(path: string): number | number[] | string | undefined {
    const { api, heap } = this.#core;
    return heap.withArena((arena) => {
      const outValue = arena.allocate(SwardValue.size);
      if (api.sward_look_get(this.#current, arena.copyString(path), outValue) !== 0) return undefined;
      const { text, count, numbers } = heap.read(SwardValue, outValue);
      if (text) return heap.readString(text);
      return count === 1 ? numbers[0] : numbers.slice(0, count);
    });
  }

  set(path: string, value: unknown): void {
    this.#applyChange((pending, arena) => {
      const nodes = encodeNodes(arena, value);
      const nodesAddress = arena.copyStructs(SwardLookNode, nodes);
      return this.#core.api.sward_look_set_nodes(pending, arena.copyString(path), nodesAddress, nodes.length);
    });
  }

  /** Returns the name of each layer. */
  getLayerNames(): string[] {
    return Array.from({ length: this.layerCount }, (_, index) => this.get(`layers.${index}.name`) as string);
  }

  /** Returns the index of the one layer called `name`, or throws. `functionName` appears in the message. */
  getLayerIndex(functionName: string, name: string): number {
    const names = this.getLayerNames();
    const index = names.indexOf(name);
    if (index >= 0 && index === names.lastIndexOf(name)) return index;
    const problem = index < 0 ? 'no layer has' : 'several layers have';
    throw new Error(
      `Sward: ${functionName}: ${problem} the name ${formatValue(name)}; the names are ${JSON.stringify(names)}`,
    );
  }

  removeLayer(index: number): void {
    // Checked here because a negative or fractional index would be converted to a valid uint32_t.
    if (!Number.isInteger(index) || index < 0 || index >= this.layerCount) {
      throw new Error(`Sward: removeLayer: there is no layer ${index}; the layer count is ${this.layerCount}`);
    }
    this.#applyChange((pending) => this.#core.api.sward_look_remove_layer(pending, index));
  }

  /** Applies `change` to a copy of the look, which becomes the current one if both it and the field accept it. */
  #applyChange(change: (pending: Pointer, arena: Arena) => Result): void {
    const core = this.#core;
    core.checkResultCode('sward_look_copy', core.api.sward_look_copy(this.#pending, this.#current));
    if (core.heap.withArena((arena) => change(this.#pending, arena)) !== 0) {
      throw core.createError(core.api.sward_look_error(this.#pending));
    }
    core.checkResult(core.api.sward_set_look(core.field, this.#pending));
    core.checkResultCode('sward_look_copy', core.api.sward_look_copy(this.#current, this.#pending));
  }
}
