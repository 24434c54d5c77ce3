/* Names that differ between the webgpu.h of wgpu-native 27 and the current stable webgpu.h.
 *
 * The two also order struct members differently, so initialise WebGPU structs with designated initialisers. */
#ifndef SWARD_APPS_GPU_WEBGPU_COMPAT_H
#define SWARD_APPS_GPU_WEBGPU_COMPAT_H

#include <sward/wgpu.h>

/* The type of a pass descriptor's `timestampWrites`. The stable header has one struct for both kinds of pass. */
#ifdef WGPU_PASS_TIMESTAMP_WRITES_INIT
typedef WGPUPassTimestampWrites GpuRenderTimestampWrites;
typedef WGPUPassTimestampWrites GpuComputeTimestampWrites;
#else

typedef WGPURenderPassTimestampWrites GpuRenderTimestampWrites;
typedef WGPUComputePassTimestampWrites GpuComputeTimestampWrites;
#endif

#endif
