// The material of blades, cards, tufts and plant-shaded props.

import { diffuseColor, highpModelViewMatrix, normalView, output, varying, vec2, vec3, vec4, viewport } from 'three/tsl';
import {
  DoubleSide,
  EnvironmentNode,
  IsolateNode,
  LightsNode,
  type Node,
  type NodeBuilder,
  NodeMaterial,
  type WebGPURenderer,
} from 'three/webgpu';
import { hasShadingHooks } from '../common/hooks.js';
import type { LightingStage } from '../common/options.js';
import type { PlantShape } from '../common/plant-shapes.js';
import { applyColorHook, applyLightHooks, createFragmentInputs, type GrassHooks, type PlantInputs } from './hooks.js';
import {
  enableVertexLighting,
  supportsVertexLighting,
  getAntialiasing,
  getBuilderInternals,
  usesScreenSpaceLighting,
  usesWebGL,
} from './internals.js';
import { addCloudShadows, applyShadowTint, LeafLightingModel } from './lighting.js';
import { declareVariable, shaderExpression } from './shader-snippet.js';
import {
  createPipelineVariant,
  type PipelineVariant,
  type PlantBindings,
  plantVertex,
  setupInstanceVertex,
} from './vertex-nodes.js';

/** Keeps the perspective division finite for vertices at or behind the camera. */
const MIN_CLIP_W = 1e-4;
/** The properties that users expect to set on a material, although Sward replaces the material when a layer changes. */
const HOOKED_PROPERTIES = ['colorNode', 'emissiveNode', 'outputNode'];

/**
 * Returns a model-space `direction` in view space, for either stage. It is normalized after interpolation, except that a
 * card's face normal stays zero.
 */
function transformDirectionToView(direction: Node<'vec3'>): Node<'vec3'> {
  const interpolated = varying(highpModelViewMatrix.mul(vec4(direction, 0)).xyz);
  return interpolated.div(interpolated.length().max(1e-9));
}

/** Returns the SwardLeaf of the current vertex or fragment, in view space. */
function createLeafNode({ scope }: PlantBindings): Node {
  const faceNormal = transformDirectionToView(plantVertex.faceNormal);
  const tangent = transformDirectionToView(plantVertex.tangent);
  const bladeNormalWeight = varying(plantVertex.bladeNormalWeight);
  const leafWeight = varying(plantVertex.leafWeight);
  return shaderExpression(
    'SwardLeaf',
    scope,
  )`sward_create_leaf(sward_material, ${normalView}, ${faceNormal}, ${tangent}, ${bladeNormalWeight}, ${leafWeight})`;
}

/** Emits a separate copy of the scene's fog for `color`, so that it can be applied more than once in a stage. */
function applyFog(builder: NodeBuilder, color: Node<'vec3'>): Node<'vec3'> {
  const { fogNode } = getBuilderInternals(builder);
  if (!fogNode) return color;
  output.assign(vec4(color, 1));
  return (new IsolateNode(fogNode, false) as Node as Node<'vec4'>).rgb.toVar();
}

/**
 * Plants are thin and have high overdraw, so three's lights, shadows, environment and fog are built into the vertex
 * stage where possible, and the fragment stage only reads the result.
 */
export class PlantMaterial extends NodeMaterial {
  readonly #renderer: WebGPURenderer;
  readonly #variant: PipelineVariant;
  readonly #lighting: LightingStage;
  readonly #albedo = varying(plantVertex.albedo);
  readonly #leaf: Node;
  /** Undefined unless one of the hooks runs in the fragment stage. */
  readonly #shadingHooks?: GrassHooks;
  readonly #hookInputs: PlantInputs;
  readonly #shadowTint: Node<'vec3'>;
  /** While a shader is being set up: the fragment color if lighting is per vertex, and otherwise null. */
  #vertexLitColor: Node<'vec3'> | null = null;
  /** While a shader is being set up: the fragment's alpha. */
  #alpha: Node<'float'> | number = 1;

  constructor(renderer: WebGPURenderer, shape: PlantShape, bindings: PlantBindings, lighting: LightingStage) {
    super();
    this.#renderer = renderer;
    this.#variant = createPipelineVariant(shape, bindings);
    this.#lighting = lighting;
    this.#shadingHooks = hasShadingHooks(bindings.hooks) ? bindings.hooks : undefined;
    this.#hookInputs = createFragmentInputs(bindings);
    this.#leaf = createLeafNode(bindings);
    this.#shadowTint = shaderExpression('vec3', bindings.scope)`sward_material.shadow_tint`;
    this.name = 'Sward';
    this.lights = true;
    this.side = this.shadowSide = DoubleSide;
    this.normalNode = transformDirectionToView(plantVertex.normal).normalize();
    this.maskShadowNode = this.#variant.shadowMask;
    this.receivedShadowNode = (...[visibility]: Node[]) => applyShadowTint(this.#shadowTint, visibility);
    setupInstanceVertex(this, shape, bindings);
  }

  /** three caches a shader for each value of a material's properties, and alpha testing needs a different one under MSAA. */
  get antialiasing(): string {
    return getAntialiasing(this.#renderer);
  }

  override setupVertex(builder: NodeBuilder): Node {
    const clipPosition = super.setupVertex(builder) as Node<'vec4'>;
    for (const name of HOOKED_PROPERTIES.filter((key) => Reflect.get(this, key)))
      console.warn(`Sward: ${name} is not supported on a layer's material. Use grass.setHooks instead.`);
    this.#vertexLitColor = null;
    if (this.#needsPixelLighting(builder)) return clipPosition;

    enableVertexLighting(builder);
    const screenFromClip = vec2(0.5, usesWebGL(builder.renderer) ? 0.5 : -0.5);
    const screenUv = clipPosition.xy.div(clipPosition.w.max(MIN_CLIP_W)).mul(screenFromClip).add(0.5);
    declareVariable('vec2', 'fragCoord', screenUv.mul(viewport.zw).add(viewport.xy));
    const litAlbedo = (super.setupLighting(builder) as Node<'vec3'>).toVar();
    this.#vertexLitColor = this.#variant.interpolateLighting(litAlbedo, (color) => applyFog(builder, color));
    return clipPosition;
  }

  override setupDiffuseColor(builder: NodeBuilder): void {
    this.#alpha = this.#variant.setupAlphaTest?.(builder) ?? 1;
    // Only hooks and additional render targets read the albedo, and it costs varyings.
    const albedo = this.#shadingHooks || builder.renderer.getMRT() ? this.#variant.applyTexture(this.#albedo) : vec3(1);
    diffuseColor.assign(vec4(applyColorHook(this.#shadingHooks, albedo, this.#hookInputs), this.#alpha));
  }

  override setupEnvironment(builder: NodeBuilder): Node<'vec3'> | null {
    const { environmentNode } = getBuilderInternals(builder);
    return environmentNode && (new EnvironmentNode(environmentNode) as Node as Node<'vec3'>);
  }

  override setupLightingModel(): LeafLightingModel {
    const model = new LeafLightingModel(this.#leaf, this.#shadingHooks ? diffuseColor.rgb : this.#albedo);
    return addCloudShadows(model, varying(plantVertex.sunVisibility), this.#shadowTint);
  }

  override setupLighting(builder: NodeBuilder): Node<'vec3'> {
    if (this.#shadingHooks)
      return applyLightHooks(this.#shadingHooks, super.setupLighting(builder) as Node<'vec3'>, this.#hookInputs);
    return this.#vertexLitColor ?? this.#variant.applyTexture(super.setupLighting(builder) as Node<'vec3'>);
  }

  override setupFog(builder: NodeBuilder, color: Node<'vec4'>): Node<'vec4'> {
    // Ignoring `color` also drops three's clamp, which is a third of a blade's per-fragment work.
    return this.#vertexLitColor
      ? vec4(this.#vertexLitColor, this.#alpha)
      : (super.setupFog(builder, color) as Node<'vec4'>);
  }

  #needsPixelLighting(builder: NodeBuilder): boolean {
    if (this.#shadingHooks || !supportsVertexLighting(builder)) return true;
    const { lightsNode } = getBuilderInternals(builder);
    // Clustered and tiled lighting subclass LightsNode, and look up their light lists by pixel.
    const hasPerPixelLightLists = Boolean(lightsNode && lightsNode.constructor !== LightsNode);
    return this.#lighting === 'pixel' || usesScreenSpaceLighting(builder) || hasPerPixelLightLists;
  }
}
