/* Implements grass.h with sward/wgpu.h. */
#include "gpu/webgpu/webgpu.h"

SwardResult webgpu_create_grass(GpuGrass *grass, SwardField *field) {
  return sward_wgpu_create(field, grass->gpu->webgpu.device, &grass->webgpu);
}

void webgpu_destroy_grass(GpuGrass *grass) { sward_wgpu_destroy(grass->webgpu); }

SwardResult webgpu_set_shadow_maps(const GpuGrass *grass, const GpuTexture *shadow_maps) {
  return sward_wgpu_set_shadow_maps(grass->webgpu, shadow_maps->webgpu.view);
}

SwardResult webgpu_update_grass(const GpuGrass *grass, const SwardFrame *frame) {
  return sward_wgpu_update(grass->webgpu, frame, grass->gpu->webgpu.compute_pass);
}

SwardResult webgpu_create_view(const GpuGrass *grass, const GpuViewDesc *desc, GpuView *view) {
  const SwardWgpuViewDesc view_desc = {.kind = desc->kind,
                                       .colour_format = desc->colour_format,
                                       .depth_format = desc->depth_format,
                                       .depth_compare = desc->depth_compare,
                                       .sample_count = desc->sample_count};
  return sward_wgpu_view_create(grass->webgpu, &view_desc, &view->webgpu);
}

void webgpu_destroy_view(GpuView *view) { sward_wgpu_view_destroy(view->webgpu); }

SwardResult webgpu_prepare_view(const GpuView *view, const SwardCamera *camera) {
  return sward_wgpu_prepare(view->webgpu, camera, view->gpu->webgpu.compute_pass);
}

SwardResult webgpu_draw_view(const GpuView *view) {
  return sward_wgpu_draw(view->webgpu, view->gpu->webgpu.render_pass);
}
