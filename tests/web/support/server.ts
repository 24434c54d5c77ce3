// A loopback HTTP server for the test pages. It serves the checkout, except that dist/ comes from the installed
// tarball and node_modules/three/ from the package that the THREE variable names.

import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { extname, join } from 'node:path';
import { build } from 'esbuild';
import { inject } from 'vitest';
import { REPOSITORY_ROOT } from './project.js';

/** An empty page with the import map that the helpers need. */
export const HELPERS_PAGE_PATH = '/helpers.html';
/** The bundle of page/helpers.ts. */
export const HELPERS_SCRIPT_PATH = '/helpers.js';

const CONTENT_TYPES: Record<string, string> = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css' };
const IMPORT_MAP = JSON.stringify({
  imports: {
    three: '/node_modules/three/build/three.module.js',
    'three/webgpu': '/node_modules/three/build/three.webgpu.js',
    'three/tsl': '/node_modules/three/build/three.tsl.js',
    'three/addons/': '/node_modules/three/examples/jsm/',
    'sward/three': '/dist/three.js',
    'sward/three-webgl': '/dist/three-webgl.js',
  },
});

let serverOrigin: Promise<string> | undefined;

async function bundleHelpers(): Promise<Uint8Array> {
  const { outputFiles } = await build({
    entryPoints: [join(REPOSITORY_ROOT, 'tests/web/page/helpers.ts')],
    external: ['three', 'sward'],
    // Ignores the `paths` of tsconfig.json, which would resolve 'sward/three' to its source.
    tsconfigRaw: {},
    bundle: true,
    format: 'esm',
    write: false,
  });
  return outputFiles[0].contents;
}

async function readContent(path: string): Promise<string | Uint8Array> {
  if (path === HELPERS_PAGE_PATH)
    return `<link rel="icon" href="data:,"><script type="importmap">${IMPORT_MAP}</script>`;
  if (path === HELPERS_SCRIPT_PATH) return bundleHelpers();
  if (path.startsWith('/dist/')) return readFile(join(inject('projectDirectory'), 'node_modules/sward', path));
  const threePackage = process.env.THREE ?? 'three';
  return readFile(join(REPOSITORY_ROOT, path.replace('/node_modules/three/', `/node_modules/${threePackage}/`)));
}

async function startServer(): Promise<string> {
  const server = createServer((request, response) => {
    const { pathname } = new URL(request.url ?? '', 'http://localhost');
    const headers = { 'content-type': CONTENT_TYPES[extname(pathname)] ?? 'text/plain' };
    readContent(pathname).then(
      (content) => response.writeHead(200, headers).end(content),
      () => response.writeHead(404).end(),
    );
  });
  await once(server.unref().listen(0, '127.0.0.1'), 'listening');
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** Returns the URL of `path`. The first call starts the server. */
export async function getServerUrl(path: string): Promise<string> {
  return (await (serverOrigin ??= startServer())) + path;
}
