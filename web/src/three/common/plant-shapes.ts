// The kinds of geometry that the core's draw programs have.

import { CustomBlending, type Material, MaxEquation, NormalBlending, OneFactor, ZeroFactor } from 'three';
import { assertDefined } from '../../field/validation.js';

export interface PlantShape {
  /** Names the library's functions for its vertices. */
  readonly geometry: 'blade' | 'card' | 'prop';
  /** Whether fragments sample `sward_atlas`. */
  readonly isAlphaTested: boolean;
  /** Whether the layer's mesh may have materials of the user's. */
  readonly acceptsPropMaterials: boolean;
}

const SHAPE_BY_VARIANT: Partial<Record<string, PlantShape>> = {
  blade: { geometry: 'blade', isAlphaTested: false, acceptsPropMaterials: false },
  card: { geometry: 'card', isAlphaTested: true, acceptsPropMaterials: false },
  prop: { geometry: 'prop', isAlphaTested: false, acceptsPropMaterials: true },
  textured_prop: {
    geometry: 'prop',
    isAlphaTested: true,
    acceptsPropMaterials: false,
  },
};

/** `variant` is that of a draw program. */
export function getPlantShape(variant: string): PlantShape {
  return assertDefined(SHAPE_BY_VARIANT[variant], `the shape of ${variant}`);
}

/** Returns the call that computes a SwardVertex. Its arguments are shader expressions of type uint. */
export function formatVertexCall({ geometry }: PlantShape, vertexIndex: string, instanceIndex: string): string {
  return `sward_get_${geometry}_vertex(SwardVertexInput(${vertexIndex}, ${instanceIndex}))`;
}

/** Returns the GLSL that ends the vertex stage for an instance beyond the real count. WebGL draws only an upper bound. */
export function formatSurplusExit({ geometry }: PlantShape): string {
  const address = `sward_get_${geometry}_address(sward_instances, uint(gl_VertexID), uint(gl_InstanceID))`;
  return `if (sward_is_surplus(${address})) { gl_Position = vec4(0.0, 0.0, 2.0, 1.0); return; }`;
}

/** Sets alpha-to-coverage, with a blend state that does not lower the target's alpha to the coverage. */
export function setAlphaToCoverage(material: Material, isEnabled: boolean): void {
  if (material.alphaToCoverage === isEnabled) return;
  material.alphaToCoverage = isEnabled;
  material.blending = isEnabled ? CustomBlending : NormalBlending;
  material.blendSrc = OneFactor;
  material.blendDst = ZeroFactor;
  material.blendEquationAlpha = MaxEquation;
  material.needsUpdate = true;
}
