// Evaluates the user's terrain functions for the core, within a time budget.

import { Color, type ColorRepresentation, Vector4 } from 'three';
import type { SwardPatch } from '../../../generated/abi.js';
import type { Heap } from '../../../wasm/heap.js';
import type { PatchSampler } from '../../../wasm/module.js';
import { resolveColor } from '../colors.js';
import type { TerrainFunctions } from './options.js';

const scratchColor = new Color();
const scratchWeights = new Vector4();

function createReturnTypeError(functionName: string, expectedType: string, actual: unknown): Error {
  return new TypeError(`Sward: ${functionName} must return ${expectedType}, not ${typeof actual}`);
}

function checkNumber(functionName: string, value: unknown): number {
  if (typeof value !== 'number') throw createReturnTypeError(functionName, 'a number', value);
  return value;
}

function checkMask(value: unknown): number {
  if (typeof value !== 'number' && typeof value !== 'boolean')
    throw createReturnTypeError('maskAt', 'a number or a boolean', value);
  return +value;
}

function checkColor(value: ColorRepresentation | undefined): Color {
  if (value === undefined) throw createReturnTypeError('colorAt', 'a Color', value);
  return resolveColor('the result of colorAt', value, scratchColor);
}

function checkWeights(value: Vector4 | undefined): Vector4 {
  if (!value?.isVector4) throw createReturnTypeError('splatAt', 'a Vector4', value);
  return value;
}

/** Writes each function's results to the arrays of `patch`. `floats` views the whole of the core's memory. */
function evaluateFunctions(functions: TerrainFunctions, patch: SwardPatch, floats: Float32Array): void {
  const { heightAt, maskAt, colorAt, splatAt, winterAt } = functions;
  const arrayAddresses = [patch.height_m, patch.mask, patch.colour, patch.splat, patch.winter];
  const [heightOffset, maskOffset, colorOffset, splatOffset, winterOffset] = arrayAddresses.map(
    (address) => address / floats.BYTES_PER_ELEMENT,
  );
  for (let row = 0, index = 0; row < patch.size; row++) {
    const z = patch.z_m + row * patch.step_z_m;
    for (let column = 0; column < patch.size; column++, index++) {
      const x = patch.x_m + column * patch.step_x_m;
      if (heightAt) floats[heightOffset + index] = checkNumber('heightAt', heightAt(x, z));
      if (maskAt) floats[maskOffset + index] *= checkMask(maskAt(x, z));
      if (winterAt) floats[winterOffset + index] = checkNumber('winterAt', winterAt(x, z));
      if (colorAt) checkColor(colorAt(x, z, scratchColor)).toArray(floats, colorOffset + 3 * index);
      if (splatAt) checkWeights(splatAt(x, z, scratchWeights)).toArray(floats, splatOffset + 4 * index);
    }
  }
}

export class TerrainSampler implements PatchSampler {
  functions: TerrainFunctions = {};
  /** The number of patches that the last update deferred. */
  deferredPatchCount = 0;
  /** The time that the last update spent in `functions`. */
  elapsedMs = 0;
  #budgetMs = 0;
  /** The wrapper distinguishes a thrown `undefined` from no exception. */
  #exception: { thrown: unknown } | null = null;

  constructor(private readonly heap: Heap) {}

  /** Resets the statistics and the stored exception, and allows `budgetMs` of sampling. */
  startBudget(budgetMs: number): void {
    this.#budgetMs = budgetMs;
    this.elapsedMs = this.deferredPatchCount = 0;
    this.#exception = null;
  }

  /** Rethrows what a function has thrown since `startBudget`. The next update requests that patch again. */
  rethrowException(): void {
    if (this.#exception) throw this.#exception.thrown;
  }

  /** Runs a synchronous query, which samples terrain without a time limit and is left out of the statistics. */
  runQuery<T>(query: () => T): T {
    const { deferredPatchCount, elapsedMs } = this;
    this.startBudget(Infinity);
    let result: T;
    try {
      result = query();
    } finally {
      Object.assign(this, { deferredPatchCount, elapsedMs });
    }
    this.rethrowException();
    return result;
  }

  canSamplePatch(): boolean {
    const canSample = !this.#exception && this.elapsedMs <= this.#budgetMs;
    if (!canSample) this.deferredPatchCount++;
    return canSample;
  }

  samplePatch(patch: SwardPatch): boolean {
    const startMs = performance.now();
    try {
      evaluateFunctions(this.functions, patch, new Float32Array(this.heap.buffer));
    } catch (thrown) {
      this.#exception = { thrown };
      this.deferredPatchCount++;
    }
    // A low-resolution clock may not have advanced, and a budget of 0 must still run out.
    this.elapsedMs += performance.now() - startMs + Number.MIN_VALUE;
    return !this.#exception;
  }
}
