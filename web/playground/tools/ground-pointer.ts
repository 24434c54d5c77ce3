// Tracks the primary pointer on the canvas, and finds the ground under it.

import { type Camera, Raycaster, Vector2, Vector3 } from 'three/webgpu';
import type { Terrain } from '../world/terrain.js';

const MIN_PICK_DISTANCE_M = 0.3;
const MAX_PICK_DISTANCE_M = 250;
/** The ratio of consecutive distances in the ray march. Bisection then refines the hit. */
const MARCH_RATIO = 1.08;
const BISECTION_COUNT = 8;
/** A touch is a stroke only after this time, because the fingers of a pinch do not land together. */
const TOUCH_DELAY_MS = 90;

export class GroundPointer {
  /** Identifies the current drag. It is undefined if there is none. */
  #dragId: symbol | undefined;
  #dragStartMs = 0;
  #isReleased = false;
  #positionNdc: Vector2 | null = null;

  constructor(
    canvas: HTMLElement,
    private readonly camera: Camera,
    private readonly terrain: Terrain,
  ) {
    const updatePosition = ({ clientX, clientY, isPrimary }: PointerEvent) => {
      const { left, top, width, height } = canvas.getBoundingClientRect();
      if (isPrimary)
        this.#positionNdc = new Vector2((2 * (clientX - left)) / width - 1, 1 - (2 * (clientY - top)) / height);
    };
    canvas.addEventListener('pointerdown', (event) => {
      updatePosition(event);
      this.#dragId = event.isPrimary && event.button === 0 ? Symbol('drag') : undefined;
      this.#dragStartMs = performance.now() + (event.pointerType === 'touch' ? TOUCH_DELAY_MS : 0);
      this.#isReleased = false;
    });
    canvas.addEventListener('pointermove', updatePosition);
    canvas.addEventListener('pointerleave', () => this.#dragId ?? (this.#positionNdc = null));
    addEventListener('pointerup', () => (this.#isReleased = true));
    addEventListener('pointercancel', () => (this.#dragId = undefined));
  }

  /** Returns the identifier of the current drag. A drag that has ended is returned once more, so a short tap counts. */
  pollDrag(): symbol | undefined {
    const dragId = this.#dragId;
    if (this.#isReleased) this.#dragId = undefined;
    return this.#isReleased || performance.now() >= this.#dragStartMs ? dragId : undefined;
  }

  /** Returns the point of the ground under the pointer, or null if there is none. */
  pickGround(): Vector3 | null {
    if (!this.#positionNdc) return null;
    const raycaster = new Raycaster();
    this.camera.updateMatrixWorld();
    raycaster.setFromCamera(this.#positionNdc, this.camera);
    const point = new Vector3();
    const isBelowGround = (distance: number) =>
      raycaster.ray.at(distance, point).y < this.terrain.getGroundHeight(point.x, point.z);
    let far = MIN_PICK_DISTANCE_M;
    while (!isBelowGround(far)) if ((far *= MARCH_RATIO) > MAX_PICK_DISTANCE_M) return null;
    for (let step = 0, near = far / MARCH_RATIO; step < BISECTION_COUNT; step++) {
      const midpoint = (near + far) / 2;
      if (isBelowGround(midpoint)) far = midpoint;
      else near = midpoint;
    }
    return point;
  }
}
