#include "bench/options.h"

#include "common/enum_names.h"
#include "common/error.h"

#include <stdio.h>
#include <string.h>

/* The default maxTextureDimension2D of WebGPU. */
constexpr int MAX_IMAGE_SIZE_PX = 8192;

/* Appends one list item to `options`. Returns false if the item is invalid or the list is full. */
typedef bool ItemParser(const char *item, const void *context, BenchOptions *options);

static bool parse_list(const char *list, ItemParser *parse_item, const void *context, BenchOptions *options) {
  for (;; list++) {
    char item[32];
    const int length = (int)strcspn(list, ",");
    if (snprintf(item, sizeof item, "%.*s", length, list) >= (int)sizeof item || !parse_item(item, context, options))
      return false;
    list += length;
    if (!*list) return true;
  }
}

/* `name` is a view or a group of views, and `context` is the Scene. */
static bool append_views(const char *name, const void *context, BenchOptions *options) {
  const Scene *scene = context;
  const uint32_t previous_count = options->view_count;
  for (uint32_t i = 0; i < scene->view_count; i++) {
    const char *group_name = i < scene->standard_view_count ? "all" : "wide";
    if (strcmp(name, scene->views[i].name) != 0 && strcmp(name, group_name) != 0) continue;
    if (options->view_count == MAX_LIST_LENGTH) return false;
    options->views[options->view_count++] = &scene->views[i];
  }
  return options->view_count > previous_count;
}

/* `context` is the ArgsOption. */
static bool append_size(const char *text, const void *context, BenchOptions *options) {
  uint32_t size_px[2];
  if (options->size_count == MAX_LIST_LENGTH || !args_parse_integer_pair(context, text, size_px)) return false;
  options->sizes[options->size_count++] = (ImageSize){.width = size_px[0], .height = size_px[1]};
  return true;
}

static bool append_msaa_levels(const char *text, const void *, BenchOptions *options) {
  const uint32_t previous_count = options->msaa_level_count;
  if (previous_count + 2 > MAX_LIST_LENGTH) return false;
  const bool is_all = strcmp(text, "all") == 0;
  if (is_all || strcmp(text, "1") == 0) options->msaa_levels[options->msaa_level_count++] = 1;
  if (is_all || strcmp(text, "4") == 0) options->msaa_levels[options->msaa_level_count++] = 4;
  return options->msaa_level_count > previous_count;
}

/* The member of these two is the whole BenchOptions, because they fill an array and its count. */
static bool parse_sizes(const ArgsOption *option, const char *text, void *member) {
  BenchOptions *options = member;
  options->size_count = 0;
  return parse_list(text, append_size, option, options);
}

static bool parse_msaa_levels(const ArgsOption *, const char *text, void *member) {
  BenchOptions *options = member;
  options->msaa_level_count = 0;
  return parse_list(text, append_msaa_levels, nullptr, options);
}

/* The range depends on the scene, so check_frame_count() checks it. */
static bool parse_frame_count(const ArgsOption *, const char *text, void *member) {
  return args_parse_integer(&(ArgsOption){.max = UINT32_MAX}, text, member);
}

const ArgsOption VARIANT_OPTIONS[] = {
    {"--quality", QUALITY_NAMES, "quality level, or a number from 0 to 3 (high)",
     .offset = offsetof(VariantSettings, quality), args_parse_quality},
    {"--tramplers", "N", "number of spheres that orbit the camera within 20 m (0)",
     .offset = offsetof(VariantSettings, trampler_count), args_parse_integer, 0, SWARD_MAX_TRAMPLERS},
    {"--edits", "N", "number of initial edits within 200 m of the path (0)",
     .offset = offsetof(VariantSettings, edit_count), args_parse_integer, 0, GAMEPLAY_MAX_EDIT_COUNT},
    {},
};

#define MEMBER(name) .offset = offsetof(BenchOptions, name)

static const ArgsOption BENCH_OPTIONS[] = {
    {"--look", "A,B",
     "presets, look files and `none`, or `all` (the default).\n"
     "An entry may have its own overrides:\n"
     "NAME+PATH=VALUE+quality=Q+tramplers=N+edits=N\n"
     "+denser=N multiplies every density by N, and\n"
     "+layers=N distributes the plants over N layers",
     MEMBER(looks), args_parse_any_string},
    {"--set", "PATH=VALUE", "override a parameter of every look; may be repeated", MEMBER(overrides),
     args_parse_any_string, .is_repeatable = true},
    {"--seed", "N", "integer random seed of the field and the edits (1)", MEMBER(seed), args_parse_integer, 0,
     UINT32_MAX},
    {"--view", "A,B",
     "walk, drive, above, or `all` for these three (the default);\n"
     "lying, down2, down200, zoom, cliff, flight, teleport,\n"
     "town, cascades, or `wide` for these nine",
     MEMBER(view_names), args_parse_any_string},
    {"--heightmap", "FILE,CELL[,HEIGHT]",
     "terrain from a square raw heightmap, CELL metres per sample.\n"
     "Samples are 32-bit floats in metres or, with HEIGHT,\n"
     "16-bit integers that span HEIGHT metres",
     MEMBER(heightmap), args_parse_any_string},
    {"--size", "WxH,WxH", "image sizes in pixels (1920x1080)", .parse = parse_sizes, 1, MAX_IMAGE_SIZE_PX},
    {"--msaa", "1,4", "samples per pixel: 1, 4 or both (1)", .parse = parse_msaa_levels},
    {"--frames", "N", "number of timed frames (the whole path)", MEMBER(frame_count), parse_frame_count},
    {"--warmup", "N", "number of untimed repeats of frame 0 (59)", MEMBER(warmup_frame_count), parse_frame_count},
    {"--png", "PATTERN", "write frame 0; {look}, {view}, {size} and {msaa} are replaced", MEMBER(png_pattern),
     args_parse_any_string},
    {"--backend", GPU_API_NAMES, GPU_API_HELP, MEMBER(api), args_parse_enum},
    {"--one-device", nullptr, "reuse one device; only the first line then has a cold start", MEMBER(reuses_device)},
    {},
};

static const ArgsSchema BENCH_SCHEMA = {.command = "sward-bench",
                                        .groups = {{.options = BENCH_OPTIONS}, {VARIANT_OPTIONS, MEMBER(settings)}},
                                        .follows_getopt = true};

static bool check_frame_count(const char *option_name, uint32_t count, uint32_t min_count, const Scene *scene,
                              SwardMessage *out_error) {
  return (count >= min_count && count <= (uint32_t)scene->path_frame_count) ||
         FAIL_WITH_MESSAGE(out_error, "%s (%u) must be from %u to the camera path's frame count (%d)", option_name,
                           count, min_count, scene->path_frame_count);
}

bool parse_bench_options(BenchOptions *options, const Scene *scene, int argc, char **argv, SwardMessage *out_error) {
  *options = (BenchOptions){
      .looks = "all",
      .view_names = "all",
      .settings.quality = SWARD_QUALITY_HIGH,
      .sizes = {{1920, 1080}},
      .size_count = 1,
      .msaa_levels = {1},
      .msaa_level_count = 1,
      .frame_count = (uint32_t)scene->path_frame_count,
      .warmup_frame_count = 59,
      .seed = 1,
      .api = GPU_API_AUTOMATIC,
  };
  return args_parse(&BENCH_SCHEMA, argc - 1, argv + 1, options, &options->args, out_error) &&
         check_frame_count("--frames", options->frame_count, 1, scene, out_error) &&
         check_frame_count("--warmup", options->warmup_frame_count, 0, scene, out_error) &&
         (parse_list(options->view_names, append_views, scene, options) ||
          FAIL_WITH_MESSAGE(out_error, "--view cannot be \"%.200s\"; expected up to %u of the view names in --help",
                            options->view_names, MAX_LIST_LENGTH));
}

void print_bench_help(void) {
  puts("Usage: sward-bench [OPTION]...\n"
       "Renders looks along the benchmark scene's camera paths, and prints one line of JSON for each.\n");
  args_print_options(&BENCH_SCHEMA);
  puts("\nExample: sward-bench --look blades,blades+layers.0.density=300 --view walk --png '{look}.png'");
}
