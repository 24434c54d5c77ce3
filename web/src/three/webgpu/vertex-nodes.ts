// Connects the core's vertex functions and alpha testing to three's shader stages, as its own draw shaders do natively.

import {
  context,
  Fn,
  highpModelViewMatrix,
  instanceIndex,
  mat4,
  modelWorldMatrix,
  normalLocal,
  overrideNodes,
  positionPrevious,
  varying,
  vec3,
  vec4,
  velocity,
  vertexIndex,
} from 'three/tsl';
import { Matrix4, type Node, type NodeBuilder, type NodeMaterial } from 'three/webgpu';
import { formatSurplusExit, formatVertexCall, type PlantShape } from '../common/plant-shapes.js';
import { applyPositionHook, type LayerHooks } from './hooks.js';
import {
  declareSampleMask,
  getAntialiasing,
  getBuilderInternals,
  replaceAttributes,
  supportsSampleMask,
} from './internals.js';
import type { BindingScope } from './shader-linker.js';
import { declareVariable, shaderExpression, shaderStatement } from './shader-snippet.js';

type ColorNode = Node<'vec3'>;

/** The inputs of a layer's shaders. */
export interface PlantBindings extends LayerHooks {
  scope: BindingScope;
  /** Transforms a vertex to the view space of the previous frame. */
  previousViewFromModel: Node;
}

/** The parts of a plant shader that depend on its shape. */
export interface PipelineVariant {
  /** False for fragments that cast no shadow; null if all do. */
  shadowMask: Node<'bool'> | null;
  /** Starts the fragment stage with the alpha test. Returns the fragment's alpha, if it is not 1. */
  setupAlphaTest?(builder: NodeBuilder): Node<'float'> | undefined;
  /** With vertex lighting: writes the fogged `litAlbedo` to varyings, and returns the fragment color. */
  interpolateLighting(litAlbedo: ColorNode, applyFog: (color: ColorNode) => ColorNode): ColorNode;
  /** In the fragment stage: returns `albedo` combined with the atlas texel, if there is one. */
  applyTexture(albedo: ColorNode): ColorNode;
}

/** The members of the core's SwardVertex that three's materials read, by their type and name. */
export const plantVertex = {
  position: shaderExpression('vec3')`swardVertex.position`,
  previousPosition: shaderExpression('vec3')`swardVertex.previous_position`,
  shadowPosition: shaderExpression('vec3')`swardVertex.shadow_position`,
  normal: shaderExpression('vec3')`swardVertex.normal`,
  faceNormal: shaderExpression('vec3')`swardVertex.face_normal`,
  tangent: shaderExpression('vec3')`swardVertex.tangent`,
  uv: shaderExpression('vec2')`swardVertex.uv`,
  albedo: shaderExpression('vec3')`swardVertex.albedo`,
  desaturation: shaderExpression('float')`swardVertex.desaturation`,
  bladeNormalWeight: shaderExpression('float')`swardVertex.blade_normal_weight`,
  leafWeight: shaderExpression('float')`swardVertex.translucency_scale`,
  sunVisibility: shaderExpression('float')`swardVertex.cloud_transmittance`,
};

/**
 * Makes `material` take its vertices from the instances of `shape`, and declares the variable that `plantVertex` reads.
 * Positions are relative to the main camera, so the mesh's world matrix must be `worldFromCameraRelative`.
 */
export function setupInstanceVertex(
  material: NodeMaterial,
  shape: PlantShape,
  bindings: PlantBindings,
  position = plantVertex.position,
): void {
  const { scope, previousViewFromModel } = bindings;
  material.contextNode = overrideNodes(
    [
      [velocity.previousCameraViewMatrix, previousViewFromModel],
      [velocity.previousModelWorldMatrix, mat4(new Matrix4())],
    ],
    context({ modelViewMatrix: highpModelViewMatrix }),
  );
  material.receivedShadowPositionNode = varying(modelWorldMatrix.mul(vec4(plantVertex.shadowPosition, 1)).xyz);
  material.positionNode = Fn((builder) => {
    // three reads the position and the normal before `swardVertex` is declared.
    replaceAttributes(builder, { position: 'vec3(0.0)', normal: 'vec3(0.0, 1.0, 0.0)', uv: 'swardVertex.uv' });
    shaderExpression('void', scope)`${{ wgsl: '', glsl: formatSurplusExit(shape) }}`.toStack();
    declareVariable('uint', 'swardVertexIndex', vertexIndex);
    declareVariable('uint', 'swardInstanceIndex', instanceIndex);
    const vertexCall = formatVertexCall(shape, 'swardVertexIndex', 'swardInstanceIndex');
    declareVariable('SwardVertex', 'swardVertex', shaderExpression('SwardVertex', scope)`${vertexCall}`);
    applyPositionHook(bindings);
    normalLocal.assign(plantVertex.normal);
    if (getBuilderInternals(builder).needsPreviousData?.() ?? true)
      positionPrevious.assign(plantVertex.previousPosition);
    return position;
  })();
}

/** Combines an atlas or map `texel` with the plant's `albedo`. */
export function combineTexelWithAlbedo(texel: Node, albedo: ColorNode, desaturation: Node): ColorNode {
  return shaderExpression('vec3')`sward_apply_texel(${texel}, ${albedo}, ${desaturation})`;
}

/** three evaluates a varying's node before the vertex stage's statements, so the value is assigned once it is known. */
function writeColorVarying(color: ColorNode): ColorNode {
  // Centroid interpolation prevents the sparkle of colors extrapolated outside a thin blade.
  return varying(vec3(0)).setInterpolation('perspective', 'centroid').assign(color);
}

function writeFlatVarying(value: Node<'vec4'>): Node<'vec4'> {
  return varying(vec4(0)).setInterpolation('flat', 'either').assign(value);
}

function createOpaqueVariant(): PipelineVariant {
  return {
    shadowMask: null,
    interpolateLighting: (litAlbedo, applyFog) => writeColorVarying(applyFog(litAlbedo)),
    applyTexture: (albedo) => albedo,
  };
}

function createAlphaTestedVariant({ scope }: PlantBindings): PipelineVariant {
  const sampleFunction = { wgsl: 'textureSample', glsl: 'texture' };
  const uv = varying(plantVertex.uv);
  const atlasSample = shaderExpression('vec4', scope)`${sampleFunction}(sward_atlas, sward_atlas_sampler, ${uv})`;
  const alphaCutoff = shaderExpression('float', scope)`sward_material.alpha_cutoff`;
  const texelColor = shaderExpression('vec3')`swardTexel.rgb`;
  return {
    shadowMask: shaderExpression('bool')`(${atlasSample}.a >= ${alphaCutoff})`,
    setupAlphaTest(builder) {
      declareVariable('vec4', 'swardTexel', atlasSample);
      const antialiasing = getAntialiasing(builder.renderer);
      if (antialiasing === 'alphaToCoverage')
        return shaderExpression('float', scope)`sward_get_coverage(sward_material, swardTexel.a, fwidth(swardTexel.a))`;
      const mask = shaderExpression(
        'uint',
        scope,
      )`sward_get_sample_mask(sward_material, swardTexel.a, fwidth(swardTexel.a))`;
      if (antialiasing === 'sampleMask' && supportsSampleMask(builder))
        shaderStatement`${declareSampleMask(builder)} = ${mask}`;
      else shaderStatement`if (swardTexel.a < ${alphaCutoff}) { discard; }`;
      return undefined;
    },
    // The texel scales the light that the fog transmits, but not the light that the fog scatters in.
    interpolateLighting(litAlbedo, applyFog) {
      const inscattered = applyFog(vec3(0));
      const transmitted = writeColorVarying(applyFog(litAlbedo).sub(inscattered));
      const { rgb: flatInscattered, a: desaturation } = writeFlatVarying(vec4(inscattered, plantVertex.desaturation));
      return combineTexelWithAlbedo(texelColor, transmitted, desaturation).add(flatInscattered);
    },
    applyTexture: (albedo) => combineTexelWithAlbedo(texelColor, albedo, varying(plantVertex.desaturation)),
  };
}

export function createPipelineVariant(shape: PlantShape, bindings: PlantBindings): PipelineVariant {
  return shape.isAlphaTested ? createAlphaTestedVariant(bindings) : createOpaqueVariant();
}
