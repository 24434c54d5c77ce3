/* Imports OBJ and FBX files through Assimp, in metres with y up. */
#include "io/log.h"
#include "io/model/assimp_files.h"
#include "io/model/assimp_materials.h"
#include "io/model/mtl_transform.h"

#include <assimp/cimport.h>
#include <assimp/material.h>
#include <assimp/postprocess.h>
#include <cglm/cglm.h>
#include <string.h>

constexpr float METRES_PER_CENTIMETRE = 0.01f;

typedef struct SceneConverter {
  ModelSource *source;
  const struct aiScene *scene;
  ModelMaterial *materials;
  ModelPrimitive *primitives; /* one for each of the scene's meshes */
  bool has_points_or_lines, has_deformers;
} SceneConverter;

static void *copy_array(ModelSource *source, const void *values, size_t count, size_t size) {
  void *copy = model_allocate(source, count, size);
  return copy ? memcpy(copy, values, count * size) : nullptr;
}

/* Applies `transform`, and moves the origin from the bottom left of the image to its top left. */
static void *convert_uvs(ModelSource *source, const struct aiMesh *mesh, unsigned uv_set,
                         const struct aiUVTransform *transform) {
  float (*uvs)[2] = model_allocate(source, mesh->mNumVertices, sizeof *uvs);
  for (unsigned i = 0; uvs && i < mesh->mNumVertices; i++) {
    const struct aiVector3D uv = mesh->mTextureCoords[uv_set][i];
    glm_vec2_rotate((vec2){uv.x * transform->mScaling.x, uv.y * transform->mScaling.y}, transform->mRotation, uvs[i]);
    uvs[i][0] += transform->mTranslation.x;
    uvs[i][1] = 1 - (uvs[i][1] + transform->mTranslation.y);
  }
  return uvs;
}

static bool convert_uv_sets(const SceneConverter *converter, const struct aiMesh *mesh, ModelPrimitive *output) {
  if (!mesh->mTextureCoords[0]) return true;
  struct aiUVTransform transform = {.mScaling = {1, 1}};
  output->mask_uvs = convert_uvs(converter->source, mesh, 0, &transform);
  if (!output->mask_uvs) return false;
  if (!output->material.image && !output->material.alpha_image) return true;
  const struct aiMaterial *material = converter->scene->mMaterials[mesh->mMaterialIndex];
  const float *scale = output->material.uv_scale, *offset = output->material.uv_offset;
  transform = (struct aiUVTransform){.mScaling = {scale[0], scale[1]}, .mTranslation = {offset[0], offset[1]}};
  int uv_set = 0;
  (void)aiGetMaterialIntegerArray(material, AI_MATKEY_UVWSRC_DIFFUSE(0), &uv_set, nullptr);
  (void)aiGetMaterialUVTransform(material, AI_MATKEY_UVTRANSFORM_DIFFUSE(0), &transform);
  if (uv_set < 0 || uv_set >= AI_MAX_NUMBER_OF_TEXTURECOORDS || !mesh->mTextureCoords[uv_set]) uv_set = 0;
  return (output->uvs = convert_uvs(converter->source, mesh, (unsigned)uv_set, &transform));
}

static bool convert_mesh(SceneConverter *converter, const struct aiMesh *mesh, ModelPrimitive *output) {
  static_assert(sizeof(struct aiVector3D) == sizeof(vec3), "Assimp must be built with single precision");
  ModelSource *source = converter->source;
  const uint32_t count = mesh->mNumVertices;
  converter->has_deformers |= mesh->mNumBones || mesh->mNumAnimMeshes;
  *output = (ModelPrimitive){.material = converter->materials[mesh->mMaterialIndex], .vertex_count = count};
  output->positions = copy_array(source, mesh->mVertices, count, sizeof *output->positions);
  if (mesh->mNormals) output->normals = copy_array(source, mesh->mNormals, count, sizeof *output->normals);
  if (mesh->mColors[0]) output->colours = copy_array(source, mesh->mColors[0], count, sizeof *output->colours);
  output->triangles = model_allocate(source, mesh->mNumFaces, sizeof *output->triangles);
  if (!output->positions || (mesh->mNormals && !output->normals) || (mesh->mColors[0] && !output->colours) ||
      !output->triangles || !convert_uv_sets(converter, mesh, output))
    return false;
  for (const struct aiFace *face = mesh->mFaces; face < mesh->mFaces + mesh->mNumFaces; face++) {
    converter->has_points_or_lines |= face->mNumIndices < 3;
    if (face->mNumIndices == 3)
      memcpy(output->triangles[output->triangle_count++], face->mIndices, sizeof *output->triangles);
  }
  return true;
}

static double get_metadata_number(const struct aiMetadata *metadata, const char *key, double default_value) {
  for (unsigned i = 0; metadata && i < metadata->mNumProperties; i++) {
    if (strcmp(metadata->mKeys[i].data, key) != 0) continue;
    const struct aiMetadataEntry *entry = &metadata->mValues[i];
    if (entry->mType == AI_INT32) return *(const int32_t *)entry->mData;
    if (entry->mType == AI_FLOAT) return *(const float *)entry->mData;
    if (entry->mType == AI_DOUBLE) return *(const double *)entry->mData;
  }
  return default_value;
}

/* Applies the unit and the axes that an FBX file declares. An OBJ file has no such metadata. */
static bool get_model_from_file(const SceneConverter *converter, mat4 out_matrix) {
  static const char *const keys[3][2] = {
      {"CoordAxis", "CoordAxisSign"}, {"UpAxis", "UpAxisSign"}, {"FrontAxis", "FrontAxisSign"}};
  const struct aiMetadata *metadata = converter->scene->mMetaData;
  model_get_up_rotation(converter->source, out_matrix);
  for (int axis = 0; converter->source->up_axis == UP_AXIS_OF_FILE && axis < 3; axis++) {
    const double file_axis = get_metadata_number(metadata, keys[axis][0], axis);
    const float sign = get_metadata_number(metadata, keys[axis][1], 1) < 0 ? -1 : 1;
    for (int column = 0; column < 3; column++) out_matrix[column][axis] = column == file_axis ? sign : 0;
  }
  if (glm_mat4_det(out_matrix) == 0)
    return MODEL_FAIL(converter->source, "UpAxis, FrontAxis and CoordAxis are not three different axes; add --up y|z");
  const double unit_cm = get_metadata_number(metadata, "UnitScaleFactor", 0);
  if (unit_cm > 0) glm_scale_uni(out_matrix, (float)unit_cm * METRES_PER_CENTIMETRE);
  return true;
}

/* Returns 0 if the nodes are nested too deeply. */
static uint32_t count_nodes(const struct aiNode *node, uint32_t depth) {
  uint32_t count = depth < MODEL_MAX_NODE_DEPTH;
  for (unsigned i = 0; count && i < node->mNumChildren; i++) {
    const uint32_t child_count = count_nodes(node->mChildren[i], depth + 1);
    count = child_count ? count + child_count : 0;
  }
  return count;
}

static bool append_node(const SceneConverter *converter, const struct aiNode *imported, const SceneNode *parent) {
  ModelSource *source = converter->source;
  SceneNode *node = &source->nodes[source->node_count++];
  /* The root is unnamed, because Assimp names it after the file. */
  *node = (SceneNode){.name = parent ? model_copy_string(source, imported->mName.data) : "",
                      .parent = parent,
                      .mesh.primitives = model_allocate(source, imported->mNumMeshes, sizeof(ModelPrimitive)),
                      .model_from_mesh = model_allocate(source, 1, sizeof(mat4)),
                      .instance_count = 1};
  if (!node->name || !node->mesh.primitives || !node->model_from_mesh) return false;
  if (parent) {
    mat4 parent_from_node;
    memcpy(parent_from_node, &imported->mTransformation, sizeof parent_from_node);
    glm_mat4_transpose(parent_from_node);
    glm_mat4_mul(parent->model_from_mesh[0], parent_from_node, node->model_from_mesh[0]);
  } else if (!get_model_from_file(converter, node->model_from_mesh[0])) {
    /* The root's own transform is not used: only later versions of Assimp put the unit and the axes there. */
    return false;
  }
  for (unsigned i = 0; i < imported->mNumMeshes; i++) {
    const ModelPrimitive *primitive = &converter->primitives[imported->mMeshes[i]];
    if (primitive->triangle_count) node->mesh.primitives[node->mesh.primitive_count++] = *primitive;
  }
  for (unsigned i = 0; i < imported->mNumChildren; i++)
    if (!append_node(converter, imported->mChildren[i], node)) return false;
  node->descendant_count = source->node_count - (uint32_t)(node + 1 - source->nodes);
  return true;
}

static bool convert_scene(ModelSource *source, const struct aiScene *scene, const char *library_path) {
  SceneConverter converter = {.source = source, .scene = scene};
  const uint32_t node_count = count_nodes(scene->mRootNode, 0);
  if (!node_count) return MODEL_FAIL(source, "the nodes are nested more than %u deep", MODEL_MAX_NODE_DEPTH);
  converter.materials = assimp_convert_materials(source, scene);
  converter.primitives = model_allocate(source, scene->mNumMeshes, sizeof(ModelPrimitive));
  source->nodes = model_allocate(source, node_count, sizeof(SceneNode));
  if (!converter.materials || !converter.primitives || !source->nodes ||
      (*library_path && !mtl_read_uv_transforms(source, library_path, converter.materials, scene->mNumMaterials)))
    return false;
  for (unsigned i = 0; i < scene->mNumMeshes; i++)
    if (!convert_mesh(&converter, scene->mMeshes[i], &converter.primitives[i])) return false;
  if (converter.has_points_or_lines) log_note("%s: points and lines are ignored", source->path);
  if (converter.has_deformers) log_note("%s: bones and blend shapes are ignored", source->path);
  if (scene->mNumAnimations) log_note("%s: animations are ignored", source->path);
  return append_node(&converter, scene->mRootNode, nullptr);
}

bool model_import_with_assimp(ModelSource *source, const char *path) {
  char library_path[PATH_MAX] = "";
  const struct aiScene *scene = assimp_import_file(
      source, path, aiProcess_ValidateDataStructure | aiProcess_Triangulate | aiProcess_JoinIdenticalVertices,
      library_path);
  const bool succeeded = scene && convert_scene(source, scene, library_path);
  aiReleaseImport(scene);
  return succeeded;
}
