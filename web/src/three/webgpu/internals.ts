// Every use of three's undocumented internals. `checkInternals` tests for those that have no fallback.

import { positionView } from 'three/tsl';
import {
  type BufferAttribute,
  type LightingModelDirectInput,
  type Material,
  Mesh,
  type Node,
  type NodeBuilder,
  NodeMaterial,
  type Renderer,
  type Scene,
  type WebGPURenderer,
} from 'three/webgpu';
import type { ContextHost } from '../../backend/webgl2/context.js';
import { findMissingMembers, requireMembers } from '../common/three-version.js';
import { createContextHost, type StateCache } from '../common/webgl-host.js';

interface BackendInternals {
  isWebGPUBackend?: boolean;
  compatibilityMode?: boolean;
  device: GPUDevice;
  createNodeBuilder(object: Mesh, renderer: Renderer): NodeBuilder;
  get(object: object): { buffer?: GPUBuffer };
  gl: WebGL2RenderingContext;
  state: StateCache & { setColorMask(isEnabled: boolean): void };
}

interface BuilderInternals {
  shaderStage: string;
  fogNode: Node<'vec4'> | null;
  environmentNode: Node | null;
  lightsNode: object | null;
  context: Record<string, unknown>;
  addLineFlowCode(code: string, node: Node): void;
  needsPreviousData?(): boolean;
  getBuiltin(name: string, property: string, type: string, stage: string): string;
  getAttribute: (name: string, type: string) => { name: string };
  getFragCoord: () => string;
  getUniforms: (stage: string) => string;
  getCodes: (stage: string) => string;
  generateTextureCompare: (...snippets: unknown[]) => string;
  generateTextureGrad: (...snippets: unknown[]) => string;
}

/** The position of the `shaderStage` argument of `generateTextureCompare` and `generateTextureGrad`. */
const STAGE_ARGUMENT_INDEX = 6;
/** three renders with one sample if fewer than this are requested. */
const MSAA_SAMPLE_COUNT = 4;
/** The keys that screen-space occlusion, shadows and indirect light add to a builder's context. */
const SCREEN_SPACE_CONTEXT_KEYS = ['ao', 'shadow', 'indirectDiffuse', 'getAO', 'getShadow', 'getGI'];

const REQUIRED_BUILDER_MEMBERS = [
  'context',
  'shaderStage',
  'addLineFlowCode',
  'getAttribute',
  'getUniforms',
  'getCodes',
];
const REQUIRED_MATERIAL_MEMBERS = [
  'setupVertex',
  'setupDiffuseColor',
  'setupLighting',
  'setupLightingModel',
  'setupFog',
];
const VERTEX_LIGHTING_MEMBERS = [
  'fogNode',
  'lightsNode',
  'getFragCoord',
  'generateTextureCompare',
  'generateTextureGrad',
];

const getBackendInternals = (renderer: Renderer) => renderer.backend as unknown as BackendInternals;

export const getBuilderInternals = (builder: NodeBuilder) => builder as unknown as BuilderInternals;

/** Throws an error that names three's release, unless the initialized `renderer` has the internals that Sward needs. */
export function checkInternals(renderer: WebGPURenderer): void {
  const backend = getBackendInternals(renderer);
  requireMembers('renderer.library', renderer.library, ['fromMaterial']);
  requireMembers('NodeMaterial', NodeMaterial.prototype, REQUIRED_MATERIAL_MEMBERS);
  if (usesWebGL(renderer)) {
    requireMembers('renderer.backend', backend, ['createNodeBuilder', 'gl']);
    requireMembers('renderer.backend.state', backend.state, ['setColorMask', 'pixelStorei', 'useProgram']);
  } else {
    requireMembers('renderer', renderer, ['_callDepth']);
    requireMembers('renderer.backend', backend, ['createNodeBuilder', 'device', 'get']);
  }
  const builder = backend.createNodeBuilder(new Mesh(), renderer);
  requireMembers('NodeBuilder', builder, REQUIRED_BUILDER_MEMBERS);
}

/** Returns whether `enableVertexLighting` can work. Otherwise plants fall back to three's per-pixel lighting. */
export function supportsVertexLighting(builder: NodeBuilder): boolean {
  return findMissingMembers(builder, VERTEX_LIGHTING_MEMBERS).length === 0;
}

/** Returns whether the initialized `renderer` uses its WebGL 2 fallback. */
export function usesWebGL(renderer: Renderer): boolean {
  return !getBackendInternals(renderer).isWebGPUBackend;
}

export function getDevice(renderer: WebGPURenderer): GPUDevice {
  return getBackendInternals(renderer).device;
}

/** `renderer` must use its WebGL 2 fallback. */
export function getContextHost(renderer: WebGPURenderer): ContextHost {
  const backend = getBackendInternals(renderer);
  return createContextHost(
    backend.gl,
    () => backend.state,
    (state) => state.setColorMask(true),
  );
}

/** Returns the number of renders that enclose the current one. Those are not yet submitted; every earlier one is. */
export function getRenderNestingDepth(renderer: WebGPURenderer): number {
  return Math.max((renderer as unknown as { _callDepth: number })._callDepth, 0);
}

export function isShadowPass(scene: Scene): boolean {
  return Boolean(scene.overrideMaterial && 'isShadowPassMaterial' in scene.overrideMaterial);
}

/** Makes three use `buffer` for `attribute` instead of uploading its array. Disposing the attribute destroys the buffer. */
export function setAttributeBuffer(renderer: WebGPURenderer, attribute: BufferAttribute, buffer: GPUBuffer): void {
  getBackendInternals(renderer).get(attribute).buffer = buffer;
}

/** Makes this one builder emit a stage's `types` before its uniforms, which may use them, and its `functions` after. */
export function addGlobalDeclarations(
  nodeBuilder: NodeBuilder,
  getDeclarations: (stage: string) => { types: string; functions: string },
): void {
  const builder = getBuilderInternals(nodeBuilder);
  const getUniforms = builder.getUniforms.bind(builder);
  const getCodes = builder.getCodes.bind(builder);
  builder.getUniforms = (stage) => getDeclarations(stage).types + getUniforms(stage);
  builder.getCodes = (stage) => getDeclarations(stage).functions + getCodes(stage);
}

/**
 * Lets this one builder emit lights and fog in the vertex stage, where three otherwise supports no depth comparison,
 * gradient sampling or fragment coordinate. The vertex stage must declare `fragCoord`.
 */
export function enableVertexLighting(nodeBuilder: NodeBuilder): void {
  const builder = getBuilderInternals(nodeBuilder);
  const generateTextureCompare = builder.generateTextureCompare.bind(builder);
  const generateTextureGrad = builder.generateTextureGrad.bind(builder);
  const getFragCoord = builder.getFragCoord.bind(builder);
  const isVertexStage = () => builder.shaderStage === 'vertex';
  builder.getFragCoord = () => (isVertexStage() ? 'fragCoord.xy' : getFragCoord());
  builder.generateTextureGrad = (...snippets) =>
    generateTextureGrad(...snippets.slice(0, STAGE_ARGUMENT_INDEX), 'fragment');
  builder.generateTextureCompare = (...snippets) => {
    const code = generateTextureCompare(...snippets.slice(0, STAGE_ARGUMENT_INDEX), 'fragment');
    return isVertexStage() ? code.replace('textureSampleCompare(', 'textureSampleCompareLevel(') : code;
  };
}

/** Returns whether the scene uses screen-space occlusion, shadows or indirect light. */
export function usesScreenSpaceLighting(builder: NodeBuilder): boolean {
  const { context } = getBuilderInternals(builder);
  return SCREEN_SPACE_CONTEXT_KEYS.some((key) => context[key]);
}

/** Returns how alpha-tested edges are antialiased in the current target. Compatibility mode has no `sample_mask`. */
export function getAntialiasing(renderer: Renderer): 'none' | 'sampleMask' | 'alphaToCoverage' {
  if (usesWebGL(renderer)) return renderer.currentSamples > 1 ? 'alphaToCoverage' : 'none';
  const hasSampleMask =
    renderer.currentSamples >= MSAA_SAMPLE_COUNT && !getBackendInternals(renderer).compatibilityMode;
  return hasSampleMask ? 'sampleMask' : 'none';
}

/** Returns whether `declareSampleMask` can work. Otherwise edges fall back to a plain alpha test. */
export function supportsSampleMask(builder: NodeBuilder): boolean {
  return 'getBuiltin' in builder;
}

/** Declares the fragment stage's `sample_mask` output, and returns the WGSL expression that names it. */
export function declareSampleMask(builder: NodeBuilder): string {
  return `output.${getBuilderInternals(builder).getBuiltin('sample_mask', 'samples', 'u32', 'output')}`;
}

/** Makes this one builder read shader `expressions` instead of the geometry's attributes, which are then never bound. */
export function replaceAttributes(builder: NodeBuilder, expressions: Record<string, string>): void {
  getBuilderInternals(builder).getAttribute = (name) => ({ name: expressions[name] });
}

/** Returns the node material that three would draw a classic `material` with. A node material is returned unchanged. */
export function convertToNodeMaterial(renderer: WebGPURenderer, material: Material): NodeMaterial {
  return (renderer.library as unknown as { fromMaterial(material: Material): NodeMaterial }).fromMaterial(material);
}

/** Returns the color of a sun or directional light before shadowing, or undefined for any other light. */
export function getUnshadowedSunColor({
  lightNode,
  lightDirection,
  lightColor,
}: LightingModelDirectInput): Node<'vec3'> | undefined {
  const { light, baseColorNode, colorNode } = lightNode as unknown as {
    light?: object;
    baseColorNode?: Node<'vec3'>;
    colorNode: Node<'vec3'>;
  };
  if (!light) return undefined;
  // DynamicLighting batches the lights that cast no shadow, and does not report their type.
  if (!('isLight' in light))
    return dependsOnNode(lightDirection, positionView) ? undefined : (lightColor as Node<'vec3'>);
  return 'isDirectionalLight' in light || 'isSunLight' in light ? (baseColorNode ?? colorNode) : undefined;
}

function dependsOnNode(node: Node, dependency: Node): boolean {
  return node === dependency || [...node.getChildren()].some((child) => dependsOnNode(child, dependency));
}
