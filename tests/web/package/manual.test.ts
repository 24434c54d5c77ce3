// Type-checks the JavaScript code blocks of the documentation.

import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, inject, test } from 'vitest';
import { REPOSITORY_ROOT, getTypeErrors } from '../support/project.js';

/** The variables that the code blocks assume. A block may redeclare any of them. */
const GLOBAL_DECLARATIONS = `
  import type * as Three from 'three/webgpu';
  type NodeMesh = Three.Mesh<Three.BufferGeometry, Three.NodeMaterial>;
  declare global {
    const THREE: typeof Three, GLTFLoader: typeof import('three/addons/loaders/GLTFLoader.js').GLTFLoader;
    const positionLocal: typeof import('three/tsl').positionLocal, vec3: typeof import('three/tsl').vec3;
    const grass: import('sward/three').Grass, area: import('sward/three').Area;
    let renderer: Three.WebGPURenderer;
    const scene: Three.Scene, camera: Three.PerspectiveCamera;
    const gltf: { scene: Three.Group };
    const ground: NodeMesh, planet: NodeMesh, reeds: NodeMesh;
    const ball: Three.Object3D, blast: Three.Object3D, car: Three.Object3D, mower: Three.Object3D, player: Three.Object3D;
    const before: Three.Vector3, start: Three.Vector3, end: Three.Vector3, shift: Three.Vector3;
    const image: ImageBitmap, first: ImageData, second: HTMLImageElement, third: HTMLCanvasElement;
    const heights: Float32Array, seconds: number, x: number, z: number;
    function terrainHeight(x: number, z: number): number;
    function addCollider(x: number, y: number, z: number, radius: number, height: number): void;
  }`;

test("the documentation's JavaScript type-checks against the installed package", () => {
  const projectDirectory = inject('projectDirectory');
  const pages = [
    'README.md',
    ...readdirSync(join(REPOSITORY_ROOT, 'docs'))
      .filter((name) => name.endsWith('.md'))
      .map((name) => `docs/${name}`),
  ];
  const blocks = pages.flatMap((page) =>
    [...readFileSync(join(REPOSITORY_ROOT, page), 'utf8').matchAll(/^```js\n(.*?)^```/gms)].map(([, code], index) => [
      `${page.replace('/', '-')}-${index + 1}.ts`,
      `${code}export {};`,
    ]),
  );
  expect(blocks.map(([name]) => name)).toEqual(expect.arrayContaining(['README.md-1.ts', 'docs-three.md-10.ts']));
  const files = [['globals.ts', GLOBAL_DECLARATIONS], ...blocks];
  for (const [name, code] of files) writeFileSync(join(projectDirectory, name), code);
  expect(
    getTypeErrors(
      projectDirectory,
      files.map(([name]) => name),
    ),
  ).toBe('');
});
