/* compile_wgsl PRELUDE FILE...
 *
 * Compiles each FILE after PRELUDE: as a view's custom shading if it declares sward_shade(), and otherwise together
 * with the turf source. */
#include "gpu/webgpu/webgpu.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

constexpr size_t MAX_SOURCE_BYTES = 1 << 16;

static bool append_file(const char *path, char source[MAX_SOURCE_BYTES]) {
  FILE *file = fopen(path, "r");
  const size_t length = strlen(source);
  if (file) source[length + fread(source + length, 1, MAX_SOURCE_BYTES - 1 - length, file)] = '\0';
  const bool is_complete = file && feof(file);
  if (file) (void)fclose(file);
  return is_complete;
}

static bool compile_block(Gpu *gpu, SwardWgpu *backend, const char *source) {
  if (strstr(source, "fn sward_shade(")) {
    const SwardWgpuViewDesc desc = {.depth_format = WGPUTextureFormat_Depth32Float,
                                    .shading = {source, {WGPUTextureFormat_RGBA16Float}}};
    SwardWgpuView *view;
    if (sward_wgpu_view_create(backend, &desc, &view) != SWARD_OK) return false;
    sward_wgpu_view_destroy(view);
  } else {
    wgpuShaderModuleRelease(
        webgpu_create_shader(gpu, "block", (const char *[]){source, sward_wgpu_turf_source(backend, 1)}, 2));
  }
  return gpu_check_errors(gpu, nullptr);
}

int main(int argc, char **argv) {
  Gpu gpu;
  SwardMessage error;
  if (!gpu_open(&gpu, &(GpuOptions){.api = GPU_API_WEBGPU}, &error)) {
    (void)fprintf(stderr, "%s\n", error.text);
    return EXIT_FAILURE;
  }
  SwardField *field = nullptr;
  SwardWgpu *backend = nullptr;
  bool has_succeeded = !sward_create(nullptr, 1, &field) && !sward_wgpu_create(field, gpu.webgpu.device, &backend);
  for (int i = 2; has_succeeded && i < argc; i++) {
    char source[MAX_SOURCE_BYTES] = "";
    has_succeeded =
        append_file(argv[1], source) && append_file(argv[i], source) && compile_block(&gpu, backend, source);
    if (!has_succeeded)
      (void)fprintf(stderr, "%s cannot be read or compiled: %s%s\n", argv[i], sward_error(field), gpu.error);
  }
  sward_wgpu_destroy(backend);
  sward_destroy(field);
  gpu_close(&gpu);
  return has_succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}
