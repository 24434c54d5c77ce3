// The package's parameters, defaults and presets, and the operations on looks that depend on them.

import type { HeadlessGrass, Look, Parameter } from 'sward/three';
import {
  exportLook,
  filterValues,
  flattenValues,
  type FormValues,
  isEqualJson,
  type LookState,
  type ParameterValue,
  replaceLayer,
  type Values,
} from './look-state.js';

/** The size limit of a text parameter, in UTF-8. */
export const MAX_TEXT_BYTES = 255;
/** The parameters whose values suit every form that has them. Others, such as the density, differ by orders of magnitude. */
const FORM_INDEPENDENT_NAMES = /^(name$|rules\.|dry\.|colour\.(root|tip|pale|dry)$)/;

/** Returns whether a parameter selects an atlas or a mesh. */
const isAssetName = (parameterName: string) => parameterName === 'atlas.name' || parameterName === 'mesh.name';

/** Returns whether the asset `assetName` is available to the parameter `parameterName`. */
export type AssetPredicate = (parameterName: string, assetName: string) => boolean;

export class LookSchema {
  readonly parameters: readonly Parameter[];
  readonly presets: ReadonlyMap<string, LookState>;
  readonly #validator: HeadlessGrass;
  /** By form. The key `undefined` has the parameters of the whole look. */
  readonly #defaults = new Map<string | undefined, Values>();

  /** The schema replaces the look of `validator` whenever it reads one. */
  constructor(validator: HeadlessGrass) {
    this.#validator = validator;
    this.parameters = validator.parameters;
    for (const form of new Set(this.parameters.flatMap(({ forms }) => forms))) {
      validator.setLook({ layers: [{ form }] } as Look);
      const { layers, ...look } = validator.getLook();
      this.#defaults.set(undefined, flattenValues(look)).set(form, flattenValues(layers[0]));
    }
    this.presets = new Map(
      validator.presets.map((name) => {
        validator.setLook(name);
        return [name, this.#createState(validator.getLook())];
      }),
    );
  }

  /** Returns the parameters of a layer of `form`, or those of the whole look. */
  getParameters(form?: string): Parameter[] {
    return this.parameters.filter(({ forms }) => (form ? forms.includes(form) : forms.length === 0));
  }

  getDefault(name: string, form?: string): ParameterValue {
    const value = this.#defaults.get(form)?.[name];
    if (value === undefined) throw new Error(`getDefault: ${form ?? 'the look'} has no parameter "${name}"`);
    return value;
  }

  /** Without `layerIndex`, `name` is a parameter of the whole look. */
  getValue(look: LookState, name: string, layerIndex?: number): ParameterValue {
    const layer = layerIndex === undefined ? undefined : look.layers[layerIndex];
    return (layer ?? look).values[name] ?? this.getDefault(name, layer?.form);
  }

  /** Without `layerIndex`, `changes` are parameters of the whole look. The field validates the result. */
  setValues(look: LookState, changes: Values, layerIndex?: number): LookState {
    if (layerIndex === undefined) return { ...look, values: this.#removeDefaults({ ...look.values, ...changes }) };
    if (changes.form) return this.#changeForm(look, layerIndex, String(changes.form));
    const layer = look.layers[layerIndex];
    const values = this.#removeDefaults({ ...layer.values, ...changes }, layer.form);
    return replaceLayer(look, layerIndex, { ...layer, values });
  }

  /** Validates the parsed contents of a look file, which may name assets that are not loaded. */
  readLook(file: unknown): LookState {
    if (typeof file !== 'object' || file === null || Array.isArray(file))
      throw new Error(`a look must be a JSON object, got ${JSON.stringify(file)?.slice(0, 40)}`);
    const withBuiltInAssets = JSON.stringify(file, (key, value: unknown) => {
      const builtInName = this.parameters.find(({ name }) => isAssetName(name) && name === `${key}.name`)?.choices[0];
      const { name } = Object(value) as { name?: unknown };
      const isValidName = typeof name === 'string' && new TextEncoder().encode(name).length <= MAX_TEXT_BYTES;
      return builtInName && isValidName ? { ...(value as object), name: builtInName } : value;
    });
    this.#validator.setLook(withBuiltInAssets);
    return this.#createState({ layers: this.#validator.getLook().layers, ...file });
  }

  /** Returns a look file in which each unavailable atlas or mesh is replaced by the default, and the replaced names. */
  resolveAssets(look: LookState, hasAsset: AssetPredicate): { file: Look; missingNames: string[] } {
    const missingNames = new Set<string>();
    const layers = look.layers.map(({ form, values }) => ({
      form,
      values: filterValues(values, (name, value) => {
        if (!isAssetName(name) || hasAsset(name, String(value))) return true;
        const isBuiltIn = this.parameters.some((row) => row.name === name && row.choices.includes(String(value)));
        if (!isBuiltIn) missingNames.add(String(value));
        return isBuiltIn;
      }),
    }));
    return { file: exportLook({ values: look.values, layers }), missingNames: [...missingNames] };
  }

  #removeDefaults(values: Values, form?: string): Values {
    return filterValues(values, (name, value) => !isEqualJson(value, this.#defaults.get(form)?.[name]));
  }

  #createState({ layers = [], ...look }: Look): LookState {
    return {
      values: this.#removeDefaults(flattenValues(look)),
      layers: layers.map(({ form, ...layer }) => ({
        form,
        values: this.#removeDefaults(flattenValues(layer), form),
        inactiveForms: [],
      })),
    };
  }

  /** Keeps the form-independent values, and stores all values for the layer's return to its current form. */
  #changeForm(look: LookState, layerIndex: number, form: string): LookState {
    const layer = look.layers[layerIndex];
    if (form === layer.form) return look;
    const isShared = (name: string) =>
      FORM_INDEPENDENT_NAMES.test(name) && [form, layer.form].every((key) => name in (this.#defaults.get(key) ?? {}));
    const keepsHeight = form !== 'props' && layer.form !== 'props';
    const initialValues = filterValues(layer.values, (name) => keepsHeight && name === 'height');
    const restoredValues = layer.inactiveForms.find((inactive) => inactive.form === form)?.values ?? initialValues;
    const values = {
      ...filterValues(restoredValues, (name) => !isShared(name)),
      ...filterValues(layer.values, isShared),
    };
    const inactiveForms: FormValues[] = [
      ...layer.inactiveForms.filter((inactive) => inactive.form !== form),
      { form: layer.form, values: layer.values },
    ];
    return replaceLayer(look, layerIndex, { form, values: this.#removeDefaults(values, form), inactiveForms });
  }
}
