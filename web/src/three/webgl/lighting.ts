// GLSL that connects WebGLRenderer's lights to the core's shadow tint and cloud shadows.

import { type Material, ShaderChunk } from 'three';
import { insertBeforeMain } from './shader-patch.js';

/** For each of three's light types: the name in its functions, and the macro that counts it. */
const COUNT_MACRO_BY_LIGHT_TYPE = {
  Sun: 'NUM_SUN_LIGHTS',
  Directional: 'NUM_DIR_LIGHTS',
  Point: 'NUM_POINT_LIGHTS',
  Spot: 'NUM_SPOT_LIGHTS',
};

const STRUCT_BY_MATERIAL_FLAG = {
  isMeshStandardMaterial: 'PhysicalMaterial',
  isMeshPhongMaterial: 'BlinnPhongMaterial',
  isMeshToonMaterial: 'ToonMaterial',
  isMeshLambertMaterial: 'LambertMaterial',
};

/** The parameters of three's RE_Direct and RE_IndirectDiffuse that follow the light and precede the material. */
export const GEOMETRY_PARAMETERS = 'vec3 point, vec3 normal, vec3 toEye, vec3 clearcoatNormal';

/** Wraps the function that loads a light of `type`, to record the light's color before three shadows it. */
function wrapLightInfo([type, countMacro]: [string, string]): string {
  if (!ShaderChunk.lights_pars_begin.includes(`get${type}LightInfo`)) return '';
  const isDistant = type === 'Sun' || type === 'Directional';
  // A spot light's map multiplies its color as a shadow does, and must not be tinted.
  const tint = type === 'Spot' ? 'swardShadowTint * float(NUM_SPOT_LIGHT_MAPS == 0)' : 'swardShadowTint';
  return `
    #if ${countMacro} > 0
      void swardGet${type}LightInfo(${type}Light source, ${isDistant ? '' : 'vec3 point,'} out IncidentLight light) {
        get${type}LightInfo(source, ${isDistant ? '' : 'point,'} light);
        swardShadowColor = light.color * ${tint};
        swardLitWeight = (1.0 - ${tint}) * ${isDistant ? 'swardSunVisibility' : '1.0'};
      }
      #define get${type}LightInfo swardGet${type}LightInfo
    #endif`;
}

/**
 * Follows three's light declarations. Set `swardShadowTint` and `swardSunVisibility` before the lights are evaluated, and
 * pass each light's color through `swardTintShadows`. The tint is applied once where a cloud's shadow overlaps another.
 */
export function getShadowTintDeclarations(): string {
  return `
    vec3 swardShadowTint = vec3(0.0), swardShadowColor, swardLitWeight;
    float swardSunVisibility = 1.0;
    vec3 swardTintShadows(vec3 color) { return swardShadowColor + color * swardLitWeight; }
    ${Object.entries(COUNT_MACRO_BY_LIGHT_TYPE).map(wrapLightInfo).join('')}
  `;
}

/** Returns the GLSL struct of `material`'s lighting model, or undefined if lights do not affect it. */
export function getLightingStruct(material: Material): string | undefined {
  return Object.entries(STRUCT_BY_MATERIAL_FLAG).find(([flag]) => flag in material)?.[1];
}

/**
 * Returns a lit material's fragment shader with `getShadowTintDeclarations` applied to its direct lights. `extraLighting`
 * runs for each of them, with the parameters of RE_Direct.
 */
export function wrapDirectLighting(fragmentShader: string, lightingStruct: string, extraLighting = ''): string {
  return insertBeforeMain(
    fragmentShader,
    `${getShadowTintDeclarations()}
    void swardAddDirectLight(IncidentLight light, ${GEOMETRY_PARAMETERS}, ${lightingStruct} material, inout ReflectedLight sum) {
      light.color = swardTintShadows(light.color);
      RE_Direct(light, point, normal, toEye, clearcoatNormal, material, sum);
      ${extraLighting}
    }
    #undef RE_Direct
    #define RE_Direct swardAddDirectLight`,
  );
}

/** Where a built-in fragment shader has its final `diffuseColor`, in order of preference. */
export const DIFFUSE_COLOR_ANCHORS = [
  /#include <lights_(?:physical|lambert|phong|toon)_fragment>|\b(?:Physical|BlinnPhong|Toon|Lambert)Material material;/,
  /#include <specularmap_fragment>/,
  /#include <alphatest_fragment>/,
  /#include <opaque_fragment>/,
];
