// Reads the bindings that a WGSL file declares.

import * as wgsl from 'wgsl_reflect/wgsl_reflect.module.js';
import { failAt, type SourceFile, translateFiles } from './source.ts';

/** The variables, without the prefix `sward_` or the suffix `_output`, whose SwResourceId does not follow from their name. */
const RESOURCE_EXCEPTIONS = new Map([
  ['layers', 'LAYER_UNIFORMS'],
  ['turf_layers', 'TURF_LAYER_UNIFORMS'],
  ['atlas_sampler', 'CLAMP_SAMPLER'],
]);

/** Maps an address space or a type to its SwardAccess. */
const ACCESS_TYPES = new Map([
  ['uniform', 'UNIFORM'],
  ['storage, read', 'READ'],
  ['storage, read_write', 'READ_WRITE'],
  ['texture_2d<f32>', 'FILTERED'],
  ['texture_2d<u32>', 'UINT'],
  ['texture_storage_2d<r32uint>', 'WRITE_R32_UINT'],
  ['texture_storage_2d<rgba32uint>', 'WRITE_RGBA32_UINT'],
  ['texture_storage_2d<rgba8unorm>', 'WRITE_RGBA8'],
  ['texture_depth_2d_array', 'DEPTH_ARRAY'],
  ['sampler', 'SAMPLER'],
  ['sampler_comparison', 'COMPARISON'],
]);

/** The 32-bit float textures. They cannot be filtered, which their WGSL type does not show. */
const UNFILTERABLE_RESOURCES = new Set(['HEIGHT_CLIPMAP']);

function getAttribute(variable: wgsl.Var, name: string): number {
  const attribute = variable.attributes?.find((candidate) => candidate.name === name);
  return attribute ? Number(attribute.value) : failAt(variable, `\`${variable.name}\` has no @${name}`);
}

function formatBindingType({ storage, access, type }: wgsl.Var): string {
  if (storage) return storage === 'storage' ? `storage, ${access || 'read'}` : storage;
  const format = type instanceof wgsl.SamplerType ? type.format : null;
  return format ? `${type?.name}<${typeof format === 'string' ? format : format.name}>` : String(type?.name);
}

export interface Binding {
  name: string;
  group: number;
  binding: number;
  /** A SwResourceId and a SwardAccess, without their prefixes. */
  resource: string;
  access: string;
}

function readBinding(variable: wgsl.Var): Binding {
  const name = variable.name.replaceAll(/^sward_|_output$/g, '');
  const resource =
    RESOURCE_EXCEPTIONS.get(name) ?? name.toUpperCase() + (variable.storage === 'uniform' ? '_UNIFORMS' : '');
  const type = formatBindingType(variable);
  const access = UNFILTERABLE_RESOURCES.has(resource) ? 'UNFILTERED' : ACCESS_TYPES.get(type);
  if (!access) failAt(variable, `\`${variable.name}\` has the type ${type}, which no SwardAccess represents`);
  const [group, binding] = [getAttribute(variable, 'group'), getAttribute(variable, 'binding')];
  return { name: variable.name, group, binding, resource, access };
}

/** The placeholder `@group(#)` counts as group 0. */
export function readBindings(file: SourceFile): Binding[] {
  const text = file.text.replaceAll('@group(#)', '@group(0)');
  return translateFiles([{ ...file, text }], (declarations) =>
    declarations.filter((node) => node instanceof wgsl.Var).map(readBinding),
  );
}
