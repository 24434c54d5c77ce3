/* Reads the container and the JSON of a glTF file, checks its extensions, and resolves its URIs. */
#include "io/model/gltf/gltf.h"

#include "common/enum_names.h"
#include "io/log.h"

#include <cpl_string.h>
#include <ctype.h>

enum { GLB_HEADER_BYTES = 12, CHUNK_HEADER_BYTES = 8 };

/* Parsed JSON needs about ten times the size of its text. */
constexpr size_t MAX_JSON_MB = 512;

constexpr char SUPPORTED_EXTENSIONS[] =
    "EXT_mesh_gpu_instancing|EXT_meshopt_compression|EXT_texture_webp|KHR_draco_mesh_compression|"
    "KHR_materials_pbrSpecularGlossiness|KHR_materials_unlit|KHR_mesh_quantization|KHR_node_visibility|"
    "KHR_texture_transform|MSFT_texture_dds";

/* These change no geometry, placement or base colour, so they are ignored even if the file requires them. */
constexpr char LIGHTING_EXTENSIONS[] =
    "EXT_lights_ies|EXT_lights_image_based|KHR_lights_punctual|KHR_materials_anisotropy|KHR_materials_clearcoat|"
    "KHR_materials_diffuse_transmission|KHR_materials_dispersion|KHR_materials_emissive_strength|KHR_materials_ior|"
    "KHR_materials_iridescence|KHR_materials_sheen|KHR_materials_specular|KHR_materials_transmission|"
    "KHR_materials_volume";

size_t gltf_get_size(const json_t *object, const char *key) {
  const json_t *member = json_object_get(object, key);
  const double value = json_number_value(member);
  const bool is_valid = !member || (json_is_number(member) && value >= 0 && value <= UINT32_MAX);
  return is_valid && value == (uint32_t)value ? (size_t)value : UINT32_MAX;
}

void gltf_get_floats(const json_t *object, const char *key, float *values, size_t count) {
  const json_t *array = json_object_get(object, key);
  for (size_t i = 0; i < count && i < json_array_size(array); i++)
    values[i] = (float)json_number_value(json_array_get(array, i));
}

bool gltf_find_item(const Gltf *gltf, const char *array_name, const json_t *index, GltfItem *out_item) {
  const json_t *array = json_object_get(gltf->root, array_name);
  if (!json_is_number(index)) return MODEL_FAIL(gltf->source, "an index into \"%s\" is missing", array_name);
  const double value = json_number_value(index);
  if (!(value >= 0 && value < (double)json_array_size(array)))
    return MODEL_FAIL(gltf->source, "%s[%g] does not exist; there are %zu", array_name, value, json_array_size(array));
  *out_item = (GltfItem){json_array_get(array, (size_t)value), (size_t)value};
  return true;
}

static uint32_t read_uint32(const uint8_t *bytes) {
  return bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static bool split_chunks(Gltf *gltf, ByteRange file, ByteRange *out_json) {
  if (read_uint32(file.bytes + 4) != 2)
    return MODEL_FAIL(gltf->source, "this is glTF %u; export it as glTF 2.0", read_uint32(file.bytes + 4));
  const size_t declared_size = read_uint32(file.bytes + 8);
  if (declared_size > file.size)
    return MODEL_FAIL(gltf->source, "the file is truncated: it has %zu of %zu bytes", file.size, declared_size);
  *out_json = (ByteRange){file.bytes, 0};
  for (size_t offset = GLB_HEADER_BYTES; offset + CHUNK_HEADER_BYTES <= declared_size;) {
    const uint8_t *type = file.bytes + offset + 4;
    const ByteRange chunk = {file.bytes + offset + CHUNK_HEADER_BYTES, read_uint32(file.bytes + offset)};
    offset += CHUNK_HEADER_BYTES + chunk.size;
    if (offset > declared_size) return MODEL_FAIL(gltf->source, "the file is corrupt: a chunk extends past its end");
    if (memcmp(type, "JSON", 4) == 0) *out_json = chunk;
    if (memcmp(type, "BIN", 4) == 0) gltf->binary_chunk = chunk;
  }
  /* Some exporters pad the JSON with zeros instead of spaces. */
  while (out_json->size && out_json->bytes[out_json->size - 1] == 0) out_json->size--;
  return true;
}

static bool parse_json(Gltf *gltf, ByteRange text) {
  if (text.size >= 3 && memcmp(text.bytes, "\xef\xbb\xbf", 3) == 0) text = (ByteRange){text.bytes + 3, text.size - 3};
  if (text.size >= 2 && (text.bytes[0] >= 0xfe || !text.bytes[0] || !text.bytes[1]))
    return MODEL_FAIL(gltf->source, "the text is not UTF-8, which glTF requires");
  size_t start = 0;
  while (start < text.size && isspace(text.bytes[start])) start++;
  if (start == text.size || text.bytes[start] != '{')
    return MODEL_FAIL(gltf->source, "this is not a readable .gltf or .glb file");
  if (text.size > MAX_JSON_MB << 20)
    return MODEL_FAIL(gltf->source, "the JSON exceeds the limit of %zu MB; export it as .glb", MAX_JSON_MB);
  json_error_t error;
  gltf->root = json_loadb((const char *)text.bytes, text.size, JSON_DECODE_INT_AS_REAL, &error);
  return gltf->root || MODEL_FAIL(gltf->source, "the model cannot be read (JSON line %d, column %d: %s)", error.line,
                                  error.column, error.text);
}

static bool check_version(const Gltf *gltf) {
  const json_t *asset = json_object_get(gltf->root, "asset"), *min_version = json_object_get(asset, "minVersion");
  const char *version = json_string_value(min_version ? min_version : json_object_get(asset, "version"));
  if (!version) return MODEL_FAIL(gltf->source, "this is not a glTF 2.0 file: asset.version is missing");
  return (min_version ? strcmp(version, "2.0") == 0 : version[0] == '2') ||
         MODEL_FAIL(gltf->source, "this is glTF %s; export it as glTF 2.0", version);
}

static bool check_extensions(const Gltf *gltf) {
  size_t i;
  const json_t *item;
  json_array_foreach(json_object_get(gltf->root, "extensionsRequired"), i, item) {
    const char *name = json_is_string(item) ? json_string_value(item) : "";
    if (find_enum_index(SUPPORTED_EXTENSIONS, name) < 0 && find_enum_index(LIGHTING_EXTENSIONS, name) < 0)
      return MODEL_FAIL(gltf->source, "the model requires the extension %s, which is not supported; export it without",
                        name);
  }
  char ignored_names[1024] = "";
  json_array_foreach(json_object_get(gltf->root, "extensionsUsed"), i, item) {
    if (!json_is_string(item) || find_enum_index(SUPPORTED_EXTENSIONS, json_string_value(item)) >= 0) continue;
    CPLStrlcat(ignored_names, ignored_names[0] ? ", " : "", sizeof ignored_names);
    CPLStrlcat(ignored_names, json_string_value(item), sizeof ignored_names);
  }
  if (ignored_names[0]) log_note("%s: these extensions are ignored: %s", gltf->source->path, ignored_names);
  return true;
}

bool gltf_is_data_uri(const char *uri) { return STARTS_WITH_CI(uri, "data:"); }

const char *gltf_decode_uri_path(const Gltf *gltf, const char *uri) {
  char *path = model_copy_string(gltf->source, uri), *output = path;
  if (!path) return nullptr;
  /* GDAL's decoder is not used, because it replaces a plus sign with a space. */
  for (const char *input = uri; *input; input++) {
    const bool is_escape = input[0] == '%' && isxdigit((unsigned char)input[1]) && isxdigit((unsigned char)input[2]);
    *output++ = is_escape ? (char)strtol((char[]){input[1], input[2], '\0'}, nullptr, 16) : *input;
    if (is_escape) input += 2;
  }
  *output = '\0';
  return path;
}

bool gltf_read_uri(const Gltf *gltf, const char *uri, ByteRange *out_range) {
  if (!gltf_is_data_uri(uri)) {
    if (strstr(uri, "://")) return MODEL_FAIL(gltf->source, "the model refers to the URL %s, which is not opened", uri);
    const char *path = gltf_decode_uri_path(gltf, uri);
    return path && model_read_file(gltf->source, path, &out_range->bytes, &out_range->size);
  }
  const char *marker = strstr(uri, ";base64,");
  if (!marker) return MODEL_FAIL(gltf->source, "the data URI \"%.40s\" is not in base64", uri);
  out_range->bytes = (uint8_t *)model_copy_string(gltf->source, marker + strlen(";base64,"));
  if (out_range->bytes) out_range->size = (size_t)CPLBase64DecodeInPlace(out_range->bytes);
  return out_range->bytes != nullptr;
}

/* Protects the files in `array_name` from being replaced, including those that are not needed, such as normal maps. */
static bool record_referenced_files(const Gltf *gltf, const char *array_name) {
  size_t i;
  const json_t *item;
  json_array_foreach(json_object_get(gltf->root, array_name), i, item) {
    const char *uri = json_string_value(json_object_get(item, "uri"));
    if (!uri || gltf_is_data_uri(uri)) continue;
    const char *path = gltf_decode_uri_path(gltf, uri);
    if (!path) return false;
    (void)model_resolve_path(gltf->source, path, (char[PATH_MAX]){});
  }
  return true;
}

static void *allocate_cache(const Gltf *gltf, const char *array_name, size_t entry_size) {
  return model_allocate(gltf->source, json_array_size(json_object_get(gltf->root, array_name)), entry_size);
}

bool gltf_open_document(Gltf *gltf, const char *path) {
  ByteRange file;
  if (!model_read_file(gltf->source, path, &file.bytes, &file.size)) return false;
  ByteRange text = file;
  const bool is_binary = file.size >= GLB_HEADER_BYTES && memcmp(file.bytes, "glTF", 4) == 0;
  return (!is_binary || split_chunks(gltf, file, &text)) && parse_json(gltf, text) && check_version(gltf) &&
         check_extensions(gltf) && record_referenced_files(gltf, "buffers") &&
         record_referenced_files(gltf, "images") &&
         (gltf->buffers = allocate_cache(gltf, "buffers", sizeof *gltf->buffers)) &&
         (gltf->views = allocate_cache(gltf, "bufferViews", sizeof *gltf->views)) &&
         (gltf->images = allocate_cache(gltf, "images", sizeof *gltf->images)) &&
         (gltf->meshes = allocate_cache(gltf, "meshes", sizeof *gltf->meshes)) &&
         (gltf->parents = allocate_cache(gltf, "nodes", sizeof *gltf->parents));
}
