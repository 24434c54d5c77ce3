/* Imports a glTF, OBJ or FBX file and its images. Only files in or below its directory are opened. */
#ifndef SWARD_IO_MODEL_IMPORTER_H
#define SWARD_IO_MODEL_IMPORTER_H

#include "io/model/scene.h"
#include "io/raster/image.h"

#include <limits.h>

constexpr uint32_t MODEL_MAX_NODE_DEPTH = 1000;

/* UP_AXIS_OF_FILE is the axis that an FBX file declares, and y in other formats. */
typedef enum UpAxis { UP_AXIS_OF_FILE, UP_AXIS_Y, UP_AXIS_Z } UpAxis;

typedef struct ModelSource {
  const char *path;
  SwardMessage *error; /* may be null */
  UpAxis up_axis;
  SceneNode *nodes;
  uint32_t node_count;
  char directory[PATH_MAX]; /* canonical, with a trailing slash */
  PixelBudget texture_budget;
  struct ModelAllocation *allocations; /* a linked list of the memory that `nodes` refers to */
  size_t allocated_bytes;
} ModelSource;

/* Returns whether `path` ends in .gltf, .glb, .obj or .fbx, ignoring case. */
bool model_has_extension(const char *path);

/* Imports the file. `source` must be zeroed except for `path`, `error` and `up_axis`. Call model_source_close() even if
 * this fails. */
[[nodiscard]] bool model_source_open(ModelSource *source);
void model_source_close(ModelSource *source);

/* Decodes `image`, and adds its pixels to `source->texture_budget`. */
[[nodiscard]] bool model_source_read_image(ModelSource *source, const ModelImage *image, Image *out_pixels);

/* Writes "<path>: " and the formatted message to `source->error`, unless that is null. */
[[gnu::format(printf, 2, 3)]] void model_source_set_error(const ModelSource *source, const char *format, ...);

/* Calls model_source_set_error() and evaluates to false, for `return MODEL_FAIL(...)`. */
#define MODEL_FAIL(...) (model_source_set_error(__VA_ARGS__), false)

/* The remaining functions are for the format-specific readers. */

/* Returns zeroed memory that model_source_close() frees. Sets the error and returns null above the memory limit. */
[[nodiscard]] void *model_allocate(ModelSource *source, size_t count, size_t size);
[[nodiscard]] char *model_copy_string(ModelSource *source, const char *text);

typedef enum ModelPathStatus { MODEL_PATH_FOUND, MODEL_PATH_MISSING, MODEL_PATH_OUTSIDE } ModelPathStatus;

/* Resolves `path`, which is absolute or relative to the model's directory, and records it as an input file. Only a
 * regular file in or below that directory is MODEL_PATH_FOUND. */
ModelPathStatus model_resolve_path(const ModelSource *source, const char *path, char out_path[PATH_MAX]);

/* Reads the file at `path`, as model_resolve_path() resolves it, into memory from model_allocate(). */
[[nodiscard]] bool model_read_file(ModelSource *source, const char *path, uint8_t **out_bytes, size_t *out_size);

/* Writes the rotation that makes `source->up_axis` point along y. */
void model_get_up_rotation(const ModelSource *source, mat4 out_rotation);

/* These fill `source->nodes` from the file at the canonical `path`. */
[[nodiscard]] bool model_import_gltf(ModelSource *source, const char *path);
[[nodiscard]] bool model_import_with_assimp(ModelSource *source, const char *path);

#endif
