// Adapts one of the user's materials to draw instanced props.

import { diffuseColor, float, varying, vec4 } from 'three/tsl';
import type { LightingModel, Material, Node, NodeMaterial, WebGPURenderer } from 'three/webgpu';
import type { PlantShape } from '../common/plant-shapes.js';
import { formatMaterialIndex } from '../common/prop-meshes.js';
import { applyColorHook, applyLightHooks, createFragmentInputs } from './hooks.js';
import { convertToNodeMaterial } from './internals.js';
import { addCloudShadows } from './lighting.js';
import { shaderExpression } from './shader-snippet.js';
import { combineTexelWithAlbedo, type PlantBindings, plantVertex, setupInstanceVertex } from './vertex-nodes.js';

/** Returns a copy of `source` that draws the triangles of a prop layer whose material is `materialIndex`. */
export function createPropMaterial(
  renderer: WebGPURenderer,
  source: Material,
  materialIndex: number,
  shape: PlantShape,
  bindings: PlantBindings,
): NodeMaterial {
  const material = convertToNodeMaterial(renderer, source.clone());
  const setupDiffuseColor = material.setupDiffuseColor.bind(material);
  const setupLightingModel = material.setupLightingModel.bind(material);
  const setupLighting = material.setupLighting.bind(material);
  const hookInputs = createFragmentInputs(bindings);

  // Every material draws every triangle, and those of other materials are scaled to a point.
  const vertexMaterialIndex = shaderExpression('float')`${formatMaterialIndex('swardVertex.translucency_scale')}`;
  const positionScale = float(vertexMaterialIndex.equal(materialIndex));
  setupInstanceVertex(material, shape, bindings, plantVertex.position.mul(positionScale));

  // The core's albedo already contains the vertex colors, along with the layer's tint and snow.
  material.vertexColors = false;
  material.setupDiffuseColor = (builder) => {
    setupDiffuseColor(builder);
    const albedo = combineTexelWithAlbedo(
      diffuseColor.rgb,
      varying(plantVertex.albedo),
      varying(plantVertex.desaturation),
    );
    diffuseColor.assign(vec4(applyColorHook(bindings.hooks, albedo, hookInputs), diffuseColor.a));
  };
  material.setupLighting = (builder) =>
    applyLightHooks(bindings.hooks, setupLighting(builder) as Node<'vec3'>, hookInputs);
  material.setupLightingModel = (...parameters) => {
    const model = setupLightingModel(...parameters) as LightingModel | undefined;
    return (model && addCloudShadows(model, varying(plantVertex.sunVisibility))) as LightingModel;
  };
  return material;
}
