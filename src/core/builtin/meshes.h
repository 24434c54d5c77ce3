/* The generators of the built-in meshes. Each emits `builder->lod`, with lengths in approximate units of its height. */
#ifndef SWARD_CORE_BUILTIN_MESHES_H
#define SWARD_CORE_BUILTIN_MESHES_H

#include "core/mesh/builder.h"

typedef enum SwFlowerMeshType {
  SW_FLOWER_MESH_DAISY,
  SW_FLOWER_MESH_POPPY,
  SW_FLOWER_MESH_CORNFLOWER,
  SW_FLOWER_MESH_BUTTERCUP
} SwFlowerMeshType;

typedef enum SwBroadleafType { SW_BROADLEAF_BUSH, SW_BROADLEAF_OAK } SwBroadleafType;

/* Emits a flowering plant with three stems. */
void sw_generate_flower_mesh(SwMeshBuilder *builder, SwFlowerMeshType type);

/* Emits a bush or a broadleaf tree. */
void sw_generate_broadleaf_mesh(SwMeshBuilder *builder, SwBroadleafType type);

/* Emits a conifer. */
void sw_generate_pine_mesh(SwMeshBuilder *builder);

/* Emits a boulder. */
void sw_generate_rock_mesh(SwMeshBuilder *builder);

#endif
