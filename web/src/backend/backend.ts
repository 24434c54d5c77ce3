// The part of a backend that is the same on every graphics API. It knows nothing about grass.

import {
  SWARD_BIND_GROUPS_PER_LAYOUT,
  SWARD_DRAWS_PER_OBJECT,
  SWARD_MAX_BINDINGS,
  SWARD_SHADING_NONE,
  SwardBackendDesc,
  SwardBinding,
  SwardCamera,
  SwardCommand,
  SwardCommandList,
  SwardDraw,
  SwardDrawList,
  SwardDrawOptions,
  SwardFrame,
  SwardLayout,
  SwardProgram,
} from '../generated/abi.js';
import type { Pointer, Result } from '../wasm/exports.js';
import { type Arena, UINT32 } from '../wasm/heap.js';
import type { Core } from '../wasm/module.js';
import type { ResourceTable } from './resource-table.js';

/** One entry of a bind group layout. See SwardBinding. */
export interface LayoutEntry {
  name: string;
  binding: number;
  /** A SwardAccess. */
  access: number;
}

/** One entry of a bind group. */
export interface Binding extends LayoutEntry {
  resourceId: number;
}

/** See SwardProgram. */
export interface Program extends Omit<SwardProgram, 'name' | 'entry_point' | 'variant'> {
  name: string;
  entryPoint: string;
  /** Empty unless it is a draw program. */
  variant: string;
}

export const getLayoutId = (bindGroupId: number): number => Math.floor(bindGroupId / SWARD_BIND_GROUPS_PER_LAYOUT);

function readPrograms({ api, heap }: Core): Program[] {
  const programs: Program[] = [];
  for (let address; (address = api.sward_get_program(programs.length));) {
    const { name, entry_point: entryPoint, variant, ...program } = heap.read(SwardProgram, address);
    programs.push({
      ...program,
      name: heap.readString(name),
      entryPoint: heap.readString(entryPoint),
      variant: variant ? heap.readString(variant) : '',
    });
  }
  return programs;
}

function readLayouts({ api, heap }: Core): LayoutEntry[][] {
  const layouts: LayoutEntry[][] = [];
  for (let address; (address = api.sward_get_layout(layouts.length));) {
    const layout = heap.read(SwardLayout, address);
    const bindings = heap.readArray(SwardBinding, layout.bindings, layout.binding_count);
    layouts.push(bindings.map((binding) => ({ ...binding, name: heap.readString(binding.name) })));
  }
  return layouts;
}

/** Asks the core for command lists (include/sward/backend.h), which a subclass executes on its graphics API. */
export abstract class Backend {
  /** These two are indexed by id. */
  readonly programs: readonly Program[];
  readonly layouts: readonly (readonly LayoutEntry[])[];
  abstract readonly resources: ResourceTable;
  #updateCount = 0;

  constructor(
    readonly core: Core,
    private readonly descriptor: SwardBackendDesc,
  ) {
    this.programs = readPrograms(core);
    this.layouts = readLayouts(core);
  }

  get hasCompute(): boolean {
    return this.descriptor.has_compute;
  }

  /** Increases whenever the resources of a bind group may have changed. */
  get bindingVersion(): number {
    return this.#updateCount + this.resources.version;
  }

  /** Makes this the field's backend in place of any other, so that the next update uploads everything again. */
  attach(): void {
    const { api, field, heap } = this.core;
    api.sward_detach_backend(field);
    heap.withArena((arena) =>
      this.core.checkResult(api.sward_attach_backend(field, arena.copyStruct(SwardBackendDesc, this.descriptor))),
    );
  }

  /** Advances the field to `frame`, and submits the uploads that this needs. */
  update(frame: SwardFrame): void {
    this.#updateCount++;
    const { api, field } = this.core;
    this.#recordAndExecute((arena, outCommands) =>
      api.sward_record_update(field, arena.copyStruct(SwardFrame, frame), outCommands),
    );
  }

  /** Returns the index of a new view of a SwardViewKind. With `hasMotion`, its vertices have previous positions. */
  openView(kind: number, hasMotion: boolean): number {
    const { core } = this;
    return core.readOutput(UINT32, (outViewIndex) =>
      core.checkResult(core.api.sward_open_view(core.field, kind, Number(hasMotion), outViewIndex)),
    );
  }

  closeView(viewIndex: number): void {
    this.core.api.sward_close_view(this.core.field, viewIndex);
  }

  /** Returns whether `prepareView` has run for the view since the last update. */
  isViewPrepared(viewIndex: number): boolean {
    return this.core.api.sward_is_view_prepared(this.core.field, viewIndex) !== 0;
  }

  /** Generates the instances that `cameras` see. The work is submitted at once, so it precedes any open render pass. */
  prepareView(viewIndex: number, cameras: readonly SwardCamera[]): void {
    const { api, field } = this.core;
    this.#recordAndExecute((arena, outCommands) =>
      api.sward_record_view(field, viewIndex, arena.copyStructs(SwardCamera, cameras), cameras.length, outCommands),
    );
  }

  /** Returns the entries of a bind group, with their current resources. */
  getBindings(bindGroupId: number): Binding[] {
    const { api, field, heap } = this.core;
    const resourceIds = heap.withArena((arena) => {
      const outResourceIds = arena.allocate(SWARD_MAX_BINDINGS * UINT32.size);
      return heap.readArray(UINT32, outResourceIds, api.sward_get_bind_group(field, bindGroupId, outResourceIds));
    });
    return this.layouts[getLayoutId(bindGroupId)].map((entry, index) => ({ ...entry, resourceId: resourceIds[index] }));
  }

  /** Returns the draws of each of a view's objects, with their depth-only programs. A renderer adds its own shading. */
  getDraws(viewIndex: number): SwardDraw[][] {
    const { draws, count } = this.#getDrawList(viewIndex);
    const objectBytes = SWARD_DRAWS_PER_OBJECT * SwardDraw.size;
    return Array.from({ length: count / SWARD_DRAWS_PER_OBJECT }, (_, objectIndex) =>
      this.core.heap.readArray(SwardDraw, draws + objectIndex * objectBytes, SWARD_DRAWS_PER_OBJECT),
    );
  }

  /** Reads a prepared view's counts back from the GPU, and with `withPlants` its instances too. */
  async readView(viewIndex: number, withPlants: boolean): Promise<Uint8Array> {
    const { core } = this;
    const [resourceId, rowCount] = core.heap.withArena((arena) => {
      const [outResourceId, outRowCount] = [arena.allocate(UINT32.size), arena.allocate(UINT32.size)];
      core.checkResult(
        core.api.sward_describe_readback(core.field, viewIndex, Number(withPlants), outResourceId, outRowCount),
      );
      return [core.heap.read(UINT32, outResourceId), core.heap.read(UINT32, outRowCount)];
    });
    return this.readTextureRows(resourceId, rowCount);
  }

  /** Destroys every GPU resource. */
  abstract dispose(): void;

  /** Synchronizes the resources with the core's, then executes `commands` in order. It must not change the field. */
  protected abstract executeCommands(commands: readonly SwardCommand[]): void;

  /** Reads the first `rowCount` rows of an RGBA32_UINT texture, without padding. */
  protected abstract readTextureRows(resourceId: number, rowCount: number): Promise<Uint8Array>;

  #getDrawList(viewIndex: number): SwardDrawList {
    const { core } = this;
    return core.heap.withArena((arena) => {
      const options = arena.copyStruct(SwardDrawOptions, { shading: SWARD_SHADING_NONE, sample_count: 1 });
      return core.readOutput(SwardDrawList, (outDraws) =>
        core.checkResult(core.api.sward_get_draws(core.field, viewIndex, options, outDraws)),
      );
    });
  }

  #recordAndExecute(record: (arena: Arena, outCommands: Pointer) => Result): void {
    const { core } = this;
    const list = core.heap.withArena((arena) =>
      core.readOutput(SwardCommandList, (outCommands) => core.checkResult(record(arena, outCommands))),
    );
    this.executeCommands(core.heap.readArray(SwardCommand, list.commands, list.count));
  }
}
