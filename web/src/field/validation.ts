// Argument checks that C cannot make, because JavaScript values are coerced before it sees them.

/** Formats any value for an error message. */
export function formatValue(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value);
  if (typeof value === 'function') return 'a function';
  if (typeof value !== 'object' || value === null) return String(value);
  return `an object of type ${(value.constructor as { name?: string } | undefined)?.name ?? 'Object'}`;
}

/** Throws unless `options` is an object with only `knownNames` as keys. A misspelled option must not be ignored. */
export function checkOptionNames(functionName: string, options: unknown, knownNames: readonly string[]): void {
  if (typeof options !== 'object' || options === null)
    throw new TypeError(`Sward: ${functionName}: options must be an object, not ${formatValue(options)}`);
  const unknownName = Object.keys(options).find((name) => !knownNames.includes(name));
  if (unknownName !== undefined)
    throw new Error(
      `Sward: ${functionName}: there is no option "${unknownName}"; the options are ${knownNames.join(', ')}`,
    );
}

/** Throws unless `value` is one of `choices`. `label` names the function and the argument. */
export function checkChoice(label: string, value: string, choices: readonly string[]): void {
  if (!choices.includes(value))
    throw new Error(`Sward: ${label} must be one of ${choices.join(', ')}, not ${formatValue(value)}`);
}

/** Returns `value`, or throws if a uint32_t cannot represent it. `label` names the function and the argument. */
export function checkUint32(label: string, value: number): number {
  if (value !== value >>> 0)
    throw new RangeError(`Sward: ${label} must be an integer from 0 to 4294967295, not ${formatValue(value)}`);
  return value;
}

/** Returns `value`, which an invariant of the package guarantees to exist. */
export function assertDefined<T>(value: T | null | undefined, description: string): T {
  if (value === undefined || value === null) throw new Error(`Sward: internal error: ${description} does not exist`);
  return value;
}
