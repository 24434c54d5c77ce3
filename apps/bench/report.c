#include "bench/report.h"

#include <errno.h>
#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "bench/image_metrics.h"
#include "common/error.h"
#include "common/math.h"

typedef struct ReportInput {
  const BenchmarkResult *result, *bare_result;
  double *scratch; /* holds one metric of every frame, for sorting */
  uint32_t frame_count;
} ReportInput;

/* Rounds to three decimals, and writes integral values without a decimal point, as JavaScript does. */
static json_t *create_rounded_json(double value) {
  const double thousandths = round(value * 1000);
  return fmod(thousandths, 1000) == 0 ? json_integer((json_int_t)(thousandths / 1000)) : json_real(thousandths / 1000);
}

static int compare_doubles(const void *a, const void *b) {
  const double first = *(const double *)a, second = *(const double *)b;
  return (first > second) - (first < second);
}

/* Returns the nearest-rank quantile of `metric` over all frames. Unless `subtrahend` is null, its value in the same
 * frame is subtracted first. */
static double compute_quantile(const ReportInput *input, Metric metric, const BenchmarkResult *subtrahend,
                               double fraction) {
  for (uint32_t i = 0; i < input->frame_count; i++)
    input->scratch[i] =
        input->result->frames[i].values[metric] - (subtrahend ? subtrahend->frames[i].values[metric] : 0);
  qsort(input->scratch, input->frame_count, sizeof *input->scratch, compare_doubles);
  return input->scratch[(size_t)fmax(ceil(fraction * input->frame_count) - 1, 0)];
}

static json_t *create_quantile_json(const ReportInput *input, Metric metric, const BenchmarkResult *subtrahend,
                                    double fraction) {
  return create_rounded_json(compute_quantile(input, metric, subtrahend, fraction));
}

static json_t *create_median_json(const ReportInput *input, Metric metric) {
  return create_quantile_json(input, metric, nullptr, 0.5);
}

/* The median increase over the scene without the library. */
static json_t *create_overhead_json(const ReportInput *input, Metric metric) {
  return create_quantile_json(input, metric, input->bare_result, 0.5);
}

static json_t *create_distribution_json(const ReportInput *input, Metric metric) {
  return json_pack("{so so so}", "median", create_median_json(input, metric), "p99",
                   create_quantile_json(input, metric, nullptr, 0.99), "max",
                   create_quantile_json(input, metric, nullptr, 1));
}

static json_t *create_total_json(const ReportInput *input, Metric metric) {
  double sum = 0;
  for (uint32_t i = 0; i < input->frame_count; i++) sum += input->result->frames[i].values[metric];
  return create_rounded_json(sum);
}

static json_t *create_metrics_json(ImageMetrics metrics) {
  return json_pack("{so s[ooo]}", "coverage", create_rounded_json(metrics.coverage), "detail",
                   create_rounded_json(metrics.detail[0]), create_rounded_json(metrics.detail[1]),
                   create_rounded_json(metrics.detail[2]));
}

/* The overhead in nanoseconds per covered pixel. */
static json_t *create_pixel_cost_json(const ReportInput *input, double coverage) {
  const double covered_pixel_count = coverage * input->result->image.width * input->result->image.height;
  if (covered_pixel_count == 0) return json_null();
  const Metric metrics[] = {METRIC_GPU_MS, METRIC_COMPUTE_MS, METRIC_RASTER_MS, METRIC_WALL_MS};
  const char *const names[] = {"gpu", "compute", "raster", "wall"};
  json_t *costs = json_object();
  for (uint32_t i = 0; i < ARRAY_LENGTH(metrics); i++)
    json_object_set_new(
        costs, names[i],
        create_rounded_json(compute_quantile(input, metrics[i], input->bare_result, 0.5) * 1e6 / covered_pixel_count));
  return costs;
}

static json_t *create_grass_json(const ReportInput *input) {
  static const struct {
    const char *name;
    Metric metric;
  } costs[] = {
      {"gpuMs", METRIC_GPU_MS},        {"computeMs", METRIC_COMPUTE_MS}, {"rasterMs", METRIC_RASTER_MS},
      {"spanMs", METRIC_SPAN_MS},      {"cpuMs", METRIC_CPU_MS},         {"wallMs", METRIC_WALL_MS},
      {"instances", METRIC_INSTANCES}, {"triangles", METRIC_TRIANGLES},  {"shadowTriangles", METRIC_SHADOW_TRIANGLES},
      {"tiles", METRIC_TILES},
  };
  const BenchmarkResult *result = input->result;
  json_t *grass = json_object();
  for (uint32_t i = 0; i < ARRAY_LENGTH(costs); i++)
    json_object_set_new(grass, costs[i].name, create_overhead_json(input, costs[i].metric));
  json_object_set_new(grass, "keptShare", create_quantile_json(input, METRIC_KEEP_FRACTION, nullptr, 0));
  json_object_set_new(grass, "gpuBytes", json_integer((json_int_t)result->gpu_bytes));
  const ImageMetrics with_turf = compute_image_metrics(&result->image, &input->bare_result->image);
  json_object_update_new(grass,
                         create_metrics_json(result->turf_only_image.rgba
                                                 ? compute_image_metrics(&result->image, &result->turf_only_image)
                                                 : with_turf));
  json_object_set_new(grass, "relief", create_rounded_json(compute_relief(&result->image)));
  json_object_set_new(grass, "withTurf", create_metrics_json(with_turf));
  json_object_set_new(grass, "nsPerPixel", create_pixel_cost_json(input, with_turf.coverage));
  return grass;
}

static json_t *create_startup_json(const double *values_ms) {
  const struct {
    const char *name;
    double time_ms;
  } parts[] = {
      {"total", values_ms[METRIC_WALL_MS]},
      {"library", values_ms[METRIC_LIBRARY_MS]},
      {"placement", values_ms[METRIC_PLACEMENT_MS]},
      {"field", values_ms[METRIC_FIELD_MS]},
      {"assets", values_ms[METRIC_ASSETS_MS]},
      {"kernels", values_ms[METRIC_KERNELS_MS]},
      {"update", values_ms[METRIC_UPDATE_MS]},
      {"prepare", values_ms[METRIC_PREPARE_MS]},
      {"draw", values_ms[METRIC_DRAW_MS]},
      {"scene", values_ms[METRIC_WALL_MS] - values_ms[METRIC_LIBRARY_MS] - values_ms[METRIC_SUBMIT_MS]},
      {"frame", values_ms[METRIC_SUBMIT_MS]},
  };
  json_t *startup = json_object();
  for (uint32_t i = 0; i < ARRAY_LENGTH(parts); i++)
    json_object_set_new(startup, parts[i].name, create_rounded_json(parts[i].time_ms));
  return startup;
}

static json_t *create_report_json(const BenchmarkCase *benchmark, const ReportInput *input) {
  const BenchOptions *options = benchmark->options;
  /* clang-format off */
  return json_pack("{ss so si si ss so si si ss ss so s{so so so} so so s{so so so} so s{so so} so so so}",
      "look", benchmark->variant->name,
      "quality", create_rounded_json(benchmark->variant->settings.quality),
      "tramplers", (int)benchmark->variant->settings.trampler_count,
      "edits", (int)benchmark->variant->settings.edit_count,
      "view", benchmark->view->name,
      "size", json_sprintf("%ux%u", benchmark->size.width, benchmark->size.height),
      "msaa", (int)benchmark->sample_count,
      "frames", (int)options->frame_count,
      "backend", gpu_get_api_name(benchmark->gpu),
      "adapter", benchmark->gpu->adapter_name,
      "gpuMs", create_distribution_json(input, METRIC_GPU_MS),
      "passMs",
          "shadow", create_median_json(input, METRIC_SHADOW_MS),
          "compute", create_median_json(input, METRIC_COMPUTE_MS),
          "main", create_median_json(input, METRIC_MAIN_MS),
      "cpuMs", create_distribution_json(input, METRIC_CPU_MS),
      "libraryCpuMs", create_distribution_json(input, METRIC_LIBRARY_MS),
      "callMs",
          "update", create_median_json(input, METRIC_UPDATE_MS),
          "prepare", create_median_json(input, METRIC_PREPARE_MS),
          "draw", create_median_json(input, METRIC_DRAW_MS),
      "cpuWithoutPlacementMs", create_distribution_json(input, METRIC_CPU_WITHOUT_PLACEMENT_MS),
      "placementMs",
          "total", create_total_json(input, METRIC_PLACEMENT_MS),
          "max", create_quantile_json(input, METRIC_PLACEMENT_MS, nullptr, 1),
      "wallMs", create_distribution_json(input, METRIC_WALL_MS),
      "startupMs", create_startup_json(input->result->startup.values),
      "grass", create_grass_json(input));
  /* clang-format on */
}

bool print_report(FILE *file, const BenchmarkCase *benchmark, const BenchmarkResult *result,
                  const BenchmarkResult *bare_result, SwardMessage *out_error) {
  const ReportInput input = {.result = result,
                             .bare_result = bare_result,
                             .scratch = calloc(benchmark->options->frame_count, sizeof(double)),
                             .frame_count = benchmark->options->frame_count};
  json_t *report = input.scratch ? create_report_json(benchmark, &input) : nullptr;
  free(input.scratch);
  if (!report)
    return FAIL_WITH_MESSAGE(out_error, "out of memory, or the look name \"%s\" is not UTF-8",
                             benchmark->variant->name);
  const bool succeeded = json_dumpf(report, file, JSON_COMPACT | JSON_REAL_PRECISION(12)) == 0 &&
                         fputc('\n', file) != EOF && fflush(file) == 0;
  json_decref(report);
  return succeeded || FAIL_WITH_MESSAGE(out_error, "cannot print the results: %s", strerror(errno));
}
