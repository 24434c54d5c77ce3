#include "io/model/assimp_materials.h"

#include <assimp/material.h>
#include <cpl_conv.h>
#include <string.h>

typedef struct MaterialConverter {
  ModelSource *source;
  const struct aiScene *scene;
  ModelImage *images; /* two for each material at most */
  uint32_t image_count;
} MaterialConverter;

static const struct aiTexture *find_embedded_texture(const struct aiScene *scene, const char *path) {
  for (unsigned i = 0; i < scene->mNumTextures; i++) {
    const struct aiTexture *texture = scene->mTextures[i];
    const bool matches = path[0] == '*' ? strtoul(path + 1, nullptr, 10) == i
                                        : strcmp(CPLGetFilename(texture->mFilename.data), CPLGetFilename(path)) == 0;
    if (matches && texture->mHeight == 0) return texture;
  }
  return nullptr;
}

static bool has_file(const ModelSource *source, const char *path) {
  return model_resolve_path(source, path, (char[PATH_MAX]){}) == MODEL_PATH_FOUND;
}

/* Exporters write the paths of the artist's machine, so the file name is also tried beside the model, in "textures",
 * and in the directory to which the FBX SDK extracts media. Writes `path` with forward slashes if none exists. */
static void find_texture_file(const ModelSource *source, const char *path, char out_path[PATH_MAX]) {
  (void)snprintf(out_path, PATH_MAX, "%s", path);
  for (char *backslash; (backslash = strchr(out_path, '\\'));) *backslash = '/';
  char candidate[PATH_MAX], media_directory[NAME_MAX + sizeof ".fbm"];
  if (has_file(source, out_path)) return;
  (void)snprintf(media_directory, sizeof media_directory, "%s.fbm", CPLGetBasename(source->path));
  const char *const directories[] = {".", "textures", "Textures", media_directory, nullptr};
  for (const char *const *directory = directories; *directory; directory++) {
    (void)snprintf(candidate, sizeof candidate, "%s/%s", *directory, CPLGetFilename(path));
    if (!has_file(source, candidate)) continue;
    memcpy(out_path, candidate, sizeof candidate);
    return;
  }
}

static bool get_texture_path(const struct aiMaterial *material, enum aiTextureType type, struct aiString *out_path) {
  return aiGetMaterialString(material, AI_MATKEY_TEXTURE(type, 0), out_path) == aiReturn_SUCCESS && out_path->length;
}

/* Leaves `*out_image` unchanged if the material has no texture of `type`. */
static bool convert_texture(MaterialConverter *converter, const struct aiMaterial *material, enum aiTextureType type,
                            const ModelImage **out_image) {
  struct aiString path;
  if (!get_texture_path(material, type, &path)) return true;
  const struct aiTexture *embedded = find_embedded_texture(converter->scene, path.data);
  char name[PATH_MAX];
  if (embedded)
    (void)snprintf(name, sizeof name, "%s", embedded->mFilename.length ? embedded->mFilename.data : path.data);
  else
    find_texture_file(converter->source, path.data, name);
  ModelImage *image = converter->images;
  while (image < converter->images + converter->image_count && strcmp(image->name, name) != 0) image++;
  *out_image = image;
  if (image->name) return true;
  converter->image_count++;
  image->name = model_copy_string(converter->source, name);
  if (!image->name) return false;
  if (!embedded) return true;
  void *bytes = model_allocate(converter->source, embedded->mWidth, 1);
  if (!bytes) return false;
  image->bytes = memcpy(bytes, embedded->pcData, embedded->mWidth);
  image->byte_count = embedded->mWidth;
  return true;
}

static TextureWrap get_wrap(const struct aiMaterial *material, const char *key, unsigned type, unsigned index) {
  int mode = aiTextureMapMode_Wrap;
  (void)aiGetMaterialIntegerArray(material, key, type, index, &mode, nullptr);
  return mode == aiTextureMapMode_Clamp    ? TEXTURE_WRAP_CLAMP
         : mode == aiTextureMapMode_Mirror ? TEXTURE_WRAP_MIRROR
                                           : TEXTURE_WRAP_REPEAT;
}

static bool convert_material(MaterialConverter *converter, const struct aiMaterial *imported, ModelMaterial *material) {
  /* This records every texture as an input file, including those that are not needed, such as normal maps. */
  struct aiString text = {};
  for (enum aiTextureType type = aiTextureType_DIFFUSE; type <= aiTextureType_UNKNOWN; type++)
    if (get_texture_path(imported, type, &text)) find_texture_file(converter->source, text.data, (char[PATH_MAX]){});
  if (!convert_texture(converter, imported, aiTextureType_DIFFUSE, &material->image) ||
      (!material->image && !convert_texture(converter, imported, aiTextureType_BASE_COLOR, &material->image)) ||
      !convert_texture(converter, imported, aiTextureType_OPACITY, &material->alpha_image))
    return false;
  text.data[0] = '\0';
  (void)aiGetMaterialString(imported, AI_MATKEY_NAME, &text);
  /* In these formats a texture replaces the diffuse colour, for which exporters then write an arbitrary value. */
  struct aiColor4D colour = {1, 1, 1, 1};
  if (!material->image && strcmp(text.data, AI_DEFAULT_MATERIAL_NAME) != 0)
    (void)aiGetMaterialColor(imported, AI_MATKEY_COLOR_DIFFUSE, &colour);
  memcpy(material->colour, (float[]){colour.r, colour.g, colour.b}, sizeof material->colour);
  material->wrap[0] = get_wrap(imported, AI_MATKEY_MAPPINGMODE_U_DIFFUSE(0));
  material->wrap[1] = get_wrap(imported, AI_MATKEY_MAPPINGMODE_V_DIFFUSE(0));
  material->uv_scale[0] = material->uv_scale[1] = 1;
  material->uses_alpha = material->alpha_image != nullptr;
  material->alpha_cutoff = material->image || material->alpha_image ? LIBRARY_ALPHA_CUTOFF : 0;
  material->detects_cutout = !material->alpha_image;
  return (material->name = model_copy_string(converter->source, text.data));
}

ModelMaterial *assimp_convert_materials(ModelSource *source, const struct aiScene *scene) {
  MaterialConverter converter = {source, scene, model_allocate(source, scene->mNumMaterials, 2 * sizeof(ModelImage)),
                                 0};
  ModelMaterial *materials =
      converter.images ? model_allocate(source, scene->mNumMaterials, sizeof *materials) : nullptr;
  for (unsigned i = 0; materials && i < scene->mNumMaterials; i++)
    if (!convert_material(&converter, scene->mMaterials[i], &materials[i])) return nullptr;
  return materials;
}
