// Patches that make one of three's built-in materials draw a layer's instances.

import type { Material } from 'three';
import type { ShaderLibrary } from '../../backend/shader-library.js';
import type { LayerPart } from '../common/layer-meshes.js';
import { formatSurplusExit, formatVertexCall } from '../common/plant-shapes.js';
import { formatMaterialIndex } from '../common/prop-meshes.js';
import type { BindGroupUniforms } from './bind-group-uniforms.js';
import {
  addLayerHooks,
  formatColorHook,
  formatPositionHook,
  getHooksCacheKey,
  type GrassHooks,
  type LayerHooks,
} from './hooks.js';
import { DIFFUSE_COLOR_ANCHORS, getLightingStruct, wrapDirectLighting } from './lighting.js';
import {
  insertBefore,
  insertBeforeMain,
  linkLibrary,
  prependToMain,
  type Shader,
  type ShaderPatch,
} from './shader-patch.js';

/** Declares `swardVertex`, and hides the attributes behind locals. Positions are relative to the main camera. */
function addInstanceVertex(shader: Shader, { shape, prop }: LayerPart, hooks?: GrassHooks): void {
  // Every material of a prop draws every triangle, and those of other materials are scaled to a point.
  const scale = prop
    ? `float(${formatMaterialIndex('swardVertex.translucency_scale')} == ${prop.materialIndex}.0)`
    : '1.0';
  shader.vertexShader = prependToMain(
    shader.vertexShader,
    `${formatSurplusExit(shape)}
    SwardVertex swardVertex = ${formatVertexCall(shape, 'uint(gl_VertexID)', 'uint(gl_InstanceID)')};
    ${formatPositionHook(hooks)}
    vec3 position = swardVertex.position * ${scale};
    vec3 normal = swardVertex.normal;
    vec2 uv = swardVertex.uv, uv1 = uv, uv2 = uv, uv3 = uv;`,
  );
}

/** Starts the fragment stage with the alpha test. Declares `swardTexel`, whose alpha is the coverage. */
function addAlphaTest(shader: Shader): void {
  shader.vertexShader = insertBefore(shader.vertexShader, [/vec3 normal = swardVertex/], 'swardUv = swardVertex.uv;');
  shader.vertexShader = insertBeforeMain(shader.vertexShader, 'varying vec2 swardUv;');
  shader.fragmentShader = prependToMain(
    insertBeforeMain(shader.fragmentShader, 'varying vec2 swardUv;'),
    `vec4 swardTexel = texture(sward_atlas, swardUv);
    #ifdef ALPHA_TO_COVERAGE
      swardTexel.a = sward_get_coverage(swardTexel.a, fwidth(swardTexel.a));
    #else
      if (swardTexel.a < sward_material_data.alpha_cutoff) discard;
      swardTexel.a = 1.0;
    #endif`,
  );
}

/**
 * Returns the patch that replaces a material's vertices with those of `part`, and alpha-tests them against its atlas.
 * `shading` runs first, and may use `swardVertex`, `swardTexel` and the library.
 */
export function createInstancePatch(
  part: LayerPart,
  bindGroups: BindGroupUniforms,
  library: ShaderLibrary,
  layerHooks: LayerHooks,
  shading?: ShaderPatch,
): ShaderPatch {
  return {
    cacheKey: [
      part.shape.geometry,
      part.shape.isAlphaTested,
      part.prop?.materialIndex,
      shading?.cacheKey,
      getHooksCacheKey(layerHooks.hooks),
    ].join(),
    apply(shader) {
      shading?.apply(shader);
      addLayerHooks(shader, layerHooks, Boolean(shading));
      addInstanceVertex(shader, part, layerHooks.hooks);
      if (part.shape.isAlphaTested) addAlphaTest(shader);
      // A plant's normal is the same on both sides.
      if (!part.prop) shader.fragmentShader = `#undef DOUBLE_SIDED\n${shader.fragmentShader}`;
      linkLibrary(shader, 'vertexShader', library);
      linkLibrary(shader, 'fragmentShader', library);
      Object.assign(shader.uniforms, bindGroups.createUniforms());
    },
  };
}

/** Returns the `shading` that multiplies one of the user's prop materials by the layer's tint, snow and cloud shadows. */
export function createPropShading(material: Material, hooks?: GrassHooks): ShaderPatch {
  const varyings = 'varying vec4 swardAlbedo;\nvarying float swardCloudTransmittance;';
  const lightingStruct = getLightingStruct(material);
  return {
    cacheKey: 'prop',
    apply(shader) {
      shader.vertexShader = prependToMain(
        insertBeforeMain(shader.vertexShader, varyings),
        `swardAlbedo = vec4(swardVertex.albedo, swardVertex.desaturation);
        swardCloudTransmittance = swardVertex.cloud_transmittance;`,
      ).replace(
        '#include <shadowmap_vertex>',
        `#ifdef USE_SHADOWMAP
          worldPosition = modelMatrix * vec4(swardVertex.shadow_position, 1.0);
        #endif
        $&`,
      );
      const fragmentShader = insertBefore(
        insertBeforeMain(shader.fragmentShader, varyings),
        DIFFUSE_COLOR_ANCHORS,
        `diffuseColor.rgb = ${formatColorHook(hooks, 'sward_apply_texel(diffuseColor.rgb, swardAlbedo.rgb, swardAlbedo.a)')};
        ${lightingStruct ? 'swardSunVisibility = swardCloudTransmittance;' : ''}`,
      );
      shader.fragmentShader = lightingStruct ? wrapDirectLighting(fragmentShader, lightingStruct) : fragmentShader;
    },
  };
}
