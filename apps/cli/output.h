/* Validates output paths and writes PNG files. Each function prints its own error. */
#ifndef SWARD_CLI_OUTPUT_H
#define SWARD_CLI_OUTPUT_H

#include "renderer/renderer.h"

/* Checks, without modifying it, that `path` is writable and is none of the files that have been read so far. Call it
 * before slow work. */
[[nodiscard]] bool check_output_path(const char *path);

/* Writes 8-bit RGBA pixels to the PNG file `path`. */
[[nodiscard]] bool write_output_png(const char *path, const uint8_t *rgba, uint32_t width, uint32_t height);

/* Renders one frame and writes it to the PNG file `path`. */
[[nodiscard]] bool render_output_png(const char *path, Renderer *renderer, const FrameParams *frame);

#endif
