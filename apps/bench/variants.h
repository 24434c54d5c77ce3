/* Builds the look variants that --look lists, as in "NAME+PATH=VALUE+denser=2,NAME". */
#ifndef SWARD_BENCH_VARIANTS_H
#define SWARD_BENCH_VARIANTS_H

#include "bench/options.h"

constexpr uint32_t MAX_VARIANT_COUNT = 256;

typedef struct Variant {
  char *name;      /* the entry's text, with its overrides */
  SwardLook *look; /* null for "none", which renders the scene without the library */
  VariantSettings settings;
} Variant;

typedef struct VariantList {
  Variant items[MAX_VARIANT_COUNT];
  uint32_t count;
} VariantList;

/* Loads each look, applies every --set, and then applies the entry's overrides. Call variants_free() even if this
 * fails. */
[[nodiscard]] bool variants_load(VariantList *variants, const BenchOptions *options, SwardMessage *out_error);

/* Frees the names and looks. */
void variants_free(VariantList *variants);

#endif
