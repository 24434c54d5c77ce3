// The editor's camera, with orbit and first-person controls.

import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import { Euler, MathUtils, MOUSE, PerspectiveCamera, TOUCH, Vector3 } from 'three/webgpu';
import { TERRAIN_HALF_SIZE_M, type Terrain } from '../world/terrain.js';

const EYE_HEIGHT_M = 1.65;
const MIN_HEIGHT_M = 0.35;
const WALK_SPEED_M_PER_S = 2.2;
const RUN_SPEED_M_PER_S = 12;
const RADIANS_PER_PIXEL = 0.003;
const MAX_PITCH_RAD = 1.5;
const UP = new Vector3(0, 1, 0);

export type CameraMode = 'orbit' | 'walk';

/** Moves one camera in 'orbit' or 'walk' mode, and keeps it above the terrain and within its bounds. */
export class CameraController {
  readonly camera = new PerspectiveCamera(50, 1, 0.1, 9000);
  readonly #orbit: OrbitControls;
  readonly #pressedKeys = new Set<string>();

  constructor(
    canvas: HTMLElement,
    private readonly terrain: Terrain,
  ) {
    this.#orbit = Object.assign(new OrbitControls(this.camera, canvas), {
      enableDamping: true,
      screenSpacePanning: false,
      minDistance: 0.5,
      maxDistance: TERRAIN_HALF_SIZE_M,
    });
    canvas.addEventListener('pointermove', (event) => {
      if (this.mode === 'walk' && event.buttons) this.#rotateView(event.movementX, event.movementY);
    });
    addEventListener('keydown', (event) => {
      if (!event.ctrlKey && !event.metaKey && !(event.target as Element).matches('input, select, textarea'))
        this.#pressedKeys.add(event.code);
    });
    addEventListener('keyup', (event) => this.#pressedKeys.delete(event.code), { capture: true });
    addEventListener('blur', () => this.#pressedKeys.clear());
  }

  get mode(): CameraMode {
    return this.#orbit.enabled ? 'orbit' : 'walk';
  }

  set mode(mode: CameraMode) {
    if (mode === this.mode) return;
    this.#orbit.enabled = mode === 'orbit';
    this.camera.getWorldDirection(this.#orbit.target).multiplyScalar(8).add(this.camera.position);
  }

  /** Sets whether the primary button and one finger orbit. If not, they are free for a tool, and the others still work. */
  setUsesPrimaryPointer(usesPrimaryPointer: boolean): void {
    this.#orbit.mouseButtons.LEFT = usesPrimaryPointer ? MOUSE.ROTATE : null;
    this.#orbit.touches.ONE = usesPrimaryPointer ? TOUCH.ROTATE : null;
  }

  /** Positions the camera at eye height beside the path, facing along it, or over the center of a model. */
  reset(): void {
    const center = this.terrain.model?.bounds.getCenter(new Vector3());
    const { x, z } = center ?? { x: this.terrain.getPathX(9) - 1.6, z: 9 };
    this.camera.position.set(x, this.terrain.getGroundHeight(x, z) + EYE_HEIGHT_M, z);
    this.#orbit.target.copy(this.camera.position).add(new Vector3(-2.6, -1, -8));
    this.#orbit.update();
  }

  update(deltaSeconds: number): void {
    if (this.mode === 'orbit') this.#orbit.update(deltaSeconds);
    else this.#updateWalk(deltaSeconds);
    const { position } = this.camera;
    for (const point of this.terrain.model ? [] : [position, this.#orbit.target]) {
      point.x = MathUtils.clamp(point.x, -TERRAIN_HALF_SIZE_M, TERRAIN_HALF_SIZE_M);
      point.z = MathUtils.clamp(point.z, -TERRAIN_HALF_SIZE_M, TERRAIN_HALF_SIZE_M);
    }
    const groundHeight = this.terrain.getGroundHeight(position.x, position.z);
    if (this.mode === 'walk') position.y = MathUtils.damp(position.y, groundHeight + EYE_HEIGHT_M, 8, deltaSeconds);
    position.y = Math.max(position.y, groundHeight + MIN_HEIGHT_M);
  }

  #getAngles(): Euler {
    return new Euler().setFromQuaternion(this.camera.quaternion, 'YXZ');
  }

  #rotateView(deltaXPx: number, deltaYPx: number): void {
    const { x, y } = this.#getAngles();
    this.camera.rotation.set(
      MathUtils.clamp(x - deltaYPx * RADIANS_PER_PIXEL, -MAX_PITCH_RAD, MAX_PITCH_RAD),
      y - deltaXPx * RADIANS_PER_PIXEL,
      0,
      'YXZ',
    );
  }

  #updateWalk(deltaSeconds: number): void {
    const getKeyValue = (...codes: string[]) => Number(codes.some((code) => this.#pressedKeys.has(code)));
    const direction = new Vector3(
      getKeyValue('KeyD', 'ArrowRight') - getKeyValue('KeyA', 'ArrowLeft'),
      0,
      getKeyValue('KeyS', 'ArrowDown') - getKeyValue('KeyW', 'ArrowUp'),
    );
    const speed = getKeyValue('ShiftLeft', 'ShiftRight') ? RUN_SPEED_M_PER_S : WALK_SPEED_M_PER_S;
    this.camera.position.addScaledVector(
      direction.normalize().applyAxisAngle(UP, this.#getAngles().y),
      speed * deltaSeconds,
    );
  }
}
