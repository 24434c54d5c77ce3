/* The table of built-in meshes, and their public constructor. */
#include "core/builtin/meshes.h"

#include "core/base/allocator.h"
#include "core/base/error.h"
#include "core/base/math.h"

#include <string.h>

typedef enum Generator : uint8_t { FLOWER, ROCK, BROADLEAF, PINE } Generator;

typedef struct BuiltinMesh {
  const char *name;
  Generator generator;
  uint8_t type;                                   /* the generator's SwFlowerMeshType or SwBroadleafType */
  uint8_t lod_error_permille[SWARD_MESH_DETAILS]; /* in thousandths of the height */
} BuiltinMesh;

static const BuiltinMesh BUILTIN_MESHES[] = {
    {"daisy", FLOWER, SW_FLOWER_MESH_DAISY, {50, 25, 10}},
    {"poppy", FLOWER, SW_FLOWER_MESH_POPPY, {55, 28, 11}},
    {"cornflower", FLOWER, SW_FLOWER_MESH_CORNFLOWER, {45, 22, 9}},
    {"buttercup", FLOWER, SW_FLOWER_MESH_BUTTERCUP, {40, 20, 8}},
    {"rock", ROCK, 0, {140, 60, 22}},
    {"bush", BROADLEAF, SW_BROADLEAF_BUSH, {110, 45, 16}},
    {"tree", BROADLEAF, SW_BROADLEAF_OAK, {65, 26, 9}},
    {"pine", PINE, 0, {45, 18, 7}},
};

static void generate_builtin_lod(SwMeshBuilder *builder, const void *user) {
  const BuiltinMesh *builtin = user;
  builder->lod_error = (float)builtin->lod_error_permille[builder->lod] / 1000;
  switch (builtin->generator) {
  case FLOWER: sw_generate_flower_mesh(builder, (SwFlowerMeshType)builtin->type); break;
  case ROCK: sw_generate_rock_mesh(builder); break;
  case BROADLEAF: sw_generate_broadleaf_mesh(builder, (SwBroadleafType)builtin->type); break;
  case PINE: sw_generate_pine_mesh(builder); break;
  }
}

const char *sward_mesh_builtin_name(uint32_t index) {
  return index < SW_COUNT(BUILTIN_MESHES) ? BUILTIN_MESHES[index].name : nullptr;
}

SwardResult sward_mesh_builtin(const char *name, const SwardAllocator *allocator, SwardMesh **mesh,
                               SwardMessage *error) {
  if (!name || !mesh) return sw_set_error(error, SWARD_ERROR_NULL, "%s: %s is null", __func__, name ? "mesh" : "name");
  for (size_t i = 0; i < SW_COUNT(BUILTIN_MESHES); i++) {
    if (strcmp(name, BUILTIN_MESHES[i].name) != 0) continue;
    const SwardAllocator resolved_allocator = sw_resolve_allocator(allocator);
    SwardMesh *created = sw_build_mesh(&resolved_allocator, generate_builtin_lod, &BUILTIN_MESHES[i]);
    if (!created) return sw_set_error(error, SWARD_ERROR_MEMORY, "%s: out of memory for the mesh", __func__);
    *mesh = created;
    return SWARD_OK;
  }
  return sw_set_error(error, SWARD_ERROR_NAME, "%s: name must be that of a built-in mesh, got \"%s\"", __func__, name);
}
