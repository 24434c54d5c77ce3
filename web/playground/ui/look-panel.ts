// The layers of the selected look, its ten main parameters, and the search for the others.

import type { Parameter } from 'sward/three';
import type { Editor } from '../state/editor.js';
import type { LookSchema } from '../state/look-schema.js';
import { appendLayer, getLayerName, type LayerState, removeLayer } from '../state/look-state.js';
import { createElement, getElement, replaceChildren, scrollToPressedButton } from './dom.js';
import { type Control, createButton, createToggle } from './inputs.js';
import { runAndReportError } from './notices.js';
import { createParameterControl } from './parameter-control.js';
import { listGroupNames, searchParameters } from './parameter-search.js';

/** Labels by parameter name. A layer shows the first MAIN_LAYER_PARAMETER_COUNT that its form has. */
const MAIN_LAYER_LABELS = {
  'mesh.name': 'Mesh',
  height: 'Height',
  density: 'Density',
  width: 'Width',
  lean: 'Lean',
  'colour.tip': 'Tip colour',
  'colour.root': 'Root colour',
  height_jitter: 'Height jitter',
  'colour.gain': 'Brightness',
};
const MAIN_LAYER_PARAMETER_COUNT = 6;
const MAIN_LOOK_LABELS = {
  'wind.strength': 'Wind',
  'field.growth': 'Growth',
  'season.dry': 'Dry patches',
  'season.winter': 'Snow',
};

export class LookPanel {
  #layerIndex = 0;
  #controls: Control[] = [];
  /** Identifies the set of controls. While it is unchanged they are only refreshed, so a drag is not interrupted. */
  #structureKey = '';
  #layerCount = 0;
  #lookName = '';
  readonly #searchInput = getElement<HTMLInputElement>('search');

  constructor(
    private readonly editor: Editor,
    private readonly schema: LookSchema,
  ) {
    this.#searchInput.oninput = () => this.#update();
    getElement('add-layer').onclick = () =>
      void runAndReportError(() => editor.commitLook(appendLayer(editor.look, 'blades')));
    getElement('remove-layer').onclick = () => editor.commitLook(removeLayer(editor.look, this.#layerIndex));
    editor.subscribe(() => this.#update());
  }

  /** The selected layer. It is 0 if the look has none. */
  get layerIndex(): number {
    return this.#layerIndex;
  }

  #update(): void {
    const { look, document } = this.editor;
    const lastLayerIndex = Math.max(look.layers.length - 1, 0);
    if (document.lookName !== this.#lookName) this.#layerIndex = 0;
    else if (look.layers.length > this.#layerCount || this.#layerIndex > lastLayerIndex)
      this.#layerIndex = lastLayerIndex;
    [this.#lookName, this.#layerCount] = [document.lookName, look.layers.length];

    const layerKeys = look.layers.map((layer) => [layer.form, getLayerName(layer)]);
    const assetKeys = [...document.assets.keys()];
    const key = JSON.stringify([this.#lookName, layerKeys, assetKeys, this.#layerIndex, this.#searchInput.value]);
    if (key === this.#structureKey) return this.#controls.forEach((control) => control.refresh());
    this.#structureKey = key;
    this.#controls = [];
    const layer = look.layers.at(this.#layerIndex);
    this.#showLayerButtons(layer);
    this.#showMainControls(layer);
    this.#showSearchResults(layer);
  }

  #showLayerButtons(selectedLayer?: LayerState): void {
    const { editor, schema } = this;
    const selectLayer = (index: number) => {
      this.#layerIndex = index;
      this.#update();
    };
    replaceChildren(
      getElement('layers'),
      ...editor.look.layers.map((layer, index) =>
        createToggle(getLayerName(layer), layer === selectedLayer, () => selectLayer(index)),
      ),
    );
    scrollToPressedButton(getElement('layers'));
    const forms = selectedLayer && schema.parameters.find(({ name }) => name === 'form')?.choices;
    replaceChildren(
      getElement('forms'),
      ...(forms ?? []).map((form) =>
        createToggle(form, form === selectedLayer?.form, () =>
          editor.commitLook(schema.setValues(editor.look, { form }, this.#layerIndex)),
        ),
      ),
    );
    getElement<HTMLButtonElement>('remove-layer').disabled = !selectedLayer;
  }

  #showMainControls(layer?: LayerState): void {
    const createControls = (labels: Record<string, string>, parameters: Parameter[]) =>
      Object.keys(labels)
        .flatMap((name) => parameters.filter((parameter) => parameter.name === name))
        .slice(0, MAIN_LAYER_PARAMETER_COUNT)
        .map((parameter) => this.#addControl(parameter, labels[parameter.name]));
    const layerParameters = layer ? this.schema.getParameters(layer.form) : [];
    replaceChildren(getElement('layer-controls'), ...createControls(MAIN_LAYER_LABELS, layerParameters));
    replaceChildren(getElement('field-controls'), ...createControls(MAIN_LOOK_LABELS, this.schema.getParameters()));
  }

  #showSearchResults(layer?: LayerState): void {
    const query = this.#searchInput.value.trim();
    const layerParameters = layer ? this.schema.getParameters(layer.form).filter(({ name }) => name !== 'form') : [];
    const parameters = [...layerParameters, ...this.schema.getParameters()];
    this.#searchInput.placeholder = `Search ${parameters.length} parameters`;
    const results = searchParameters(parameters, query).map((parameter) =>
      createElement(
        'div',
        { className: 'result' },
        this.#addControl(parameter, parameter.name),
        createElement('p', {}, `${parameter.forms.length > 0 ? 'Layer' : 'Field'} · ${parameter.meaning}`),
      ),
    );
    const searchGroup = (name: string) => {
      this.#searchInput.value = `${name}.`;
      this.#update();
    };
    const groupButtons = listGroupNames(parameters).map((name) => createButton(name, () => searchGroup(name)));
    replaceChildren(
      getElement('results'),
      ...results,
      query && results.length === 0 && createElement('p', {}, `No parameter matches “${query}”.`),
      createElement('div', { className: 'chips quiet', role: 'group', ariaLabel: 'Parameter groups' }, ...groupButtons),
    );
  }

  #addControl(parameter: Parameter, label: string): HTMLElement {
    const { editor, schema } = this;
    const { name, type, forms } = parameter;
    const layerIndex = forms.length > 0 ? this.#layerIndex : undefined;
    const form = layerIndex === undefined ? undefined : editor.look.layers[layerIndex].form;
    const getValue = () => schema.getValue(editor.look, name, layerIndex);
    const assetNames = [...editor.document.assets.values()]
      .filter(({ kind }) => name === `${kind}.name`)
      .map((asset) => asset.name);
    const hasChoices = type === 'choice' || name.endsWith('.name');
    const control = createParameterControl({
      label,
      parameter,
      defaultValue: schema.getDefault(name, form),
      choices: hasChoices ? [...new Set([...parameter.choices, ...assetNames, String(getValue())])] : undefined,
      binding: {
        get: getValue,
        set: (value, gestureId) =>
          editor.commitLook(schema.setValues(editor.look, { [name]: value }, layerIndex), gestureId),
      },
    });
    this.#controls.push(control);
    return control.element;
  }
}
