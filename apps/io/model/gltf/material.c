/* Reads the base colour, its texture and the alpha mode of a glTF material. */
#include "io/model/gltf/gltf.h"

#include <cglm/cglm.h>
#include <stdio.h>

enum { SAMPLER_CLAMP_TO_EDGE = 33071, SAMPLER_MIRRORED_REPEAT = 33648 };

static bool read_image(const Gltf *gltf, const json_t *index, const ModelImage **out_image) {
  GltfItem item;
  if (!gltf_find_item(gltf, "images", index, &item)) return false;
  ModelImage *image = &gltf->images[item.index];
  *out_image = image;
  if (image->name) return true;
  const char *uri = json_string_value(json_object_get(item.json, "uri"));
  if (uri && !gltf_is_data_uri(uri) && !strstr(uri, "://")) return (image->name = gltf_decode_uri_path(gltf, uri));
  ByteRange range;
  if (!(uri ? gltf_read_uri(gltf, uri, &range)
            : gltf_read_view(gltf, json_object_get(item.json, "bufferView"), &range)))
    return false;
  char name[24];
  (void)snprintf(name, sizeof name, "%zu", item.index);
  *image = (ModelImage){model_copy_string(gltf->source, name), range.bytes, range.size};
  return image->name != nullptr;
}

static TextureWrap get_wrap(const json_t *sampler, const char *key) {
  const size_t mode = gltf_get_size(sampler, key);
  return mode == SAMPLER_CLAMP_TO_EDGE     ? TEXTURE_WRAP_CLAMP
         : mode == SAMPLER_MIRRORED_REPEAT ? TEXTURE_WRAP_MIRROR
                                           : TEXTURE_WRAP_REPEAT;
}

static void read_uv_transform(const json_t *texture_info, GltfMaterial *output) {
  const json_t *transform = gltf_get_extension(texture_info, "KHR_texture_transform");
  output->uv_set = gltf_get_size(json_object_get(transform, "texCoord") ? transform : texture_info, "texCoord");
  float offset[2] = {}, scale[2] = {1, 1};
  gltf_get_floats(transform, "offset", offset, 2);
  gltf_get_floats(transform, "scale", scale, 2);
  const float rotation_rad = (float)json_number_value(json_object_get(transform, "rotation")),
              cosine = cosf(rotation_rad), sine = sinf(rotation_rad);
  glm_mat3_copy((mat3){{scale[0] * cosine, -scale[0] * sine, 0},
                       {scale[1] * sine, scale[1] * cosine, 0},
                       {offset[0], offset[1], 1}},
                output->texture_from_uv);
}

static bool read_texture(const Gltf *gltf, const json_t *texture_info, GltfMaterial *output) {
  GltfItem texture, sampler = {};
  if (!gltf_find_item(gltf, "textures", json_object_get(texture_info, "index"), &texture)) return false;
  const json_t *sampler_index = json_object_get(texture.json, "sampler");
  if (sampler_index && !gltf_find_item(gltf, "samplers", sampler_index, &sampler)) return false;
  output->material.wrap[0] = get_wrap(sampler.json, "wrapS");
  output->material.wrap[1] = get_wrap(sampler.json, "wrapT");
  const json_t *image_index = json_object_get(gltf_get_extension(texture.json, "EXT_texture_webp"), "source");
  if (!image_index) image_index = json_object_get(texture.json, "source");
  if (!image_index) image_index = json_object_get(gltf_get_extension(texture.json, "MSFT_texture_dds"), "source");
  if (image_index) return read_image(gltf, image_index, &output->material.image);
  const char *extension = json_object_iter_key(json_object_iter(json_object_get(texture.json, "extensions")));
  return extension ? MODEL_FAIL(gltf->source, "textures[%zu] has an image only in the unsupported extension %s",
                                texture.index, extension)
                   : MODEL_FAIL(gltf->source, "textures[%zu] has no source", texture.index);
}

bool gltf_read_material(const Gltf *gltf, const json_t *index, GltfMaterial *out_material) {
  GltfItem item = {};
  if (index && !gltf_find_item(gltf, "materials", index, &item)) return false;
  const json_t *specular_model = gltf_get_extension(item.json, "KHR_materials_pbrSpecularGlossiness"),
               *model = specular_model ? specular_model : json_object_get(item.json, "pbrMetallicRoughness"),
               *texture_info = json_object_get(model, specular_model ? "diffuseTexture" : "baseColorTexture"),
               *alpha_mode = json_object_get(item.json, "alphaMode"),
               *cutoff = json_object_get(item.json, "alphaCutoff"), *name = json_object_get(item.json, "name");
  float colour[4] = {1, 1, 1, 1};
  gltf_get_floats(model, specular_model ? "diffuseFactor" : "baseColorFactor", colour, 4);
  const bool is_masked = gltf_is_string(alpha_mode, "MASK");
  ModelMaterial *material = &out_material->material;
  *material =
      (ModelMaterial){.name = model_copy_string(gltf->source, json_is_string(name) ? json_string_value(name) : ""),
                      .colour = {colour[0], colour[1], colour[2]},
                      .uses_alpha = is_masked || gltf_is_string(alpha_mode, "BLEND"),
                      .is_double_sided = json_is_true(json_object_get(item.json, "doubleSided"))};
  if (texture_info && material->uses_alpha) material->alpha_cutoff = LIBRARY_ALPHA_CUTOFF;
  if (texture_info && is_masked)
    material->alpha_cutoff = (cutoff ? (float)json_number_value(cutoff) : 0.5f) / fmaxf(colour[3], FLT_EPSILON);
  read_uv_transform(texture_info, out_material);
  return material->name && (!texture_info || read_texture(gltf, texture_info, out_material));
}
