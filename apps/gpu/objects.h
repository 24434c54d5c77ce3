/* The objects and descriptors of gpu.h. An object has a member for each API, and only that API's code uses it. */
#ifndef SWARD_APPS_GPU_OBJECTS_H
#define SWARD_APPS_GPU_OBJECTS_H

#include <sward/wgpu.h>

constexpr uint32_t GPU_MAX_GROUPS = 2;
constexpr uint32_t GPU_MAX_GROUP_RESOURCES = 3;
constexpr uint32_t GPU_MAX_PROGRAM_SOURCES = 10;
constexpr uint32_t GPU_MAX_FRAME_TIMESTAMPS = 32;

typedef enum GpuApi : uint32_t {
  GPU_API_WEBGPU,
  GPU_API_GL,
  GPU_API_AUTOMATIC, /* the API that SWARD_BACKEND names; otherwise WebGPU if it has an adapter, else OpenGL */
} GpuApi;

typedef struct GpuGrass GpuGrass;
typedef struct GlContext GlContext;
typedef void (*GpuGlFunction)(void);
typedef GpuGlFunction GpuGlLoader(const char *name);

/* The device's callbacks hold the address of this struct, so an open Gpu must not be moved. */
typedef struct Gpu {
  const struct GpuBackend *backend; /* null unless the device is open */
  GpuApi api;
  char adapter_name[160];
  char error[2048]; /* the full text of the device's first error, or empty */
  bool
      leaks_shader_copies; /* the driver keeps a copy of some shaders for each draw, until their pipeline is released */
  struct {
    WGPUInstance instance;
    WGPUSurface surface; /* null without a `surface_source` */
    WGPUAdapter adapter;
    WGPUDevice device;
    WGPUQueue queue;
    WGPUCommandEncoder encoder; /* null until a command is recorded */
    WGPUComputePassEncoder compute_pass;
    WGPURenderPassEncoder render_pass;
  } webgpu;
  GlContext *gl;
} Gpu;

typedef struct GpuBuffer {
  size_t bytes; /* 0 if there is no buffer */
  WGPUBuffer webgpu;
  uint32_t gl;
} GpuBuffer;

typedef struct GpuTextureDesc {
  WGPUTextureFormat format;
  uint32_t width, height;
  uint32_t layer_count;        /* 0 gives a 2D texture; any other count gives a 2D array */
  uint32_t sample_count;       /* 0 means 1 */
  uint32_t upload_level_count; /* the mip levels of a texture that is uploaded; 0 gives an attachment */
  bool repeats;                /* its sampler repeats it, and otherwise clamps to the edge */
} GpuTextureDesc;

typedef struct GpuTexture {
  GpuTextureDesc desc; /* its width is 0 if there is no texture */
  struct {
    WGPUTexture texture;
    WGPUTextureView view; /* of the whole texture */
  } webgpu;
  uint32_t gl; /* 0 in a colour attachment is the window's framebuffer */
} GpuTexture;

typedef struct GpuTargetDesc {
  WGPUTextureFormat colour_format, depth_format;
  uint32_t width, height, sample_count;
} GpuTargetDesc;

/* The attachments of a render pass. Any of them may be zeroed. */
typedef struct GpuTarget {
  GpuTexture colour;              /* single-sampled: holds the image after the pass */
  GpuTexture multisampled_colour; /* zeroed without MSAA */
  GpuTexture depth;
} GpuTarget;

/* Bindings are numbered from 0 in the order of a layout's resources. A sampler takes the number after its texture. */
typedef enum GpuResourceType {
  GPU_RESOURCE_NONE,
  GPU_RESOURCE_UNIFORMS,
  GPU_RESOURCE_LOADED_TEXTURE,   /* texture_2d<f32> */
  GPU_RESOURCE_FILTERED_TEXTURE, /* texture_2d<f32>, and a trilinear sampler */
  GPU_RESOURCE_SHADOW_MAPS,      /* texture_depth_2d_array, and a bilinear LessEqual sampler_comparison */
} GpuResourceType;

typedef struct GpuLayout {
  GpuResourceType types[GPU_MAX_GROUP_RESOURCES];
} GpuLayout;

/* One member is set. */
typedef struct GpuResource {
  const GpuBuffer *buffer;
  const GpuTexture *texture;
} GpuResource;

typedef struct GpuBindGroup {
  WGPUBindGroup webgpu;
  struct {
    GpuLayout layout;
    uint32_t names[GPU_MAX_GROUP_RESOURCES];
  } gl;
} GpuBindGroup;

typedef struct GpuProgramBinding {
  const char *name; /* in both WGSL and GLSL */
  uint32_t group_index, binding_index;
} GpuProgramBinding;

/* The shaders of a pipeline. tools/shadergen/app_programs.ts lists and generates them. */
typedef struct GpuProgram {
  const char *wgsl[GPU_MAX_PROGRAM_SOURCES]; /* concatenated as one module, up to the first null */
  const char *vertex_entry, *fragment_entry; /* the latter is null for depth only */
  const GpuProgramBinding *bindings;         /* terminated by a null name */
  const char *vertex_glsl, *fragment_glsl;
} GpuProgram;

/* Describes a triangle-list pipeline. Everything that it points to must outlive the pipeline. */
typedef struct GpuPipelineDesc {
  const GpuProgram *program;
  const GpuLayout *groups[GPU_MAX_GROUPS]; /* up to the first null */
  const GpuGrass *turf;                    /* provides the turf functions to the fragment shader; may be null */
  const WGPUVertexBufferLayout *buffers;
  uint32_t buffer_count;
  WGPUTextureFormat colour_format, depth_format; /* either may be Undefined */
  WGPUCompareFunction depth_compare;
  WGPUCullMode cull_mode;
  uint32_t sample_count; /* 0 means 1 */
  float depth_slope_bias;
  bool is_blended; /* blends over the target with premultiplied alpha */
} GpuPipelineDesc;

typedef struct GpuPipeline {
  GpuPipelineDesc desc;
  WGPURenderPipeline webgpu;
  uint32_t gl;
} GpuPipeline;

/* The start and the end of each pass that had the timer in one frame, in order, from an arbitrary origin. */
typedef struct GpuTimerFrame {
  double times_ms[GPU_MAX_FRAME_TIMESTAMPS];
} GpuTimerFrame;

typedef struct GpuTimer {
  GpuTimerFrame *frames;
  uint32_t frame_count, frame_index;
  uint32_t timestamp_count; /* in the current frame */
  struct {
    WGPUQuerySet query_set;
    GpuBuffer ticks;
  } webgpu;
  uint32_t gl[GPU_MAX_FRAME_TIMESTAMPS];
} GpuTimer;

typedef struct GpuPassDesc {
  const GpuTarget *target;
  uint32_t depth_layer; /* if the depth attachment is an array */
  float clear_colour[4], clear_depth;
  bool loads_colour, loads_depth; /* keep the attachment's contents, instead of clearing it */
  GpuTimer *timer;                /* may be null */
} GpuPassDesc;

typedef struct GpuDraw {
  uint32_t count;          /* of vertices, or of indices if `is_indexed` */
  uint32_t instance_count; /* 0 means 1 */
  uint32_t first_instance; /* offsets the instance attributes; shaders must not use instance_index */
  uint32_t first_index;
  int32_t base_vertex;
  bool is_indexed;
} GpuDraw;

#endif
