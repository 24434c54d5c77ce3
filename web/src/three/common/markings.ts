// Painted lines, such as those of a sports pitch.

import type { ColorRepresentation } from 'three';
import { checkOptionNames } from '../../field/validation.js';
import { SwardMarking } from '../../generated/abi.js';
import { resolveColor } from './colors.js';
import type { QueryContext } from './edits.js';
import type { Place } from './transform.js';

/** A painted line with square ends, which is sharp at any distance. */
export interface Marking {
  /** The ends of a straight line, or the center and the midpoint of an arc. */
  from: Place;
  to: Place;
  /** The angle of an arc in radians, up to 2π for a circle. The default, 0, makes a straight line. */
  arc?: number;
  /** In meters. The default is 0.12. */
  width?: number;
  /** The default is white. */
  color?: ColorRepresentation;
}

const OPTION_NAMES: readonly (keyof Marking)[] = ['from', 'to', 'arc', 'width', 'color'];

export function setMarkings({ core, transform }: QueryContext, markings: readonly Marking[]): void {
  const structs = markings.map((marking) => {
    checkOptionNames('setMarkings', marking, OPTION_NAMES);
    return {
      from: transform.resolvePosition(marking.from),
      to: transform.resolvePosition(marking.to),
      arc_rad: marking.arc ?? 0,
      width_m: marking.width ?? 0.12,
      colour: resolveColor('setMarkings: color', marking.color ?? 'white').toArray(),
    };
  });
  core.heap.withArena((arena) =>
    core.checkResult(core.api.sward_set_markings(core.field, arena.copyStructs(SwardMarking, structs), structs.length)),
  );
}
