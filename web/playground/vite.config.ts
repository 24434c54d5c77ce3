// Serves and builds the editor against the package in dist/.

import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vite';

export default defineConfig({
  base: './',
  resolve: { alias: { 'sward/three': fileURLToPath(new URL('../../dist/three.js', import.meta.url)) } },
  build: { target: 'es2022', outDir: '../../build/playground', emptyOutDir: true, chunkSizeWarningLimit: 2000 },
});
