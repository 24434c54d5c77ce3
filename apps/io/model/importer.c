/* Selects the reader for a model's format, owns its memory, restricts its file access, and decodes its textures. */
#include "io/model/importer.h"

#include "common/input_files.h"
#include "io/log.h"
#include "io/raster/raster.h"

#include <cglm/cglm.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MAX_TEXTURE_PX = 8192, MAX_TOTAL_PIXELS = 2 * MAX_TEXTURE_PX * MAX_TEXTURE_PX };

/* A small file can declare, or decompress to, arrays of any size. */
constexpr size_t MAX_ALLOCATED_MB = 2048;

typedef struct ModelAllocation {
  struct ModelAllocation *next;
  max_align_t data[];
} ModelAllocation;

void model_source_set_error(const ModelSource *source, const char *format, ...) {
  if (!source->error) return;
  char *text = source->error->text;
  (void)snprintf(text, sizeof source->error->text / 2, "%s: ", source->path);
  const size_t prefix_length = strlen(text);
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(text + prefix_length, sizeof source->error->text - prefix_length, format, arguments);
  va_end(arguments);
}

void *model_allocate(ModelSource *source, size_t count, size_t size) {
  if (size && count > ((MAX_ALLOCATED_MB << 20) - source->allocated_bytes) / size) {
    model_source_set_error(source, "the decoded model exceeds the limit of %zu MB", MAX_ALLOCATED_MB);
    return nullptr;
  }
  ModelAllocation *allocation = calloc(1, sizeof *allocation + count * size);
  if (!allocation) {
    model_source_set_error(source, "out of memory");
    return nullptr;
  }
  allocation->next = source->allocations;
  source->allocations = allocation;
  source->allocated_bytes += count * size;
  return allocation->data;
}

char *model_copy_string(ModelSource *source, const char *text) {
  const size_t size = strlen(text) + 1;
  char *copy = model_allocate(source, size, 1);
  return copy ? memcpy(copy, text, size) : nullptr;
}

ModelPathStatus model_resolve_path(const ModelSource *source, const char *path, char out_path[PATH_MAX]) {
  char joined_path[PATH_MAX];
  const int length = snprintf(joined_path, sizeof joined_path, "%s%s", path[0] == '/' ? "" : source->directory, path);
  if (length >= PATH_MAX || !realpath(joined_path, out_path) || !record_input_file(out_path)) return MODEL_PATH_MISSING;
  if (strncmp(out_path, source->directory, strlen(source->directory)) != 0) return MODEL_PATH_OUTSIDE;
  struct stat status;
  return stat(out_path, &status) == 0 && S_ISREG(status.st_mode) ? MODEL_PATH_FOUND : MODEL_PATH_MISSING;
}

bool model_read_file(ModelSource *source, const char *path, uint8_t **out_bytes, size_t *out_size) {
  char resolved_path[PATH_MAX];
  const ModelPathStatus path_status = model_resolve_path(source, path, resolved_path);
  if (path_status == MODEL_PATH_OUTSIDE)
    return MODEL_FAIL(source, "the model refers to a file outside its directory: %s", path);
  if (path_status == MODEL_PATH_MISSING) return MODEL_FAIL(source, "the model cannot be read: %s is missing", path);
  struct stat status;
  FILE *file = stat(resolved_path, &status) == 0 ? fopen(resolved_path, "rb") : nullptr;
  if (!file) return MODEL_FAIL(source, "%s cannot be read: %s", path, strerror(errno));
  *out_size = (size_t)status.st_size;
  *out_bytes = model_allocate(source, *out_size, 1);
  const bool succeeded = *out_bytes && (fread(*out_bytes, 1, *out_size, file) == *out_size ||
                                        MODEL_FAIL(source, "%s cannot be read: %s", path, strerror(errno)));
  (void)fclose(file);
  return succeeded;
}

void model_get_up_rotation(const ModelSource *source, mat4 out_rotation) {
  mat4 y_up_from_z_up = {{1, 0, 0, 0}, {0, 0, -1, 0}, {0, 1, 0, 0}, {0, 0, 0, 1}};
  glm_mat4_identity(out_rotation);
  if (source->up_axis == UP_AXIS_Z) glm_mat4_copy(y_up_from_z_up, out_rotation);
}

static bool has_gltf_extension(const char *path) {
  return path_has_extension(path, ".glb") || path_has_extension(path, ".gltf");
}

bool model_has_extension(const char *path) {
  return has_gltf_extension(path) || path_has_extension(path, ".obj") || path_has_extension(path, ".fbx");
}

bool model_source_open(ModelSource *source) {
  source->texture_budget = (PixelBudget){.max_pixels = MAX_TOTAL_PIXELS};
  char path[PATH_MAX];
  struct stat status;
  if (!realpath(source->path, path) || stat(path, &status) != 0) return MODEL_FAIL(source, "%s", strerror(errno));
  if (!S_ISREG(status.st_mode)) return MODEL_FAIL(source, "this is not a regular file");
  if (status.st_size == 0) return MODEL_FAIL(source, "the file is empty");
  if (!model_has_extension(source->path)) return MODEL_FAIL(source, "a model must be a .gltf, .glb, .obj or .fbx file");
  memcpy(source->directory, path, (size_t)(strrchr(path, '/') + 1 - path));
  return has_gltf_extension(source->path) ? model_import_gltf(source, path) : model_import_with_assimp(source, path);
}

void model_source_close(ModelSource *source) {
  while (source->allocations) {
    ModelAllocation *next = source->allocations->next;
    free(source->allocations);
    source->allocations = next;
  }
  source->nodes = nullptr;
  source->node_count = 0;
}

bool model_source_read_image(ModelSource *source, const ModelImage *image, Image *out_pixels) {
  char resolved_path[PATH_MAX];
  const ModelPathStatus status =
      image->bytes ? MODEL_PATH_FOUND : model_resolve_path(source, image->name, resolved_path);
  if (status != MODEL_PATH_FOUND)
    return MODEL_FAIL(source, "the texture %s is %s", image->name,
                      status == MODEL_PATH_OUTSIDE ? "outside the model's directory" : "missing");
  const char *path = image->bytes ? image->name : resolved_path;
  log_set_errors_suppressed(true);
  Raster raster;
  const bool succeeded = (image->bytes ? raster_open_memory(&raster, path, image->bytes, image->byte_count)
                                       : raster_open(&raster, path, nullptr)) &&
                         image_read_raster(&source->texture_budget, &raster, MAX_TEXTURE_PX, out_pixels);
  raster_close(&raster);
  log_set_errors_suppressed(false);
  if (succeeded) return true;
  const char *cause = log_get_last_error();
  if (strncmp(cause, path, strlen(path)) == 0) cause += strlen(path) + strlen(": ");
  return MODEL_FAIL(source, "the texture %s cannot be decoded: %s", image->name, cause);
}
