/* Implements grass.h with sward/gl.h. */
#include "gpu/gl/gl.h"

SwardResult gl_create_grass(GpuGrass *grass, SwardField *field) {
  return sward_gl_create(field, &(SwardGlDesc){.load = grass->gpu->gl->loader, .has_zero_to_one_depth = true},
                         &grass->gl);
}

void gl_destroy_grass(GpuGrass *grass) { sward_gl_destroy(grass->gl); }

SwardResult gl_set_shadow_maps(const GpuGrass *grass, const GpuTexture *shadow_maps) {
  return sward_gl_set_shadow_maps(grass->gl, &(SwardGlShadowMaps){.array_texture = shadow_maps->gl});
}

SwardResult gl_update_grass(const GpuGrass *grass, const SwardFrame *frame) {
  return sward_gl_update(grass->gl, frame);
}

SwardResult gl_create_view(const GpuGrass *grass, const GpuViewDesc *desc, GpuView *view) {
  const SwardGlViewDesc view_desc = {.kind = desc->kind,
                                     .depth_func = gl_get_compare_function(desc->depth_compare),
                                     .sample_count = desc->sample_count};
  return sward_gl_view_create(grass->gl, &view_desc, &view->gl);
}

void gl_destroy_view(GpuView *view) { sward_gl_view_destroy(view->gl); }

SwardResult gl_prepare_view(const GpuView *view, const SwardCamera *camera) {
  return sward_gl_prepare(view->gl, camera);
}

SwardResult gl_draw_view(const GpuView *view) {
  /* The last pipeline's depth bias would apply to the grass. */
  gl.Disable(GL_POLYGON_OFFSET_FILL);
  return sward_gl_draw(view->gl);
}
