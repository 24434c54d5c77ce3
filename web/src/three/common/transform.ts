// The transform between the field's local space and three's world space.

import { Matrix4, type Object3D, Vector3 } from 'three';
import { SwardSpace } from '../../generated/abi.js';
import type { Core } from '../../wasm/module.js';
import { isOnPlaneFacingZ } from './parent-plane.js';

/** A position in world space, such as a Vector3. `y` defaults to that of the grass's origin. */
export interface Place {
  x: number;
  y?: number;
  z: number;
}

/** Axis scales whose ratio is within this of 1 count as equal. */
const UNIFORM_SCALE_TOLERANCE = 1e-5;

/** Rotates y to z. */
const Z_UP_FROM_Y_UP = new Matrix4(1, 0, 0, 0, 0, 0, -1, 0, 0, 1, 0, 0, 0, 0, 0, 1);

const scratchMatrix = new Matrix4();

/** Divides `matrix` by the stretch that it returns, which leaves every axis with the scale that was nearest to 1. */
function extractStretch(matrix: Matrix4): Vector3 {
  const scales = new Vector3().setFromMatrixScale(matrix).toArray();
  const uniformScale = scales.reduce((a, b) => (Math.abs(Math.log(a)) <= Math.abs(Math.log(b)) ? a : b));
  const ratios = scales.map((scale) => scale / uniformScale);
  const stretch = new Vector3(...ratios.map((ratio) => (Math.abs(ratio - 1) > UNIFORM_SCALE_TOLERANCE ? ratio : 1)));
  matrix.scale(new Vector3(1, 1, 1).divide(stretch));
  return stretch;
}

export class FieldTransform {
  /** The object's world matrix as the core last accepted it, without `stretch`. */
  readonly worldFromLocal = new Matrix4();
  readonly localFromWorld = new Matrix4();
  /** The world position of the main camera at the last update. */
  readonly cameraPosition = new Vector3();
  /** The model matrix of the plants, whose vertices are relative to `cameraPosition` to preserve precision. */
  readonly worldFromCameraRelative = new Matrix4();
  /** The non-uniform part of the object's scale. It stretches the terrain, but not the plants. */
  readonly stretch = new Vector3(1, 1, 1);
  /** Counts the changes of `stretch` and of the up axis, after which the terrain must be read again. */
  layoutVersion = 0;
  #isZUp = false;
  readonly #acceptedMatrix = new Matrix4();

  constructor(
    private readonly core: Core,
    readonly object: Object3D,
  ) {}

  /** The world height of the local origin. */
  get originY(): number {
    return this.worldFromLocal.elements[13];
  }

  /** Whether the object has a parent, and neither it nor an ancestor is invisible. */
  get isVisible(): boolean {
    let { object } = this;
    while (object.visible && object.parent) object = object.parent;
    return object.visible && object !== this.object;
  }

  /** Sends the object's world matrix to the core. If the core rejects it, the previous one stays and the error is returned. */
  synchronize(): Error | undefined {
    const { core, object } = this;
    object.updateWorldMatrix(true, false);
    const isZUp = isOnPlaneFacingZ(object);
    if (isZUp === this.#isZUp && object.matrixWorld.equals(this.#acceptedMatrix)) return undefined;
    const matrix = scratchMatrix.copy(object.matrixWorld);
    if (isZUp) matrix.multiply(Z_UP_FROM_Y_UP);
    const stretch = extractStretch(matrix);
    const [xAxis, yAxis, zAxis, origin] = [0, 1, 2, 3].map((column) =>
      new Vector3().setFromMatrixColumn(matrix, column),
    );
    const space = { origin, axes: [xAxis, yAxis, zAxis], left_handed: false };
    const result = core.heap.withArena((arena) =>
      core.api.sward_set_space(core.field, arena.copyStruct(SwardSpace, space)),
    );
    if (result !== 0) return core.getLastError();
    if (isZUp !== this.#isZUp || stretch.distanceTo(this.stretch) > UNIFORM_SCALE_TOLERANCE * stretch.length()) {
      this.stretch.copy(stretch);
      this.#isZUp = isZUp;
      this.layoutVersion++;
    }
    this.#acceptedMatrix.copy(object.matrixWorld);
    this.worldFromLocal.copy(matrix);
    this.localFromWorld.copy(matrix).invert();
    return undefined;
  }

  /** Call this after each update, with the camera that the core was given. */
  setMainCamera(camera: Object3D): void {
    this.cameraPosition.setFromMatrixPosition(camera.matrixWorld);
    this.worldFromCameraRelative.copy(this.worldFromLocal).setPosition(this.cameraPosition);
  }

  /** Returns a new vector in world space, with the default `y` applied. */
  resolvePosition({ x, y = this.originY, z }: Place): Vector3 {
    // The constructor would replace a missing x or z with 0, which would hide the mistake from the core's validation.
    return new Vector3().set(x, y, z);
  }
}
