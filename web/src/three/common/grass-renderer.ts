// The interface between the backend-neutral Grass object and the code for one of three's renderers.

import type { Material, Object3D, Vector2 } from 'three';
import type { Backend } from '../../backend/backend.js';
import type { SurfaceAttributes } from './terrain/surface-maps.js';
import type { FieldTransform } from './transform.js';
import type { Views } from './views.js';

/** The state of a field that drawing depends on. */
export interface FieldContext {
  /** The parent of the layers' meshes, which take their `layers`, `renderOrder` and shadow flags from it. */
  readonly object: Object3D;
  readonly transform: FieldTransform;
  /** The seconds of the last update in x, and of the one before it in y. */
  readonly times: Vector2;
  /** Returns the user's materials for a prop layer, or undefined if it uses plant shading. */
  getPropMaterials(layerIndex: number): Material[] | undefined;
}

/** Draws a field with one of three's renderers. */
export interface GrassRenderer {
  readonly backend: Backend;
  readonly views: Views;
  /** Synchronizes meshes and materials with the core, after the backend's update. */
  synchronize(surfaceAttributes?: SurfaceAttributes): void;
  /** Returns and clears the error that stopped a camera from being drawn, if there was one. */
  takeDrawError(): Error | undefined;
  patchMaterial(material: Material): void;
  unpatchMaterial(material: Material): void;
  /** Restores patched materials, removes the meshes and frees all GPU resources. */
  dispose(): void;
}
