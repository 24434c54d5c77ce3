// The patch that shows the turf of one or more fields on a ground material.

import { type Material, Matrix3 } from 'three';
import type { ShaderLibrary } from '../../backend/shader-library.js';
import { formatTurfColor, hasShadingHooks, TURF_INPUTS } from '../common/hooks.js';
import type { VertexAttribute } from '../common/terrain/surface-maps.js';
import { declareHooks, formatColorHook, formatLightHooks, getHooksCacheKey, OUTGOING_LIGHT_ANCHORS } from './hooks.js';
import { CAMERA_DECLARATION, type HostApi, STAGES } from './host-patches.js';
import { DIFFUSE_COLOR_ANCHORS, getLightingStruct, wrapDirectLighting } from './lighting.js';
import {
  appendToMain,
  insertBefore,
  insertBeforeMain,
  linkLibrary,
  type Shader,
  type ShaderPatch,
} from './shader-patch.js';

export interface PrefixedField {
  api: HostApi;
  /** Replaces "sward" in the GLSL names that each field has its own copy of. */
  prefix: string;
}

/** Matches the prefix of the names that each field has its own copy of. */
const FIELD_NAME_PATTERN = /\bsward(?=_|FromEye|Surface|Splat|MapFromUv|CameraPosition|IsVisible|Times|Hook_|Inputs)/g;
const FIELD_VARYINGS = 'varying vec3 swardFromEye;\nvarying vec4 swardSurface, swardSplat;';
const NORMAL_VARYING = 'varying vec3 swardGroundNormal;';

/** The attributes that three declares itself, with the conditions under which it does not. */
const UNDECLARED_CONDITION_BY_ATTRIBUTE: Partial<Record<string, string>> = {
  position: '0',
  normal: '0',
  uv: '0',
  uv1: '!defined(USE_UV1)',
  uv2: '!defined(USE_UV2)',
  uv3: '!defined(USE_UV3)',
  color: '!defined(USE_COLOR) && !defined(USE_COLOR_ALPHA)',
};

/** Replaces Lambert's response to each light with the turf's. */
const TURF_LIGHTING = `
  vec3 response = sward_turf_sun(swardTurf, normal, light.direction, toEye, 1.0) - max(dot(normal, light.direction), 0.0);
  sum.directDiffuse += response * BRDF_Lambert(swardTurf.albedo) * light.color;`;

const applyPrefix = (code: string, prefix: string) => code.replace(FIELD_NAME_PATTERN, prefix);

/** Returns a library that declares the functions and bindings whose names have `prefix`. */
function createPrefixedLibrary(library: ShaderLibrary, prefix: string): ShaderLibrary {
  return {
    getDeclarations(code) {
      const names = code.match(new RegExp(`\\b${prefix}_\\w+`, 'g')) ?? [];
      const declarations = library.getDeclarations(names.join().replaceAll(prefix, 'sward'));
      return declarations.map((declaration) => applyPrefix(declaration, prefix));
    },
  };
}

/** Declares the attribute unless the shader does, and returns an expression for its components, padded with zeros. */
function declareAttribute(shader: Shader, { name, itemSize }: VertexAttribute): string {
  const type = itemSize > 1 ? `vec${itemSize}` : 'float';
  const isDeclared = new RegExp(`\\b(attribute|in)\\s[\\w\\s]*\\b${name}\\s*;`).test(shader.vertexShader);
  const condition = UNDECLARED_CONDITION_BY_ATTRIBUTE[name] ?? (isDeclared ? '0' : '1');
  // Several of a surface's maps may use one attribute.
  const declaration = `#if ${condition}\nattribute ${type} ${name};\n#endif`;
  if (!shader.vertexShader.includes(declaration))
    shader.vertexShader = insertBeforeMain(shader.vertexShader, declaration);
  return `vec4(${type}(${name})${', 0.0'.repeat(4 - itemSize)})`;
}

/** Writes a field's varyings. `swardSurface` holds the uv in a surface's maps, the density and the winter. */
function addFieldVaryings(shader: Shader, { api, prefix }: PrefixedField): void {
  const { uv, density, splat, winter } = api.surfaceAttributes ?? {};
  const readWeights = (source: VertexAttribute | undefined, defaultValue: string) =>
    source ? `clamp(${declareAttribute(shader, source)}, 0.0, 1.0)` : `vec4(${defaultValue})`;
  const mapUv = uv ? `(swardMapFromUv * vec3(${declareAttribute(shader, uv)}.xy, 1.0)).xy` : 'vec2(0.0)';
  // three computes `mvPosition` from a double-precision product, and the two cameras' difference is usually zero.
  const statements = `swardFromEye = swardWorldFromView * mvPosition.xyz + (cameraPosition - swardCameraPosition);
    swardSurface = vec4(${mapUv}, ${readWeights(density, '1.0')}.x, ${readWeights(winter, '0.0')}.x);
    swardSplat = ${readWeights(splat, '0.0')};`;
  const declarations = applyPrefix(`${FIELD_VARYINGS}\nuniform mat3 swardMapFromUv;`, prefix);
  shader.vertexShader = appendToMain(
    insertBeforeMain(shader.vertexShader, declarations),
    applyPrefix(statements, prefix),
  );
  shader.fragmentShader = insertBeforeMain(
    shader.fragmentShader,
    applyPrefix(`${FIELD_VARYINGS}\nuniform bool swardIsVisible;`, prefix),
  );
  shader.uniforms[`${prefix}MapFromUv`] = { value: uv?.mapFromUv ?? new Matrix3() };
}

/** Returns the statements that select a field's turf if it has the highest cover, so that overlapping fields do not darken twice. */
function formatTurfSelection({ prefix }: PrefixedField, index: number): string {
  // Plants follow the slope of the geometry, not the detail of a normal map.
  const statements = `{
    vec3 faceNormal = cross(dFdx(swardFromEye), dFdy(swardFromEye));
    vec3 up = normalize(swardGroundNormal == vec3(0.0) ? faceNormal : swardGroundNormal);
    SwardTurf turf = sward_turf_on_painted(
      swardFromEye, up, diffuseColor.rgb, swardSurface.z, swardSurface.xy, swardSplat, swardSurface.w);
    if (swardIsVisible && (swardFieldIndex < 0 || turf.cover > swardTurf.cover)) {
      swardTurf = turf;
      swardFieldIndex = ${index};
    }
  }`;
  return applyPrefix(statements, prefix);
}

/** Adds a field's hooks. Returns the statements that apply its color hook to `swardTurf`. */
function addTurfHooks(shader: Shader, { api: { hooks }, prefix }: PrefixedField, index: number): string {
  if (!hooks || !hasShadingHooks(hooks)) return '';
  const cover = `(swardTurf.cover * float(swardFieldIndex == ${index}))`;
  const color = formatTurfColor('swardTurf', 'diffuseColor.rgb');
  const { height, random, layer } = TURF_INPUTS;
  const declared = declareHooks(shader.fragmentShader, hooks, ['color', 'emissive', 'output'], prefix);
  shader.fragmentShader = insertBefore(
    declared,
    OUTGOING_LIGHT_ANCHORS,
    applyPrefix(formatLightHooks(hooks, cover), prefix),
  );
  Object.assign(shader.uniforms, hooks.uniforms);
  const statements = `SwardPlantInputs swardInputs =
      SwardPlantInputs(swardFromEye + swardCameraPosition, ${height}, ${random}, ${layer}, swardTimes.x);
    swardTurf.albedo += (${formatColorHook(hooks, color)} - ${color}) * ${cover};`;
  return applyPrefix(statements, prefix);
}

function addTurfColor(shader: Shader, fields: readonly PrefixedField[], lightingStruct: string | undefined): void {
  // The lights themselves are dimmed, so the turf's response must not apply the clouds again.
  const setUpLights =
    'swardShadowTint = swardTurf.shadow_tint; swardSunVisibility = swardTurf.sun; swardTurf.sun = 1.0;';
  const colorHooks = fields.map((field, index) => addTurfHooks(shader, field, index));
  shader.fragmentShader = insertBefore(
    insertBeforeMain(shader.fragmentShader, `${NORMAL_VARYING}\nSwardTurf swardTurf;`),
    DIFFUSE_COLOR_ANCHORS,
    `int swardFieldIndex = -1;
    swardTurf = SwardTurf(diffuseColor.rgb, 0.0, vec3(0.0), vec3(0.0), 1.0);
    ${[...fields.map(formatTurfSelection), ...colorHooks].join('\n')}
    diffuseColor.rgb = swardTurf.albedo;
    ${lightingStruct ? setUpLights : ''}`,
  );
  if (!lightingStruct) return;
  shader.fragmentShader = insertBefore(
    wrapDirectLighting(shader.fragmentShader, lightingStruct, TURF_LIGHTING),
    [/#include <aomap_fragment>/, /vec3 (?:totalDiffuse|outgoingLight) =/],
    `reflectedLight.directSpecular *= 1.0 - swardTurf.cover;
    reflectedLight.indirectSpecular *= 1.0 - swardTurf.cover;`,
  );
}

/** Returns the patch that adds the turf of `fields`, which must not be empty, to the ground's `material`. */
export function createTurfPatch(material: Material, fields: readonly PrefixedField[]): ShaderPatch {
  const lightingStruct = getLightingStruct(material);
  return {
    cacheKey: JSON.stringify(
      fields.map(({ api, prefix }) => [prefix, api.surfaceAttributes, getHooksCacheKey(api.hooks)]),
    ),
    apply(shader) {
      shader.vertexShader = appendToMain(
        insertBeforeMain(shader.vertexShader, NORMAL_VARYING),
        `mat3 swardWorldFromView = inverse(mat3(viewMatrix));
        swardGroundNormal = swardWorldFromView * ${lightingStruct ? 'transformedNormal' : 'normalMatrix * normal'};`,
      );
      for (const field of fields) addFieldVaryings(shader, field);
      addTurfColor(shader, fields, lightingStruct);
      linkLibrary(shader, 'fragmentShader', fields[0].api.library);
      for (const { api, prefix } of fields) {
        const library = createPrefixedLibrary(api.library, prefix);
        for (const stage of STAGES) linkLibrary(shader, stage, library, applyPrefix(CAMERA_DECLARATION, prefix));
        Object.assign(shader.uniforms, api.createUniforms(prefix));
      }
    },
  };
}
