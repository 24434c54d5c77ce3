// The renderer, the scene, the grass and the frame loop.

import { Grass } from 'sward/three';
import { NeutralToneMapping, WebGPURenderer } from 'three/webgpu';
import { type BenchmarkResult, runBenchmark, waitForGpu } from './benchmark.js';
import type { TerrainContent } from './field/field-synchronizer.js';
import { CameraController } from './tools/camera-controller.js';
import { Vehicles } from './tools/vehicles.js';
import { ModelGround } from './world/model-ground.js';
import { World } from './world/world.js';

const MAX_PIXEL_RATIO = 1.5;
const MAX_DELTA_SECONDS = 0.25;

export class Viewport {
  readonly cameraController: CameraController;
  readonly vehicles: Vehicles;
  #modelGround: ModelGround | undefined;
  #seconds = 0;
  #isBenchmarking = false;

  private constructor(
    readonly renderer: WebGPURenderer,
    readonly world: World,
    readonly grass: Grass,
  ) {
    this.cameraController = new CameraController(renderer.domElement, world.terrain);
    this.vehicles = new Vehicles(world.terrain);
    world.add(grass, this.vehicles);
    grass.addTrampler(this.vehicles.ball);
    this.#setGrassEnabled(true);
    this.resetCamera();
  }

  /** Uses WebGPU, or WebGL 2 where there is none. The canvas fills `container`. */
  static async create(container: HTMLElement): Promise<Viewport> {
    const renderer = new WebGPURenderer({ antialias: true });
    renderer.toneMapping = NeutralToneMapping;
    renderer.shadowMap.enabled = true;
    container.prepend(renderer.domElement);
    const world = new World();
    const grass = await Grass.create(renderer, {
      heightAt: world.terrain.heightAt,
      maskAt: world.terrain.maskAt,
      quality: matchMedia('(pointer: coarse)').matches ? 'low' : 'high',
      bakeMs: 4,
      firstBakeMs: 2000,
    });
    const viewport = new Viewport(renderer, world, grass);
    new ResizeObserver(() => viewport.#resize(container)).observe(container);
    viewport.#resize(container);
    return viewport;
  }

  get backendName(): string {
    return 'isWebGPUBackend' in this.renderer.backend ? 'WebGPU' : 'WebGL 2';
  }

  async start(beforeFrame: (deltaSeconds: number) => void, afterFrame: () => void): Promise<void> {
    await this.renderer.setAnimationLoop((milliseconds) => {
      if (this.#isBenchmarking) return;
      const deltaSeconds = Math.min(milliseconds / 1000 - this.#seconds, MAX_DELTA_SECONDS);
      this.#seconds = milliseconds / 1000;
      this.cameraController.update(deltaSeconds);
      beforeFrame(deltaSeconds);
      this.#renderFrame();
      afterFrame();
    });
  }

  resetCamera(): void {
    this.cameraController.reset();
    this.vehicles.moveInFrontOf(this.cameraController.camera);
  }

  /** Replaces the source of heights. If the grass rejects a model, nothing changes. */
  readonly setTerrain = (content: TerrainContent): void => {
    const { grass, world } = this;
    const modelGround = content?.kind === 'ground' ? new ModelGround(content.object, grass) : undefined;
    grass.updateTerrain(modelGround ? { mesh: modelGround } : { heightAt: world.terrain.heightAt });
    this.#setGrassEnabled(false);
    this.#modelGround = modelGround;
    world.setModel(modelGround);
    world.terrain.heightmap = content?.kind === 'heightmap' ? content.heightmap : null;
    this.#setGrassEnabled(true);
    this.rebuildTerrain();
  };

  /** Call it after changing `world.terrain`. */
  rebuildTerrain(): void {
    this.world.rebuild();
    this.grass.refreshTerrain();
    this.resetCamera();
  }

  /** Pauses the frame loop, and measures the current view. */
  async runBenchmark(): Promise<BenchmarkResult> {
    this.#isBenchmarking = true;
    try {
      return await runBenchmark({
        renderFrame: () => {
          // Without this, three would render the shadow map only once for each batch.
          this.renderer.updateFrame();
          this.#renderFrame();
        },
        setGrassEnabled: (isEnabled) => this.#setGrassEnabled(isEnabled),
        waitForGpu: () => waitForGpu(this.renderer),
      });
    } finally {
      this.#isBenchmarking = false;
    }
  }

  /** Shows or hides the plants, and adds or removes the turf. */
  #setGrassEnabled(isEnabled: boolean): void {
    this.grass.visible = isEnabled;
    for (const material of this.#modelGround?.materials ?? [this.world.ground.material]) {
      if (isEnabled) this.grass.patchTerrain(material);
      else this.grass.unpatchTerrain(material);
    }
  }

  #renderFrame(): void {
    const { grass, world } = this;
    const { camera } = this.cameraController;
    world.sky.update(camera.position, this.#seconds);
    world.ground.snow.value = grass.get('season.winter');
    if (grass.visible) grass.update(camera, this.#seconds);
    this.renderer.render(world, camera);
  }

  #resize({ clientWidth, clientHeight }: HTMLElement): void {
    const { camera } = this.cameraController;
    if (clientWidth === 0 || clientHeight === 0) return;
    this.renderer.setPixelRatio(Math.min(devicePixelRatio, MAX_PIXEL_RATIO));
    this.renderer.setSize(clientWidth, clientHeight, false);
    camera.aspect = clientWidth / clientHeight;
    camera.updateProjectionMatrix();
  }
}
