/* Implements custom_passes.h on WebGPU. */
#include "gpu/webgpu/webgpu.h"
#include "offscreen/renderer_state.h"
#include "support/gpu/custom_passes.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static constexpr uint32_t HOST_GROUP_INDEX = 2;

struct CustomPass {
  SwardWgpuView *view;
  /* These three are zeroed without uniforms. */
  GpuBuffer uniforms;
  WGPUBindGroupLayout layout;
  GpuBindGroup bind_group;
};

CustomPass *create_custom_pass(CustomPassDesc desc) {
  Gpu *gpu = &fixture.renderer->gpu;
  if (gpu->api != GPU_API_WEBGPU) skip();
  CustomPass *pass = free_on_teardown(calloc(1, sizeof *pass));
  if (desc.uniforms) {
    const GpuLayout layout = {{GPU_RESOURCE_UNIFORMS}};
    pass->uniforms = gpu_create_buffer(gpu, WGPUBufferUsage_Uniform, desc.uniforms, desc.uniform_bytes);
    pass->layout = webgpu_create_layout(gpu, &layout);
    pass->bind_group = gpu_create_bind_group(gpu, &layout, &(GpuResource){.buffer = &pass->uniforms});
  }
  /* The source ends in a line comment without a newline, which the library must accept. */
  char wgsl[2048];
  (void)snprintf(wgsl, sizeof wgsl,
                 "%s\nstruct SwardTargets { @location(0) a: vec4f, @location(1) b: vec4f };\n"
                 "fn sward_shade(in: SwardFragment) -> SwardTargets { %s } // no trailing newline",
                 desc.declarations ? desc.declarations : "", desc.body);
  const SwardWgpuViewDesc view_desc = {.depth_format = OFFSCREEN_DEPTH_FORMAT,
                                       .depth_compare = WGPUCompareFunction_GreaterEqual,
                                       .shading = {.wgsl = wgsl,
                                                   .formats = {OFFSCREEN_COLOUR_FORMAT, OFFSCREEN_COLOUR_FORMAT},
                                                   .groups = {pass->layout},
                                                   .motion = true}};
  assert_ok(sward_wgpu_view_create(fixture.renderer->grass.webgpu, &view_desc, &pass->view));
  assert_succeeds(gpu_check_errors(gpu, &fixture.error));
  return pass;
}

void destroy_custom_pass(CustomPass *pass) {
  sward_wgpu_view_destroy(pass->view);
  gpu_release_bind_group(&fixture.renderer->gpu, &pass->bind_group);
  WEBGPU_RELEASE(BindGroupLayout, pass->layout);
  gpu_release_buffer(&fixture.renderer->gpu, &pass->uniforms);
}

static GpuTexture create_attachment(WGPUTextureFormat format, uint32_t size_px) {
  return gpu_create_texture(&fixture.renderer->gpu,
                            &(GpuTextureDesc){.format = format, .width = size_px, .height = size_px});
}

static LinearImage read_and_release_attachment(GpuTexture *texture, uint32_t size_px) {
  const LinearImage image = {free_on_teardown(malloc(sizeof *image.pixels * size_px * size_px)), size_px, size_px};
  assert_succeeds(gpu_read_texture(&fixture.renderer->gpu, texture, image.pixels, &fixture.error));
  gpu_release_texture(&fixture.renderer->gpu, texture);
  return image;
}

/* Begins a pass that clears `colours` and loads `depth`. */
static void begin_shading_pass(Gpu *gpu, const GpuTexture colours[CUSTOM_TARGET_COUNT], GpuTexture depth) {
  WGPURenderPassColorAttachment attachments[CUSTOM_TARGET_COUNT];
  for (int i = 0; i < CUSTOM_TARGET_COUNT; i++)
    attachments[i] = (WGPURenderPassColorAttachment){.view = colours[i].webgpu.view,
                                                     .depthSlice = WGPU_DEPTH_SLICE_UNDEFINED,
                                                     .loadOp = WGPULoadOp_Clear,
                                                     .storeOp = WGPUStoreOp_Store};
  const WGPURenderPassDepthStencilAttachment depth_attachment = {
      .view = depth.webgpu.view, .depthLoadOp = WGPULoadOp_Load, .depthStoreOp = WGPUStoreOp_Store};
  const WGPURenderPassDescriptor desc = {.colorAttachmentCount = CUSTOM_TARGET_COUNT,
                                         .colorAttachments = attachments,
                                         .depthStencilAttachment = &depth_attachment};
  gpu->webgpu.render_pass = wgpuCommandEncoderBeginRenderPass(webgpu_get_encoder(gpu), &desc);
}

static CustomTargets render_targets(const CustomPass *custom_pass, SwardFrame frame, bool has_depth_prepass) {
  frame.seconds += fixture.time_s;
  Gpu *gpu = &fixture.renderer->gpu;
  gpu_begin_compute_pass(gpu, nullptr);
  assert_ok(sward_wgpu_update(fixture.renderer->grass.webgpu, &frame, gpu->webgpu.compute_pass));
  assert_ok(sward_wgpu_prepare(custom_pass->view, &frame.eye, gpu->webgpu.compute_pass));
  gpu_end_pass(gpu);

  GpuTexture depth = create_attachment(OFFSCREEN_DEPTH_FORMAT, CUSTOM_TARGET_PX), colours[CUSTOM_TARGET_COUNT];
  for (int i = 0; i < CUSTOM_TARGET_COUNT; i++)
    colours[i] = create_attachment(OFFSCREEN_COLOUR_FORMAT, CUSTOM_TARGET_PX);
  gpu_begin_render_pass(gpu, &(GpuPassDesc){.target = &(GpuTarget){.depth = depth}});
  if (has_depth_prepass) assert_ok(sward_wgpu_draw_depth(custom_pass->view, gpu->webgpu.render_pass));
  gpu_end_pass(gpu);
  begin_shading_pass(gpu, colours, depth);
  if (custom_pass->layout) gpu_set_bind_group(gpu, HOST_GROUP_INDEX, &custom_pass->bind_group);
  assert_ok(sward_wgpu_draw(custom_pass->view, gpu->webgpu.render_pass));
  gpu_end_pass(gpu);
  assert_succeeds(gpu_submit(gpu, &fixture.error));
  gpu_release_texture(&fixture.renderer->gpu, &depth);

  CustomTargets targets;
  for (int i = 0; i < CUSTOM_TARGET_COUNT; i++)
    targets.images[i] = read_and_release_attachment(&colours[i], CUSTOM_TARGET_PX);
  return targets;
}

CustomTargets render_custom_pass(const CustomPass *pass, SwardFrame frame) {
  return render_targets(pass, frame, false);
}

CustomTargets render_custom_pass_with_depth_prepass(const CustomPass *pass, SwardFrame frame) {
  return render_targets(pass, frame, true);
}

void evaluate_shader_expression(const char *expression, const float from_eye[3], float result[4]) {
  Gpu *gpu = &fixture.renderer->gpu;
  if (gpu->api != GPU_API_WEBGPU) skip();
  char wgsl[1024];
  (void)snprintf(wgsl, sizeof wgsl,
                 "struct Varyings { @builtin(position) clip: vec4f, @location(0) @interpolate(flat) value: vec4f };\n"
                 "@vertex fn evaluate(@builtin(vertex_index) i: u32) -> Varyings {\n"
                 "  let from_eye = vec3f(%a, %a, %a);\n"
                 "  return Varyings(vec4f(f32(i & 1u) * 4.0 - 1.0, f32(i >> 1u) * 4.0 - 1.0, 0.0, 1.0), %s);\n"
                 "}\n"
                 "@fragment fn write_value(in: Varyings) -> @location(0) vec4f { return in.value; }",
                 from_eye[0], from_eye[1], from_eye[2], expression);
  const GpuProgram program = {.wgsl = {wgsl}, .vertex_entry = "evaluate", .fragment_entry = "write_value"};
  GpuPipeline pipeline = gpu_create_pipeline(gpu, &(GpuPipelineDesc){.program = &program,
                                                                     .turf = &fixture.renderer->grass,
                                                                     .colour_format = OFFSCREEN_COLOUR_FORMAT});
  GpuTarget target = {.colour = create_attachment(OFFSCREEN_COLOUR_FORMAT, 1)};
  gpu_begin_render_pass(gpu, &(GpuPassDesc){.target = &target});
  gpu_set_pipeline(gpu, &pipeline);
  gpu_draw(gpu, &(GpuDraw){.count = 3});
  gpu_end_pass(gpu);
  memcpy(result, read_and_release_attachment(&target.colour, 1).pixels[0], 4 * sizeof *result);
  gpu_release_pipeline(gpu, &pipeline);
}
