/* The core's model of the GPU: descriptions of the resources that must exist, and the commands being recorded. */
#ifndef SWARD_CORE_GPU_COMMAND_LIST_H
#define SWARD_CORE_GPU_COMMAND_LIST_H

#include "core/gpu/resource_ids.h"

/* Enough to upload every patch of every clipmap level and every atlas in one update. */
static constexpr uint32_t SW_MAX_COMMANDS = 6800;

/* The size of one indexed indirect draw's arguments. */
static constexpr uint32_t SW_DRAW_ARGUMENT_BYTES = 5 * sizeof(uint32_t);

typedef struct SwCommandRecorder {
  SwardBackendDesc backend;
  SwardResource resources[SWARD_MAX_RESOURCES];
  SwardCommand commands[SW_MAX_COMMANDS];
  uint32_t command_count;
  uint32_t generation; /* the last one given to a resource */
} SwCommandRecorder;

typedef struct SwTextureRegion {
  uint32_t x, y, width, height, mip;
} SwTextureRegion;

/* Makes the backend recreate resource `id`, zeroed, even if `description` is unchanged. */
void sw_recreate_resource(SwCommandRecorder *list, uint32_t id, SwardResource description);

/* Recreates resource `id` only if `description` differs from its current one, and returns whether it did. */
bool sw_ensure_resource(SwCommandRecorder *list, uint32_t id, SwardResource description);

/* Record uploads. `data` is not copied, and must stay unchanged until the backend has executed the commands. */
void sw_record_buffer_write(SwCommandRecorder *list, uint32_t id, const void *data, size_t bytes);
void sw_record_texture_write(SwCommandRecorder *list, uint32_t id, SwTextureRegion region, const void *data);

/* Ensures that resource `id` is a uniform buffer of `bytes`, and records its upload. */
void sw_record_uniform_write(SwCommandRecorder *list, uint32_t id, const void *data, size_t bytes);

/* Returns the id of bind group `group_index` of `program`, for the view or layer `index`. */
static inline uint32_t sw_get_bind_group_id(SwProgramId program, uint32_t group_index, uint32_t index) {
  return sward_get_program(program)->layouts[group_index] * SWARD_BIND_GROUPS_PER_LAYOUT + index;
}

/* Records a dispatch of `columns` x `rows` workgroups, with the bind group of view `view_index`. */
void sw_record_dispatch(SwCommandRecorder *list, SwProgramId program, uint32_t view_index, uint32_t columns,
                        uint32_t rows);

/* Records a full-screen pass over `region` of `target_count` consecutive resources, unless the region is empty. */
void sw_record_render(SwCommandRecorder *list, SwProgramId program, uint32_t view_index, uint32_t first_target,
                      uint32_t target_count, SwTextureRegion region);

/* Records an asynchronous read of `region` of resource `id`. */
void sw_record_read(SwCommandRecorder *list, uint32_t id, SwTextureRegion region, uint32_t ticket);

/* Returns the recorded commands and starts a new list. The result is valid until the next command is recorded. */
SwardCommandList sw_take_commands(SwCommandRecorder *list);

/* Returns the total size of all buffers and textures. */
uint64_t sw_get_resource_bytes(const SwCommandRecorder *list);

#endif
