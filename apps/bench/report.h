/* Prints a benchmark result as one line of JSON. bench/baselines/README.md describes the fields. */
#ifndef SWARD_BENCH_REPORT_H
#define SWARD_BENCH_REPORT_H

#include "bench/runner.h"

#include <stdio.h>

/* `bare_result` is the result of the same case without the library. */
[[nodiscard]] bool print_report(FILE *file, const BenchmarkCase *benchmark, const BenchmarkResult *result,
                                const BenchmarkResult *bare_result, SwardMessage *out_error);

#endif
