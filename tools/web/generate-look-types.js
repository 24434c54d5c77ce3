// Generates the TypeScript types of looks, parameter paths and parameter values from the parameter table.

const formatUnion = (strings) => strings.map((string) => JSON.stringify(string)).join(' | ');

const formatLayerTypeName = (form) => `${form[0].toUpperCase()}${form.slice(1)}Layer`;

function formatValueType({ type, choices }) {
  return { range: 'Range', colour: 'Colour', choice: formatUnion(choices), text: 'string' }[type] ?? 'number';
}

function formatDocComment({ meaning, type, min, max, unit }) {
  const range = ['choice', 'text', 'colour'].includes(type) ? '' : ` From ${min} to ${max}${unit && ` ${unit}`}.`;
  return `/** ${meaning}${range} */`;
}

/** Returns optional members nested as in a look file. `depth` path components are already consumed. */
function formatNestedMembers(parameters, depth = 0) {
  return [...Map.groupBy(parameters, ({ name }) => name.split('.')[depth])]
    .map(([key, group]) => {
      const isObject = group[0].name.split('.').length > depth + 1;
      if (isObject) return `${key}?: {\n${formatNestedMembers(group, depth + 1)}\n};`;
      return `${formatDocComment(group[0])}\n${key}?: ${formatValueType(group[0])};`;
    })
    .join('\n');
}

/** Returns one member for each parameter, keyed by its dotted path. */
function formatPathMembers(parameters) {
  return parameters
    .map((parameter) => `${formatDocComment(parameter)}\n'${parameter.name}': ${formatValueType(parameter)};`)
    .join('\n');
}

function formatLayerInterface(form, layerParameters) {
  return `export interface ${formatLayerTypeName(form)} {
form: '${form}';
${formatNestedMembers(layerParameters.filter(({ name, forms }) => name !== 'form' && forms.includes(form)))}
}`;
}

/** Returns a TypeScript module. `parameters` is the result of `readParameters`. */
export function generateLookTypes(parameters, presetNames) {
  const lookParameters = parameters.filter(({ forms }) => forms.length === 0);
  const layerParameters = parameters.filter(({ forms }) => forms.length > 0);
  const forms = layerParameters.find(({ name }) => name === 'form').choices;
  return `import type { ColorRepresentation } from 'three';
export type Preset = ${formatUnion([...presetNames, 'none'])};
/** A minimum and a maximum. */
export type Range = readonly [number, number];
/** Linear red, green and blue, or anything that THREE.Color takes. */
export type Colour = readonly [number, number, number] | ColorRepresentation;
${forms.map((form) => formatLayerInterface(form, layerParameters)).join('\n')}
export type Layer = ${forms.map(formatLayerTypeName).join(' | ')};
/** The contents of a look file. */
export interface Look {
version?: number;
${formatNestedMembers(lookParameters)}
layers?: readonly Layer[];
}
export interface LookValues {
${formatPathMembers(lookParameters)}
}
export interface LayerValues {
${formatPathMembers(layerParameters)}
}
export type Path = keyof LookValues | \`layers.\${0 | '*'}.\${keyof LayerValues}\` | \`layers.\${string}.\${keyof LayerValues}\`;
export type Value<P extends Path> = P extends keyof LookValues ? LookValues[P]
: P extends \`layers.\${string}.\${infer Name extends keyof LayerValues}\` ? LayerValues[Name] : never;
/** What reading a parameter returns. A color is linear red, green and blue. */
export type StoredValue<P extends Path> = P extends Path ? (Colour extends Value<P> ? [number, number, number] : Value<P>) : never;
`;
}
