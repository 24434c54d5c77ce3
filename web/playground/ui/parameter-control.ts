// The control for one parameter of a look, chosen by its type.

import type { Parameter } from 'sward/three';
import { Color } from 'three/webgpu';
import { isEqualJson, type ParameterValue } from '../state/look-state.js';
import {
  type Binding,
  type Control,
  createButton,
  createColorInput,
  createRow,
  createSlider,
  createTextInput,
} from './inputs.js';

export interface ParameterControlOptions {
  label: string;
  parameter: Parameter;
  defaultValue: ParameterValue;
  binding: Binding<ParameterValue>;
  /** The values to select from, if the parameter is a choice or names an asset. */
  choices?: readonly string[];
}

const convertToColor = (value: ParameterValue) =>
  typeof value === 'string' ? new Color(value) : new Color().fromArray(value as number[]);

function createInputs({ label, parameter, defaultValue, binding, choices }: ParameterControlOptions): Control[] {
  const { type, max } = parameter;
  if (type === 'choice' || type === 'text') return [createTextInput(label, binding as Binding<string>, choices)];
  if (type === 'number' || type === 'integer')
    return [createSlider(label, parameter, binding as Binding<number>, defaultValue as number)];
  if (type === 'colour' && max <= 1)
    return [createColorInput(label, { ...binding, get: () => `#${convertToColor(binding.get()).getHexString()}` })];

  // A range, or a color multiplier, which a color picker would clamp to 1.
  const getComponents = () =>
    type === 'range' ? (binding.get() as number[]) : convertToColor(binding.get()).toArray();
  const range = parameter.name.startsWith('cells.') ? { ...parameter, type: 'integer' } : parameter;
  return (type === 'range' ? ['from', 'to'] : ['red', 'green', 'blue']).map((componentName, index) =>
    createSlider(`${label} ${componentName}`, range, {
      get: () => getComponents()[index],
      set(value, gestureId) {
        const components = getComponents().with(index, value);
        // Each bound pushes the other, so the range stays ordered.
        if (type === 'range') components[1 - index] = (index === 0 ? Math.max : Math.min)(...components);
        binding.set(components, gestureId);
      },
    }),
  );
}

/** The control has a reset button while its value differs from the default. */
export function createParameterControl(options: ParameterControlOptions): Control {
  const { label, parameter, defaultValue, binding } = options;
  const inputs = createInputs(options);
  const element = createRow(label, parameter.unit, ...inputs.map((input) => input.element));
  const resetButton = createButton('↺', () => binding.set(defaultValue), {
    className: 'reset',
    ariaLabel: `Reset ${label}`,
    title: `Reset to ${String(defaultValue)}`,
  });
  element.append(resetButton);
  element.title = `${parameter.name}: ${parameter.meaning}`;
  const refresh = () => {
    resetButton.disabled = isEqualJson(binding.get(), defaultValue);
    for (const input of inputs) input.refresh();
  };
  refresh();
  return { element, refresh };
}
