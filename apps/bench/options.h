/* The command-line options of sward-bench. */
#ifndef SWARD_BENCH_OPTIONS_H
#define SWARD_BENCH_OPTIONS_H

#include "bench/gameplay_load.h"
#include "common/args.h"
#include "gpu/gpu.h"

/* The maximum number of items in --view, --size and --msaa. */
constexpr uint32_t MAX_LIST_LENGTH = 32;

typedef struct ImageSize {
  uint32_t width, height;
} ImageSize;

/* The options that an entry of --look can override. */
typedef struct VariantSettings {
  float quality;
  uint32_t trampler_count, edit_count;
} VariantSettings;

/* Strings point into `argv`. */
typedef struct BenchOptions {
  Args args;
  const char *looks, *view_names;      /* comma-separated lists */
  const char *png_pattern, *heightmap; /* may be null */
  StringList overrides;                /* the PATH=VALUE assignments of --set */
  VariantSettings settings;
  const SceneView *views[MAX_LIST_LENGTH];
  ImageSize sizes[MAX_LIST_LENGTH];
  uint32_t msaa_levels[MAX_LIST_LENGTH]; /* samples per pixel */
  uint32_t view_count, size_count, msaa_level_count;
  uint32_t frame_count, warmup_frame_count, seed;
  GpuApi api;
  bool reuses_device;
} BenchOptions;

/* The option table that fills a VariantSettings. */
extern const ArgsOption VARIANT_OPTIONS[];

/* Parses the arguments of main(). `scene` must outlive `options`. Call args_free() on `options->args` even if this
 * fails. */
[[nodiscard]] bool parse_bench_options(BenchOptions *options, const Scene *scene, int argc, char **argv,
                                       SwardMessage *out_error);

/* Prints the usage text on standard output. */
void print_bench_help(void);

#endif
