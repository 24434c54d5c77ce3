// The package as users install it: its size, its types, and installation from git.

import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, globSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, inject, onTestFinished, test } from 'vitest';
import manifest from '../../../package.json' with { type: 'json' };
import { getTypeErrors, installPackage, REPOSITORY_ROOT, runProgram } from '../support/project.js';

const MAX_GZIPPED_BYTES = 250_000;
const ENTRY_POINT_PATHS = Object.values(manifest.exports).flatMap((target) =>
  typeof target === 'string' ? [] : [target.default],
);
/** Everything that building the package may read. No C source or header is among them. */
const BUILD_INPUTS = [
  'package.json',
  'package-lock.json',
  'tsconfig.json',
  '.gitignore',
  'tools/web',
  'web',
  'shaders/generated/glsl.json',
];

function readInstalledFile(projectDirectory: string, path: string): Buffer {
  return readFileSync(join(projectDirectory, 'node_modules/sward', path));
}

function createTemporaryDirectory(): string {
  const directory = mkdtempSync(join(tmpdir(), 'sward-install-'));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  return directory;
}

test.each(ENTRY_POINT_PATHS)('%s is at most 250 KB gzipped, including the wasm', (path) => {
  expect(gzipSync(readInstalledFile(inject('projectDirectory'), path)).length).toBeLessThanOrEqual(MAX_GZIPPED_BYTES);
});

test.each([
  ['dist/three.js', ['three/webgpu', 'three/tsl']],
  ['dist/three-webgl.js', ['three']],
])('%s imports only %j, as the documented import map assumes', (path, expected) => {
  const source = readInstalledFile(inject('projectDirectory'), path).toString();
  const specifiers = [...source.matchAll(/\bimport\s*(?:\{[^}]*\}\s*from\s*)?"([^"]+)"/g)].map((match) => match[1]);
  expect(new Set(specifiers)).toEqual(new Set(expected));
});

test('the tarball installs without a warning', () => {
  const projectDirectory = createTemporaryDirectory();
  writeFileSync(join(projectDirectory, 'package.json'), '{}');
  const { stderr, status } = spawnSync(
    'npm',
    ['install', '--legacy-peer-deps', '--offline', '--no-audit', inject('tarballPath')],
    {
      cwd: projectDirectory,
      encoding: 'utf8',
    },
  );
  expect([status, stderr]).toEqual([0, '']);
});

test('the tarball has every file that its pages link to', () => {
  const packageDirectory = join(inject('projectDirectory'), 'node_modules/sward');
  const targets = globSync('**/*.md', { cwd: packageDirectory }).flatMap((page) =>
    [...readFileSync(join(packageDirectory, page), 'utf8').matchAll(/\]\(([^):#\s]+)[)#]/g)].map(([, link]) =>
      join(page, '..', link),
    ),
  );
  expect(targets).toContain('docs/play.md');
  expect(targets.filter((target) => !existsSync(join(packageDirectory, target)))).toEqual([]);
});

test('the types check parameter paths and values', () => {
  const projectDirectory = inject('projectDirectory');
  writeFileSync(
    join(projectDirectory, 'usage.ts'),
    `
    import { Grass, type Look } from 'sward/three';
    import { Grass as WebGLGrass } from 'sward/three-webgl';
    import { MeshBasicMaterial, WebGLRenderer } from 'three';
    import { Scene, WebGPURenderer } from 'three/webgpu';
    const look: Look = { wind: { strength: 2 }, layers: [{ form: 'tufts', tuft: { cards: 3 } }] };
    const grass = await Grass.create(new WebGPURenderer(), { look, heightAt: (x, z) => x + z, quality: 'low' });
    new Scene().add(grass.set('layers.*.colour.tip', '#80c040'));
    (await WebGLGrass.create(new WebGLRenderer(), { look })).patchMaterial(new MeshBasicMaterial());
    // @ts-expect-error: each entry point takes its own renderer
    await WebGLGrass.create(new WebGPURenderer());
    export const height: number = grass.get('layers.0.height');
    export const red: number = grass.set('layers.grass.colour.tip', 0xff0000).get('layers.grass.colour.tip')[0];
    // @ts-expect-error: the parameter does not exist
    grass.set('wind.strenght', 1);
    // @ts-expect-error: the value is not one of the choices
    grass.set('layers.0.cast', 'some');
    // @ts-expect-error: blade layers have no atlas
    grass.setLook({ layers: [{ form: 'blades', atlas: { cut: 0.5 } }] });`,
  );
  expect(getTypeErrors(projectDirectory, ['usage.ts'])).toBe('');
});

test('installing from a git repository without C sources builds the same module', () => {
  const repositoryDirectory = createTemporaryDirectory();
  for (const path of BUILD_INPUTS)
    cpSync(join(REPOSITORY_ROOT, path), join(repositoryDirectory, path), { recursive: true });
  const gitConfig = ['user.name=test', 'user.email=test@localhost', 'commit.gpgsign=false'].flatMap((setting) => [
    '-c',
    setting,
  ]);
  runProgram(repositoryDirectory, 'git', 'init');
  runProgram(repositoryDirectory, 'git', 'add', '.');
  runProgram(repositoryDirectory, 'git', ...gitConfig, 'commit', '-m', 'Add the package sources');

  const projectDirectory = createTemporaryDirectory();
  installPackage(projectDirectory, `git+file://${repositoryDirectory}`);
  const expected = readInstalledFile(inject('projectDirectory'), 'dist/three.js');
  expect(readInstalledFile(projectDirectory, 'dist/three.js').equals(expected)).toBe(true);
  expect(existsSync(join(projectDirectory, 'node_modules/sward/dist/types/three.d.ts'))).toBe(true);
});
