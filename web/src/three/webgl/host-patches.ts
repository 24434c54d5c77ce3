// The patch that lets the user's materials sample a field's wind, trampling and cloud shadows.

import type { IUniform } from 'three';
import type { ShaderLibrary } from '../../backend/shader-library.js';
import type { SurfaceAttributes } from '../common/terrain/surface-maps.js';
import type { GrassHooks } from './hooks.js';
import { linkLibrary, type ShaderPatch } from './shader-patch.js';

/** What a field gives to the patches. */
export interface HostApi {
  library: ShaderLibrary;
  /**
   * Returns the textures of the host API, `swardCameraPosition` (the main camera's world position), `swardTimes` and
   * `swardIsVisible`. `prefix` replaces "sward" in their names.
   */
  createUniforms(prefix: string): Record<string, IUniform>;
  surfaceAttributes?: SurfaceAttributes;
  hooks?: GrassHooks;
}

export const STAGES = ['vertexShader', 'fragmentShader'] as const;
/** Several patches of one material may need it. */
export const CAMERA_DECLARATION = `
#ifndef swardCameraPositionIsDeclared
  #define swardCameraPositionIsDeclared
  uniform highp vec3 swardCameraPosition;
#endif
`;

/** The functions of `Grass.patchMaterial`. */
const FIELD_FUNCTIONS = [
  {
    name: 'swardWind',
    type: 'vec3',
    parameters: 'highp vec3 point, highp float phase',
    result: 'sward_wind(point - swardCameraPosition, phase)',
    disposedResult: 'vec3(0.0)',
  },
  {
    name: 'swardTrample',
    type: 'vec4',
    parameters: 'highp vec3 point',
    result: 'sward_trample(point - swardCameraPosition)',
    disposedResult: 'vec4(0.0)',
  },
  {
    name: 'swardCloudShadow',
    type: 'float',
    parameters: 'highp vec3 point',
    result: 'sward_get_cloud_transmittance(point - swardCameraPosition)',
    disposedResult: '1.0',
  },
];

/** Returns the patch that declares the field's functions in each stage that calls them. Without `api`, they are constant. */
export function createFunctionsPatch(api?: HostApi): ShaderPatch {
  return {
    cacheKey: api ? 'field' : 'disposed',
    apply(shader) {
      for (const stage of STAGES) {
        const definitions = FIELD_FUNCTIONS.filter(({ name }) => shader[stage].includes(name)).map(
          ({ name, type, parameters, result, disposedResult }) =>
            `highp ${type} ${name}(${parameters}) { return ${api ? result : disposedResult}; }\n`,
        );
        linkLibrary(shader, stage, api?.library, CAMERA_DECLARATION + definitions.join(''));
      }
      Object.assign(shader.uniforms, api?.createUniforms('sward'));
    },
  };
}
