// Generates the GpuProgram structs of apps/: for each pipeline, its WGSL files and their translation to GLSL.

import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { GlslBundle } from './glsl/bundle.ts';

const APPS = join(import.meta.dirname, '../../apps');

interface Program {
  /** Separated by spaces, without `.wgsl`. */
  files: string;
  vertex: string;
  fragment?: string;
}

interface AppModule {
  directory: string;
  shaderDirectory?: string;
  programs: Record<string, Program>;
}

const GROUND_FILES = 'frame noise light ground_material shade';
const TONEMAP = { files: 'fullscreen tonemap', vertex: 'fullscreen_vertex' };

const MODULES: AppModule[] = [
  {
    directory: 'renderer',
    shaderDirectory: 'shaders',
    programs: {
      SKY: { files: 'frame noise light fullscreen sky', vertex: 'fullscreen_vertex', fragment: 'sky_fragment' },
      TERRAIN: {
        files: `${GROUND_FILES} terrain_grid terrain_colour`,
        vertex: 'terrain_vertex',
        fragment: 'terrain_fragment',
      },
      TERRAIN_SHADOW: { files: 'frame terrain_grid shadow terrain_shadow', vertex: 'terrain_shadow_vertex' },
      MESH: { files: `${GROUND_FILES} mesh mesh_colour`, vertex: 'mesh_vertex', fragment: 'mesh_fragment' },
      MESH_SHADOW: {
        files: 'frame mesh shadow mesh_shadow',
        vertex: 'mesh_shadow_vertex',
        fragment: 'mesh_shadow_fragment',
      },
      TONEMAP_TO_SRGB: { ...TONEMAP, fragment: 'tonemap_to_srgb' },
      TONEMAP_TO_LINEAR: { ...TONEMAP, fragment: 'tonemap_to_linear' },
    },
  },
  {
    directory: 'offscreen',
    programs: { GROUND: { files: 'ground', vertex: 'ground_vertex', fragment: 'ground_fragment' } },
  },
  {
    directory: 'bench',
    programs: {
      ROCK: { files: 'scene_renderer', vertex: 'rock_vertex', fragment: 'rock_fragment' },
      ROCK_SHADOW: { files: 'scene_renderer', vertex: 'rock_shadow_vertex' },
      BARE_GROUND: { files: 'scene_renderer', vertex: 'ground_vertex', fragment: 'bare_fragment' },
      TURF_GROUND: { files: 'scene_renderer turf', vertex: 'ground_vertex', fragment: 'turf_fragment' },
    },
  },
  {
    directory: 'cli/viewer',
    programs: { OVERLAY: { files: 'overlay', vertex: 'overlay_vertex', fragment: 'overlay_fragment' } },
  },
];

/** Stands in for the library's turf source during translation. At run time, the real one precedes the GLSL. */
const TURF_STUB = `
struct SwardTurf { albedo: vec3f, cover: f32 }
fn sward_turf(from_eye: vec3f, normal: vec3f, ground: vec3f) -> SwardTurf { return SwardTurf(); }
fn sward_turf_on(from_eye: vec3f, normal: vec3f, ground: vec3f, density: f32, uv: vec2f) -> SwardTurf {
  return SwardTurf();
}
fn sward_turf_sun(turf: SwardTurf, normal: vec3f, to_sun: vec3f, to_eye: vec3f, shadow: f32) -> vec3f {
  return vec3f();
}`;

const readAppFile = (...parts: string[]): string => readFileSync(join(APPS, ...parts), 'utf8');

/** Returns the vertex and the fragment shader. */
function translateProgram(wgsl: string, { vertex, fragment }: Program): string[] {
  const bundle = new GlslBundle();
  bundle.addProgram('program', readAppFile('gpu/gl/conventions.wgsl') + wgsl + TURF_STUB, vertex, fragment, {
    patch: ({ name, text }) => (/^(SwardTurf|sward_turf)/.test(name) ? '' : text),
  });
  const { declarations, shaders } = JSON.parse(bundle.format()) as {
    declarations: string[];
    shaders: Record<string, number[]>;
  };
  // The translator's own names must not collide with those in the turf source.
  return ['program.vertex', 'program.fragment'].map((key) =>
    shaders[key]
      .map((index) => declarations[index])
      .join('')
      .replace(/\bsward_(?!turf)/g, 'host_'),
  );
}

const formatString = (text: string): string =>
  text
    .match(/.+\n/g)
    ?.map((line) => `\n${JSON.stringify(line)}`)
    .join('') ?? '""';

function formatProgram({ directory, shaderDirectory = '.' }: AppModule, name: string, program: Program): string {
  const files = program.files.split(' ');
  const wgsl = files.map((file) => readAppFile(directory, shaderDirectory, `${file}.wgsl`)).join('\n');
  const [vertexGlsl, fragmentGlsl] = translateProgram(wgsl, program);
  const bindings = [...wgsl.matchAll(/@group\((\d)\) @binding\((\d)\) var(?:<uniform>)? (\w+)/g)].map(
    ([, group, binding, variable]) => `{"${variable}", ${group}, ${binding}}, `,
  );
  return `static const GpuProgram ${name}_PROGRAM = {
.wgsl = {${files.map((file) => `${basename(directory)}_${file}_wgsl`).join(', ')}},
.vertex_entry = "${program.vertex}",
.fragment_entry = ${program.fragment ? `"${program.fragment}"` : 'nullptr'},
.bindings = (const GpuProgramBinding[]){${bindings.join('')}{}},
.vertex_glsl =${formatString(vertexGlsl)},
.fragment_glsl =${formatString(fragmentGlsl)},
};`;
}

/** Returns the path and the text of each header. */
export function generateAppPrograms(): [path: string, text: string][] {
  return MODULES.map((module) => [
    `apps/${module.directory}/generated/programs.h`,
    `/* Generated by tools/shadergen/app_programs.ts. Do not edit. */
/* clang-format off */
/* NOLINTBEGIN */
#include "gpu/gpu.h"
#include "${basename(module.directory)}_text.h"

#pragma GCC diagnostic ignored "-Woverlength-strings"

${Object.entries(module.programs)
  .map(([name, program]) => formatProgram(module, name, program))
  .join('\n\n')}
/* NOLINTEND */
`,
  ]);
}
