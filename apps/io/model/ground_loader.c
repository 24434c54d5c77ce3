/* Builds the ground mesh, the grass surface and the heightfield from the selected nodes of a model. */
#include "io/model/ground_loader.h"

#include "common/math.h"
#include "io/log.h"
#include "io/model/ground_nodes.h"

#include <cglm/cglm.h>
#include <stdlib.h>
#include <string.h>

static_assert(TEXTURE_ATLAS_MAX_TILES < GROUND_MESH_MAX_PARTS, "each texture is a part, and --colour is one more");

constexpr float MAX_RADIUS_M = 1e6f;
/* An extent outside this range suggests that the model is not in metres. */
constexpr float MIN_TYPICAL_EXTENT_M = 5;
constexpr float MAX_TYPICAL_EXTENT_M = 5000;

typedef struct GroundLoader {
  const ModelOptions *options;
  ModelSource source;
  GroundNodes nodes;
  uint32_t grass_vertex_count, grass_triangle_count; /* these come first in `model` */
  MergedModel *model;
  Image maps[TERRAIN_MAP_COUNT];
} GroundLoader;

/* Makes the positions relative to the centre of the grass nodes and applies --scale. Writes the scaled height of that
 * centre to `origin[1]`. */
static bool centre_and_scale(GroundLoader *loader, float origin[3]) {
  const float scale = (float)loader->options->scale;
  vec3 bounds[2], bounds_centre;
  glm_aabb_invalidate(bounds);
  for (ModelNode *node = loader->nodes.items; node < loader->nodes.items + loader->nodes.grass_count; node++) {
    glm_vec3_minv(bounds[0], node->bounds_min, bounds[0]);
    glm_vec3_maxv(bounds[1], node->bounds_max, bounds[1]);
  }
  glm_aabb_center(bounds, bounds_centre);
  const float extent_m = scale * fmaxf(bounds[1][0] - bounds[0][0], bounds[1][2] - bounds[0][2]);
  if (scale == 1 && (extent_m < MIN_TYPICAL_EXTENT_M || extent_m > MAX_TYPICAL_EXTENT_M))
    log_note("assuming that the ground is %.4g m across (override with --scale M)", extent_m);
  origin[1] = bounds_centre[1] * scale;
  float radius_m = fabsf(origin[1]);
  for (uint32_t i = 0; i < loader->model->vertex_count; i++) {
    float *position = loader->model->vertices.positions[i];
    glm_vec3_sub(position, bounds_centre, position);
    glm_vec3_scale(position, scale, position);
    radius_m = fmaxf(radius_m, glm_vec3_norm(position));
  }
  return radius_m <= MAX_RADIUS_M ||
         MODEL_FAIL(&loader->source,
                    "the model extends %g m from its centre, which exceeds the limit of %g km; see --scale", radius_m,
                    MAX_RADIUS_M / 1000);
}

static bool is_white(const float colour[3]) { return glm_vec3_min((float *)colour) >= 1; }

static void fill_vertices(const GroundLoader *loader, GroundMeshVertex *vertices) {
  const ModelOptions *options = loader->options;
  const ModelVertices *merged = &loader->model->vertices;
  const bool has_vertex_mask = options->vertex_mask_channel != NO_CHANNEL;
  bool has_non_white_colours = false;
  for (uint32_t i = 0; i < loader->grass_vertex_count; i++)
    has_non_white_colours |= !has_vertex_mask && !is_white(merged->vertex_colours[i]);
  for (uint32_t i = 0; i < loader->model->vertex_count; i++) {
    GroundMeshVertex *vertex = &vertices[i];
    const bool has_grass = i < loader->grass_vertex_count,
               uses_colour_image = has_grass && options->maps.paths[TERRAIN_MAP_COLOUR];
    glm_vec3_copy(merged->positions[i], vertex->position);
    glm_vec3_copy(merged->normals[i], vertex->normal);
    glm_vec2_copy(uses_colour_image ? merged->mask_uvs[i] : merged->uvs[i], vertex->uv);
    glm_vec2_copy(merged->mask_uvs[i], vertex->mask_uv);
    vertex->density = !has_grass        ? 0
                      : has_vertex_mask ? saturate(merged->vertex_colours[i][options->vertex_mask_channel])
                                        : 1;
    for (int channel = 0; channel < 3; channel++)
      vertex->colour[channel] = uses_colour_image
                                    ? 1
                                    : saturate(merged->material_colours[i][channel] *
                                               (has_grass && has_vertex_mask ? 1 : merged->vertex_colours[i][channel]));
    /* A uniform colour on a grass node is a placeholder for the grass or for a material outside the file, so the soil
     * material replaces it. */
    vertex->colour[3] = !has_grass || uses_colour_image || has_non_white_colours ||
                        loader->model->atlas.tiles[merged->tile_indices[i]].image.rgba;
  }
}

static uint32_t get_part_index(const GroundLoader *loader, uint32_t triangle) {
  const MergedModel *model = loader->model;
  const bool uses_colour_image =
      triangle < loader->grass_triangle_count && loader->options->maps.paths[TERRAIN_MAP_COLOUR];
  return uses_colour_image ? model->atlas.tile_count : model->vertices.tile_indices[model->triangles[triangle][0]];
}

/* Groups the triangles into one part per texture. */
static bool fill_parts(const GroundLoader *loader, ModelGround *ground) {
  const MergedModel *model = loader->model;
  GroundMesh *mesh = &ground->mesh;
  for (uint32_t part_index = 0; part_index <= model->atlas.tile_count; part_index++) {
    const uint32_t first_index = mesh->index_count;
    for (uint32_t i = 0; i < model->triangle_count; i++) {
      if (get_part_index(loader, i) != part_index) continue;
      memcpy(ground->indices + mesh->index_count, model->triangles[i], sizeof model->triangles[i]);
      mesh->index_count += 3;
    }
    if (mesh->index_count == first_index) continue;
    const Image *image = part_index < model->atlas.tile_count ? &model->atlas.tiles[part_index].image
                                                              : &loader->maps[TERRAIN_MAP_COLOUR];
    SwardAtlas **texture = &ground->textures[mesh->part_count];
    SwardMessage error;
    /* An atlas reads a fully opaque greyscale image as an alpha mask, so one pixel's alpha is lowered to 254. */
    if (image->rgba && image->rgba[3] == UINT8_MAX) image->rgba[3]--;
    if (image->rgba &&
        sward_atlas_load(&(SwardImage){image->rgba, image->width, image->height}, 1, 1, nullptr, texture, &error))
      return MODEL_FAIL(&loader->source, "a texture cannot be used: %s", error.text);
    mesh->parts[mesh->part_count++] = (GroundMeshPart){first_index, mesh->index_count - first_index, *texture};
  }
  return true;
}

static SwardImage get_map_image(const GroundLoader *loader, int map_index) {
  const Image *map = &loader->maps[map_index];
  return (SwardImage){map->rgba, map->width, map->height};
}

static bool create_surface(const GroundLoader *loader, ModelGround *ground) {
  const MergedModel *model = loader->model;
  float *density = calloc(model->vertex_count, sizeof *density);
  if (!density) return MODEL_FAIL(&loader->source, "out of memory");
  for (uint32_t i = 0; i < model->vertex_count; i++) density[i] = ground->vertices[i].density;
  const SwardSurfaceDesc desc = {
      .mesh = {{[0] = 1, [5] = 1, [10] = 1, [13] = ground->mesh.origin[1], [15] = 1},
               model->vertices.positions[0],
               model->triangles[0],
               loader->grass_vertex_count,
               3 * loader->grass_triangle_count},
      .normals = model->vertices.normals[0],
      .density = density,
      .uvs = model->vertices.mask_uvs[0],
      .density_map = get_map_image(loader, TERRAIN_MAP_MASK),
      .colour_map = get_map_image(loader, TERRAIN_MAP_COLOUR),
      .splat_map = get_map_image(loader, TERRAIN_MAP_SPLAT),
      .winter_map = get_map_image(loader, TERRAIN_MAP_WINTER),
      .align = ground->mesh.align,
      .radial = ground->mesh.radial,
  };
  SwardMessage error;
  const bool succeeded = sward_surface_create(&desc, nullptr, &ground->surface, &error) == SWARD_OK &&
                         model_heightfield_create(&ground->heightfield, &desc, &error);
  free(density);
  ground->mesh.surface = ground->surface;
  return succeeded || MODEL_FAIL(&loader->source, "%s", error.text);
}

/* Appends the footprint of `triangle_count` triangles, without the alpha-tested ones, such as the crown of a tree. */
static void append_footprint(const MergedModel *model, uint32_t first_triangle, uint32_t triangle_count,
                             ModelGround *ground, uint32_t *vertex_count) {
  const uint32_t first_vertex = *vertex_count;
  for (uint32_t i = first_triangle; i < first_triangle + triangle_count; i++) {
    if (model_is_tile_alpha_tested(model, model->vertices.tile_indices[model->triangles[i][0]])) continue;
    for (int k = 0; k < 3; k++)
      glm_vec3_copy(model->vertices.positions[model->triangles[i][k]], ground->footprint_vertices[(*vertex_count)++]);
  }
  if (*vertex_count == first_vertex) return;
  ground->footprints[ground->footprint_count++] = (SwardGroundShape){
      .kind = SWARD_SHAPE_MESH,
      .mesh = {.world_from_mesh = {[0] = 1, [5] = 1, [10] = 1, [13] = ground->mesh.origin[1], [15] = 1},
               .positions = ground->footprint_vertices[first_vertex],
               .vertex_count = *vertex_count - first_vertex}};
}

static bool create_footprints(const GroundLoader *loader, ModelGround *ground) {
  const MergedModel *model = loader->model;
  const size_t scenery_triangle_count = model->triangle_count - loader->grass_triangle_count;
  if (!scenery_triangle_count) return true;
  ground->footprint_vertices = calloc(3 * scenery_triangle_count, sizeof *ground->footprint_vertices);
  ground->footprints =
      calloc(loader->nodes.count + scenery_triangle_count / SWARD_MAX_SHAPE_POINTS, sizeof *ground->footprints);
  if (!ground->footprint_vertices || !ground->footprints) return MODEL_FAIL(&loader->source, "out of memory");
  uint32_t first_triangle = loader->grass_triangle_count, vertex_count = 0;
  for (uint32_t i = loader->nodes.grass_count; i < loader->nodes.count; i++) {
    for (const uint32_t end = first_triangle + (uint32_t)loader->nodes.items[i].triangle_count; first_triangle < end;) {
      const uint32_t triangle_count =
          end - first_triangle < SWARD_MAX_SHAPE_POINTS ? end - first_triangle : SWARD_MAX_SHAPE_POINTS;
      append_footprint(model, first_triangle, triangle_count, ground, &vertex_count);
      first_triangle += triangle_count;
    }
  }
  return true;
}

static bool build_ground(GroundLoader *loader, ModelGround *ground) {
  const MergedModel *model = loader->model;
  for (uint32_t i = 0; i < loader->nodes.grass_count; i++) {
    loader->grass_vertex_count += (uint32_t)loader->nodes.items[i].vertex_count;
    loader->grass_triangle_count += (uint32_t)loader->nodes.items[i].triangle_count;
  }
  ground_nodes_face_up(&loader->nodes, loader->options, loader->model);
  ground->vertices = calloc(model->vertex_count, sizeof *ground->vertices);
  ground->indices = calloc(model->triangle_count, sizeof *model->triangles);
  if (!ground->vertices || !ground->indices) return MODEL_FAIL(&loader->source, "out of memory");
  ground->mesh = (GroundMesh){.vertices = ground->vertices,
                              .indices = ground->indices,
                              .vertex_count = model->vertex_count,
                              .align = (float)loader->options->align,
                              .radial = loader->options->radial};
  if (!centre_and_scale(loader, ground->mesh.origin)) return false;
  fill_vertices(loader, ground->vertices);
  return fill_parts(loader, ground) && create_surface(loader, ground) && create_footprints(loader, ground);
}

static bool read_model(GroundLoader *loader, ModelGround *ground) {
  return (model_source_open(&loader->source) && ground_nodes_select(&loader->source, loader->options, &loader->nodes) &&
          model_merge_nodes(loader->model, loader->nodes.items, loader->nodes.count) && build_ground(loader, ground)) ||
         FAIL("%s", loader->source.error->text);
}

static bool read_maps(GroundLoader *loader) {
  const MapOptions *options = &loader->options->maps;
  /* The maps other than the colour share one texture. */
  int shared_count = 0;
  for (int i = 0; i < TERRAIN_MAP_COUNT; i++) shared_count += i != TERRAIN_MAP_COLOUR && options->paths[i];
  for (int i = 0; i < TERRAIN_MAP_COUNT; i++) {
    const uint32_t max_px = SWARD_MAX_DENSITY_PX / (i != TERRAIN_MAP_COLOUR && shared_count > 1 ? 2 : 1);
    if (options->paths[i] && !overlay_map_read_image(options, i, max_px, &loader->maps[i])) return false;
  }
  return true;
}

bool model_ground_load(const ModelOptions *options, ModelGround **ground) {
  *ground = calloc(1, sizeof **ground);
  if (!*ground) return FAIL_OUT_OF_MEMORY();
  SwardMessage error;
  MergedModel model = {.max_vertices = SWARD_MAX_SURFACE_VERTICES, .max_triangles = SWARD_MAX_SURFACE_TRIANGLES};
  GroundLoader loader = {options, .source = {.path = options->path, .error = &error, .up_axis = options->up_axis},
                         .model = &model};
  model.source = &loader.source;
  const bool succeeded = read_maps(&loader) && read_model(&loader, *ground);
  for (int i = 0; i < TERRAIN_MAP_COUNT; i++) image_free(&loader.maps[i]);
  merged_model_release(&model);
  free(loader.nodes.items);
  model_source_close(&loader.source);
  return succeeded;
}

void model_ground_destroy(ModelGround *ground) {
  if (!ground) return;
  for (size_t i = 0; i < ARRAY_LENGTH(ground->textures); i++) sward_atlas_destroy(ground->textures[i]);
  model_heightfield_destroy(&ground->heightfield);
  sward_surface_destroy(ground->surface);
  free(ground->footprints);
  free(ground->footprint_vertices);
  free(ground->vertices);
  free(ground->indices);
  free(ground);
}
