// The editor's representation of a look, and its conversion to a look file. Every value is immutable.

import type { Look } from 'sward/three';

export type ParameterValue = number | string | readonly number[];

/** Values by dotted parameter name. A parameter that has its default is absent. */
export type Values = Readonly<Record<string, ParameterValue>>;

export interface FormValues {
  readonly form: string;
  readonly values: Values;
}

export interface LayerState extends FormValues {
  /** The values that the layer had in its previous forms. They are not exported. */
  readonly inactiveForms: readonly FormValues[];
}

export interface LookState {
  readonly values: Values;
  readonly layers: readonly LayerState[];
}

const LOOK_FORMAT_VERSION = 1;

export const isEqualJson = (first: unknown, second: unknown) => JSON.stringify(first) === JSON.stringify(second);

export function filterValues(values: Values, keep: (name: string, value: ParameterValue) => boolean): Values {
  return Object.fromEntries(Object.entries(values).filter(([name, value]) => keep(name, value)));
}

/** Converts nested objects to dotted names. */
export function flattenValues(object: object, prefix = ''): Values {
  return Object.fromEntries(
    Object.entries(object).flatMap(([key, value]: [string, unknown]) =>
      typeof value === 'object' && value !== null && !Array.isArray(value)
        ? Object.entries(flattenValues(value, `${prefix}${key}.`))
        : [[prefix + key, value as ParameterValue]],
    ),
  );
}

/** Converts dotted names to nested objects. The keys are sorted, so equal values give equal JSON. */
function nestValues(values: Values): object {
  const root: Record<string, object | ParameterValue> = {};
  for (const name of Object.keys(values).sort()) {
    const keys = name.split('.');
    const parent = keys.slice(0, -1).reduce((object, key) => (object[key] ??= {}) as typeof root, root);
    parent[keys[keys.length - 1]] = values[name];
  }
  return root;
}

/** Returns the contents of a look file that has only the values that differ from the defaults. */
export function exportLook({ values, layers }: { values: Values; layers: readonly FormValues[] }): Look {
  return {
    version: LOOK_FORMAT_VERSION,
    ...nestValues(values),
    layers: layers.map((layer) => ({ form: layer.form, ...nestValues(layer.values) })),
  } as Look;
}

export function replaceLayer(look: LookState, layerIndex: number, layer: LayerState): LookState {
  return { ...look, layers: look.layers.with(layerIndex, layer) };
}

export function appendLayer(look: LookState, form: string, values: Values = {}): LookState {
  return { ...look, layers: [...look.layers, { form, values, inactiveForms: [] }] };
}

export function removeLayer(look: LookState, layerIndex: number): LookState {
  return { ...look, layers: look.layers.toSpliced(layerIndex, 1) };
}

export function getLayerName({ form, values }: FormValues): string {
  return String(values.name || form);
}
