// Evaluates the user's material hooks as nodes.

import { emissive, float, int, mix, modelWorldMatrix, positionWorld, varying, vec3, vec4 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import { TURF_INPUTS } from '../common/hooks.js';
import { shaderExpression, shaderStatement } from './shader-snippet.js';

/** What a hook knows about the plant that is being drawn. */
export interface PlantInputs {
  /** The world position of the plant's root. On the turf, that of the ground. */
  readonly root: Node<'vec3'>;
  /** 0 at the root and 1 at the tip. 0.5 on the turf. */
  readonly height: Node<'float'>;
  /** A constant from 0 to 1 for each plant. 0.5 on the turf. */
  readonly random: Node<'float'>;
  /** The layer's index. -1 on the turf. */
  readonly layer: Node<'int'>;
  /** The seconds of the last update, or of the one before it when `position` is evaluated for motion vectors. */
  readonly time: Node<'float'>;
}

/** Functions that return TSL nodes. They are called while a shader is built. Colors are linear. */
export interface GrassHooks {
  /** Replaces the albedo of plants, props and turf, before lighting. */
  color?: (color: Node<'vec3'>, plant: PlantInputs) => Node<'vec3'>;
  /** Returns the light that plants, props and turf emit. */
  emissive?: (plant: PlantInputs) => Node<'vec3'>;
  /** Replaces a vertex's offset from the root, in world axes and units. It also moves shadows and motion vectors. */
  position?: (offset: Node<'vec3'>, plant: PlantInputs) => Node<'vec3'>;
  /** Replaces the lit color of plants, props and turf, before fog and tone mapping. */
  output?: (color: Node<'vec3'>, plant: PlantInputs) => Node<'vec3'>;
}

/** The hooks of one layer. */
export interface LayerHooks {
  hooks?: GrassHooks;
  layerIndex: number;
  /** The seconds of the last update and of the one before it. */
  times: Node<'vec2'>;
}

const localRoot = shaderExpression('vec3')`swardVertex.root`;

function createVertexInputs({ layerIndex, times }: LayerHooks): PlantInputs {
  return {
    root: modelWorldMatrix.mul(vec4(localRoot, 1)).xyz,
    height: shaderExpression('float')`swardVertex.height_fraction`,
    random: shaderExpression('float')`swardVertex.random`,
    layer: int(layerIndex),
    time: times.x,
  };
}

export function createFragmentInputs(layerHooks: LayerHooks): PlantInputs {
  const inputs = createVertexInputs(layerHooks);
  const constants = varying(vec4(inputs.root, inputs.random)).setInterpolation('flat', 'either');
  // MSAA extrapolates a varying outside a thin blade.
  return { ...inputs, root: constants.xyz, random: constants.w, height: varying(inputs.height).saturate() };
}

export function createTurfInputs(times: Node<'vec2'>): PlantInputs {
  const { height, random, layer } = TURF_INPUTS;
  return { root: positionWorld, height: float(height), random: float(random), layer: int(layer), time: times.x };
}

/** Appends the statements that apply the position hook to each position of `swardVertex`. */
export function applyPositionHook(layerHooks: LayerHooks): void {
  const hook = layerHooks.hooks?.position;
  if (!hook) return;
  const inputs = createVertexInputs(layerHooks);
  const scaleSquared = modelWorldMatrix.mul(vec4(1, 0, 0, 0)).lengthSq();
  const { x: time, y: previousTime } = layerHooks.times;
  const timeByMember = { position: time, shadow_position: time, previous_position: previousTime };
  for (const [member, time] of Object.entries(timeByMember)) {
    const position = shaderExpression('vec3')`swardVertex.${member}`;
    const offset = modelWorldMatrix.mul(vec4(position.sub(localRoot), 0)).xyz.toVar();
    const hookedOffset = vec4(vec3(hook(offset, { ...inputs, time })), 0);
    // The model matrix has a uniform scale, so its transpose inverts it up to that scale.
    const localOffset = shaderExpression('vec3')`(${hookedOffset} * ${modelWorldMatrix}).xyz`.div(scaleSquared);
    shaderStatement`${position} = ${localRoot.add(localOffset)}`;
  }
}

export function applyColorHook(hooks: GrassHooks | undefined, color: Node<'vec3'>, inputs: PlantInputs): Node<'vec3'> {
  return hooks?.color ? vec3(hooks.color(color.toVar(), inputs)) : color;
}

/** Returns `litColor` after the emissive and output hooks. `weight` is the fraction of the pixel that is grass. */
export function applyLightHooks(
  hooks: GrassHooks | undefined,
  litColor: Node<'vec3'>,
  inputs: PlantInputs,
  weight: Node<'float'> = float(1),
): Node<'vec3'> {
  if (!hooks?.emissive && !hooks?.output) return litColor;
  const color = vec3(litColor).toVar();
  if (hooks.emissive) {
    const emission = vec3(hooks.emissive(inputs)).mul(weight).toVar();
    // Bloom reads this property through MRT.
    emissive.addAssign(emission);
    color.addAssign(emission);
  }
  if (hooks.output) color.assign(mix(color, vec3(hooks.output(vec3(color).toVar(), inputs)), weight));
  return color;
}
