// Generates the C tables of the modules, the programs and their bind group layouts.

import { type Binding, readBindings } from './bindings.ts';
import { findUsedNames, resolveModule } from './modules.ts';
import { type ModuleName, MODULES, type ProgramDefinition, PROGRAMS } from './programs.ts';
import type { SourceFile } from './source.ts';

const getBindings = (files: SourceFile[]) =>
  files.filter(({ path }) => path.endsWith('bindings.wgsl')).flatMap(readBindings);

/** Returns the program's bindings by group. Group 1 of a draw is always whole, so that all draws share its bind group. */
export function getProgramBindings(
  program: ProgramDefinition,
  files = resolveModule(MODULES[program.module]),
): Binding[][] {
  const usedNames = findUsedNames(files, [program.entryPoint, program.fragmentEntryPoint ?? []].flat());
  const bindings = getBindings(files);
  const usedBindings = bindings.filter(({ name, group }) => group === 0 && usedNames.has(name));
  return program.kind === 'draw' ? [usedBindings, bindings.filter(({ group }) => group === 1)] : [usedBindings];
}

const formatString = (text?: string) => (text ? `"${text}"` : 'nullptr');
const formatList = (rows: string[]) => `{\n${rows.map((row) => `    ${row},\n`).join('')}}`;
const getProgramId = ({ name }: ProgramDefinition) => `SW_PROGRAM_${name.toUpperCase()}`;

export function generateProgramIds(): string {
  return `typedef enum SwProgramId : uint32_t ${formatList(PROGRAMS.map(getProgramId))} SwProgramId;`;
}

/** Collects distinct layouts, and returns their ids. */
class LayoutTable {
  readonly #layouts: { bindings: Binding[]; isCompute: boolean }[] = [];

  add(bindings: Binding[], isCompute: boolean): number {
    const key = JSON.stringify({ bindings, isCompute });
    const index = this.#layouts.findIndex((layout) => JSON.stringify(layout) === key);
    return index >= 0 ? index : this.#layouts.push({ bindings, isCompute }) - 1;
  }

  format(): string {
    const arrays = this.#layouts.flatMap(({ bindings }, id) => [
      `static const SwardBinding BINDINGS_${id}[] = ${formatList(bindings.map(({ name, binding, access }) => `{"${name}", ${binding}, SWARD_ACCESS_${access}}`))};`,
      `static const SwResourceId RESOURCES_${id}[] = ${formatList(bindings.map(({ resource }) => `SW_RESOURCE_${resource}`))};`,
    ]);
    const rows = this.#layouts.map(
      ({ bindings, isCompute }, id) => `{{BINDINGS_${id}, ${bindings.length}, ${isCompute}}, RESOURCES_${id}}`,
    );
    const maxCount = Math.max(...this.#layouts.map(({ bindings }) => bindings.length));
    return `${arrays.join('\n')}\nstatic const LayoutRow LAYOUTS[] = ${formatList(rows)};\nstatic_assert(${maxCount} <= SWARD_MAX_BINDINGS);`;
  }
}

export function generateProgramTables(): string {
  const moduleNames = Object.keys(MODULES) as ModuleName[];
  const modules = moduleNames.map((name) => resolveModule(MODULES[name]));
  const layouts = new LayoutTable();
  layouts.add(getBindings(modules[moduleNames.indexOf('host_api')]), false);
  const programRows = PROGRAMS.map((program) => {
    const moduleId = moduleNames.indexOf(program.module);
    const ids = getProgramBindings(program, modules[moduleId]).map((group) =>
      layouts.add(group, program.kind === 'compute'),
    );
    const members = [
      formatString(program.name),
      `SWARD_PROGRAM_${program.kind.toUpperCase()}`,
      moduleId,
      formatString(program.entryPoint),
      formatString(program.fragmentEntryPoint),
      `{${ids.join(', ')}}`,
      ids.length,
      program.isAlwaysUsed ?? false,
      program.usesAlphaToCoverage ?? false,
      formatString(program.variant),
    ];
    return `[${getProgramId(program)}] = {${members.join(', ')}}`;
  });
  const sources = modules.map((files, id) => {
    const identifiers = files.map(({ path }) => path.replace('shaders/', '').replaceAll(/\W/g, '_'));
    return `static const char *const SOURCES_${id}[] = ${formatList(identifiers)};`;
  });
  return [
    ...sources,
    `static const ModuleRow MODULES[] = ${formatList(modules.map((files, id) => `{SOURCES_${id}, ${files.length}} /* ${moduleNames[id]} */`))};`,
    layouts.format(),
    `static const SwardProgram PROGRAMS[] = ${formatList(programRows)};`,
  ].join('\n');
}
