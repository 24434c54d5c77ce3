// Checks that C includes, TypeScript imports and WGSL calls follow the one direction of dependency in MODULES.
import { existsSync, globSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';

/**
 * Each row is `MODULES: DEPENDENCIES`. A file belongs to the module with the longest matching path. It may use its own
 * module, the dependencies, and theirs in turn. Dependencies must be in earlier rows, so there can be no cycle.
 */
const MODULES = `
  include:
  include/sward/wgpu.h: include

  src/core/base: include
  src/core/gpu: src/core/base
  src/core/{scene,look,atlas,terrain}: src/core/gpu
  src/core/mesh: src/core/atlas
  src/core/{builtin,environment,surface,interaction}: src/core/{scene,look,mesh,terrain}
  src/core/layer: src/core/{builtin,environment,surface,interaction}
  src/core/visibility: src/core/layer
  src/core/field: src/core/visibility
  src/{json,wasm}: include
  src/backend/gl: include
  src/backend/wgpu: include/sward/wgpu.h

  shaders/shared:
  shaders/lib: shaders/shared
  shaders/passes: shaders/lib
  shaders/entry: shaders/passes

  apps/common: include
  apps/io: apps/common
  apps/gpu: apps/common include/sward/wgpu.h
  apps/{renderer,offscreen}: apps/gpu
  apps/{cli,bench,measure}: apps/{io,renderer,offscreen}

  web/src/generated:
  web/src/wasm: web/src/generated
  web/src/png.ts:
  web/src/field: web/src/wasm web/src/png.ts
  web/src/backend: web/src/field
  web/src/three/common: web/src/backend
  web/src/three/webgpu: web/src/three/common
  web/src/three/webgl: web/src/three/common
  web/src/three.ts: web/src/three/webgpu
  web/src/three-webgl.ts: web/src/three/webgl
  web/src/react: web/src/three.ts web/src/three-webgl.ts
  web/src/react.ts: web/src/react

  tests/support: src/core/field apps/common
  tests/support/gpu: tests/support apps/offscreen
  tests/support/cli: tests/support apps/io
  tests/{core,fuzz,gl}: tests/support apps/io
  tests/gpu: tests/support/gpu
  tests/{json,docs,install}: tests/support/{cli,gpu}
  tests/apps/{io,renderer,cli,bench,measure}: tests/support/{cli,gpu} apps/{cli,bench,measure}
  tools/shadergen:
  tests/shadergen: tools/shadergen
  tests/web: apps/gpu web/src/three.ts web/src/three-webgl.ts web/src/react
`;

const INCLUDE_DIRECTORIES = ['include', 'src', 'apps', 'tests'];

/** Returns the paths in `list`, with `prefix/{a,b}` expanded. @param {string} list */
function expandPaths(list) {
  return (list.match(/\S+/g) ?? []).flatMap((pattern) => {
    const [prefix, names = ''] = pattern.split(/[{}]/);
    return names.split(',').map((name) => prefix + name);
  });
}

/** Maps each module to the set of modules that it may use. @type {Map<string, Set<string>>} */
const allowedModules = new Map();
for (const row of MODULES.split('\n').filter((line) => line.trim())) {
  const [modules, dependencies] = row.split(':').map(expandPaths);
  const inherited = dependencies.flatMap((dependency) => {
    const allowed = allowedModules.get(dependency);
    if (!allowed) throw new Error(`MODULES: the dependency ${dependency} is not defined in an earlier row`);
    return [...allowed];
  });
  for (const module of modules) allowedModules.set(module, new Set([module, ...inherited]));
}

/** Returns the module of `path`, or undefined. @param {string} path */
function findModule(path) {
  while (path !== '.' && !allowedModules.has(path)) path = posix.dirname(path);
  return path === '.' ? undefined : path;
}

/** Returns the first group of each match. @param {string} source @param {RegExp} pattern */
function findCaptures(source, pattern) {
  return [...new Set(source.matchAll(pattern).map((match) => match[1]))];
}

process.chdir(`${import.meta.dirname}/..`);
const paths = globSync(['{include,src,apps,tests}/**/*.{c,h}', '{web/src,tests/web}/**/*.ts', 'shaders/**/*.wgsl']);
const sources = new Map(paths.map((path) => [path, readFileSync(path, 'utf8')]));

/** Maps each WGSL function to the files that declare it. */
const wgslDeclarations = Map.groupBy(
  [...sources]
    .filter(([path]) => path.endsWith('.wgsl'))
    .flatMap(([path, source]) => findCaptures(source, /\bfn (\w+)/g).map((name) => ({ name, path }))),
  ({ name }) => name,
);

/**
 * Returns, for each reference in a file, the project's files that could satisfy it.
 * @param {string} path @param {string} source @returns {string[][]}
 */
function findReferences(path, source) {
  const directory = posix.dirname(path);
  if (path.endsWith('.wgsl')) {
    const calls = findCaptures(source.replaceAll(/\/\/.*/g, ''), /(\w+)\(/g);
    return calls.map((name) => wgslDeclarations.get(name)?.map((declaration) => declaration.path) ?? []);
  }
  if (path.endsWith('.ts')) {
    const specifiers = findCaptures(source, /\b(?:from|import)[ (]'(\.[^']+)'/g);
    const targets = specifiers.map((specifier) => posix.join(directory, specifier).replace(/(\.[jt]s)?$/, '.ts'));
    return targets.map((target) => [target].filter(existsSync));
  }
  return findCaptures(source, /^#\s*include ["<](.+?)[">]/gm).map((header) =>
    [directory, ...INCLUDE_DIRECTORIES].map((root) => posix.join(root, header)).filter(existsSync),
  );
}

/** @param {string} message */
function reportViolation(message) {
  console.error(message);
  process.exitCode = 1;
}

for (const [path, source] of sources) {
  const module = findModule(path);
  if (!module) {
    reportViolation(`${path}: belongs to no module in tools/check-dependencies.js`);
    continue;
  }
  for (const candidates of findReferences(path, source)) {
    const targets = candidates.map(findModule).filter((target) => target !== undefined);
    if (targets.length > 0 && !targets.some((target) => allowedModules.get(module)?.has(target))) {
      reportViolation(`${path}: uses ${candidates[0]}, but ${module} may not depend on ${targets[0]}`);
    }
  }
}
