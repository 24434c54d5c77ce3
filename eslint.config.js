// typescript-eslint needs the JavaScript API of TypeScript 6, which package.json installs as `typescript`.
// `tsc` is TypeScript 7, which is installed as `@typescript/native`.
import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

export default defineConfig(
  globalIgnores(['build/', 'build-*/', '.*/', 'dist/', 'web/src/generated/']),
  js.configs.recommended,
  { rules: { eqeqeq: 'error', 'no-var': 'error', 'prefer-const': 'error' } },
  {
    files: ['bench/baselines/**/*.mjs', 'tools/**/*.js'],
    languageOptions: { globals: { ...globals.node, GPUBufferUsage: 'readonly', GPUMapMode: 'readonly' } },
  },
  {
    files: ['**/*.ts', '**/*.tsx'],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { project: ['./tsconfig.json', './tests/web/tsconfig.json'] } },
    rules: { '@typescript-eslint/no-unused-expressions': ['error', { allowTaggedTemplates: true }] },
  },
);
