// The one definition of the WGSL modules, and of the programs that backends run.

export interface ModuleDefinition {
  /** Paths under shaders/; one that ends in `/` is a directory. The files of shared/ and lib/ that they use are added. */
  files: string[];
  /** Names in shared/ and lib/ that the module must declare although its files may not use them. */
  exports?: string[];
}

const DRAW_FILES = ['entry/draw_bindings.wgsl', 'entry/draw_common.wgsl', 'entry/draw.wgsl'];

/** The first two are in the order of the SWARD_MODULE_* constants of backend.h. */
export const MODULES = {
  host_api: { files: ['entry/host_bindings.wgsl', 'entry/host_api.wgsl'], exports: ['sward_turf_sun'] },
  custom_draw: { files: [...DRAW_FILES, 'entry/draw_custom_shading.wgsl'], exports: ['sward_leaf_light'] },
  draw: { files: DRAW_FILES },
  compute: {
    files: [
      'passes/',
      'entry/compute_bindings.wgsl',
      'entry/compute_scan.wgsl',
      'entry/compute_instances.wgsl',
      'entry/compute_maps.wgsl',
    ],
  },
  raster: {
    files: [
      'passes/',
      'entry/raster_bindings.wgsl',
      'entry/raster_scan.wgsl',
      'entry/raster_instances.wgsl',
      'entry/raster_maps.wgsl',
    ],
  },
} satisfies Record<string, ModuleDefinition>;

export type ModuleName = keyof typeof MODULES;

/** See SwardProgram in backend.h. In C, `name` becomes SW_PROGRAM_<NAME>. */
export interface ProgramDefinition {
  name: string;
  kind: 'compute' | 'full_screen' | 'draw';
  module: ModuleName;
  entryPoint: string;
  fragmentEntryPoint?: string;
  variant?: string;
  isAlwaysUsed?: boolean;
  usesAlphaToCoverage?: boolean;
}

const ON_FIRST_USE = { isAlwaysUsed: false };

function defineKernel(name: string, { isAlwaysUsed = true } = {}): ProgramDefinition {
  return { name, kind: 'compute', module: 'compute', entryPoint: name, isAlwaysUsed };
}

function defineFullScreenPass(name: string, { isAlwaysUsed = true } = {}): ProgramDefinition {
  return {
    name,
    kind: 'full_screen',
    module: 'raster',
    entryPoint: 'cover_viewport',
    fragmentEntryPoint: name,
    isAlwaysUsed,
  };
}

/** Entry points are given without their prefixes. */
function defineDraw(name: string, variant: string, vertex: string, fragment?: string): ProgramDefinition {
  return {
    name,
    kind: 'draw',
    module: name.endsWith('_custom') ? 'custom_draw' : 'draw',
    entryPoint: `sward_vertex_${vertex}`,
    fragmentEntryPoint: fragment && `sward_fragment_${fragment}`,
    variant,
    usesAlphaToCoverage: fragment?.startsWith('alpha_to_coverage'),
  };
}

function defineOpaqueDraws(variant: string): ProgramDefinition[] {
  return [
    defineDraw(`${variant}_depth`, variant, `${variant}_depth`),
    defineDraw(variant, variant, variant, 'opaque'),
    defineDraw(`${variant}_custom`, variant, `${variant}_custom`, 'opaque_custom'),
  ];
}

/** `geometry` names the vertex stages for depth and for custom shading, which are the same with and without a texture. */
function defineTexturedDraws(variant: string, geometry: string): ProgramDefinition[] {
  return [
    ...['alpha_tested', 'multisampled', 'alpha_to_coverage'].flatMap((coverage) => [
      defineDraw(`${variant}_${coverage}_depth`, variant, `${geometry}_depth`, `${coverage}_depth`),
      defineDraw(`${variant}_${coverage}`, variant, variant, coverage),
    ]),
    ...['alpha_tested', 'multisampled'].map((coverage) =>
      defineDraw(`${variant}_${coverage}_custom`, variant, `${geometry}_custom`, `${coverage}_custom`),
    ),
  ];
}

export const PROGRAMS: ProgramDefinition[] = [
  defineKernel('build_horizon_map'),
  defineKernel('cull_instances'),
  defineKernel('scan_instance_counts'),
  defineKernel('generate_instances'),
  defineKernel('bake_turf'),
  defineKernel('cull_surface_instances', ON_FIRST_USE),
  defineKernel('generate_surface_instances', ON_FIRST_USE),

  defineFullScreenPass('render_terrain_slopes'),
  defineFullScreenPass('render_horizon_map'),
  defineFullScreenPass('render_baked_turf'),
  defineFullScreenPass('render_candidate_lods'),
  defineFullScreenPass('render_visibility_masks'),
  defineFullScreenPass('render_block_offsets'),
  defineFullScreenPass('render_group_counts'),
  defineFullScreenPass('render_tile_offsets'),
  defineFullScreenPass('render_staged_instances'),
  defineFullScreenPass('render_instances'),
  defineFullScreenPass('render_surface_candidate_lods', ON_FIRST_USE),
  defineFullScreenPass('render_staged_surface_instances', ON_FIRST_USE),

  ...defineOpaqueDraws('blade'),
  ...defineOpaqueDraws('prop'),
  ...defineTexturedDraws('card', 'card'),
  ...defineTexturedDraws('textured_prop', 'prop'),
];
