// Vitest's global setup, which installs the packed package in a temporary project, and helpers for such projects.

import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { TestProject } from 'vitest/node';

declare module 'vitest' {
  interface ProvidedContext {
    /** A temporary npm project outside the checkout, with the packed tarball installed. */
    projectDirectory: string;
    tarballPath: string;
  }
}

export const REPOSITORY_ROOT = fileURLToPath(new URL('../../..', import.meta.url));

/** Runs `program` in `cwd` and returns its standard output. Throws if it fails. */
export function runProgram(cwd: string, program: string, ...args: string[]): string {
  return execFileSync(program, args, { cwd, encoding: 'utf8', maxBuffer: 2 ** 28, stdio: 'pipe' });
}

/** Installs Sward from `source` without its peer dependency, since the tests supply several three.js releases. */
export function installPackage(projectDirectory: string, source: string): void {
  writeFileSync(join(projectDirectory, 'package.json'), '{ "private": true, "type": "module" }');
  runProgram(
    projectDirectory,
    'npm',
    'install',
    '--legacy-peer-deps',
    '--prefer-offline',
    '--no-audit',
    '--no-fund',
    source,
  );
}

/** Returns the errors of strict TypeScript for `files` in `projectDirectory`, or '' if there are none. */
export function getTypeErrors(projectDirectory: string, files: string[]): string {
  const typesDirectory = join(REPOSITORY_ROOT, 'node_modules/@types/three');
  const paths = {
    three: [`${typesDirectory}/index.d.ts`],
    'three/webgpu': [`${typesDirectory}/build/three.webgpu.d.ts`],
    'three/tsl': [`${typesDirectory}/build/three.tsl.d.ts`],
    'three/addons/*': [`${typesDirectory}/examples/jsm/*`],
  };
  const compilerOptions = {
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    module: 'NodeNext',
    target: 'ES2022',
    paths,
  };
  writeFileSync(join(projectDirectory, 'tsconfig.json'), JSON.stringify({ compilerOptions, files }));
  const { status, stdout } = spawnSync(join(REPOSITORY_ROOT, 'node_modules/.bin/tsc'), {
    cwd: projectDirectory,
    encoding: 'utf8',
  });
  return status === 0 ? '' : `tsc failed: ${stdout}`;
}

export default function setUpProject(testProject: TestProject): () => void {
  const projectDirectory = mkdtempSync(join(tmpdir(), 'sward-user-'));
  const tarball = runProgram(
    REPOSITORY_ROOT,
    'npm',
    'pack',
    '--ignore-scripts',
    '--silent',
    '--pack-destination',
    projectDirectory,
  ).trim();
  installPackage(projectDirectory, join(projectDirectory, tarball));
  testProject.provide('projectDirectory', projectDirectory);
  testProject.provide('tarballPath', join(projectDirectory, tarball));
  return () => rmSync(projectDirectory, { recursive: true });
}
