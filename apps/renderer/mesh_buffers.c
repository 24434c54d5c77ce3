/* Uploads and draws a GroundMesh. */
#include "renderer/mesh_buffers.h"

#include "common/math.h"

/* MeshUniforms in mesh.wgsl. */
typedef struct MeshUniforms {
  float origin[3], is_radial;
  float align, padding[3];
} MeshUniforms;

static const WGPUVertexAttribute attributes[] = {
    {.format = WGPUVertexFormat_Float32x3, .offset = offsetof(GroundMeshVertex, position), .shaderLocation = 0},
    {.format = WGPUVertexFormat_Float32x3, .offset = offsetof(GroundMeshVertex, normal), .shaderLocation = 1},
    {.format = WGPUVertexFormat_Float32x4, .offset = offsetof(GroundMeshVertex, colour), .shaderLocation = 2},
    {.format = WGPUVertexFormat_Float32x2, .offset = offsetof(GroundMeshVertex, uv), .shaderLocation = 3},
    {.format = WGPUVertexFormat_Float32x2, .offset = offsetof(GroundMeshVertex, mask_uv), .shaderLocation = 4},
    {.format = WGPUVertexFormat_Float32, .offset = offsetof(GroundMeshVertex, density), .shaderLocation = 5},
};

const WGPUVertexBufferLayout mesh_buffer_layout = {.stepMode = WGPUVertexStepMode_Vertex,
                                                   .arrayStride = sizeof(GroundMeshVertex),
                                                   .attributeCount = ARRAY_LENGTH(attributes),
                                                   .attributes = attributes};

const GpuLayout mesh_group_layout = {{GPU_RESOURCE_UNIFORMS, GPU_RESOURCE_FILTERED_TEXTURE}};

/* Uploads the mip chain of `atlas`, or one white texel if it is null. */
static GpuTexture upload_texture(Gpu *gpu, const SwardAtlas *atlas) {
  static const uint8_t white[4] = {UINT8_MAX, UINT8_MAX, UINT8_MAX, UINT8_MAX};
  static const SwardAtlasInfo white_atlas = {.mip_count = 1, .mips = {{white, 1, 1}}};
  const SwardAtlasInfo *info = atlas ? sward_atlas_info(atlas) : &white_atlas;
  const GpuTexture texture = gpu_create_texture(gpu, &(GpuTextureDesc){.format = WGPUTextureFormat_RGBA8UnormSrgb,
                                                                       .width = info->mips[0].width,
                                                                       .height = info->mips[0].height,
                                                                       .upload_level_count = info->mip_count,
                                                                       .repeats = true});
  for (uint32_t level = 0; level < info->mip_count; level++)
    gpu_write_texture(gpu, &texture, level, info->mips[level].rgba);
  return texture;
}

void mesh_buffers_create(MeshBuffers *buffers, Gpu *gpu, const GroundMesh *mesh) {
  const MeshUniforms uniforms = {.origin = {GPU_XYZ(mesh->origin)}, .is_radial = mesh->radial, .align = mesh->align};
  *buffers = (MeshBuffers){
      .vertices =
          gpu_create_buffer(gpu, WGPUBufferUsage_Vertex, mesh->vertices, mesh->vertex_count * sizeof(GroundMeshVertex)),
      .indices = gpu_create_buffer(gpu, WGPUBufferUsage_Index, mesh->indices, mesh->index_count * sizeof(uint32_t)),
      .uniforms = gpu_create_buffer(gpu, WGPUBufferUsage_Uniform, &uniforms, sizeof uniforms),
      .part_count = mesh->part_count,
  };
  for (uint32_t i = 0; i < mesh->part_count; i++) {
    MeshPart *part = &buffers->parts[i];
    *part = (MeshPart){.first_index = mesh->parts[i].first_index,
                       .index_count = mesh->parts[i].index_count,
                       .texture = upload_texture(gpu, mesh->parts[i].texture)};
    const GpuResource resources[] = {{.buffer = &buffers->uniforms}, {.texture = &part->texture}};
    part->group = gpu_create_bind_group(gpu, &mesh_group_layout, resources);
  }
}

void mesh_buffers_destroy(MeshBuffers *buffers, Gpu *gpu) {
  for (uint32_t i = 0; i < buffers->part_count; i++) {
    gpu_release_bind_group(gpu, &buffers->parts[i].group);
    gpu_release_texture(gpu, &buffers->parts[i].texture);
  }
  gpu_release_buffer(gpu, &buffers->uniforms);
  gpu_release_buffer(gpu, &buffers->indices);
  gpu_release_buffer(gpu, &buffers->vertices);
}

void mesh_buffers_draw(const MeshBuffers *buffers, Gpu *gpu) {
  gpu_set_vertex_buffer(gpu, 0, &buffers->vertices);
  gpu_set_index_buffer(gpu, &buffers->indices, WGPUIndexFormat_Uint32);
  for (const MeshPart *part = buffers->parts; part < buffers->parts + buffers->part_count; part++) {
    gpu_set_bind_group(gpu, MESH_BIND_GROUP_INDEX, &part->group);
    gpu_draw(gpu, &(GpuDraw){.count = part->index_count, .first_index = part->first_index, .is_indexed = true});
  }
}
