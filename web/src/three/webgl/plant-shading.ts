// The shaders of blades, cards, tufts and plant-shaded props, which replace those of a MeshLambertMaterial.
//
// Plants are thin and have high overdraw, so three's light, shadow and environment chunks are built into the vertex stage
// where possible. three declares its tone mapping, which precedes its fog, only in the fragment stage.

import { ShaderChunk } from 'three';
import { hasShadingHooks } from '../common/hooks.js';
import type { LightingStage } from '../common/options.js';
import type { PlantShape } from '../common/plant-shapes.js';
import { formatColorHook, type GrassHooks } from './hooks.js';
import { GEOMETRY_PARAMETERS, getShadowTintDeclarations } from './lighting.js';
import type { Shader, ShaderPatch } from './shader-patch.js';

/** The inputs of `swardComputeLighting`, in view space. They are varyings only with per-pixel lighting. */
const SURFACE_VARIABLES = ['vViewPosition', 'swardNormal', 'swardFace', 'swardTangent', 'swardAlbedo', 'swardWeights'];

/** Declares `swardComputeLighting`, for either stage. It evaluates the core's leaf BSDF for each of three's lights. */
function getLightingDeclarations(shadowDeclarations: string): string {
  return `
    ${'cube_uv_reflection_fragment' in ShaderChunk ? '#include <cube_uv_reflection_fragment>' : ''}
    #include <envmap_common_pars_fragment>
    #include <envmap_physical_pars_fragment>
    #include <lights_pars_begin>
    ${shadowDeclarations}
    ${getShadowTintDeclarations()}
    vec3 swardLitAlbedo;
    void swardAddDirectLight(IncidentLight light, ${GEOMETRY_PARAMETERS}, SwardLeaf leaf, inout ReflectedLight sum) {
      sum.directDiffuse += sward_leaf_light(leaf, swardLitAlbedo, light.direction, toEye) * swardTintShadows(light.color);
    }
    void swardAddIndirectLight(vec3 irradiance, ${GEOMETRY_PARAMETERS}, SwardLeaf leaf, inout ReflectedLight sum) {
      sum.indirectDiffuse += irradiance * swardLitAlbedo;
    }
    #if NUM_RECT_AREA_LIGHTS > 0
      void swardAddAreaLight(RectAreaLight light, ${GEOMETRY_PARAMETERS}, SwardLeaf leaf, inout ReflectedLight sum) {
        vec3 irradiance = sward_get_rectangle_irradiance(light.position - point, light.halfWidth, light.halfHeight);
        float magnitude = max(length(irradiance), 1e-9);
        sum.directDiffuse += sward_leaf_light(leaf, swardLitAlbedo, irradiance / magnitude, toEye) * light.color * magnitude;
      }
      #define RE_Direct_RectArea swardAddAreaLight
    #endif
    #define RE_Direct swardAddDirectLight
    #define RE_IndirectDiffuse swardAddIndirectLight
    vec3 swardComputeLighting(vec3 albedo) {
      swardLitAlbedo = albedo;
      vec3 normal = normalize(swardNormal);
      // A card's face normal stays zero.
      vec3 face = swardFace / max(length(swardFace), 1e-9);
      vec3 tangent = swardTangent / max(length(swardTangent), 1e-9);
      SwardLeaf material = sward_create_leaf(normal, face, tangent, swardWeights.x, swardWeights.y);
      swardSunVisibility = swardWeights.z;
      swardShadowTint = sward_material_data.shadow_tint;
      ReflectedLight reflectedLight = ReflectedLight(vec3(0.0), vec3(0.0), vec3(0.0), vec3(0.0));
      #include <lights_fragment_begin>
      #include <lights_fragment_maps>
      #include <lights_fragment_end>
      return (reflectedLight.directDiffuse + reflectedLight.indirectDiffuse) * RECIPROCAL_PI;
    }`;
}

/** Returns three's shadow declarations of both stages as one, with globals in place of its varyings. */
function getVertexShadowDeclarations(): string {
  const matrices = ShaderChunk.shadowmap_pars_vertex.match(/^\s*(#|uniform mat4).*$/gm) ?? [];
  const functions = ShaderChunk.shadowmap_pars_fragment
    .replace(/\bvarying /g, '')
    // The fragment coordinate only rotates the filter's taps, which would make a moving vertex flicker.
    .replace(/gl_FragCoord\.xy/g, 'vec2(0.0)');
  return [...matrices, functions].join('\n');
}

/** Returns the environment macros that three defines in the fragment stage only, or undefined if they are not known. */
function getEnvironmentMacros(shader: Shader): string | undefined {
  const { envMap, envMapMaxLod } = shader as Shader & { envMapMaxLod?: number | null };
  if (!envMap) return '';
  if (typeof envMapMaxLod !== 'number') return undefined;
  return `#define ENVMAP_TYPE_PMREM\n#define ENVMAP_MAX_LOD ${envMapMaxLod}.0`;
}

/** `environmentMacros` is undefined with per-pixel lighting. */
function createVertexShader(varyings: string, environmentMacros: string | undefined): string {
  const isVertexLit = environmentMacros !== undefined;
  const lighting = () => `
    ${environmentMacros}
    #define dFdx(value) (0.0 * (value))
    #define dFdy(value) (0.0 * (value))
    vec3 ${SURFACE_VARIABLES.join()};
    ${getLightingDeclarations(getVertexShadowDeclarations())}`;
  return `
    #define LAMBERT
    ${varyings}
    #include <common>
    #include <fog_pars_vertex>
    #include <logdepthbuf_pars_vertex>
    #include <clipping_planes_pars_vertex>
    ${isVertexLit ? lighting() : '#include <shadowmap_pars_vertex>'}
    void main() {
      vec3 transformed = position;
      #include <project_vertex>
      #include <logdepthbuf_vertex>
      #include <clipping_planes_vertex>
      #include <fog_vertex>
      // three's normal bias needs a unit normal.
      mat3 viewFromModel = mat3(modelViewMatrix) / length(modelViewMatrix[0].xyz);
      vec3 transformedNormal = viewFromModel * normal;
      vec4 worldPosition = modelMatrix * vec4(swardVertex.shadow_position, 1.0);
      #include <shadowmap_vertex>
      vViewPosition = -mvPosition.xyz;
      swardNormal = transformedNormal;
      swardFace = viewFromModel * swardVertex.face_normal;
      swardTangent = viewFromModel * swardVertex.tangent;
      swardAlbedo = swardVertex.albedo;
      swardWeights = vec3(swardVertex.blade_normal_weight, swardVertex.translucency_scale, swardVertex.cloud_transmittance);
      #ifdef SWARD_TEXTURED
        swardDesaturation = swardVertex.desaturation;
      #endif
      ${isVertexLit ? 'swardColor = swardComputeLighting(swardAlbedo);' : ''}
    }`;
}

/** Returns the GLSL expression of a fragment's lit color. Hooks receive the textured albedo, so it precedes the lighting. */
function formatLitColor({ isAlphaTested }: PlantShape, isVertexLit: boolean, hooks?: GrassHooks): string {
  const applyTexture = (color: string) =>
    isAlphaTested ? `sward_apply_texel(swardTexel.rgb, ${color}, swardDesaturation)` : color;
  if (hooks?.color) return `swardComputeLighting(${formatColorHook(hooks, applyTexture('swardAlbedo'))})`;
  return applyTexture(isVertexLit ? 'swardColor' : 'swardComputeLighting(swardAlbedo)');
}

function createFragmentShader(varyings: string, isVertexLit: boolean, litColor: string): string {
  return `
    #define LAMBERT
    ${varyings}
    #include <common>
    #include <fog_pars_fragment>
    #include <logdepthbuf_pars_fragment>
    #include <clipping_planes_pars_fragment>
    ${isVertexLit ? '' : getLightingDeclarations('#include <shadowmap_pars_fragment>')}
    void main() {
      vec4 diffuseColor = vec4(1.0);
      #include <clipping_planes_fragment>
      #include <logdepthbuf_fragment>
      #ifdef SWARD_TEXTURED
        diffuseColor.a *= swardTexel.a;
      #endif
      vec3 outgoingLight = ${litColor};
      gl_FragColor = vec4(outgoingLight, diffuseColor.a);
      #include <tonemapping_fragment>
      #include <colorspace_fragment>
      #include <fog_fragment>
    }`;
}

/** Returns the `shading` of an instance patch that lights plants of `shape`. */
export function createPlantShading(shape: PlantShape, lighting: LightingStage, hooks?: GrassHooks): ShaderPatch {
  return {
    cacheKey: `plant ${lighting}`,
    apply(shader) {
      const environmentMacros =
        lighting === 'pixel' || hasShadingHooks(hooks) ? undefined : getEnvironmentMacros(shader);
      const isVertexLit = environmentMacros !== undefined;
      const varyings = [
        // Centroid interpolation prevents the sparkle of colors extrapolated outside a thin blade.
        isVertexLit ? 'centroid varying vec3 swardColor;' : `varying vec3 ${SURFACE_VARIABLES.join()};`,
        shape.isAlphaTested ? '#define SWARD_TEXTURED\nvarying float swardDesaturation;' : '',
      ].join('\n');
      shader.vertexShader = createVertexShader(varyings, environmentMacros);
      shader.fragmentShader = createFragmentShader(varyings, isVertexLit, formatLitColor(shape, isVertexLit, hooks));
    },
  };
}
