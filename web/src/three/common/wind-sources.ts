// Local wind: the downwash of rotors, and blasts.

import { checkOptionNames } from '../../field/validation.js';
import { SWARD_WIND_BLAST, SWARD_WIND_DOWNWASH, SwardWindSource } from '../../generated/abi.js';
import type { QueryContext } from './edits.js';
import type { Place } from './transform.js';

/** Wind that blows away from a point: a rotor's steady downwash or, if it has an `age`, a blast's expanding ring. */
export interface WindSource {
  position: Place;
  /** In meters: where a downwash is strongest, or where a blast has faded out. */
  radius: number;
  /** The strongest bend in radians, up to 4. The default is 1.5. */
  bend?: number;
  /** A blast's age in seconds at the next update, from which it advances. */
  age?: number;
}

const OPTION_NAMES: readonly (keyof WindSource)[] = ['position', 'radius', 'bend', 'age'];

export function setWindSources({ core, transform }: QueryContext, sources: readonly WindSource[]): void {
  const structs = sources.map((source) => {
    checkOptionNames('setWindSources', source, OPTION_NAMES);
    return {
      centre: transform.resolvePosition(source.position),
      kind: source.age === undefined ? SWARD_WIND_DOWNWASH : SWARD_WIND_BLAST,
      radius_m: source.radius,
      bend_rad: source.bend ?? 1.5,
      age_s: source.age ?? 0,
    };
  });
  core.heap.withArena((arena) =>
    core.checkResult(
      core.api.sward_set_wind_sources(core.field, arena.copyStructs(SwardWindSource, structs), structs.length),
    ),
  );
}
