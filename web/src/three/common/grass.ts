// The public Grass object, apart from what depends on the renderer.

import { type Camera, type Material, Object3D, Vector2, Vector3 } from 'three';
import type { Area } from '../../field/area.js';
import { type Atlas, Atlases, type AtlasSource } from '../../field/atlases.js';
import { setCloudMap } from '../../field/clouds.js';
import { type Hole, setHoles } from '../../field/holes.js';
import type { Picture } from '../../field/images.js';
import { Looks } from '../../field/look.js';
import { type Parameter, readPresetNames } from '../../field/parameters.js';
import { type GrassAt, listProps, type Prop, queryGrass, queryGrassAtPoint } from '../../field/queries.js';
import { type Counts, decodeCounts, decodePlants, type Plant } from '../../field/readback.js';
import { readStats, type Stats } from '../../field/stats.js';
import { checkOptionNames, formatValue } from '../../field/validation.js';
import { WarningLogger } from '../../field/warnings.js';
import { SwardFrame, SwardPoint } from '../../generated/abi.js';
import type { Layer, Look, Path, Preset, StoredValue, Value } from '../../generated/look.js';
import type { Core } from '../../wasm/module.js';
import { convertLookColors, convertParameterValue } from './colors.js';
import { Edits, type QueryRunner } from './edits.js';
import { addExclusions, type Exclusion, removeExclusions } from './exclusions.js';
import type { FieldContext, GrassRenderer } from './grass-renderer.js';
import { type FieldSettings, type GrassOptions, type LookSource, type Quality, resolveQuality } from './options.js';
import { type MeshOptions, PropMeshes } from './prop-meshes.js';
import type { GroundShape, ShapeOptions } from './shapes.js';
import { SunTracker } from './sun.js';
import { TERRAIN_OPTION_NAMES, type TerrainChanges, type TerrainOptions } from './terrain/options.js';
import { stretchArea } from './terrain/stretch.js';
import { Terrain } from './terrain/terrain.js';
import { type Marking, setMarkings } from './markings.js';
import { setWindSources, type WindSource } from './wind-sources.js';
import { Tramplers, type TramplerShape } from './tramplers.js';
import { FieldTransform, type Place } from './transform.js';

interface Subsystems<Renderer> {
  core: Core;
  renderer: Renderer;
  transform: FieldTransform;
  looks: Looks;
  atlases: Atlases;
  propMeshes: PropMeshes;
  tramplers: Tramplers;
  sun: SunTracker;
  terrain: Terrain;
}

/** Grass is drawn before ordinary objects, so that the depth test rejects the ground pixels that it hides. */
const DEFAULT_RENDER_ORDER = -0.5;

/** The part of `Grass` that is the same on every renderer. */
export abstract class GrassBase<Renderer extends GrassRenderer> extends Object3D {
  /** The milliseconds that an update may spend in the terrain functions. */
  bakeMs: number;
  readonly #firstBakeMs: number;
  /** Null after `dispose`, so that a remaining reference to this object retains no wasm memory. */
  #subsystems: Subsystems<Renderer> | null;
  readonly #warningLogger = new WarningLogger();
  readonly #times = new Vector2();
  #quality = 0;
  #isSamplingTerrain = false;

  readonly #runQuery: QueryRunner = (query) => {
    const { core, transform, terrain } = this.#synchronizeTransform();
    return terrain.sampler.runQuery(() => this.#runWithReentryGuard(() => query({ core, transform })));
  };

  /** Persistent cuts, bare patches, planting and tints. */
  readonly edits = new Edits(this.#runQuery);

  protected constructor(core: Core, settings: FieldSettings, createRenderer: (context: FieldContext) => Renderer) {
    super();
    this.name = 'Grass';
    this.castShadow = this.receiveShadow = true;
    this.renderOrder = DEFAULT_RENDER_ORDER;
    this.bakeMs = settings.bakeMs;
    this.#firstBakeMs = settings.firstBakeMs;
    // Only patched materials sample the turf.
    core.api.sward_enable_turf_bake(core.field, 0);

    const transform = new FieldTransform(core, this);
    const looks = new Looks(core);
    const propMeshes = new PropMeshes(core);
    const getPropMaterials = (layerIndex: number) =>
      propMeshes.getMaterials(looks.get(`layers.${layerIndex}.mesh.name`) as string);
    this.#subsystems = {
      core,
      transform,
      looks,
      propMeshes,
      atlases: new Atlases(core),
      tramplers: new Tramplers(core, transform.localFromWorld),
      sun: new SunTracker(core),
      terrain: new Terrain(core, transform),
      renderer: createRenderer({ object: this, transform, times: this.#times, getPropMaterials }),
    };
  }

  /** The rows of the parameter table. */
  get parameters(): readonly Parameter[] {
    return this.#getSubsystems().looks.parameters;
  }

  /** The names of the built-in looks. The first is the default. */
  get presets(): Preset[] {
    return readPresetNames(this.#getSubsystems().core) as Preset[];
  }

  /** The level of detail, from 0 to 3. Small changes cause no popping, so it can be driven by the frame time. */
  get quality(): number {
    return this.#quality;
  }

  set quality(quality: Quality) {
    const { core } = this.#getSubsystems();
    const level = resolveQuality(quality);
    core.checkResult(core.api.sward_set_quality(core.field, level));
    this.#quality = level;
  }

  get stats(): Stats {
    const { core, terrain } = this.#getSubsystems();
    return readStats(core, terrain.sampler);
  }

  /**
   * Advances the field to the time `seconds`, and applies every pending change. Call it once a frame, before rendering.
   * LOD follows `camera` in every view, so that shadows and mirrors show the same plants.
   *
   * It throws an exception from a terrain function, an error from drawing the previous frame, or an error for an invalid
   * trampler or world matrix. The field stays usable afterwards.
   */
  update(camera: Camera, seconds = performance.now() / 1000): void {
    const { renderer, transform, tramplers, sun, terrain } = this.#getSubsystems();
    if (!(camera as Partial<Camera> | undefined)?.isCamera)
      throw new TypeError(`Sward: update takes a camera as its first argument, not ${formatValue(camera)}`);
    const transformError = transform.synchronize();
    terrain.synchronizeLayout();
    const tramplerError = tramplers.synchronize();
    sun.synchronize(this);
    const { lodCamera, description } = renderer.views.setMainCamera(camera);
    const isFirstUpdate = terrain.awaitsFirstUpdate;

    const laterBudgetMs = terrain.detectCameraJump(lodCamera) ? Math.max(this.#firstBakeMs, this.bakeMs) : this.bakeMs;
    terrain.sampler.startBudget(isFirstUpdate ? this.#firstBakeMs : laterBudgetMs);
    this.#runWithReentryGuard(() => renderer.backend.update({ eye: description, seconds }));
    terrain.awaitsFirstUpdate = false;
    this.#warningLogger.log(this.#getSubsystems().core);
    transform.setMainCamera(lodCamera);
    this.#times.set(seconds, isFirstUpdate ? seconds : this.#times.x);
    renderer.synchronize(terrain.surfaceAttributes);

    // The core rejects a draw between replacing a surface and the next update, which is not the user's mistake.
    const drawError = renderer.takeDrawError();
    const error = transformError ?? (isFirstUpdate ? undefined : drawError) ?? tramplerError;
    terrain.sampler.rethrowException();
    if (error) throw error;
  }

  /** Replaces the look. A parameter that `look` omits takes its default, and omitted `layers` are the default look's. */
  setLook(look: LookSource): void {
    this.#getSubsystems().looks.load(convertLookColors(this.parameters, look));
  }

  /** Returns every parameter, structured as in a look file. */
  getLook(): Required<Look> {
    return this.#getSubsystems().looks.save() as Required<Look>;
  }

  /** Sets one parameter. A path selects a layer by its index or its name, as in `layers.grass.height`, or all with `*`. */
  set<P extends Path>(path: P, value: Value<P>): this {
    this.#getSubsystems().looks.set(path, convertParameterValue(this.parameters, path, value));
    return this;
  }

  get<P extends Path>(path: P): StoredValue<P> {
    const value = this.#getSubsystems().looks.get(path);
    if (value === undefined) throw new Error(`Sward: get: the look has no parameter "${path}"`);
    return value as StoredValue<P>;
  }

  /** Appends a layer, which is written as in a look file, and returns its index. Its `name`, if any, must be unused. */
  addLayer(layer: Layer): number {
    const { looks } = this.#getSubsystems();
    const name = (layer as Layer | undefined)?.name;
    if (name !== undefined && looks.getLayerNames().includes(name))
      throw new Error(`Sward: addLayer: the look already has a layer with the name ${formatValue(name)}`);
    const look = this.getLook();
    this.setLook({ ...look, layers: [...look.layers, layer] });
    return look.layers.length;
  }

  /** Returns the index of the layer called `name`. It throws unless there is exactly one. */
  getLayerIndex(name: string): number {
    return this.#getSubsystems().looks.getLayerIndex('getLayerIndex', name);
  }

  /** Removes the layer of that index or name. The indices of later layers decrease by one. */
  removeLayer(layer: number | string): void {
    const { looks } = this.#getSubsystems();
    looks.removeLayer(typeof layer === 'string' ? looks.getLayerIndex('removeLayer', layer) : layer);
  }

  /** Builds or loads an atlas, which layers select by their `atlas.name`. It replaces any atlas of that name. */
  setAtlas(name: string, source: AtlasSource): Atlas {
    return this.#getSubsystems().atlases.set(name, source);
  }

  /**
   * Copies a mesh or a hierarchy of meshes, which prop layers select by their `mesh.name`. It replaces any mesh of that
   * name. The geometry is read in world space, and scaled to the layer's height.
   */
  setMesh(name: string, object: Object3D, options?: MeshOptions): void {
    this.#getSubsystems().propMeshes.set(name, object, options);
  }

  /** Frees an atlas from `setAtlas`. It throws if the look uses it, unless a built-in atlas has the same name. */
  removeAtlas(name: string): void {
    this.#getSubsystems().atlases.remove(name);
  }

  /** Frees a mesh from `setMesh`. It throws if the look uses it, unless a built-in mesh has the same name. */
  removeMesh(name: string): void {
    this.#getSubsystems().propMeshes.remove(name);
  }

  /** Makes `object` flatten the grass at its position in each update. The default shape is a sphere as large as its meshes. */
  addTrampler(object: Object3D, shape?: TramplerShape): void {
    this.#synchronizeTransform().tramplers.add(object, shape);
  }

  removeTrampler(object: Object3D): void {
    this.#getSubsystems().tramplers.remove(object);
  }

  /** Flattens a circle once, at the next update. `radius` is in meters. */
  stamp(position: Place, radius: number): void {
    const { core, transform } = this.#synchronizeTransform();
    core.heap.withArena((arena) => {
      const center = arena.copyStruct(SwardPoint, transform.resolvePosition(position));
      core.checkResult(core.api.sward_stamp(core.field, center, radius));
    });
  }

  /**
   * Returns the grass at a local x and z, or at a world position, as of the last update. It does not wait for the GPU.
   * On a surface, the position's `y` selects a floor. Without one, the result is that of the top floor.
   */
  grassAt(...location: [x: number, z: number] | [position: Place]): GrassAt {
    return this.#runQuery(({ core, transform }) => {
      const [position, { stretch }] = [location[0], transform];
      let grass: GrassAt;
      if (typeof position !== 'object') {
        grass = queryGrass(core, position * stretch.x, (location[1] as number) * stretch.z);
      } else if (position.y === undefined) {
        const { x, z } = transform.resolvePosition(position).applyMatrix4(transform.localFromWorld);
        grass = queryGrass(core, x, z);
      } else {
        grass = queryGrassAtPoint(core, transform.resolvePosition(position));
      }
      grass.ground /= stretch.y;
      return grass;
    });
  }

  /** Returns the props rooted in `area`, for colliders. `layers` holds indices or names; the default is every layer. */
  listProps(area: Area, layers?: readonly (number | string)[]): Prop[] {
    const { looks } = this.#getSubsystems();
    const indices = layers?.map((layer) =>
      typeof layer === 'string' ? looks.getLayerIndex('listProps', layer) : layer,
    );
    return this.#runQuery(({ core, transform }) =>
      listProps(core, stretchArea('listProps: area', area, transform.stretch), indices),
    );
  }

  /** Replaces the look's cloud shadows with a copy of `map`, whose red channel is the cloud thickness. Null restores them. */
  setCloudMap(map: Picture | null): void {
    setCloudMap(this.#getSubsystems().core, map);
  }

  /** Positions the cloud map with its top left corner at a local x and z. It repeats every `size` meters. */
  moveCloudMap({ x, z }: { x: number; z: number }, size: number): void {
    const { core } = this.#getSubsystems();
    core.checkResult(core.api.sward_move_cloud_map(core.field, x, z, size));
  }

  /** Replaces the ground. Rasters and meshes are copied. */
  setTerrain(terrain: TerrainOptions): void {
    checkOptionNames('setTerrain', terrain, TERRAIN_OPTION_NAMES);
    this.#synchronizeTransform().terrain.set(terrain);
  }

  /** Replaces some of the terrain's options, and keeps the others. */
  updateTerrain(changes: TerrainChanges): void {
    checkOptionNames('updateTerrain', changes, TERRAIN_OPTION_NAMES);
    this.#synchronizeTransform().terrain.update(changes);
  }

  /** Resolves when the terrain's 16-bit PNG images are decoded. Until then it has 8 bits of each. `create` waits for it. */
  waitForImages(): Promise<void> {
    return this.#getSubsystems().terrain.imageDecoding;
  }

  /** Samples `area` of the terrain again, or all of it, after its functions, rasters or mesh have changed. */
  refreshTerrain(area?: Area): void {
    this.#synchronizeTransform().terrain.refresh(area);
  }

  /**
   * Keeps grass, props and turf out of a box, a polygon, or the footprints of an object's meshes, visible or not. The
   * shape is copied, so it does not follow the object.
   */
  exclude(shape: GroundShape, options: ShapeOptions = {}): Exclusion {
    const { core, transform } = this.#synchronizeTransform();
    return this.#createExclusionHandle(addExclusions(core, transform, shape, options));
  }

  /** Replaces the downwashes and blasts, of which there may be 8. */
  setWindSources(sources: readonly WindSource[]): void {
    setWindSources(this.#synchronizeTransform(), sources);
  }

  /** Replaces the painted lines, of which there may be 32. */
  setMarkings(markings: readonly Marking[]): void {
    setMarkings(this.#synchronizeTransform(), markings);
  }

  /** Replaces the holes: boxes without plants that may move every frame. */
  setHoles(holes: readonly Hole[]): void {
    const { core, transform } = this.#synchronizeTransform();
    setHoles(core, holes, transform.originY);
  }

  /**
   * Adds the turf to a ground material: the color of grass beyond the draw distance, and the shade under nearer grass.
   * The material keeps its color, maps and lighting. It shows the turf of one field at a time.
   */
  patchTerrain<M extends Material>(material: M): M {
    const { core, renderer } = this.#getSubsystems();
    renderer.patchMaterial(material);
    core.api.sward_enable_turf_bake(core.field, 1);
    return material;
  }

  unpatchTerrain(material: Material): void {
    this.#getSubsystems().renderer.unpatchMaterial(material);
  }

  /** Reads the amount that `camera` draws back from the GPU. The default is the camera of the last update. */
  async readCounts(camera?: Camera): Promise<Counts> {
    const { core, looks } = this.#getSubsystems();
    return decodeCounts(core, await this.#readView(camera, false), looks.layerCount);
  }

  /** Reads the plants that `camera` draws back from the GPU. It is for tests and tools, and too slow for every frame. */
  async readPlants(camera?: Camera): Promise<Plant[]> {
    return decodePlants(this.#getSubsystems().core, await this.#readView(camera, true));
  }

  /** Frees all resources, removes the object from its parent and restores patched materials. */
  override dispose(): void {
    if (!this.#subsystems) return;
    const { renderer } = this.#getSubsystems();
    this.#subsystems = null;
    this.removeFromParent();
    renderer.dispose();
    super.dispose();
  }

  /** A field owns its GPU memory and cannot be copied, so a cloned scene gets an empty Object3D instead. */
  override clone(): this {
    return new Object3D().copy(this, false) as this;
  }

  /** Applies the options that can also be set later. If one is invalid, the object is disposed and the error rethrown. */
  protected async applyOptions(options: GrassOptions): Promise<void> {
    try {
      for (const [name, source] of Object.entries(options.atlases ?? {})) this.setAtlas(name, source);
      for (const [name, object] of Object.entries(options.meshes ?? {})) this.setMesh(name, object);
      this.setLook(options.look ?? this.presets[0]);
      this.quality = options.quality ?? 'high';
      this.#getSubsystems().terrain.set(options);
      await this.waitForImages();
    } catch (error) {
      this.dispose();
      throw error;
    }
  }

  /** The counterpart of `update` for a field that has no backend. */
  protected updateWithoutBackend(seconds: number): void {
    const { core, transform, tramplers } = this.#getSubsystems();
    const transformError = transform.synchronize();
    const tramplerError = tramplers.synchronize();
    const position = new Vector3().setFromMatrixPosition(transform.worldFromLocal);
    const { elements } = transform.worldFromLocal;
    const eye = { position, view_from_world: elements, clip_from_view: elements, height_px: 0 };
    core.heap.withArena((arena) =>
      core.checkResult(core.api.sward_update(core.field, arena.copyStruct(SwardFrame, { eye, seconds }))),
    );
    const error = transformError ?? tramplerError;
    if (error) throw error;
  }

  /** Throws after `dispose`, and inside a terrain function. */
  protected getGrassRenderer(): Renderer {
    return this.#getSubsystems().renderer;
  }

  /** Tells the core that its backend was replaced by an empty one, so that the next update uploads everything again. */
  protected reattachBackend(): void {
    const { renderer, terrain } = this.#getSubsystems();
    renderer.backend.attach();
    terrain.awaitsFirstUpdate = true;
  }

  #getSubsystems(): Subsystems<Renderer> {
    if (!this.#subsystems) throw new Error('Sward: this grass has been disposed');
    if (this.#isSamplingTerrain) throw new Error('Sward: a terrain function must not call its grass');
    return this.#subsystems;
  }

  /** Sends the current world matrix to the core, and returns the subsystems. `update` reports a rejected matrix. */
  #synchronizeTransform(): Subsystems<Renderer> {
    const subsystems = this.#getSubsystems();
    subsystems.transform.synchronize();
    subsystems.terrain.synchronizeLayout();
    return subsystems;
  }

  /** Runs a call into the core that may invoke the terrain functions, and makes them throw if they use this object. */
  #runWithReentryGuard<T>(call: () => T): T {
    this.#isSamplingTerrain = true;
    try {
      return call();
    } finally {
      this.#isSamplingTerrain = false;
    }
  }

  /** This is a separate method so that the handle's closure does not retain the core after `dispose`. */
  #createExclusionHandle(ids: number[]): Exclusion {
    return {
      remove: () => {
        if (this.#subsystems) removeExclusions(this.#getSubsystems().core, ids.splice(0));
      },
    };
  }

  #readView(camera: Camera | undefined, withPlants: boolean): Promise<Uint8Array> {
    const { backend, views } = this.#getSubsystems().renderer;
    camera?.updateWorldMatrix(true, false);
    return backend.readView(views.prepareView(camera ?? views.mainCamera, false).index, withPlants);
  }
}
