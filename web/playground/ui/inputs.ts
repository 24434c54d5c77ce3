// Buttons and inputs. An error in a handler is shown as a notice.

import { createElement } from './dom.js';
import { runAndReportError } from './notices.js';
import { createSliderScale, type SliderRange } from './slider-scale.js';

const SLIDER_STEP = 0.002;

/** Connects an input to a value. The calls of `set` during one drag have the same `gestureId`. */
export interface Binding<T> {
  get(): T;
  set(value: T, gestureId?: symbol): void;
}

export interface Control {
  element: HTMLElement;
  /** Shows the current value. */
  refresh(): void;
}

export function bindProperty<Target, Key extends keyof Target>(target: Target, key: Key): Binding<Target[Key]> {
  return { get: () => target[key], set: (value) => void (target[key] = value) };
}

export function createButton(
  text: string,
  onClick: () => unknown,
  properties: Partial<HTMLButtonElement> = {},
): HTMLButtonElement {
  return createElement(
    'button',
    { type: 'button', onclick: () => void runAndReportError(onClick), ...properties },
    text,
  );
}

export function createToggle(text: string, isPressed: boolean, onClick: () => unknown): HTMLButtonElement {
  return createButton(text, onClick, { ariaPressed: String(isPressed), title: text });
}

/** Sets the value, and then shows the result, which is the previous value if the new one was rejected. */
function setValue<T>(binding: Binding<T>, value: T, refresh: () => void, gestureId?: symbol): void {
  void runAndReportError(() => binding.set(value, gestureId));
  refresh();
}

/** Calls `onInput` for each intermediate value of `input`. A change event ends the gesture. */
function listenToGestures(input: HTMLInputElement, onInput: (gestureId: symbol) => void): void {
  let gestureId = Symbol('gesture');
  input.oninput = () => onInput(gestureId);
  input.onchange = () => (gestureId = Symbol('gesture'));
}

/** Creates a slider and a number field for one value. `typicalValue` sets the resolution of a logarithmic scale. */
export function createSlider(
  label: string,
  range: SliderRange,
  binding: Binding<number>,
  typicalValue?: number,
): Control {
  const scale = createSliderScale(range, typicalValue);
  const step = range.type === 'integer' ? 1 / (range.max - range.min) : SLIDER_STEP;
  const slider = createElement('input', {
    type: 'range',
    min: '0',
    max: '1',
    step: `${step.toPrecision(6)}`,
    ariaLabel: label,
  });
  const field = createElement('input', { type: 'number', step: 'any', ariaLabel: `${label} value` });
  const refresh = () => {
    const position = scale.getPosition(binding.get());
    // Rounding the value must not move the slider back from a step that the user has just made.
    if (scale.getValue(slider.valueAsNumber) !== binding.get()) slider.valueAsNumber = position;
    slider.style.setProperty('--fill', `${100 * position}%`);
    field.value = slider.ariaValueText = String(binding.get());
  };
  listenToGestures(slider, (gestureId) => setValue(binding, scale.getValue(slider.valueAsNumber), refresh, gestureId));
  field.onchange = () => (field.value ? setValue(binding, field.valueAsNumber, refresh) : refresh());
  refresh();
  return { element: createElement('div', { className: 'slider' }, slider, field), refresh };
}

/** The value is "#rrggbb". */
export function createColorInput(label: string, binding: Binding<string>): Control {
  const element = createElement('input', { type: 'color', ariaLabel: label });
  const refresh = () => void (element.value = binding.get());
  listenToGestures(element, (gestureId) => setValue(binding, element.value, refresh, gestureId));
  refresh();
  return { element, refresh };
}

/** Creates a text field, or a drop-down list if there are `choices`. */
export function createTextInput(label: string, binding: Binding<string>, choices?: readonly string[]): Control {
  const element = choices
    ? createElement('select', { ariaLabel: label }, ...choices.map((choice) => new Option(choice, choice)))
    : createElement('input', { type: 'text', ariaLabel: label });
  const refresh = () => void (element.value = binding.get());
  element.onchange = () => setValue(binding, element.value, refresh);
  refresh();
  return { element, refresh };
}

export function createRow(label: string, unit: string, ...inputs: HTMLElement[]): HTMLElement {
  return createElement(
    'div',
    { className: 'row' },
    createElement('span', { className: 'label' }, label, unit && createElement('small', {}, ` ${unit}`)),
    createElement('div', { className: 'inputs' }, ...inputs),
  );
}
