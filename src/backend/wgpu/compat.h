/* Differences between the webgpu.h of wgpu-native 27 and the current stable webgpu.h, which Dawn implements.
 *
 * Their structs have different members in a different order, and their enums have different values. Use designated
 * initialisers for every struct that has a `nextInChain` in either header, and never write an enum as a number. */
#ifndef SWARD_BACKEND_WGPU_COMPAT_H
#define SWARD_BACKEND_WGPU_COMPAT_H

#include "sward/wgpu.h"

/* The `nextInChain` value for a const extension struct. The stable header's pointer is not const, but is only read. */
#define SWG_GET_CHAIN(extension) ((WGPUChainedStruct *)&(extension).chain)

#endif
