// The previous frame's model-view matrix, for motion vectors.

import { uniform, velocity } from 'three/tsl';
import { Matrix4, type Node } from 'three/webgpu';
import type { FieldTransform } from '../common/transform.js';

const scratchLocalFromModel = new Matrix4();

/**
 * Returns a uniform that transforms the plants' camera-relative vertices to the view space of the previous frame. The
 * product is computed here in double precision, because three would compute it in single precision in the shader.
 */
export function createPreviousViewUniform(transform: FieldTransform): Node {
  /** The field's world matrix in the latest frame that had motion vectors, and in the one before it. */
  let history: { frameId: number; current: Matrix4; previous: Matrix4 } | undefined;
  return uniform(new Matrix4()).onObjectUpdate(({ frameId }, { value }) => {
    if (history?.frameId !== frameId) {
      const current = transform.worldFromLocal.clone();
      history = { frameId, current, previous: history?.current ?? current };
    }
    scratchLocalFromModel.multiplyMatrices(transform.localFromWorld, transform.worldFromCameraRelative);
    return value
      .multiplyMatrices(velocity.previousCameraViewMatrix.value, history.previous)
      .multiply(scratchLocalFromModel);
  });
}
