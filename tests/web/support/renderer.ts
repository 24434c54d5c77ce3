// The renderer that the RENDERER variable selects, and `test` functions for tests that apply to only some renderers.

import { test } from 'vitest';
import type { RendererKind } from '../page/renderers.js';

export const RENDERER = (process.env.RENDERER ?? 'webgpu') as RendererKind;

export const webgpuTest = test.runIf(RENDERER === 'webgpu');
/** For WebGPURenderer, on either of its backends. */
export const nodeRendererTest = test.runIf(RENDERER !== 'webgl');
export const webglRendererTest = test.runIf(RENDERER === 'webgl');
/** For both renderers that use the WebGL 2 backend. */
export const webglBackendTest = test.runIf(RENDERER !== 'webgpu');
