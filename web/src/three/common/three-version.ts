// Reports a release of three that lacks something that the adapters need.

import { REVISION } from 'three';

/** The releases that the tests run on. */
const TESTED_RELEASES = 'r186 to r188';

/** Returns the names among `names` that `object` has no member for. */
export function findMissingMembers(object: unknown, names: readonly string[]): string[] {
  return names.filter((name) => (Object(object) as Record<string, unknown>)[name] === undefined);
}

/** Throws if `object`, which the message calls `objectName`, lacks one of the members `names`. */
export function requireMembers(objectName: string, object: unknown, names: readonly string[]): void {
  const missing = findMissingMembers(object, names).map((name) => `${objectName}.${name}`);
  if (missing.length > 0) {
    throw new Error(
      `Sward: three r${REVISION} has no ${missing.join(', ')}. This release of Sward is tested with three ` +
        `${TESTED_RELEASES}: upgrade Sward, or install one of those.`,
    );
  }
}
