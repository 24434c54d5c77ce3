// A ball that tramples and a mower. Each moves towards a target on the ground.

import {
  BoxGeometry,
  type BufferGeometry,
  type Camera,
  CylinderGeometry,
  Group,
  IcosahedronGeometry,
  Mesh,
  MeshStandardMaterial,
  Vector3,
} from 'three/webgpu';
import type { Terrain } from '../world/terrain.js';

const BALL_RADIUS_M = 0.55;
const MOWER_SPEED_M_PER_S = 4;

function createPartMesh(geometry: BufferGeometry, color: number): Mesh {
  return Object.assign(new Mesh(geometry, new MeshStandardMaterial({ color, roughness: 0.45, flatShading: true })), {
    castShadow: true,
    receiveShadow: true,
  });
}

/** Returns a mower model that faces +z. */
function createMower(): Group {
  const createWheel = (x: number, z: number) =>
    createPartMesh(new CylinderGeometry(0.13, 0.13, 0.07).rotateZ(Math.PI / 2).translate(x, 0.13, z), 0x202020);
  const createHandleBar = (x: number) =>
    createPartMesh(new BoxGeometry(0.03, 1.1, 0.03).rotateX(-0.7).translate(x, 0.68, -0.75), 0x303030);
  return new Group().add(
    createPartMesh(new BoxGeometry(0.7, 0.18, 0.9).translate(0, 0.2, 0), 0xd03820),
    createPartMesh(new CylinderGeometry(0.16, 0.2, 0.22).translate(0, 0.4, 0.05), 0x303030),
    createPartMesh(new BoxGeometry(0.59, 0.04, 0.04).translate(0, 1.1, -1.1), 0x303030),
    ...[-1, 1].flatMap((side) => [
      createWheel(0.39 * side, 0.32),
      createWheel(0.39 * side, -0.32),
      createHandleBar(0.28 * side),
    ]),
  );
}

export class Vehicles extends Group {
  readonly ball = createPartMesh(new IcosahedronGeometry(BALL_RADIUS_M, 1), 0xf0a020);
  readonly mower = createMower();
  readonly #ballVelocity = new Vector3();

  constructor(private readonly terrain: Terrain) {
    super();
    this.add(this.ball, this.mower);
  }

  moveInFrontOf(camera: Camera): void {
    camera.updateMatrixWorld();
    camera.localToWorld(this.ball.position.set(-1.6, 0, -7));
    camera.localToWorld(this.mower.position.set(-2.4, 0, -5));
    this.#ballVelocity.setScalar(0);
  }

  /** Accelerates the ball towards `target`. Without one, it rolls to a stop. */
  updateBall(target: Vector3 | null, deltaSeconds: number): void {
    const { position } = this.ball;
    if (target)
      this.#ballVelocity.addScaledVector(target.clone().sub(position).setY(0).clampLength(0, 3), 4 * deltaSeconds);
    const displacement = this.#ballVelocity
      .multiplyScalar(Math.exp(-2 * deltaSeconds))
      .clone()
      .multiplyScalar(deltaSeconds);
    position.add(displacement).setY(this.terrain.getGroundHeight(position.x, position.z) + BALL_RADIUS_M);
    this.ball.rotateOnWorldAxis(
      new Vector3(displacement.z, 0, -displacement.x).normalize(),
      displacement.length() / BALL_RADIUS_M,
    );
  }

  /** Drives the mower towards `target`, if there is one. */
  updateMower(target: Vector3 | null, deltaSeconds: number): void {
    const { position, rotation } = this.mower;
    const toTarget = target?.clone().sub(position).setY(0);
    if (toTarget && toTarget.length() > 0.1) {
      position.add(toTarget.clampLength(0, MOWER_SPEED_M_PER_S * deltaSeconds));
      rotation.y = Math.atan2(toTarget.x, toTarget.z);
    }
    position.y = this.terrain.getGroundHeight(position.x, position.z);
  }
}
