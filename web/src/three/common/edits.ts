// Persistent edits: cutting, removing, planting, tinting, laying and wetting.

import type { ColorRepresentation } from 'three';
import { checkOptionNames } from '../../field/validation.js';
import {
  SWARD_EDIT_CUT,
  SWARD_EDIT_LAY,
  SWARD_EDIT_PLANT,
  SWARD_EDIT_REMOVE,
  SWARD_EDIT_RESTORE,
  SWARD_EDIT_TINT,
  SWARD_EDIT_WET,
  SwardEdit,
  SwardGroundShape,
} from '../../generated/abi.js';
import type { Pointer } from '../../wasm/exports.js';
import { FLOAT32, UINT32 } from '../../wasm/heap.js';
import type { Core } from '../../wasm/module.js';
import { resolveColor } from './colors.js';
import { mergeShapes } from './shape-merging.js';
import { convertShape, type GroundShape, SHAPE_OPTION_NAMES, type ShapeOptions } from './shapes.js';
import type { FieldTransform, Place } from './transform.js';

/** Where an edit applies: the start of a stroke, the center of a circle, or a shape. */
export type EditTarget = Place | GroundShape;

/** The size and strength of an edit. `margin` and `verticalMargin` apply to shapes only, and `to` to strokes only. */
export interface Brush extends ShapeOptions {
  /** The end of a stroke. Without it, the edit is a circle. */
  to?: Place;
  /** In meters, up to 100. The default is 1. */
  radius?: number;
  /** The fraction of the radius over which the edit fades out, inside the outline of a shape too. */
  softness?: number;
  /** From 0 to 1. The default is 1. */
  strength?: number;
  /** The seconds over which the edit decays. The default, 0, makes it permanent. */
  regrow?: number;
}

export interface CutBrush extends Brush {
  /** The height that remains after the cut, in meters. The default is 0.06. */
  height?: number;
  /** How far a stroke lays the grass the way that it goes, from 0 to 1. The default is 1. */
  lay?: number;
}

export interface LayBrush extends Brush {
  /** How far the grass is laid over, from 0 to 1. The default is 1. */
  lay?: number;
  /** The direction in a circle or a shape, in radians: 0 is the local -z, and π / 2 is +x. A stroke has its own. */
  heading?: number;
}

type AnyBrush = CutBrush & LayBrush;

export interface QueryContext {
  core: Core;
  transform: FieldTransform;
}

/** Runs `query` with an up-to-date transform, and lets the core call the terrain functions meanwhile. */
export type QueryRunner = <T>(query: (context: QueryContext) => T) => T;

const EDIT_KINDS = {
  cut: SWARD_EDIT_CUT,
  remove: SWARD_EDIT_REMOVE,
  plant: SWARD_EDIT_PLANT,
  tint: SWARD_EDIT_TINT,
  restore: SWARD_EDIT_RESTORE,
  lay: SWARD_EDIT_LAY,
  wet: SWARD_EDIT_WET,
};

const BRUSH_OPTION_NAMES: readonly (keyof AnyBrush)[] = [
  'radius',
  'softness',
  'strength',
  'height',
  'regrow',
  'lay',
  'heading',
];
const STROKE_OPTION_NAMES = ['to', ...BRUSH_OPTION_NAMES];
const SHAPE_BRUSH_OPTION_NAMES = [...BRUSH_OPTION_NAMES, ...SHAPE_OPTION_NAMES];

function isShape(target: EditTarget): target is GroundShape {
  return Array.isArray(target) || 'isObject3D' in target || ('width' in target && 'depth' in target);
}

/** Changes to the grass that persist however far the camera moves. Each takes effect at the next update. */
export class Edits {
  readonly #runQuery: QueryRunner;

  constructor(runQuery: QueryRunner) {
    this.#runQuery = runQuery;
  }

  /** Returns the volume of grass removed, in cubic meters. */
  cut(target: EditTarget, brush?: CutBrush): number {
    return this.#applyEdit('cut', target, brush);
  }

  /** Leaves bare ground. */
  remove(target: EditTarget, brush?: Brush): void {
    this.#applyEdit('remove', target, brush);
  }

  /** Grows grass at full density, on masked ground too. */
  plant(target: EditTarget, brush?: Brush): void {
    this.#applyEdit('plant', target, brush);
  }

  tint(target: EditTarget, color: ColorRepresentation, brush?: Brush): void {
    this.#applyEdit('tint', target, brush, color);
  }

  /** Lays the grass over, so that it is brighter from behind and darker from ahead. */
  lay(target: EditTarget, brush?: LayBrush): void {
    this.#applyEdit('lay', target, brush);
  }

  /** Soaks the grass, which dries over `regrow`. */
  wet(target: EditTarget, brush?: Brush): void {
    this.#applyEdit('wet', target, brush);
  }

  /** Undoes the other kinds of edit. With `regrow`, they return over that time. */
  restore(target: EditTarget, brush?: Brush): void {
    this.#applyEdit('restore', target, brush);
  }

  /** Removes every edit. */
  clear(): void {
    this.#runQuery(({ core }) => core.checkResult(core.api.sward_clear_edits(core.field)));
  }

  /** Serializes the edits, in the same format as the C library. */
  save(): Uint8Array<ArrayBuffer> {
    return this.#runQuery(({ core }) => {
      const saveEdits = (buffer: Pointer, capacity: number) =>
        core.readOutput(UINT32, (outByteCount) =>
          core.checkResult(core.api.sward_save_edits(core.field, buffer, capacity, outByteCount)),
        );
      const capacity = saveEdits(0, 0);
      return core.heap.withArena((arena) => {
        const buffer = arena.allocate(capacity);
        return core.heap.viewBytes(buffer, saveEdits(buffer, capacity)).slice();
      });
    });
  }

  /** Replaces the edits with saved ones. Corrupt data throws, and changes nothing. */
  load(saved: ArrayBuffer | ArrayBufferView): void {
    const bytes = ArrayBuffer.isView(saved) ? saved : new Uint8Array(saved);
    this.#runQuery(({ core }) =>
      core.heap.withArena((arena) =>
        core.checkResult(core.api.sward_load_edits(core.field, arena.copyBytes(bytes), bytes.byteLength)),
      ),
    );
  }

  /** Returns the cut volume, or 0 if none is measured. */
  #applyEdit(
    kindName: keyof typeof EDIT_KINDS,
    target: EditTarget,
    brush: AnyBrush = {},
    color?: ColorRepresentation,
  ): number {
    checkOptionNames(`edits.${kindName}`, brush, isShape(target) ? SHAPE_BRUSH_OPTION_NAMES : STROKE_OPTION_NAMES);
    const position = isShape(target) ? { x: 0, z: 0 } : target;
    const kind = EDIT_KINDS[kindName];
    return this.#runQuery(({ core, transform }) => {
      const defaults = core.readOutput(SwardEdit, (output) => core.api.sward_edit_default(output, kind));
      const edit: SwardEdit = {
        kind,
        from: transform.resolvePosition(position),
        to: transform.resolvePosition(brush.to ?? position),
        radius_m: brush.radius ?? defaults.radius_m,
        softness: brush.softness ?? defaults.softness,
        strength: brush.strength ?? defaults.strength,
        height_m: brush.height ?? defaults.height_m,
        regrow_s: brush.regrow ?? defaults.regrow_s,
        lay: brush.lay ?? defaults.lay,
        heading_rad: brush.heading ?? defaults.heading_rad,
        colour: kindName === 'tint' ? resolveColor('edits.tint: color', color).toArray() : defaults.colour,
      };
      return core.heap.withArena((arena) => {
        const outVolume = kind === SWARD_EDIT_CUT ? arena.allocate(FLOAT32.size) : 0;
        const editAddress = arena.copyStruct(SwardEdit, edit);
        if (isShape(target)) {
          const shapes = convertShape(`edits.${kindName}`, arena, transform, target, brush);
          if (shapes.length === 0) return 0;
          const shape = arena.copyStruct(SwardGroundShape, mergeShapes(core.heap, arena, shapes));
          core.checkResult(core.api.sward_edit_shape(core.field, editAddress, shape, outVolume));
        } else {
          core.checkResult(core.api.sward_edit(core.field, editAddress, outVolume));
        }
        return outVolume ? core.heap.read(FLOAT32, outVolume) : 0;
      });
    });
  }
}
