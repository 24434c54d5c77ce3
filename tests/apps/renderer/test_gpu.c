/* Tests the device, error and readback functions of apps/gpu, on the API that SWARD_BACKEND selects. */
#include <stdlib.h>
#include <string.h>

#include "gpu/gpu.h"
#include "support/assertions.h"

static const GpuProgram TRIANGLE_PROGRAM = {
    .wgsl = {"@vertex fn corner(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {"
             "  return vec4f(array(vec2f(-1, 1), vec2f(-1, 0), vec2f(0, 1))[i], 0.25, 1); }"
             "@fragment fn red() -> @location(0) vec4f { return vec4f(1, 0, 0, 1); }"},
    .vertex_entry = "corner",
    .fragment_entry = "red",
    .vertex_glsl = "void main() { gl_Position = vec4(gl_VertexID / 2 - 1, gl_VertexID != 1, 0.25, 1); }",
    .fragment_glsl = "out vec4 colour; void main() { colour = vec4(1, 0, 0, 1); }",
};

static Image draw_corner_triangle(Gpu *gpu, uint32_t sample_count) {
  const GpuTargetDesc desc = {WGPUTextureFormat_RGBA8Unorm, WGPUTextureFormat_Depth32Float, 37, 20, sample_count};
  GpuTarget target = gpu_create_target(gpu, &desc);
  GpuPipeline pipeline = gpu_create_pipeline(gpu, &(GpuPipelineDesc){.program = &TRIANGLE_PROGRAM,
                                                                     .colour_format = desc.colour_format,
                                                                     .depth_format = desc.depth_format,
                                                                     .depth_compare = WGPUCompareFunction_Less,
                                                                     .sample_count = sample_count});
  gpu_begin_render_pass(gpu, &(GpuPassDesc){.target = &target, .clear_colour = {0, 0, 1, 1}, .clear_depth = 1});
  gpu_set_pipeline(gpu, &pipeline);
  gpu_draw(gpu, &(GpuDraw){.count = 3});
  gpu_end_pass(gpu);

  Image image = {0};
  if (!gpu_read_image(gpu, &target.colour, &image, nullptr)) fail_msg("%s", gpu->error);
  gpu_release_pipeline(gpu, &pipeline);
  gpu_release_target(gpu, &target);
  return image;
}

TEST(test_image_readback_is_top_row_first_without_padding) {
  Gpu gpu;
  assert_true(gpu_open(&gpu, nullptr, nullptr));
  for (uint32_t sample_count = 1; sample_count <= 4; sample_count *= 4) {
    Image image = draw_corner_triangle(&gpu, sample_count);
    const size_t row_bytes = (size_t)image.width * 4;
    assert_memory_equal(image.rgba + 5 * row_bytes, "\xff\0\0\xff", 4);
    assert_memory_equal(image.rgba + 5 * row_bytes - 4, "\0\0\xff\xff", 4);
    assert_memory_equal(image.rgba + 19 * row_bytes, "\0\0\xff\xff", 4);
    image_free(&image);
  }
  gpu_close(&gpu);
}

TEST(test_validation_error_fails_the_call_with_a_one_line_message) {
  Gpu gpu;
  assert_true(gpu_open(&gpu, nullptr, nullptr));
  const uint32_t values[4] = {};
  GpuBuffer buffer = gpu_create_buffer(&gpu, WGPUBufferUsage_Uniform, values, sizeof values / 2);
  assert_true(gpu_submit(&gpu, nullptr));

  SwardMessage error;
  gpu_write_buffer(&gpu, &buffer, 0, values, sizeof values);
  assert_false(gpu_submit(&gpu, &error));
  assert_non_null(strstr(error.text, gpu.api == GPU_API_GL ? "OpenGL: GL_INVALID_VALUE" : "WebGPU: Validation"));
  assert_null(strchr(error.text, '\n'));
  assert_false(gpu_check_errors(&gpu, nullptr));
  gpu_release_buffer(&gpu, &buffer);
  gpu_close(&gpu);
}

#ifdef __linux__
TEST(test_missing_adapter_error_names_the_package_to_install) {
  setenv("VK_DRIVER_FILES", "no-such-driver.json", 1);
  Gpu gpu;
  SwardMessage error;
  assert_false(gpu_open(&gpu, &(GpuOptions){.api = GPU_API_WEBGPU}, &error));
  assert_non_null(strstr(error.text, "mesa-vulkan-drivers"));
}
#endif

int main() {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_image_readback_is_top_row_first_without_padding),
      cmocka_unit_test(test_validation_error_fails_the_call_with_a_one_line_message),
#ifdef __linux__
      cmocka_unit_test(
          test_missing_adapter_error_names_the_package_to_install), /* must be last, because it hides the drivers */
#endif
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
