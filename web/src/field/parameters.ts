// Reads the core's parameter table and preset names.

import {
  SWARD_PARAM_CHOICE,
  SWARD_PARAM_COLOUR,
  SWARD_PARAM_INTEGER,
  SWARD_PARAM_NUMBER,
  SWARD_PARAM_RANGE,
  SWARD_PARAM_TEXT,
  SwardParam,
} from '../generated/abi.js';
import type { Core } from '../wasm/module.js';

/** A row of the core's parameter table. */
export interface Parameter {
  /** The path, without the `layers.N.` prefix. */
  name: string;
  type: 'number' | 'integer' | 'range' | 'colour' | 'choice' | 'text';
  unit: string;
  /** The description, in whole sentences. */
  meaning: string;
  min: number;
  max: number;
  /** The allowed values of a choice, or the built-in values of a text parameter. */
  choices: string[];
  /** The layer types that have the parameter. It is empty for a parameter of the whole look. */
  forms: string[];
}

const TYPE_NAMES: Record<number, Parameter['type']> = {
  [SWARD_PARAM_NUMBER]: 'number',
  [SWARD_PARAM_INTEGER]: 'integer',
  [SWARD_PARAM_RANGE]: 'range',
  [SWARD_PARAM_COLOUR]: 'colour',
  [SWARD_PARAM_CHOICE]: 'choice',
  [SWARD_PARAM_TEXT]: 'text',
};

export function readParameters({ api, heap }: Core): Parameter[] {
  const rows: SwardParam[] = [];
  for (let address = api.sward_param(0); address; address = api.sward_param(rows.length))
    rows.push(heap.read(SwardParam, address));
  const readChoices = (row?: SwardParam) => (row?.choices ? heap.readString(row.choices).split('|') : []);
  // Bit N of a row's `forms` is choice N of the `form` parameter.
  const formNames = readChoices(rows.find((row) => heap.readString(row.name) === 'form'));
  return rows.map((row) => ({
    name: heap.readString(row.name),
    type: TYPE_NAMES[row.type],
    unit: heap.readString(row.unit),
    meaning: heap.readString(row.meaning),
    min: row.min,
    max: row.max,
    choices: readChoices(row),
    forms: formNames.filter((_, formIndex) => row.forms & (1 << formIndex)),
  }));
}

/** The first name is the default preset. */
export function readPresetNames({ api, heap }: Core): string[] {
  return heap.readStringList((index) => api.sward_preset_name(index));
}
