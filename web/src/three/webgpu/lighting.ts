// Connects three's lights to the core's leaf and cloud lighting.

import { mix, positionView, positionViewDirection, vec3 } from 'three/tsl';
import {
  LightingModel,
  type LightingModelDirectInput,
  type LightingModelDirectRectAreaInput,
  type Node,
  type NodeBuilder,
} from 'three/webgpu';
import { getBuilderInternals, getUnshadowedSunColor } from './internals.js';
import { shaderExpression } from './shader-snippet.js';

/** Keeps the direction of an area light finite behind it. */
const MIN_IRRADIANCE = 1e-9;

/** The variables that three's lights accumulate into. */
interface LightAccumulators {
  irradiance: Node<'vec3'>;
  /** The environment's irradiance. From three 0.188 on, it is part of `irradiance`. */
  iblIrradiance?: Node<'vec3'>;
  ambientOcclusion: Node<'float'>;
  reflectedLight: Record<'directDiffuse' | 'indirectDiffuse' | 'directSpecular' | 'indirectSpecular', Node<'vec3'>>;
}

export function getLightAccumulators(builder: NodeBuilder): LightAccumulators {
  return getBuilderInternals(builder).context as unknown as LightAccumulators;
}

/** Remaps three's shadow `visibility`, so that full shadow transmits the fraction `tint` of the light. */
export function applyShadowTint(tint: Node<'vec3'>, visibility: Node): Node<'vec3'> {
  return mix(tint, vec3(1), vec3(visibility as Node<'vec3'>));
}

/**
 * Makes `model` scale its directional lights by the clouds' `sunVisibility`. A cloud shadow transmits `shadowTint` like
 * any other shadow, and the tint is applied only once where the two overlap.
 */
export function addCloudShadows<Model extends LightingModel>(
  model: Model,
  sunVisibility: Node<'float'>,
  shadowTint: Node<'vec3'> = vec3(0),
): Model {
  const addDirectLight = model.direct.bind(model);
  model.direct = (light, builder) => {
    const sunColor = getUnshadowedSunColor(light);
    if (!sunColor) return addDirectLight(light, builder);
    const lightColor = mix(sunColor.mul(shadowTint), light.lightColor as Node<'vec3'>, sunVisibility);
    addDirectLight({ ...light, lightColor }, builder);
  };
  return model;
}

/** Evaluates the core's leaf BSDF for each of three's lights. */
export class LeafLightingModel extends LightingModel {
  /** `leaf` is a SwardLeaf in view space. */
  constructor(
    private readonly leaf: Node,
    private readonly albedo: Node<'vec3'>,
  ) {
    super();
  }

  override direct({ lightDirection, lightColor }: LightingModelDirectInput, builder: NodeBuilder): void {
    this.#addLight(lightDirection, lightColor as Node<'vec3'>, builder);
  }

  override directRectArea(light: LightingModelDirectRectAreaInput, builder: NodeBuilder): void {
    const toCenter = (light.lightPosition as Node<'vec3'>).sub(positionView);
    const irradiance = shaderExpression(
      'vec3',
    )`sward_get_rectangle_irradiance(${toCenter}, ${light.halfWidth}, ${light.halfHeight})`.toVar();
    const magnitude = irradiance.length().max(MIN_IRRADIANCE);
    this.#addLight(irradiance.div(magnitude), (light.lightColor as Node<'vec3'>).mul(magnitude), builder);
  }

  override indirect(builder: NodeBuilder): void {
    const { irradiance, iblIrradiance, ambientOcclusion, reflectedLight } = getLightAccumulators(builder);
    const totalIrradiance = irradiance.add(iblIrradiance ?? vec3(0));
    reflectedLight.indirectDiffuse.addAssign(totalIrradiance.mul(this.albedo).mul(ambientOcclusion.mul(1 / Math.PI)));
  }

  #addLight(direction: Node, color: Node<'vec3'>, builder: NodeBuilder): void {
    const { leaf, albedo } = this;
    const response = shaderExpression(
      'vec3',
    )`sward_leaf_light(${leaf}, ${albedo}, ${direction}, ${positionViewDirection})`;
    getLightAccumulators(builder).reflectedLight.directDiffuse.addAssign(response.mul(color).mul(1 / Math.PI));
  }
}
