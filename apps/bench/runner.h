/* Renders one look along one camera path, and measures each frame. */
#ifndef SWARD_BENCH_RUNNER_H
#define SWARD_BENCH_RUNNER_H

#include "bench/variants.h"
#include "gpu/gpu.h"

typedef enum Metric {
  /* GPU times, from timestamp queries. */
  METRIC_COMPUTE_MS,
  METRIC_SHADOW_MS,
  METRIC_MAIN_MS,
  METRIC_RASTER_MS, /* the shadow and main passes */
  METRIC_GPU_MS,    /* all three passes */
  METRIC_SPAN_MS,   /* from the start of the first pass to the end of the last */

  /* CPU times. */
  METRIC_CPU_MS,       /* recording and submitting */
  METRIC_LIBRARY_MS,   /* the part of METRIC_CPU_MS inside Sward's calls */
  METRIC_PLACEMENT_MS, /* the part of METRIC_LIBRARY_MS inside the terrain callback */
  METRIC_CPU_WITHOUT_PLACEMENT_MS,
  METRIC_WALL_MS,   /* until the queue is idle */
  METRIC_SUBMIT_MS, /* the part of METRIC_WALL_MS from the submission onwards */

  /* METRIC_LIBRARY_MS by category of call. */
  METRIC_FIELD_MS,   /* creating the field, and its setters */
  METRIC_ASSETS_MS,  /* setting the look, which builds its atlases and meshes */
  METRIC_KERNELS_MS, /* creating the backend, which compiles the compute pipelines */
  METRIC_UPDATE_MS,  /* terrain sampling and uploads */
  METRIC_PREPARE_MS, /* tile selection */
  METRIC_DRAW_MS,    /* drawing, which compiles each render pipeline at its first use */

  METRIC_INSTANCES,
  METRIC_TRIANGLES,
  METRIC_SHADOW_TRIANGLES,
  METRIC_TILES,
  METRIC_KEEP_FRACTION,
  METRIC_COUNT
} Metric;

typedef struct FrameMetrics {
  double values[METRIC_COUNT];
} FrameMetrics;

typedef struct BenchmarkCase {
  Gpu *gpu; /* opened with timestamp queries */
  const Scene *scene;
  const BenchOptions *options;
  const Variant *variant;
  const SceneView *view;
  ImageSize size;
  uint32_t sample_count;
} BenchmarkCase;

typedef struct BenchmarkResult {
  FrameMetrics startup;  /* from an open device to the first completed frame */
  FrameMetrics *frames;  /* `options->frame_count` items */
  Image image;           /* frame 0 */
  Image turf_only_image; /* frame 0 without instances; empty if the variant has no look */
  uint64_t gpu_bytes;
} BenchmarkResult;

/* Runs `benchmark`. Call free_benchmark_result() even if this fails. */
[[nodiscard]] bool run_benchmark(const BenchmarkCase *benchmark, BenchmarkResult *result, SwardMessage *out_error);

/* Frees the frames and images of `result`. */
void free_benchmark_result(BenchmarkResult *result);

#endif
