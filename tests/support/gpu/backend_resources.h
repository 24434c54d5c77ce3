/* Counts and recreates the backend objects of the GPU fixture, for leak tests. This header has no backend types. */
#ifndef SWARD_TESTS_SUPPORT_GPU_BACKEND_RESOURCES_H
#define SWARD_TESTS_SUPPORT_GPU_BACKEND_RESOURCES_H

#include <stddef.h>

/* Waits until the device is idle, and returns the number of live objects of all types. */
size_t count_gpu_objects(void);

/* Returns the number of live shader modules and pipelines. */
size_t count_gpu_programs(void);

/* Replaces the field and its backend with new ones that have the default settings. Fails unless destroying them
 * releases some object. */
void recreate_field(void);

/* Replaces the colour view with a new one. Fails unless destroying it releases some object. */
void recreate_colour_view(void);

#endif
