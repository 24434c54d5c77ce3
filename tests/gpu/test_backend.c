/* Tests that the WebGPU backend reports invalid calls and allocation failures without a validation error. */
#include "gpu/webgpu/webgpu.h"
#include "offscreen/renderer_state.h"
#include "support/counting_allocator.h"
#include "support/gpu/fixture.h"

#include <limits.h>

static void assert_invalid_creation_fails(void) {
  SwardWgpu *backend = fixture.renderer->grass.webgpu, *second_backend = nullptr;
  SwardWgpuView *view = nullptr;
  Gpu *gpu = &fixture.renderer->gpu;
  assert_int_equal(sward_wgpu_create(nullptr, gpu->webgpu.device, &second_backend), SWARD_ERROR_NULL);
  assert_int_equal(sward_wgpu_create(fixture.field, nullptr, &second_backend), SWARD_ERROR_NULL);
  assert_int_equal(sward_wgpu_create(fixture.field, gpu->webgpu.device, &second_backend), SWARD_ERROR_ORDER);
  assert_int_equal(sward_wgpu_view_create(backend, nullptr, &view), SWARD_ERROR_NULL);
  const SwardWgpuViewDesc invalid_descs[] = {
      {.colour_format = OFFSCREEN_COLOUR_FORMAT},
      {.colour_format = OFFSCREEN_DEPTH_FORMAT, .depth_format = OFFSCREEN_DEPTH_FORMAT},
      {.colour_format = WGPUTextureFormat_Stencil8, .depth_format = OFFSCREEN_DEPTH_FORMAT},
      {.colour_format = WGPUTextureFormat_R32Uint, .depth_format = OFFSCREEN_DEPTH_FORMAT},
      {.colour_format = WGPUTextureFormat_BC7RGBAUnorm, .depth_format = OFFSCREEN_DEPTH_FORMAT},
      {.depth_format = OFFSCREEN_DEPTH_FORMAT, .sample_count = 2},
      {.depth_format = OFFSCREEN_DEPTH_FORMAT, .depth_compare = (WGPUCompareFunction)99},
      {.depth_format = OFFSCREEN_DEPTH_FORMAT, .kind = (SwardViewKind)99},
  };
  for (size_t i = 0; i < ARRAY_LENGTH(invalid_descs); i++)
    assert_int_equal(sward_wgpu_view_create(backend, &invalid_descs[i], &view), SWARD_ERROR_RANGE);
  assert_true(!second_backend && !view && !sward_wgpu_turf_source(backend, 4) && !sward_wgpu_turf_group(nullptr));
}

static void assert_invalid_passes_fail(OffscreenFrame params) {
  Gpu *gpu = &fixture.renderer->gpu;
  SwardWgpu *backend = fixture.renderer->grass.webgpu;
  assert_int_equal(sward_wgpu_update(backend, &params.frame, nullptr), SWARD_ERROR_NULL);
  assert_int_equal(sward_wgpu_prepare(fixture.renderer->colour_view.webgpu, &params.frame.eye, nullptr),
                   SWARD_ERROR_NULL);
  assert_int_equal(sward_wgpu_draw(fixture.renderer->colour_view.webgpu, nullptr), SWARD_ERROR_NULL);
  assert_int_equal(sward_wgpu_set_shadow_maps(nullptr, nullptr), SWARD_ERROR_NULL);

  gpu_begin_compute_pass(gpu, nullptr);
  WGPUComputePassEncoder compute_pass = gpu->webgpu.compute_pass;
  assert_int_equal(sward_wgpu_update(backend, nullptr, compute_pass), SWARD_ERROR_NULL);
  assert_int_equal(sward_wgpu_update(backend, &(SwardFrame){}, compute_pass), SWARD_ERROR_RANGE);
  assert_int_equal(sward_wgpu_prepare(nullptr, &params.frame.eye, compute_pass), SWARD_ERROR_NULL);
  assert_int_equal(sward_wgpu_prepare(fixture.renderer->colour_view.webgpu, &(SwardCamera){}, compute_pass),
                   SWARD_ERROR_RANGE);
  gpu_end_pass(gpu);
  gpu_begin_render_pass(gpu, &(GpuPassDesc){.target = &fixture.renderer->shadow_map});
  assert_int_equal(sward_wgpu_draw(fixture.renderer->shadow_view.webgpu, gpu->webgpu.render_pass), SWARD_ERROR_ORDER);
  gpu_end_pass(gpu);
}

static void assert_invalid_readbacks_fail(void) {
  Gpu *gpu = &fixture.renderer->gpu;
  WGPUCommandEncoder encoder = webgpu_get_encoder(gpu);
  WGPUBuffer undersized_buffer = gpu_create_buffer(gpu, WGPUBufferUsage_MapRead, nullptr, 16).webgpu;
  assert_int_equal(sward_wgpu_readback(fixture.renderer->colour_view.webgpu, true, encoder, undersized_buffer),
                   SWARD_ERROR_RANGE);
  assert_int_equal(sward_wgpu_readback(fixture.renderer->shadow_view.webgpu, false, encoder, undersized_buffer),
                   SWARD_ERROR_ORDER);
  assert_int_equal(sward_wgpu_readback_bytes(fixture.renderer->shadow_view.webgpu, false), 0);
  wgpuBufferRelease(undersized_buffer);
  WGPUBuffer buffer_without_copy_dst = wgpuDeviceCreateBuffer(
      gpu->webgpu.device,
      &(WGPUBufferDescriptor){.usage = WGPUBufferUsage_Storage,
                              .size = sward_wgpu_readback_bytes(fixture.renderer->colour_view.webgpu, false)});
  assert_int_equal(sward_wgpu_readback(fixture.renderer->colour_view.webgpu, false, encoder, buffer_without_copy_dst),
                   SWARD_ERROR_RANGE);
  wgpuBufferRelease(buffer_without_copy_dst);
}

TEST(test_invalid_calls_fail_and_leave_the_image_unchanged) {
  setup_single_layer("blades", ".reach=12");
  const OffscreenFrame params = make_perspective_view((SwardPoint){0, 1.5, 0}, 0, -30, 48);
  const LinearImage expected = render_image(params);
  Gpu *gpu = &fixture.renderer->gpu;
  assert_invalid_creation_fails();
  assert_invalid_passes_fail(params);
  assert_invalid_readbacks_fail();
  assert_succeeds(gpu_submit(gpu, &fixture.error));
  assert_between(get_changed_fraction(expected, render_image(params), 0), 0, 0);
}

TEST(test_backend_creation_handles_allocation_failure_and_later_frames_do_not_allocate) {
  AllocationCounter counter = {.remaining_count = INT_MAX};
  SwardField *field = nullptr;
  assert_ok(sward_create(COUNTING_ALLOCATOR(&counter), 1, &field));
  Gpu *gpu = &fixture.renderer->gpu;
  SwardWgpu *backend = nullptr;
  const int initial_live_count = counter.live_count;
  for (int allowed_count = 0; !backend; allowed_count++) {
    assert_int_equal(counter.live_count, initial_live_count);
    counter.remaining_count = allowed_count;
    const SwardResult result = sward_wgpu_create(field, gpu->webgpu.device, &backend);
    assert_int_equal(result, backend ? SWARD_OK : SWARD_ERROR_MEMORY);
  }
  SwardWgpuView *view = nullptr;
  const SwardWgpuViewDesc view_desc = {.colour_format = OFFSCREEN_COLOUR_FORMAT,
                                       .depth_format = OFFSCREEN_DEPTH_FORMAT};
  counter.remaining_count = INT_MAX;
  assert_ok(sward_wgpu_view_create(backend, &view_desc, &view));
  for (int frame_index = 0; frame_index < 4; frame_index++) {
    const OffscreenFrame params = make_perspective_view((SwardPoint){30.0 * frame_index, 1.5, 0}, 0, -30, 48);
    gpu_begin_compute_pass(gpu, nullptr);
    WGPUComputePassEncoder pass = gpu->webgpu.compute_pass;
    assert_ok(sward_wgpu_update(backend, &params.frame, pass));
    assert_ok(sward_wgpu_prepare(view, &params.frame.eye, pass));
    gpu_end_pass(gpu);
    /* Recorded commands remain valid after the backend is destroyed. */
    if (frame_index == 3) sward_wgpu_destroy(backend);
    assert_succeeds(gpu_submit(gpu, &fixture.error));
    if (frame_index == 0) counter.remaining_count = 0;
    assert_int_equal(counter.remaining_count, 0);
  }
  sward_destroy(field);
  assert_int_equal(counter.live_count, 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      GPU_TEST(test_invalid_calls_fail_and_leave_the_image_unchanged),
      GPU_TEST(test_backend_creation_handles_allocation_failure_and_later_frames_do_not_allocate),
  };
  return RUN_GPU_TESTS(tests);
}
