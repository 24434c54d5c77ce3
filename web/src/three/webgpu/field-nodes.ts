// Nodes that sample a field's wind, trampling and turf from the user's materials.

import { float, positionLocal, uniform, varying, vec4 } from 'three/tsl';
import { Matrix4, type Node, type Vector3 } from 'three/webgpu';
import type { Backend } from '../../backend/backend.js';
import { assertDefined } from '../../field/validation.js';
import { SWARD_BIND_GROUP_HOST_API } from '../../generated/abi.js';
import type { FieldTransform } from '../common/transform.js';
import { BindGroupNodes, type ExternalTextures } from './resource-nodes.js';
import { shaderExpression } from './shader-snippet.js';

const BIND_GROUPS = [SWARD_BIND_GROUP_HOST_API];

/** The values of a surface's vertices. `uv` is in the surface's maps. */
export type SurfaceNodes = Record<'density' | 'uv' | 'splat' | 'winter', Node>;

export class FieldNodes {
  /** 1 while the field is visible, and otherwise 0. */
  readonly visibility: Node<'float'>;
  readonly #group: BindGroupNodes;
  readonly #cameraPosition: Vector3;
  /** The drawn object's world matrix minus the camera position, subtracted here in double precision. */
  readonly #cameraRelativeFromModel = uniform(new Matrix4()).onObjectUpdate(({ object }, { value }) => {
    const { elements } = value.copy(assertDefined(object, 'the drawn object').matrixWorld);
    const { x, y, z } = this.#cameraPosition;
    return value.setPosition(elements[12] - x, elements[13] - y, elements[14] - z);
  });

  constructor(backend: Backend, transform: FieldTransform) {
    this.#cameraPosition = transform.cameraPosition;
    // A material may keep the node after `dispose`, and the transform would retain the core.
    const transformReference = new WeakRef(transform);
    this.visibility = uniform(1).onObjectUpdate(() => Number(transformReference.deref()?.isVisible ?? false));
    this.#group = new BindGroupNodes(backend, BIND_GROUPS, false);
  }

  /** Points every node at the field's current resources. */
  bind(textures: ExternalTextures): void {
    this.#group.bind(textures, BIND_GROUPS);
  }

  /** Releases the GPU resources until the next `bind`. */
  unbind(): void {
    this.#group.unbind();
  }

  /** See `Grass.wind`. */
  createWindNode(worldPosition: Node<'vec3'>, phase: Node<'float'> | number): Node<'vec3'> {
    const position = worldPosition.sub(uniform(this.#cameraPosition));
    const phaseNode = typeof phase === 'number' ? float(phase) : phase;
    return shaderExpression('vec3', this.#group.scope)`sward_wind(${position}, ${phaseNode})`;
  }

  /** See `Grass.trample`. */
  createTrampleNode(worldPosition: Node<'vec3'>): Node<'vec4'> {
    const position = worldPosition.sub(uniform(this.#cameraPosition));
    return shaderExpression('vec4', this.#group.scope)`sward_trample(${position})`;
  }

  /** See `Grass.cloudShadow`. */
  createCloudShadowNode(worldPosition: Node<'vec3'>): Node<'float'> {
    const position = worldPosition.sub(uniform(this.#cameraPosition));
    return shaderExpression('float', this.#group.scope)`sward_get_cloud_transmittance(${position})`;
  }

  /** Returns a varying with the drawn object's position relative to the main camera, in world axes. */
  createCameraRelativePosition(): Node<'vec3'> {
    return varying(this.#cameraRelativeFromModel.mul(vec4(positionLocal, 1)).xyz);
  }

  /** Returns the SwardTurf at a camera-relative `position`. */
  createTurfNode(
    position: Node,
    worldNormal: Node,
    groundAlbedo: Node,
    { density, uv, splat, winter }: SurfaceNodes,
  ): Node {
    const turf = shaderExpression('SwardTurf', this.#group.scope);
    return turf`sward_turf_on_painted(${position}, ${worldNormal}, ${groundAlbedo}, ${density}, ${uv}, ${splat}, ${winter})`;
  }
}
