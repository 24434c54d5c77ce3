// Maps three's cameras to the core's views.

import { type ArrayCamera, Camera, Vector2, Vector3, Vector4 } from 'three';
import type { Backend } from '../../backend/backend.js';
import { SWARD_VIEW_COLOUR, SWARD_VIEW_SHADOW, type SwardCamera, type SwardDraw } from '../../generated/abi.js';

/** The methods that all of three's renderers have. */
interface ViewportSource {
  getDrawingBufferSize(target: Vector2): Vector2;
  getViewport(target: Vector4): Vector4;
  getPixelRatio(): number;
  getRenderTarget(): { viewport: Vector4 } | null;
}

/** The state of a render in progress, which each renderer reports differently. */
export interface RenderState {
  /** Returns the number of renders that enclose the current one. */
  getNestingDepth(): number;
  /** Returns whether instances need their motion data, which also holds the random value for hooks. */
  needsMotionData(isShadowPass: boolean): boolean;
}

export interface PreparedView {
  index: number;
  /** The draws of each object. */
  objects: SwardDraw[][];
}

interface View extends PreparedView {
  hasMotion: boolean;
  /** The cameras that the view was last prepared with. */
  cameras: SwardCamera[];
}

/** Without compute: the number of color views, and of shadow views. Further cameras reuse them. */
const MAX_VIEWS_PER_KIND = 4;

const scratchViewport = new Vector4();
const scratchSize = new Vector2();

/** Returns the cameras of an ArrayCamera, or else `camera` alone. */
function getSubCameras(camera: Camera): Camera[] {
  const { cameras } = camera as Partial<ArrayCamera>;
  return cameras?.length ? cameras : [camera];
}

function describeCamera(
  { matrixWorld, matrixWorldInverse, projectionMatrix }: Camera,
  heightPixels: number,
): SwardCamera {
  return {
    position: new Vector3().setFromMatrixPosition(matrixWorld),
    view_from_world: matrixWorldInverse.elements.slice(),
    clip_from_view: projectionMatrix.elements.slice(),
    height_px: Math.max(Math.round(heightPixels), 1),
  };
}

function areCamerasEqual(a: SwardCamera, b: SwardCamera): boolean {
  return (
    a.height_px === b.height_px &&
    a.position.x === b.position.x &&
    a.position.y === b.position.y &&
    a.position.z === b.position.z &&
    a.view_from_world.every((element, index) => element === b.view_from_world[index]) &&
    a.clip_from_view.every((element, index) => element === b.clip_from_view[index])
  );
}

/**
 * Assigns a view of the core to each camera that draws the grass.
 *
 * On WebGPU, three submits each render when it ends, which frees its view. Consecutive renders therefore share one view,
 * and only a nested render, such as a mirror's, needs another. Nothing is rendered inside a shadow pass, so all of those
 * share one. On WebGL, a view's instance counts come from its earlier frames, so the cameras of a frame take a view each.
 */
export class Views {
  readonly #colorViews: (View | undefined)[] = [];
  readonly #shadowViews: (View | undefined)[] = [];
  #reuseCount = 0;
  #mainCamera = new Camera();
  /** The largest ratio of the main camera's rendered height to the canvas height since the last update; 0 if not drawn. */
  #drawnResolutionScale = 0;
  /** The ratio that the last update used; 0 if unknown. */
  #resolutionScale = 0;

  constructor(
    private readonly renderer: ViewportSource,
    private readonly renderState: RenderState,
    private readonly backend: Backend,
  ) {}

  /** The camera of the last update. */
  get mainCamera(): Camera {
    return this.#mainCamera;
  }

  /** Starts an update for `camera`. Returns the camera that LOD follows (the first of an ArrayCamera) and its description. */
  setMainCamera(camera: Camera): { lodCamera: Camera; description: SwardCamera } {
    camera.updateWorldMatrix(true, false);
    // An update precedes its render, so only the previous frame reveals post-processing at another resolution.
    this.#resolutionScale = camera === this.#mainCamera ? this.#drawnResolutionScale || this.#resolutionScale : 0;
    this.#drawnResolutionScale = 0;
    this.#mainCamera = camera;
    const [lodCamera] = getSubCameras(camera);
    const heightPixels = this.#resolutionScale * this.#getCanvasHeight() || this.#getViewportHeight(lodCamera);
    return { lodCamera, description: describeCamera(lodCamera, heightPixels) };
  }

  /** Returns the draws of each object as of the last update. Only the members that all views share are meaningful. */
  listObjects(): SwardDraw[][] {
    return this.backend.getDraws(0);
  }

  /** Generates the instances that `camera` sees, unless a view already holds them. */
  prepareView(camera: Camera, isShadowPass: boolean): PreparedView {
    // Resolution affects the instances of shadow views only.
    const cameras = getSubCameras(camera).map((subCamera) =>
      describeCamera(subCamera, isShadowPass ? this.#getViewportHeight(subCamera) : 1),
    );
    const views = isShadowPass ? this.#shadowViews : this.#colorViews;
    const slot = this.backend.hasCompute ? this.#getNestingSlot(isShadowPass) : this.#getCameraSlot(views, cameras);
    const needsMotion = this.renderState.needsMotionData(isShadowPass);
    let view = views[slot];
    if (!view || (needsMotion && !view.hasMotion)) {
      if (view) this.backend.closeView(view.index);
      view = views[slot] = this.#openView(isShadowPass ? SWARD_VIEW_SHADOW : SWARD_VIEW_COLOUR, needsMotion);
    }
    if (!this.#isUpToDate(view, cameras)) {
      this.backend.prepareView(view.index, cameras);
      view.cameras = cameras;
      view.objects = this.backend.getDraws(view.index);
    }
    return view;
  }

  /** Records the resolution at which the current render draws `camera`, if it is the main camera. */
  recordResolution(camera: Camera): void {
    if (camera !== this.#mainCamera) return;
    const scale = this.#getViewportHeight(getSubCameras(camera)[0]) / this.#getCanvasHeight();
    this.#drawnResolutionScale = Math.max(this.#drawnResolutionScale, scale);
  }

  #getNestingSlot(isShadowPass: boolean): number {
    return isShadowPass ? 0 : this.renderState.getNestingDepth();
  }

  /** Cameras that are drawn in the same order in each frame keep their slots. */
  #getCameraSlot(views: readonly (View | undefined)[], cameras: readonly SwardCamera[]): number {
    const preparedSlot = views.findIndex((view) => view && this.#isUpToDate(view, cameras));
    if (preparedSlot >= 0) return preparedSlot;
    for (let slot = 0; slot < MAX_VIEWS_PER_KIND; slot++) {
      const view = views[slot];
      if (!view || !this.backend.isViewPrepared(view.index)) return slot;
    }
    // The first slot is usually the main camera's, which has the most instances.
    return 1 + (this.#reuseCount++ % (MAX_VIEWS_PER_KIND - 1));
  }

  #isUpToDate(view: View, cameras: readonly SwardCamera[]): boolean {
    return (
      this.backend.isViewPrepared(view.index) &&
      view.cameras.length === cameras.length &&
      view.cameras.every((previous, index) => areCamerasEqual(previous, cameras[index]))
    );
  }

  #openView(kind: number, hasMotion: boolean): View {
    return { index: this.backend.openView(kind, hasMotion), hasMotion, cameras: [], objects: [] };
  }

  #getCanvasHeight(): number {
    return this.renderer.getDrawingBufferSize(scratchSize).y;
  }

  /** Returns the height in device pixels that `camera` is rendered at. */
  #getViewportHeight(camera: Camera): number {
    const target = this.renderer.getRenderTarget();
    const { height } = camera.viewport ?? target?.viewport ?? this.renderer.getViewport(scratchViewport);
    return target ? height : height * this.renderer.getPixelRatio();
  }
}
