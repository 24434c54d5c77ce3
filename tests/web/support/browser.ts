// Launches Chromium and runs test functions in its pages. All files of a Vitest run share one browser.

import { type Browser, type BrowserContextOptions, chromium, type Page } from 'playwright-core';
import { expect } from 'vitest';
import type * as Helpers from '../page/helpers.js';
import { installManualFrames } from './frames.js';
import { REPOSITORY_ROOT, runProgram } from './project.js';
import { RENDERER } from './renderer.js';
import { getServerUrl, HELPERS_PAGE_PATH, HELPERS_SCRIPT_PATH } from './server.js';

export { getServerUrl };

// Without all of these flags, presenting to a canvas loses the device.
const WEBGPU_FLAGS = [
  '--enable-unsafe-webgpu',
  '--enable-features=Vulkan',
  '--use-vulkan=swiftshader',
  '--use-angle=swiftshader',
];
// WebGL runs on Mesa's llvmpipe, which is several times faster than SwiftShader. WebGPU then works only off screen.
export const WEBGL_FLAGS = ['--use-gl=angle', '--use-angle=gl-egl', '--ignore-gpu-blocklist', '--enable-gpu'];
/** React Three Fiber uses three's deprecated Clock, and the tests lose contexts on purpose. */
const EXPECTED_WARNINGS = /^(THREE\.Clock|WebGL: CONTEXT_LOST_WEBGL)/;
const VIEWPORT = { width: 240, height: 160 };

export interface Tab {
  page: Page;
  /** Returns the first console error or warning since the previous call, WebGPU's and WebGL's included, and discards the rest. */
  takeFirstError(): string | undefined;
}

export interface TabOptions {
  /** Defaults to the shared browser. */
  browser?: Browser;
  /** Replaces the default viewport, such as to emulate a phone. */
  pageOptions?: BrowserContextOptions;
  /** Whether animation frames run only in captureNextFrame(). */
  manualFrames?: boolean;
  /** Console messages that do not count as errors. */
  expectedWarnings?: RegExp;
}

/** A function that is sent to the page as source text, so it can use only its two arguments. */
type PageFunction<Result, Argument> = (helpers: typeof Helpers, argument: Argument) => Result | Promise<Result>;

let sharedBrowser: Promise<Browser> | undefined;
let sharedTab: Promise<Tab> | undefined;

/** Launches the Chromium that the CHROMIUM variable names, or the one in PATH. */
export function launchBrowser(
  flags = RENDERER === 'webgpu' ? WEBGPU_FLAGS : [...WEBGL_FLAGS, '--enable-unsafe-webgpu'],
): Promise<Browser> {
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? runProgram(REPOSITORY_ROOT, 'which', 'chromium').trim(),
    args: flags,
    // The tests draw few pixels, so LLVM's optimiser would cost more than it saves.
    env: { ...process.env, EGL_PLATFORM: 'surfaceless', GALLIVM_PERF: 'nopt' },
  });
}

export async function openTab(url: string, options: TabOptions = {}): Promise<Tab> {
  const browser = options.browser ?? (await (sharedBrowser ??= launchBrowser()));
  const page = await browser.newPage(options.pageOptions ?? { viewport: VIEWPORT });
  if (options.manualFrames) await page.addInitScript(installManualFrames);
  const errors: string[] = [];
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('console', (message) => {
    if (EXPECTED_WARNINGS.test(message.text()) || options.expectedWarnings?.test(message.text())) return;
    if (['error', 'warning'].includes(message.type())) errors.push(message.text());
  });
  await page.goto(url);
  return { page, takeFirstError: () => errors.splice(0)[0] };
}

/** Opens a page whose fixtures use the RENDERER variable's renderer. */
export async function openHelpersTab(options?: TabOptions): Promise<Tab> {
  return openTab(await getServerUrl(`${HELPERS_PAGE_PATH}?renderer=${RENDERER}`), options);
}

/** Runs `pageFunction` in a page at HELPERS_PAGE_PATH, then disposes of the fixtures that it created. */
export function evaluateWithHelpers<Result, Argument>(
  page: Page,
  pageFunction: PageFunction<Result, Argument>,
  argument?: Argument,
): Promise<Result> {
  return page.evaluate(`import('${HELPERS_SCRIPT_PATH}').then(async (helpers) => {
    try {
      return await (${pageFunction.toString()})(helpers, ${JSON.stringify(argument)});
    } finally {
      await helpers.disposeFixtures();
    }
  })`);
}

/** Runs `pageFunction` in the shared page. Any console error or warning fails the current test. */
export async function runInPage<Result, Argument = undefined>(
  pageFunction: PageFunction<Result, Argument>,
  argument?: Argument,
): Promise<Result> {
  const tab = await (sharedTab ??= openHelpersTab());
  try {
    return await evaluateWithHelpers(tab.page, pageFunction, argument);
  } finally {
    expect.soft(tab.takeFirstError()).toBeUndefined();
  }
}
