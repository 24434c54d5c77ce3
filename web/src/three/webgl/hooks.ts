// Inserts the user's material hooks into WebGLRenderer's shaders.

import type { IUniform, Vector2 } from 'three';
import { hasShadingHooks, HOOK_NAMES, type HookName } from '../common/hooks.js';
import { insertBefore, insertBeforeMain, prependToMain, type Shader } from './shader-patch.js';

/**
 * The bodies of GLSL functions that return a `vec3`. Colors are linear. Each has a parameter `plant`, with the members:
 *
 * - `vec3 root`: the world position of the plant's root. On the turf, that of the ground.
 * - `float height`: 0 at the root and 1 at the tip. 0.5 on the turf.
 * - `float random`: a constant from 0 to 1 for each plant. 0.5 on the turf.
 * - `int layer`: the layer's index. -1 on the turf.
 * - `float time`: the seconds of the last update.
 */
export interface GrassHooks {
  /** Replaces `vec3 color`, the albedo of plants, props and turf, before lighting. */
  color?: string;
  /** Returns the light that plants, props and turf emit. */
  emissive?: string;
  /** Replaces `vec3 offset`, a vertex's offset from the root, in world axes and units. It also moves shadows. */
  position?: string;
  /** Replaces `vec3 color`, the lit color of plants, props and turf, before fog and tone mapping. */
  output?: string;
  /** The GLSL of the uniforms and functions that the hooks use. It is added to each stage that has a hook. */
  declarations?: string;
  /** The values of the declared uniforms. The objects are shared, so a new `value` applies to the next frame. */
  uniforms?: Record<string, IUniform>;
}

/** The hooks of one layer. */
export interface LayerHooks {
  hooks?: GrassHooks;
  layerIndex: number;
  /** The seconds of the last update and of the one before it. */
  times: Vector2;
}

const FIRST_PARAMETER_BY_HOOK = {
  color: 'vec3 color, ',
  emissive: '',
  position: 'vec3 offset, ',
  output: 'vec3 color, ',
};

/** The hooks of several fields may be in one shader. */
const INPUTS_DECLARATION = `
#ifndef SWARD_PLANT_INPUTS
  #define SWARD_PLANT_INPUTS
  struct SwardPlantInputs { vec3 root; float height; float random; int layer; float time; };
#endif`;

const LAYER_UNIFORMS = 'uniform int swardLayerIndex;';
const VARYINGS = 'flat varying vec4 swardRootAndRandom;\nvarying float swardHeightFraction;';

/** Where a fragment shader has its final `outgoingLight`. */
export const OUTGOING_LIGHT_ANCHORS = [/#include <opaque_fragment>/, /gl_FragColor = vec4\( ?outgoingLight/];

export function getHooksCacheKey(hooks?: GrassHooks): string {
  return hooks ? JSON.stringify([hooks.declarations, ...HOOK_NAMES.map((name) => hooks[name])]) : '';
}

/** Returns `source` with a function `PREFIXHook_NAME` for each of `names` that `hooks` has, and the uniform `PREFIXTimes`. */
export function declareHooks(source: string, hooks: GrassHooks, names: readonly HookName[], prefix = 'sward'): string {
  const declarations = `\n// Hook declarations\n${hooks.declarations ?? ''}\n// End of the hook declarations\n`;
  const functions = names.map((name) =>
    hooks[name]
      ? `vec3 ${prefix}Hook_${name}(${FIRST_PARAMETER_BY_HOOK[name]}SwardPlantInputs plant) {\n${hooks[name]}\n}`
      : '',
  );
  const sharedCode = INPUTS_DECLARATION + (source.includes(declarations) ? '' : declarations);
  return insertBeforeMain(source, [sharedCode, `uniform vec2 ${prefix}Times;`, ...functions].join('\n'));
}

/** Returns the statements that apply the emissive and output hooks to `outgoingLight`, by the expression `weight`. */
export function formatLightHooks(hooks: GrassHooks | undefined, weight = '1.0'): string {
  return `
    ${hooks?.emissive ? `outgoingLight += swardHook_emissive(swardInputs) * ${weight};` : ''}
    ${hooks?.output ? `outgoingLight = mix(outgoingLight, swardHook_output(outgoingLight, swardInputs), ${weight});` : ''}`;
}

/** Returns `color`, a GLSL expression, after the color hook. */
export function formatColorHook(hooks: GrassHooks | undefined, color: string): string {
  return hooks?.color ? `swardHook_color(${color}, swardInputs)` : color;
}

/** Returns the statements that apply the position hook to `swardVertex`. They follow its declaration. */
export function formatPositionHook(hooks?: GrassHooks): string {
  if (!hooks?.position) return '';
  // The model matrix has a uniform scale, so its transpose inverts it up to that scale.
  const statements = ['position', 'shadow_position'].map(
    (member) => `swardVertex.${member} = swardVertex.root +
      swardHook_position(mat3(modelMatrix) * (swardVertex.${member} - swardVertex.root), swardInputs) *
      mat3(modelMatrix) / dot(modelMatrix[0], modelMatrix[0]);`,
  );
  return `SwardPlantInputs swardInputs = SwardPlantInputs((modelMatrix * vec4(swardVertex.root, 1.0)).xyz,
    swardVertex.height_fraction, swardVertex.random, swardLayerIndex, swardTimes.x);\n${statements.join('\n')}`;
}

/** Declares the hooks that a layer's shader calls. With `isShaded`, it declares `swardInputs` in the fragment stage. */
export function addLayerHooks(shader: Shader, { hooks, layerIndex, times }: LayerHooks, isShaded: boolean): void {
  if (!hooks) return;
  Object.assign(shader.uniforms, hooks.uniforms, {
    swardLayerIndex: { value: layerIndex },
    swardTimes: { value: times },
  });
  if (hooks.position)
    shader.vertexShader = insertBeforeMain(declareHooks(shader.vertexShader, hooks, ['position']), LAYER_UNIFORMS);
  if (!isShaded || !hasShadingHooks(hooks)) return;
  shader.vertexShader = prependToMain(
    insertBeforeMain(shader.vertexShader, VARYINGS),
    `swardRootAndRandom = vec4((modelMatrix * vec4(swardVertex.root, 1.0)).xyz, swardVertex.random);
    swardHeightFraction = swardVertex.height_fraction;`,
  );
  const declared = declareHooks(shader.fragmentShader, hooks, ['color', 'emissive', 'output']);
  // MSAA extrapolates a varying outside a thin blade.
  const withInputs = prependToMain(
    insertBeforeMain(declared, `${LAYER_UNIFORMS}\n${VARYINGS}`),
    `SwardPlantInputs swardInputs = SwardPlantInputs(swardRootAndRandom.xyz, clamp(swardHeightFraction, 0.0, 1.0),
      swardRootAndRandom.w, swardLayerIndex, swardTimes.x);`,
  );
  shader.fragmentShader = insertBefore(withInputs, OUTGOING_LIGHT_ANCHORS, formatLightHooks(hooks));
}
