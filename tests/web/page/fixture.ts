// The scene and the renderer that the browser tests use.

import type { Grass, GrassOptions } from 'sward/three';
import type { WebGLRenderer, WebGLRenderTarget } from 'three';
import * as THREE from 'three/webgpu';
import { removeDeviceSpies } from './device.js';
import { RgbaImage } from './image.js';
import { createGrassLook } from './looks.js';
import {
  createRenderer,
  createTarget,
  disposeRenderer,
  getGrassClass,
  HEIGHT,
  RENDERER,
  type RendererKind,
  type RendererOptions,
  WIDTH,
} from './renderers.js';

export interface FixtureOptions {
  /** The default is the page's RENDERER. */
  kind?: RendererKind;
  grass?: GrassOptions;
  renderer?: RendererOptions;
  /** The MSAA sample count of the render target. */
  samples?: number;
  /**
   * Set it in a test that calls patchTerrain(), or that compares images exactly across setLook(). Otherwise the
   * fixture sets `turf.amount` to 0, because the turf bake takes half of each frame on a software GPU.
   */
  turf?: boolean;
}

const activeFixtures: RenderFixture[] = [];

/** Creates a fixture. By default the grass is one layer of blades, and no terrain sampling is deferred. */
export async function createFixture(options: FixtureOptions = {}): Promise<RenderFixture> {
  const { kind = RENDERER } = options;
  const renderer = await createRenderer(options.renderer, kind);
  const grass = await getGrassClass(kind).create(renderer, {
    look: createGrassLook('blades'),
    bakeMs: Infinity,
    firstBakeMs: Infinity,
    ...options.grass,
  });
  if (!options.turf) grass.set('turf.amount', 0);
  const fixture = new RenderFixture(kind, renderer, grass, options.samples);
  activeFixtures.push(fixture);
  return fixture;
}

/** Disposes of every fixture and resets the shared device. It runs after each page function. */
export async function disposeFixtures(): Promise<void> {
  const fixtures = activeFixtures.splice(0);
  for (const { grass } of fixtures) grass.dispose();
  for (const { renderer } of fixtures) await disposeRenderer(renderer);
  await removeDeviceSpies();
}

/** Red ground, a blue background, a sun and a sky light. The camera is at (0, 2, 4) and faces the origin. */
export class RenderFixture {
  readonly scene = new THREE.Scene();
  readonly camera = new THREE.PerspectiveCamera(50, WIDTH / HEIGHT, 0.1, 500);
  readonly sun = new THREE.DirectionalLight(0xffffff, 3);
  readonly skyLight = new THREE.HemisphereLight(0xffffff, 0x808080, 0.6);
  readonly ground = new THREE.Mesh<THREE.BufferGeometry, THREE.Material>(
    new THREE.PlaneGeometry(600, 600).rotateX(-Math.PI / 2),
    new THREE.MeshLambertMaterial({ color: 0xc03030 }),
  );
  readonly target: THREE.RenderTarget;
  timeSeconds = 0;

  constructor(
    readonly kind: RendererKind,
    readonly renderer: THREE.WebGPURenderer,
    readonly grass: Grass,
    samples = 0,
  ) {
    this.target = createTarget({ samples, colorSpace: THREE.SRGBColorSpace }, kind);
    this.scene.background = new THREE.Color(0x2040c0);
    this.scene.add(this.sun, this.sun.target, this.skyLight, this.ground, grass);
    this.ground.receiveShadow = true;
    this.sun.position.set(6, 20, 4);
    this.sun.shadow.mapSize.set(256, 256);
    this.sun.shadow.bias = -0.001;
    Object.assign(this.sun.shadow.camera, { left: -8, right: 8, top: 8, bottom: -8, near: 1, far: 50 });
    this.camera.position.set(0, 2, 4);
    this.camera.lookAt(0, 0, 0);
  }

  /** Points the camera straight down at the origin, with +x to the right and -z at the top. */
  setTopDownView(height = 6): this {
    this.camera.position.set(0, height, 0);
    this.camera.rotation.set(-Math.PI / 2, 0, 0);
    return this;
  }

  /** Adds a slab above the camera that shadows x < 0, and moves the sun overhead. */
  addShadowCaster(): THREE.Mesh {
    const slab = new THREE.Mesh(new THREE.BoxGeometry(20, 0.2, 20), new THREE.MeshBasicMaterial());
    slab.position.set(-10, 8, 0);
    slab.castShadow = true;
    this.sun.position.set(0, 20, 0.5);
    this.scene.add(slab);
    return slab;
  }

  /** Waits for an animation frame, which advances three's frame counter, and updates the grass. */
  async update(camera: THREE.Camera = this.camera): Promise<void> {
    await new Promise(requestAnimationFrame);
    this.grass.update(camera, this.timeSeconds);
  }

  render(camera: THREE.Camera = this.camera, target = this.target): void {
    this.renderer.setRenderTarget(target);
    this.renderer.render(this.scene, camera);
  }

  /** Reads an attachment back. Half floats are decoded, and bytes stay in [0, 255]. */
  async readImage(target = this.target, attachment = 0): Promise<RgbaImage> {
    const data = await this.#readPixels(target, attachment);
    const values =
      data instanceof Uint16Array ? Array.from(data, (half) => THREE.DataUtils.fromHalfFloat(half)) : Array.from(data);
    const rows = Array.from({ length: HEIGHT }, (_, y) => values.slice(4 * WIDTH * y, 4 * WIDTH * (y + 1)));
    // WebGL returns the bottom row first.
    return new RgbaImage((this.kind === 'webgpu' ? rows : rows.reverse()).flat(), WIDTH, HEIGHT);
  }

  /** Updates the grass, renders one frame and reads it back. */
  async captureFrame(camera: THREE.Camera = this.camera): Promise<RgbaImage> {
    await this.update(camera);
    this.render(camera);
    return this.readImage();
  }

  #readPixels(target: THREE.RenderTarget, attachment: number): Promise<THREE.TypedArray> {
    if (this.kind !== 'webgl')
      return this.renderer.readRenderTargetPixelsAsync(target, 0, 0, WIDTH, HEIGHT, attachment);
    const data = new (target.texture.type === THREE.HalfFloatType ? Uint16Array : Uint8Array)(4 * WIDTH * HEIGHT);
    const renderer = this.renderer as unknown as WebGLRenderer;
    return renderer.readRenderTargetPixelsAsync(target as WebGLRenderTarget, 0, 0, WIDTH, HEIGHT, data);
  }
}
