// The signatures of the wasm module's exports. include/sward and src/wasm/web.h document each function.

/** A byte address in the module's memory; 0 is null. */
export type Pointer = number;
/** A SwardResult; 0 is success. */
export type Result = number;
/** A C bool: 0 or 1. */
export type Bool = number;

/**
 * The module exports every SWARD_API function of the core; these are the ones that the package calls. In WebAssembly's
 * C ABI, a struct argument is passed as a pointer, and a returned struct is written through an extra first argument,
 * named `returned` here.
 */
export interface Exports {
  readonly memory: WebAssembly.Memory;
  _initialize(): void;
  malloc(byteCount: number): Pointer;
  free(memory: Pointer): void;

  sward_create(allocator: Pointer, seed: number, outField: Pointer): Result;
  sward_error(field: Pointer): Pointer;
  sward_enable_turf_bake(field: Pointer, isEnabled: Bool): void;
  sward_get_warning(field: Pointer): Pointer;
  sward_result_text(result: Result): Pointer;
  sward_update(field: Pointer, frame: Pointer): Result;
  sward_set_quality(field: Pointer, quality: number): Result;
  sward_set_space(field: Pointer, space: Pointer): Result;
  sward_set_light(field: Pointer, light: Pointer): Result;
  sward_set_holes(field: Pointer, holes: Pointer, count: number): Result;
  sward_set_cloud_map(field: Pointer, image: Pointer): Result;
  sward_move_cloud_map(field: Pointer, x: number, z: number, size: number): Result;
  sward_stats(returned: Pointer, field: Pointer): void;
  sward_read_counts(readback: Pointer, byteCount: number, outCounts: Pointer): Result;
  sward_read_plants(readback: Pointer, byteCount: number, outCommandsts: Pointer, capacity: number): Result;

  sward_param(index: number): Pointer;
  sward_preset_name(index: number): Pointer;
  sward_look_create(allocator: Pointer, outLook: Pointer): Result;
  sward_look_error(look: Pointer): Pointer;
  sward_look_load_preset(look: Pointer, name: Pointer): Result;
  sward_look_copy(look: Pointer, source: Pointer): Result;
  sward_look_read_nodes(look: Pointer, nodes: Pointer, nodeCount: number): Result;
  sward_look_set_nodes(look: Pointer, path: Pointer, nodes: Pointer, nodeCount: number): Result;
  sward_look_write_nodes(look: Pointer, outNodes: Pointer, capacity: number): number;
  sward_look_get(look: Pointer, path: Pointer, outValue: Pointer): Result;
  sward_look_layer_count(look: Pointer): number;
  sward_look_remove_layer(look: Pointer, layerIndex: number): Result;
  sward_set_look(field: Pointer, look: Pointer): Result;

  sward_atlas_options(returned: Pointer): void;
  sward_atlas_build(cutouts: Pointer, count: number, options: Pointer, outAtlas: Pointer, outError: Pointer): Result;
  sward_atlas_load(
    image: Pointer,
    columns: number,
    rows: number,
    allocator: Pointer,
    outAtlas: Pointer,
    outError: Pointer,
  ): Result;
  sward_atlas_info(atlas: Pointer): Pointer;
  sward_atlas_destroy(atlas: Pointer): void;
  sward_set_atlas(field: Pointer, name: Pointer, atlas: Pointer): Result;
  sward_remove_atlas(field: Pointer, name: Pointer): Result;
  sward_remove_mesh(field: Pointer, name: Pointer): Result;
  sward_mesh_create(descriptor: Pointer, outMesh: Pointer, outError: Pointer): Result;
  sward_mesh_destroy(mesh: Pointer): void;
  sward_set_mesh(field: Pointer, name: Pointer, mesh: Pointer): Result;

  sward_mesh_terrain_create(triangles: Pointer, allocator: Pointer, outMeshTerrain: Pointer, outError: Pointer): Result;
  sward_mesh_terrain(returned: Pointer, meshTerrain: Pointer): void;
  sward_mesh_terrain_destroy(meshTerrain: Pointer): void;
  sward_web_attach_terrain_callback(terrain: Pointer): void;
  sward_set_terrain(field: Pointer, terrain: Pointer): Result;
  sward_refresh_terrain(field: Pointer, area: Pointer): Result;
  sward_surface_create(descriptor: Pointer, allocator: Pointer, outSurface: Pointer, outError: Pointer): Result;
  sward_query_grass(field: Pointer, point: Pointer, outGrass: Pointer): Result;
  sward_surface_destroy(surface: Pointer): void;
  sward_set_surface(field: Pointer, surface: Pointer): Result;

  sward_set_tramplers(field: Pointer, tramplers: Pointer, count: number): Result;
  sward_set_wind_sources(field: Pointer, sources: Pointer, count: number): Result;
  sward_set_markings(field: Pointer, markings: Pointer, count: number): Result;
  sward_stamp(field: Pointer, center: Pointer, radius: number): Result;
  sward_add_exclusion(field: Pointer, shape: Pointer, outId: Pointer): Result;
  sward_remove_exclusion(field: Pointer, id: number): Result;
  sward_edit_default(returned: Pointer, kind: number): void;
  sward_edit(field: Pointer, edit: Pointer, outCutVolume: Pointer): Result;
  sward_edit_shape(field: Pointer, edit: Pointer, shape: Pointer, outCutVolume: Pointer): Result;
  sward_clear_edits(field: Pointer): Result;
  sward_save_edits(field: Pointer, buffer: Pointer, capacity: number, outByteCount: Pointer): Result;
  sward_load_edits(field: Pointer, buffer: Pointer, byteCount: number): Result;
  sward_grass_at(field: Pointer, x: number, z: number, outGrass: Pointer): Result;
  sward_list_props(
    field: Pointer,
    area: Pointer,
    layerMask: number,
    outProps: Pointer,
    capacity: number,
    outCount: Pointer,
  ): Result;

  sward_get_program(programId: number): Pointer;
  sward_get_layout(layoutId: number): Pointer;
  sward_attach_backend(field: Pointer, descriptor: Pointer): Result;
  sward_detach_backend(field: Pointer): void;
  sward_get_resources(field: Pointer): Pointer;
  sward_get_bind_group(field: Pointer, bindGroupId: number, outResourceIds: Pointer): number;
  sward_complete_read(field: Pointer, ticket: number, texels: Pointer, byteCount: number): void;
  sward_record_update(field: Pointer, frame: Pointer, outCommands: Pointer): Result;
  sward_record_view(field: Pointer, viewIndex: number, cameras: Pointer, count: number, outCommands: Pointer): Result;
  sward_open_view(field: Pointer, kind: number, hasMotion: Bool, outViewIndex: Pointer): Result;
  sward_close_view(field: Pointer, viewIndex: number): void;
  sward_is_view_prepared(field: Pointer, viewIndex: number): Bool;
  sward_describe_readback(
    field: Pointer,
    viewIndex: number,
    withPlants: Bool,
    outResourceId: Pointer,
    outRowCount: Pointer,
  ): Result;
  sward_get_draws(field: Pointer, viewIndex: number, options: Pointer, outDraws: Pointer): Result;
}
