/* Views: their creation, preparation, draws and readback. */
#include "backend.h"

/* A readback texture is RGBA32Uint. */
constexpr uint32_t READBACK_TEXEL_BYTES = 16;

static bool is_depth_format(WGPUTextureFormat format) {
  return format >= WGPUTextureFormat_Depth16Unorm && format <= WGPUTextureFormat_Depth32FloatStencil8;
}

/* Returns whether `format` is Undefined or can be a colour attachment for a shader that writes floats. */
static bool is_supported_colour_format(WGPUTextureFormat format) {
  static const WGPUTextureFormat unsupported[] = {
      WGPUTextureFormat_R8Uint,      WGPUTextureFormat_R8Sint,      WGPUTextureFormat_R16Uint,
      WGPUTextureFormat_R16Sint,     WGPUTextureFormat_R32Uint,     WGPUTextureFormat_R32Sint,
      WGPUTextureFormat_RG8Uint,     WGPUTextureFormat_RG8Sint,     WGPUTextureFormat_RG16Uint,
      WGPUTextureFormat_RG16Sint,    WGPUTextureFormat_RG32Uint,    WGPUTextureFormat_RG32Sint,
      WGPUTextureFormat_RGBA8Uint,   WGPUTextureFormat_RGBA8Sint,   WGPUTextureFormat_RGBA16Uint,
      WGPUTextureFormat_RGBA16Sint,  WGPUTextureFormat_RGBA32Uint,  WGPUTextureFormat_RGBA32Sint,
      WGPUTextureFormat_RGB10A2Uint, WGPUTextureFormat_RGB9E5Ufloat};
  for (size_t i = 0; i < sizeof unsupported / sizeof *unsupported; i++) {
    if (format == unsupported[i]) return false;
  }
  /* The stencil, depth and compressed formats are contiguous in the enum. */
  return format < WGPUTextureFormat_Stencil8 || format > WGPUTextureFormat_ASTC12x12UnormSrgb;
}

#define REJECT_DESC(field, ...) swg_set_error(field, SWARD_ERROR_RANGE, "sward_wgpu_view_create: desc." __VA_ARGS__)

[[nodiscard]] static SwardResult validate_attachments(SwardField *field, const SwardWgpuViewDesc *desc) {
  if (!is_depth_format(desc->depth_format))
    return REJECT_DESC(field, "depth_format (0x%x) must be a depth format", (unsigned)desc->depth_format);
  if (!is_supported_colour_format(desc->colour_format))
    return REJECT_DESC(field, "colour_format (0x%x) must be a renderable float or normalised format",
                       (unsigned)desc->colour_format);
  if (desc->sample_count > 1 && desc->sample_count != 4)
    return REJECT_DESC(field, "sample_count (%u) must be 0, 1 or 4", desc->sample_count);
  if ((uint32_t)desc->depth_compare > WGPUCompareFunction_Always)
    return REJECT_DESC(field, "depth_compare (0x%x) is not a WGPUCompareFunction", (unsigned)desc->depth_compare);
  return SWARD_OK;
}

[[nodiscard]] static SwardResult validate_custom_shading(SwardField *field, const SwardWgpuViewDesc *desc) {
  const SwardWgpuShading *shading = &desc->shading;
  bool has_formats = false;
  for (size_t i = 0; i < SWARD_MAX_TARGETS; i++) has_formats |= shading->formats[i] != WGPUTextureFormat_Undefined;
  if (has_formats && !shading->wgsl) return REJECT_DESC(field, "shading.wgsl is null, but desc.shading.formats is set");
  if (!has_formats && shading->wgsl)
    return REJECT_DESC(field, "shading.formats are all Undefined, but desc.shading.wgsl is set");
  if (has_formats && desc->colour_format != WGPUTextureFormat_Undefined)
    return REJECT_DESC(field, "colour_format (0x%x) must be Undefined when desc.shading is set",
                       (unsigned)desc->colour_format);
  if (shading->groups[1] && !shading->groups[0])
    return REJECT_DESC(field, "shading.groups[0] is null, but desc.shading.groups[1] is set");
  return SWARD_OK;
}

static SwardShading select_shading(const SwardWgpuViewDesc *desc) {
  if (desc->shading.wgsl) return SWARD_SHADING_CUSTOM;
  return desc->colour_format == WGPUTextureFormat_Undefined ? SWARD_SHADING_NONE : SWARD_SHADING_BUILT_IN;
}

SwardResult sward_wgpu_view_create(SwardWgpu *backend, const SwardWgpuViewDesc *desc, SwardWgpuView **out_view) {
  if (!backend) return SWARD_ERROR_NULL;
  SwardField *field = backend->field;
  if (!desc) return swg_set_null_error(field, __func__, "desc");
  if (!out_view) return swg_set_null_error(field, __func__, "out_view");
  const bool has_custom_shading = desc->shading.wgsl != nullptr;
  uint32_t view_index = 0;
  SwardResult result = validate_attachments(field, desc);
  if (!result) result = validate_custom_shading(field, desc);
  if (result) return result;
  result = sward_open_view(field, desc->kind, has_custom_shading && desc->shading.motion, &view_index);
  if (result) return sward_forward_error(field, __func__, result);

  SwardWgpuView *view = &backend->views[view_index];
  *view = (SwardWgpuView){.backend = backend, .desc = *desc, .shading = select_shading(desc)};
  if (desc->sample_count == 0) view->desc.sample_count = 1;
  if (desc->depth_compare == WGPUCompareFunction_Undefined) view->desc.depth_compare = WGPUCompareFunction_Less;
  if (has_custom_shading && !swg_compile_custom_shading(view, &desc->shading)) {
    sward_wgpu_view_destroy(view);
    return swg_set_error(field, SWARD_ERROR_MEMORY, "%s: out of memory for a copy of desc.shading.wgsl", __func__);
  }
  *out_view = view;
  return SWARD_OK;
}

static uint32_t get_view_index(const SwardWgpuView *view) { return (uint32_t)(view - view->backend->views); }

/* Returns null if `view` is null or has been destroyed. */
static SwardField *get_field(const SwardWgpuView *view) {
  return view && view->backend ? view->backend->field : nullptr;
}

void sward_wgpu_view_destroy(SwardWgpuView *view) {
  SwardField *field = get_field(view);
  if (!field) return;
  swg_release_pipelines(view);
  sward_close_view(field, get_view_index(view));
  swg_sync_resources(view->backend);
  *view = (SwardWgpuView){};
}

SwardResult sward_wgpu_prepare(SwardWgpuView *view, const SwardCamera *camera, WGPUComputePassEncoder pass) {
  SwardField *field = get_field(view);
  if (!field) return SWARD_ERROR_NULL;
  if (!camera) return swg_set_null_error(field, __func__, "camera");
  if (!pass) return swg_set_null_error(field, __func__, "pass");
  SwardCommandList commands;
  const SwardResult result = sward_record_view(field, get_view_index(view), camera, 1, &commands);
  if (!result) swg_execute_commands(view->backend, commands, pass);
  return sward_forward_error(field, __func__, result);
}

static void record_draws(SwardWgpuView *view, SwardShading shading, SwardDrawList list, WGPURenderPassEncoder pass) {
  SwardWgpu *backend = view->backend;
  const SwardDraw *bound_draw = nullptr;
  for (const SwardDraw *draw = list.draws; draw < list.draws + list.count; draw++) {
    WGPURenderPipeline pipeline = swg_get_render_pipeline(view, draw->program, shading);
    if (draw->is_empty) continue;
    if (!bound_draw || bound_draw->object_index != draw->object_index) {
      bound_draw = draw;
      wgpuRenderPassEncoderSetPipeline(pass, pipeline);
      for (uint32_t i = 0; i < SWARD_DRAW_BIND_GROUPS; i++)
        wgpuRenderPassEncoderSetBindGroup(pass, i, swg_get_bind_group(backend, draw->bind_groups[i]), 0, nullptr);
      const WGPUIndexFormat format = draw->index_bits == 16 ? WGPUIndexFormat_Uint16 : WGPUIndexFormat_Uint32;
      wgpuRenderPassEncoderSetIndexBuffer(pass, backend->resources[draw->index_buffer].buffer, format, 0,
                                          WGPU_WHOLE_SIZE);
    }
    wgpuRenderPassEncoderDrawIndexedIndirect(pass, backend->resources[draw->indirect_buffer].buffer,
                                             draw->indirect_offset);
  }
}

/* `function` is the public function to name in an error. */
[[nodiscard]] static SwardResult draw_view(const char *function, SwardWgpuView *view, SwardShading shading,
                                           WGPURenderPassEncoder pass) {
  SwardField *field = get_field(view);
  if (!field) return SWARD_ERROR_NULL;
  if (!pass) return swg_set_null_error(field, function, "pass");
  if (!sward_is_view_prepared(field, get_view_index(view)))
    return swg_set_error(field, SWARD_ERROR_ORDER,
                         "%s: view is not prepared; call sward_wgpu_prepare() after each sward_wgpu_update()",
                         function);
  SwardDrawList draws;
  const SwardDrawOptions options = {.shading = shading, .sample_count = view->desc.sample_count};
  const SwardResult result = sward_get_draws(field, get_view_index(view), &options, &draws);
  if (!result) record_draws(view, shading, draws, pass);
  return sward_forward_error(field, function, result);
}

SwardResult sward_wgpu_draw(SwardWgpuView *view, WGPURenderPassEncoder pass) {
  return draw_view(__func__, view, view ? view->shading : SWARD_SHADING_NONE, pass);
}

SwardResult sward_wgpu_draw_depth(SwardWgpuView *view, WGPURenderPassEncoder pass) {
  return draw_view(__func__, view, SWARD_SHADING_NONE, pass);
}

uint64_t sward_wgpu_readback_bytes(const SwardWgpuView *view, bool with_plants) {
  SwardField *field = get_field(view);
  uint32_t resource_id = 0, row_count = 0;
  if (!field || sward_describe_readback(field, get_view_index(view), with_plants, &resource_id, &row_count)) return 0;
  return (uint64_t)sward_get_resources(field)[resource_id].width * READBACK_TEXEL_BYTES * row_count;
}

SwardResult sward_wgpu_readback(SwardWgpuView *view, bool with_plants, WGPUCommandEncoder encoder, WGPUBuffer buffer) {
  SwardField *field = get_field(view);
  if (!field) return SWARD_ERROR_NULL;
  if (!encoder) return swg_set_null_error(field, __func__, "encoder");
  if (!buffer) return swg_set_null_error(field, __func__, "buffer");
  uint32_t resource_id = 0, row_count = 0;
  const SwardResult result =
      sward_describe_readback(field, get_view_index(view), with_plants, &resource_id, &row_count);
  if (result) return sward_forward_error(field, __func__, result);

  const unsigned long long buffer_bytes = wgpuBufferGetSize(buffer), usage = wgpuBufferGetUsage(buffer);
  const unsigned long long required_bytes = sward_wgpu_readback_bytes(view, with_plants);
  if (buffer_bytes < required_bytes)
    return swg_set_error(field, SWARD_ERROR_RANGE, "%s: buffer has %llu bytes, but the readback needs %llu", __func__,
                         buffer_bytes, required_bytes);
  if (!(usage & WGPUBufferUsage_CopyDst))
    return swg_set_error(field, SWARD_ERROR_RANGE, "%s: the usage of buffer (0x%llx) must include CopyDst", __func__,
                         usage);

  const uint32_t width = sward_get_resources(field)[resource_id].width;
  const WGPUTexelCopyTextureInfo source = {.texture = view->backend->resources[resource_id].texture,
                                           .aspect = WGPUTextureAspect_All};
  const WGPUTexelCopyBufferInfo destination = {
      .layout = {.bytesPerRow = width * READBACK_TEXEL_BYTES, .rowsPerImage = row_count}, .buffer = buffer};
  wgpuCommandEncoderCopyTextureToBuffer(encoder, &source, &destination, &(WGPUExtent3D){width, row_count, 1});
  return SWARD_OK;
}
