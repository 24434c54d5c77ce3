/* sward-bench: times looks in the scene of bench/baselines, and prints the same JSON as run.mjs in that directory. */
#include "bench/heightmap.h"
#include "bench/report.h"
#include "common/error.h"
#include "common/math.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

typedef struct Placeholder {
  const char *name, *value;
} Placeholder;

/* Expands the placeholders of --png. A slash in a value becomes a dash, so that a look file's path adds no directory.
 * Returns false if the result is too long. */
static bool format_image_path(const BenchmarkCase *benchmark, char out_path[PATH_MAX]) {
  char size[32];
  (void)snprintf(size, sizeof size, "%ux%u", benchmark->size.width, benchmark->size.height);
  const Placeholder placeholders[] = {
      {"{look}", benchmark->variant->name},
      {"{method}", benchmark->variant->name},
      {"{view}", benchmark->view->name},
      {"{size}", size},
      {"{msaa}", benchmark->sample_count == 4 ? "4" : "1"},
  };
  const Placeholder *const end = placeholders + ARRAY_LENGTH(placeholders);
  size_t length = 0;
  for (const char *pattern = benchmark->options->png_pattern; *pattern && length < PATH_MAX;) {
    const Placeholder *match = placeholders;
    while (match < end && strncmp(pattern, match->name, strlen(match->name)) != 0) match++;
    if (match == end) {
      out_path[length++] = *pattern++;
      continue;
    }
    for (const char *value = match->value; *value && length < PATH_MAX; value++)
      out_path[length++] = (char)(*value == '/' ? '-' : *value);
    pattern += strlen(match->name);
  }
  if (length == PATH_MAX) return false;
  out_path[length] = '\0';
  return true;
}

static bool write_outputs(const BenchmarkCase *benchmark, const BenchmarkResult *result,
                          const BenchmarkResult *bare_result, SwardMessage *out_error) {
  if (!print_report(stdout, benchmark, result, bare_result, out_error)) return false;
  if (!benchmark->options->png_pattern) return true;
  char path[PATH_MAX];
  if (!format_image_path(benchmark, path))
    return FAIL_WITH_MESSAGE(out_error, "--png expands to more than %d bytes", PATH_MAX - 1);
  return image_write_png(path, result->image.rgba, result->image.width, result->image.height, out_error);
}

/* Leaves the device open, for the next case to reuse or replace. */
static bool run_case(const BenchmarkCase *benchmark, BenchmarkResult *result, SwardMessage *out_error) {
  if (!benchmark->options->reuses_device) gpu_close(benchmark->gpu);
  const GpuOptions options = {.api = benchmark->options->api, .requires_timestamps = true};
  return (benchmark->gpu->backend || gpu_open(benchmark->gpu, &options, out_error)) &&
         run_benchmark(benchmark, result, out_error);
}

/* Runs `benchmark` once without the library, and then with each variant. */
static bool run_variants(BenchmarkCase benchmark, const VariantList *variants, SwardMessage *out_error) {
  const Variant bare_variant = {};
  benchmark.variant = &bare_variant;
  BenchmarkResult bare_result = {};
  bool succeeded = run_case(&benchmark, &bare_result, out_error);
  for (uint32_t i = 0; succeeded && i < variants->count; i++) {
    benchmark.variant = &variants->items[i];
    const bool has_look = benchmark.variant->look != nullptr;
    BenchmarkResult result = {};
    succeeded = (!has_look || run_case(&benchmark, &result, out_error)) &&
                write_outputs(&benchmark, has_look ? &result : &bare_result, &bare_result, out_error);
    free_benchmark_result(&result);
  }
  free_benchmark_result(&bare_result);
  return succeeded;
}

static bool run_all_cases(const Scene *scene, const BenchOptions *options, const VariantList *variants,
                          SwardMessage *out_error) {
  Gpu gpu = {};
  BenchmarkCase benchmark = {.gpu = &gpu, .scene = scene, .options = options};
  bool succeeded = true;
  for (uint32_t size_index = 0; succeeded && size_index < options->size_count; size_index++) {
    benchmark.size = options->sizes[size_index];
    for (uint32_t msaa_index = 0; succeeded && msaa_index < options->msaa_level_count; msaa_index++) {
      benchmark.sample_count = options->msaa_levels[msaa_index];
      for (uint32_t view_index = 0; succeeded && view_index < options->view_count; view_index++) {
        benchmark.view = options->views[view_index];
        succeeded = run_variants(benchmark, variants, out_error);
      }
    }
  }
  gpu_close(&gpu);
  return succeeded;
}

/* Returns the exit status. */
static int run_program(int argc, char **argv, BenchOptions *options, Scene *scene, SwardMessage *out_error) {
  if (!scene_load(scene, out_error)) return EXIT_FAILURE;
  if (!parse_bench_options(options, scene, argc, argv, out_error)) return EXIT_BAD_USAGE;
  if (options->args.show_help) {
    print_bench_help();
    return EXIT_SUCCESS;
  }
  VariantList variants;
  const bool succeeded =
      variants_load(&variants, options, out_error) &&
      (!options->heightmap || bench_heightmap_load(options->heightmap, &scene->heightmap, out_error)) &&
      run_all_cases(scene, options, &variants, out_error);
  bench_heightmap_free(&scene->heightmap);
  variants_free(&variants);
  return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}

int main(int argc, char **argv) {
  Scene scene;
  BenchOptions options = {};
  SwardMessage error = {};
  const int status = run_program(argc, argv, &options, &scene, &error);
  args_free(&options.args);
  if (status != EXIT_SUCCESS) (void)fprintf(stderr, "sward-bench: %s\n", error.text);
  return status;
}
