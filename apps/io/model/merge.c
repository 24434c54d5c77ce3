/* Transforms and concatenates primitives, and collects their textures. */
#include "io/model/merge.h"

#include "common/math.h"

#include <cglm/cglm.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* UVs that exceed [0, 1] by less than this are drawn with a repeating sampler, whatever the material's wrap mode. */
constexpr float UV_RANGE_TOLERANCE = 1e-3f;

/* Rescales alpha so that the library's alpha test is equivalent to `alpha_cutoff`. A cutoff of 0 makes `image` opaque.
 */
static void rescale_alpha(const Image *image, float alpha_cutoff) {
  for (size_t i = 0; i < (size_t)image->width * image->height; i++) {
    uint8_t *alpha = &image->rgba[4 * i + 3];
    const float scaled_alpha =
        alpha_cutoff > 0 ? saturate((float)*alpha / UINT8_MAX * LIBRARY_ALPHA_CUTOFF / alpha_cutoff) : 1;
    *alpha = (uint8_t)lrintf(scaled_alpha * UINT8_MAX);
  }
}

/* An alpha channel that is not for transparency, such as one for smoothness, rarely has both extremes. */
static bool is_cutout(const Image *image) {
  bool has_transparent_pixel = false, has_opaque_pixel = false;
  for (size_t i = 0; i < (size_t)image->width * image->height; i++) {
    has_transparent_pixel |= image->rgba[4 * i + 3] == 0;
    has_opaque_pixel |= image->rgba[4 * i + 3] == UINT8_MAX;
  }
  return has_transparent_pixel && has_opaque_pixel;
}

static bool read_material_image(ModelSource *source, const ModelMaterial *material, Image *image) {
  if (material->image && !model_source_read_image(source, material->image, image)) return false;
  if (!material->alpha_image || material->alpha_image == material->image) return true;
  Image alpha;
  if (!model_source_read_image(source, material->alpha_image, &alpha)) return false;
  image_replace_alpha(material->image ? image : &alpha, &alpha);
  if (material->image) {
    image_free(&alpha);
    return true;
  }
  *image = alpha;
  for (size_t i = 0; i < (size_t)image->width * image->height; i++) memset(&image->rgba[4 * i], UINT8_MAX, 3);
  return true;
}

static bool have_same_texture(const ModelMaterial *a, const ModelMaterial *b) {
  return a->image == b->image && a->alpha_image == b->alpha_image && a->alpha_cutoff == b->alpha_cutoff &&
         a->wrap[0] == b->wrap[0] && a->wrap[1] == b->wrap[1];
}

static bool find_or_add_tile(MergedModel *model, const ModelMaterial *material, uint32_t *index) {
  for (*index = 0; *index < model->atlas.tile_count; ++*index)
    if (have_same_texture(&model->tile_materials[*index], material)) return true;
  if (*index == TEXTURE_ATLAS_MAX_TILES)
    return MODEL_FAIL(model->source, "the model exceeds the limit of %u textures", TEXTURE_ATLAS_MAX_TILES);
  model->tile_materials[*index] = *material;
  TextureAtlasTile *tile = &model->atlas.tiles[model->atlas.tile_count++];
  *tile = (TextureAtlasTile){
      .uv_min = {INFINITY, INFINITY}, .uv_max = {-INFINITY, -INFINITY}, .wrap = {material->wrap[0], material->wrap[1]}};
  if (!read_material_image(model->source, material, &tile->image)) return false;
  model->is_tile_cutout[*index] = material->detects_cutout && is_cutout(&tile->image);
  rescale_alpha(&tile->image, material->detects_cutout && !model->is_tile_cutout[*index] ? 0 : material->alpha_cutoff);
  return true;
}

static bool copy_vertices(MergedModel *model, const ModelPrimitive *primitive, mat4 model_from_mesh) {
  const ModelMaterial *material = &primitive->material;
  uint32_t tile_index;
  if (!find_or_add_tile(model, material, &tile_index)) return false;
  TextureAtlasTile *tile = &model->atlas.tiles[tile_index];
  const ModelVertices *output = &model->vertices;
  mat3 normal_matrix;
  glm_mat4_pick3t(model_from_mesh, normal_matrix);
  glm_mat3_inv(normal_matrix, normal_matrix);
  /* This removes any uniform scale, which could take a normal below the threshold of glm_vec3_normalize(). */
  glm_mat3_scale(normal_matrix, cbrtf(fabsf(glm_mat4_det(model_from_mesh))));

  for (uint32_t i = 0, output_index = model->vertex_count; i < primitive->vertex_count; i++, output_index++) {
    glm_mat4_mulv3(model_from_mesh, primitive->positions[i], 1, output->positions[output_index]);
    if (primitive->normals) {
      glm_mat3_mulv(normal_matrix, primitive->normals[i], output->normals[output_index]);
      glm_vec3_normalize(output->normals[output_index]);
    }
    memcpy(output->material_colours[output_index], material->colour, sizeof material->colour);
    glm_vec4_ucopy(primitive->colours ? primitive->colours[i] : GLM_VEC4_ONE, output->vertex_colours[output_index]);
    if (primitive->uvs) glm_vec2_copy(primitive->uvs[i], output->uvs[output_index]);
    if (primitive->mask_uvs) glm_vec2_copy(primitive->mask_uvs[i], output->mask_uvs[output_index]);
    for (int axis = 0; axis < 2; axis++) {
      tile->uv_min[axis] = fminf(tile->uv_min[axis], output->uvs[output_index][axis]);
      tile->uv_max[axis] = fmaxf(tile->uv_max[axis], output->uvs[output_index][axis]);
    }
    output->leaf_flags[output_index] = material->uses_alpha || model->is_tile_cutout[tile_index];
    output->tile_indices[output_index] = (uint8_t)tile_index;
  }
  return true;
}

/* Computes area-weighted vertex normals for `primitive`, whose triangles start at `first_triangle`. */
static void compute_normals(MergedModel *model, uint32_t first_triangle, const ModelPrimitive *primitive) {
  vec3 *positions = model->vertices.positions, *normals = model->vertices.normals;
  memset(normals + model->vertex_count, 0, primitive->vertex_count * sizeof *normals);
  for (uint32_t i = first_triangle; i < model->triangle_count; i++) {
    const uint32_t *indices = model->triangles[i];
    vec3 edges[2], face_normal;
    for (int k = 0; k < 2; k++) glm_vec3_sub(positions[indices[k + 1]], positions[indices[0]], edges[k]);
    glm_vec3_cross(edges[0], edges[1], face_normal);
    for (int k = 0; k < 3; k++) glm_vec3_add(normals[indices[k]], face_normal, normals[indices[k]]);
  }
  for (uint32_t i = 0; i < primitive->vertex_count; i++) glm_vec3_normalize(normals[model->vertex_count + i]);
}

static bool append_primitive(MergedModel *model, const ModelPrimitive *primitive, mat4 model_from_mesh) {
  if (!copy_vertices(model, primitive, model_from_mesh)) return false;
  const float determinant = glm_mat4_det(model_from_mesh);
  const uint32_t first_triangle = model->triangle_count;
  for (uint32_t i = 0; i < primitive->triangle_count; i++, model->triangle_count++)
    for (int k = 0; k < 3; k++)
      model->triangles[model->triangle_count][k] =
          model->vertex_count + primitive->triangles[i][determinant < 0 ? 2 - k : k];
  if (!primitive->normals || determinant == 0) compute_normals(model, first_triangle, primitive);
  model->vertex_count += primitive->vertex_count;
  return true;
}

static bool needs_wrap_mode(const TextureAtlasTile *tile, int axis) {
  return tile->wrap[axis] != TEXTURE_WRAP_REPEAT &&
         (tile->uv_min[axis] < -UV_RANGE_TOLERANCE || tile->uv_max[axis] > 1 + UV_RANGE_TOLERANCE);
}

/* Textures are drawn with a repeating sampler, so a clamped or mirrored one is resampled over the UVs that it uses. */
static bool bake_wrap_mode(MergedModel *model, uint32_t tile_index) {
  TextureAtlasTile *tile = &model->atlas.tiles[tile_index];
  if (!tile->image.rgba || !(needs_wrap_mode(tile, 0) || needs_wrap_mode(tile, 1))) return true;
  const TextureAtlas atlas = {.tiles = {*tile}, .tile_count = 1};
  for (uint32_t i = 0; i < model->vertex_count; i++)
    if (model->vertices.tile_indices[i] == tile_index) texture_atlas_remap_uv(&atlas, 0, model->vertices.uvs[i]);
  const Image image = texture_atlas_render(&atlas);
  image_free(&tile->image);
  *tile = (TextureAtlasTile){.image = image, .uv_max = {1, 1}};
  return image.rgba || MODEL_FAIL(model->source, "out of memory");
}

static bool allocate_arrays(MergedModel *model, size_t vertex_count, size_t triangle_count) {
  ModelVertices *output = &model->vertices;
  return (output->positions = calloc(vertex_count, sizeof *output->positions)) &&
         (output->normals = calloc(vertex_count, sizeof *output->normals)) &&
         (output->material_colours = calloc(vertex_count, sizeof *output->material_colours)) &&
         (output->vertex_colours = calloc(vertex_count, sizeof *output->vertex_colours)) &&
         (output->uvs = calloc(vertex_count, sizeof *output->uvs)) &&
         (output->mask_uvs = calloc(vertex_count, sizeof *output->mask_uvs)) &&
         (output->leaf_flags = calloc(vertex_count, sizeof *output->leaf_flags)) &&
         (output->tile_indices = calloc(vertex_count, sizeof *output->tile_indices)) &&
         (model->triangles = calloc(triangle_count, sizeof *model->triangles));
}

bool model_merge_nodes(MergedModel *model, const ModelNode *nodes, uint32_t node_count) {
  uint64_t vertex_count = 0, triangle_count = 0;
  for (uint32_t i = 0; i < node_count; i++) {
    vertex_count += nodes[i].vertex_count;
    triangle_count += nodes[i].triangle_count;
  }
  if (vertex_count > model->max_vertices || triangle_count > model->max_triangles)
    return MODEL_FAIL(model->source,
                      "%" PRIu64 " vertices and %" PRIu64 " triangles exceed the limit of %u vertices and %u triangles",
                      vertex_count, triangle_count, model->max_vertices, model->max_triangles);
  if (!allocate_arrays(model, vertex_count, triangle_count)) return MODEL_FAIL(model->source, "out of memory");
  for (const ModelNode *node = nodes; node < nodes + node_count; node++)
    for (uint32_t instance_index = 0; instance_index < node->node->instance_count; instance_index++)
      for (uint32_t i = 0; i < node->node->mesh.primitive_count; i++)
        if (!append_primitive(model, &node->node->mesh.primitives[i], node->node->model_from_mesh[instance_index]))
          return false;
  for (uint32_t i = 0; i < model->atlas.tile_count; i++)
    if (!bake_wrap_mode(model, i)) return false;
  return true;
}

void merged_model_release(MergedModel *model) {
  const ModelVertices *vertices = &model->vertices;
  void *const arrays[] = {vertices->positions,      vertices->normals,      vertices->material_colours,
                          vertices->vertex_colours, vertices->uvs,          vertices->mask_uvs,
                          vertices->leaf_flags,     vertices->tile_indices, model->triangles};
  for (size_t i = 0; i < ARRAY_LENGTH(arrays); i++) free(arrays[i]);
  for (uint32_t i = 0; i < model->atlas.tile_count; i++) image_free(&model->atlas.tiles[i].image);
}
