#include "cli/look_loader.h"

#include "common/enum_names.h"
#include "common/input_files.h"
#include "io/log.h"
#include "io/model/prop_loader.h"
#include "io/raster/image.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sward/json.h>
#include <unistd.h>

constexpr char ATLAS_PARAMETER[] = "atlas.name";
constexpr char MESH_PARAMETER[] = "mesh.name";

typedef struct LookSource {
  const char *name;
  const StringList *overrides;
} LookSource;

typedef struct ParameterPath {
  char text[64];
} ParameterPath;

static ParameterPath format_layer_path(uint32_t layer_index, const char *parameter) {
  ParameterPath path;
  (void)snprintf(path.text, sizeof path.text, "layers.%u.%s", layer_index, parameter);
  return path;
}

static SwardValue get_layer_value(const SwardLook *look, uint32_t layer_index, const char *parameter) {
  const ParameterPath path = format_layer_path(layer_index, parameter);
  SwardValue value;
  return sward_look_get(look, path.text, &value) == SWARD_OK ? value : (SwardValue){0};
}

static const SwardParam *find_parameter(const char *parameter) {
  const SwardParam *param = sward_param(0);
  for (uint32_t i = 1; strcmp(param->name, parameter) != 0; i++) param = sward_param(i);
  return param;
}

/* Returns the file name in `parameter`, or null if the layer lacks the parameter or names a built-in asset. */
static const char *get_asset_file(const SwardLook *look, uint32_t layer_index, const char *parameter) {
  const char *name = get_layer_value(look, layer_index, parameter).text;
  return name && find_enum_index(find_parameter(parameter)->choices, name) < 0 ? name : nullptr;
}

/* Returns the index of the first layer that names the same file as layer `layer_index`. */
static uint32_t find_owner_layer(const SwardLook *look, uint32_t layer_index, const char *parameter) {
  const char *name = get_layer_value(look, layer_index, parameter).text;
  for (uint32_t candidate = 0; candidate < layer_index; candidate++) {
    const char *candidate_name = get_asset_file(look, candidate, parameter);
    if (name && candidate_name && strcmp(candidate_name, name) == 0) return candidate;
  }
  return layer_index;
}

/* A `name` from a look file is relative to that file. A `name` from --set is relative to the current directory. */
static void resolve_asset_path(const LookSource *source, const char *name, char path[PATH_MAX]) {
  const char *last_slash = name[0] == '/' ? nullptr : strrchr(source->name, '/');
  for (int i = 0; i < source->overrides->count; i++)
    if (strcmp(strchr(source->overrides->items[i], '=') + 1, name) == 0) last_slash = nullptr;
  (void)snprintf(path, PATH_MAX, "%.*s%s", last_slash ? (int)(last_slash + 1 - source->name) : 0, source->name, name);
}

static const char *const GRID_PARAMETERS[2] = {"atlas.columns", "atlas.rows"};

/* Writes the layer's columns and rows, and returns whether both have their default values. */
static bool get_layer_grid(const SwardLook *look, uint32_t layer_index, uint32_t out_grid[2]) {
  bool is_default = true;
  for (int axis = 0; axis < 2; axis++) {
    out_grid[axis] = (uint32_t)get_layer_value(look, layer_index, GRID_PARAMETERS[axis]).numbers[0];
    is_default &= out_grid[axis] == find_parameter(GRID_PARAMETERS[axis])->initial[SWARD_FORM_CARDS][0];
  }
  return is_default;
}

/* If `is_default_grid`, the grid that the image records replaces `grid`. */
static bool read_atlas_image(const char *path, bool is_default_grid, uint32_t grid[2], Image *image) {
  Raster raster;
  const bool succeeded =
      raster_open(&raster, path, nullptr) &&
      image_read_raster(&(PixelBudget){.max_pixels = UINT64_MAX}, &raster, SWARD_MAX_ATLAS_PX, image);
  if (is_default_grid && raster.atlas_grid[0])
    memcpy(grid, raster.atlas_grid, sizeof raster.atlas_grid);
  else if (is_default_grid)
    log_note("%s is cut into %u x %u cells (override with atlas.columns and atlas.rows)", path, grid[0], grid[1]);
  raster_close(&raster);
  if (succeeded && image_is_opaque_colour(image))
    log_note("%s has no transparency, so its cells are opaque; `sward atlas --alpha` adds it from a second image",
             path);
  return succeeded;
}

static bool load_atlas(LoadedLook *pending, const LookSource *source, uint32_t layer_index) {
  const char *name = get_asset_file(pending->look, layer_index, ATLAS_PARAMETER);
  if (!name) return true;
  uint32_t grid[2];
  const bool is_default_grid = get_layer_grid(pending->look, layer_index, grid);
  const uint32_t owner_index = find_owner_layer(pending->look, layer_index, ATLAS_PARAMETER);
  if (owner_index != layer_index) {
    const SwardAtlasInfo *loaded = sward_atlas_info(pending->atlases[owner_index]);
    return is_default_grid || (loaded->columns == grid[0] && loaded->rows == grid[1]) ||
           FAIL("layers %u and %u give the atlas %s different columns or rows", owner_index, layer_index, name);
  }
  char path[PATH_MAX];
  resolve_asset_path(source, name, path);
  if (!strchr(name, '.') && access(path, F_OK) != 0)
    return FAIL("layers.%u.%s: \"%s\" is neither an image file nor one of %s", layer_index, ATLAS_PARAMETER, name,
                find_parameter(ATLAS_PARAMETER)->choices);
  Image image;
  if (!read_atlas_image(path, is_default_grid, grid, &image)) return false;
  SwardMessage error;
  const SwardResult result = sward_atlas_load(&(SwardImage){image.rgba, image.width, image.height}, grid[0], grid[1],
                                              nullptr, &pending->atlases[layer_index], &error);
  image_free(&image);
  return result == SWARD_OK || FAIL("%s: %s", path, error.text);
}

/* A mesh name of the form "FILE#NODE" selects one node of the file. */
static bool load_mesh(LoadedLook *pending, const LookSource *source, uint32_t layer_index) {
  const char *name = get_asset_file(pending->look, layer_index, MESH_PARAMETER);
  if (!name || find_owner_layer(pending->look, layer_index, MESH_PARAMETER) != layer_index) return true;
  if (!strchr(name, '.'))
    return FAIL("layers.%u.%s: \"%s\" is neither a model file nor one of %s", layer_index, MESH_PARAMETER, name,
                find_parameter(MESH_PARAMETER)->choices);
  char path[PATH_MAX];
  resolve_asset_path(source, name, path);
  char *node_separator = strchr(name, '#') && access(path, F_OK) != 0 ? strrchr(path, '#') : nullptr;
  if (node_separator) *node_separator = '\0';
  SwardMessage error;
  return model_load_prop(path, node_separator ? node_separator + 1 : nullptr, &pending->meshes[layer_index], &error) ||
         FAIL("%s", error.text);
}

static bool load_look_and_assets(LoadedLook *pending, const LookSource *source) {
  if (!record_input_look(source->name) || sward_look_create(nullptr, &pending->look) != SWARD_OK)
    return FAIL_OUT_OF_MEMORY();
  SwardMessage error;
  if (sward_json_load(pending->look, source->name, &error) != SWARD_OK) return FAIL("%s", error.text);
  for (int i = 0; i < source->overrides->count; i++)
    if (sward_json_assign(pending->look, source->overrides->items[i], &error) != SWARD_OK)
      return FAIL("--set: %s", error.text);
  for (uint32_t layer_index = 0; layer_index < sward_look_layer_count(pending->look); layer_index++)
    if (!load_atlas(pending, source, layer_index) || !load_mesh(pending, source, layer_index)) return false;
  return true;
}

/* Replaces the file name in `parameter` with the parameter path of the owner layer, under which the asset is
 * registered. Returns the new name, or null if the layer names no file. */
static const char *rename_asset(SwardLook *look, uint32_t layer_index, const char *parameter) {
  if (!get_asset_file(look, layer_index, parameter)) return nullptr;
  const ParameterPath path = format_layer_path(layer_index, parameter),
                      name = format_layer_path(find_owner_layer(look, layer_index, parameter), parameter);
  (void)sward_look_set_text(look, path.text, name.text);
  return get_layer_value(look, layer_index, parameter).text;
}

/* Registers the assets and the look of `pending` with `field`, and moves each one that it accepts into `current`. */
static SwardResult apply_pending_look(LoadedLook *current, LoadedLook *pending, SwardField *field) {
  /* The order is reversed so that an owner layer keeps its file name until all later layers have matched it. */
  for (uint32_t layer_index = sward_look_layer_count(pending->look); layer_index-- > 0;) {
    const char *atlas = rename_asset(pending->look, layer_index, ATLAS_PARAMETER);
    if (pending->atlases[layer_index]) {
      const SwardResult result = sward_set_atlas(field, atlas, pending->atlases[layer_index]);
      if (result != SWARD_OK) return result;
      sward_atlas_destroy(current->atlases[layer_index]);
      current->atlases[layer_index] = pending->atlases[layer_index];
      pending->atlases[layer_index] = nullptr;
    }
    const char *mesh = rename_asset(pending->look, layer_index, MESH_PARAMETER);
    if (pending->meshes[layer_index]) {
      const SwardResult result = sward_set_mesh(field, mesh, pending->meshes[layer_index]);
      if (result != SWARD_OK) return result;
      sward_mesh_destroy(current->meshes[layer_index]);
      current->meshes[layer_index] = pending->meshes[layer_index];
      pending->meshes[layer_index] = nullptr;
    }
  }
  const SwardResult result = sward_set_look(field, pending->look);
  if (result != SWARD_OK) return result;
  sward_look_destroy(current->look);
  current->look = pending->look;
  pending->look = nullptr;
  return SWARD_OK;
}

bool loaded_look_replace(LoadedLook *loaded_look, SwardField *field, const char *name, const StringList *overrides) {
  LoadedLook pending = {};
  const bool succeeded =
      load_look_and_assets(&pending, &(LookSource){name, overrides}) &&
      (apply_pending_look(loaded_look, &pending, field) == SWARD_OK || FAIL("%s", sward_error(field)));
  loaded_look_destroy(&pending);
  return succeeded;
}

bool loaded_look_read(LoadedLook *out_look, const char *name) {
  *out_look = (LoadedLook){};
  return load_look_and_assets(out_look, &(LookSource){name, &(StringList){}});
}

void loaded_look_destroy(LoadedLook *loaded_look) {
  sward_look_destroy(loaded_look->look);
  for (uint32_t layer_index = 0; layer_index < SWARD_MAX_LAYERS; layer_index++) {
    sward_atlas_destroy(loaded_look->atlases[layer_index]);
    sward_mesh_destroy(loaded_look->meshes[layer_index]);
  }
}
