// Selects the GLSL that Sward ships, and holds the glue that WGSL cannot express.

import { resolveModule } from '../modules.ts';
import { type ModuleDefinition, MODULES, PROGRAMS } from '../programs.ts';
import { GlslBundle } from './bundle.ts';
import type { Declaration } from './declarations.ts';

const HOST_API_FUNCTIONS = [
  'sward_turf',
  'sward_turf_on',
  'sward_turf_on_painted',
  'sward_turf_sun',
  'sward_wind',
  'sward_trample',
  'sward_get_cloud_transmittance',
];

/** For a renderer that builds its own draw programs. */
const LIBRARY_FUNCTIONS = [
  ...['blade', 'card', 'prop'].flatMap((shape) => [`sward_compute_${shape}_vertex`, `sward_get_${shape}_vertex`]),
  ...['blade', 'card', 'prop'].map((shape) => `sward_get_${shape}_address`),
  'sward_is_surplus',
  'sward_create_leaf',
  'sward_leaf_light',
  'sward_get_rectangle_irradiance',
  'sward_apply_texel',
  'sward_get_coverage',
];

/** Stands in for the host's function during translation. */
const CUSTOM_SHADING_STUB = `
struct SwardTargets { @location(0) unused: vec4f };
fn sward_shade(fragment: SwardFragment) -> SwardTargets { return SwardTargets(); }`;

/** The host defines sward_shade() after main(), and writes its own outputs. */
function patchCustomShading({ name, text }: Declaration): string {
  if (name === 'sward_shade') return 'void sward_shade(SwardFragment fragment);';
  return text.replace(/= (?=sward_shade\()/, '= SwardTargets(vec4(0.0)); ').replace(/\n *sward_output_0 = .*/, '');
}

/** With SWARD_SHADOW_MAPS_2D, each cascade is a texture. An array of samplers needs constant indices. */
function patchShadowMaps({ name, text }: Declaration): string {
  const compare = (cascade: number): string =>
    `  ${cascade < 3 ? `if (cascade == ${cascade}u) ` : ''}return textureLod(sward_shadow_maps[${cascade}], uvz, 0.0);\n`;
  const variant = new Map([
    ['sward_shadow_maps', 'uniform highp sampler2DShadow sward_shadow_maps[4];'],
    ['sward_compare_shadow_map', `float ${name}(uint cascade, vec3 uvz) {\n${[0, 1, 2, 3].map(compare).join('')}}`],
  ]).get(name);
  return variant ? `#ifdef SWARD_SHADOW_MAPS_2D\n${variant}\n#else\n${text}\n#endif` : text;
}

const readModule = (definition: ModuleDefinition): string =>
  resolveModule(definition)
    .map(({ text }) => text)
    .join('\n');

function addPrograms(bundle: GlslBundle): void {
  const modules = new Map(Object.entries(MODULES).map(([name, definition]) => [name, readModule(definition)]));
  for (const { name, kind, module, entryPoint, fragmentEntryPoint } of PROGRAMS) {
    // GLSL 3.30 has no sample mask. The core selects the programs with alpha-to-coverage instead.
    if (kind === 'compute' || name.includes('multisampled')) continue;
    const wgsl = modules.get(module) ?? '';
    if (module !== 'custom_draw') {
      bundle.addProgram(name, wgsl, entryPoint, fragmentEntryPoint, { patch: patchShadowMaps });
      continue;
    }
    bundle.addProgram(name, wgsl + CUSTOM_SHADING_STUB, entryPoint, fragmentEntryPoint, {
      fragmentFunctions: ['sward_leaf_light'],
      patch: (declaration) => patchCustomShading({ ...declaration, text: patchShadowMaps(declaration) }),
    });
  }
}

export function generateGlsl(): string {
  const bundle = new GlslBundle();
  // One module for both lists, so that a shader can combine any of their functions.
  const library = readModule({ ...MODULES.host_api, files: [...MODULES.host_api.files, ...MODULES.draw.files] });
  bundle.addFunctions(library, {
    host_api: HOST_API_FUNCTIONS,
    ...Object.fromEntries([...HOST_API_FUNCTIONS, ...LIBRARY_FUNCTIONS].map((name) => [name, [name]])),
  });
  addPrograms(bundle);
  return bundle.format();
}
