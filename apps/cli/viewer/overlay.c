#include "cli/viewer/overlay.h"

#include "cli/viewer/generated/programs.h"
#include "common/math.h"

#include <stb_easy_font.h>
#include <string.h>

constexpr int MAX_QUAD_COUNT = 16384;
constexpr int MAX_QUADS_PER_GLYPH = 16;
constexpr int MIN_HEIGHT_FOR_LARGE_TEXT_PX = 600;

/* Layout constants, in font pixels. */
constexpr int LINE_HEIGHT = 12;
constexpr int MARGIN = 3;
constexpr int TAB_STOP = 90;
constexpr int MAX_GLYPH_WIDTH = 10;
constexpr int TYPICAL_GLYPH_WIDTH = 6;

/* The instance data of overlay.wgsl. */
typedef struct Quad {
  float edges[4]; /* left, top, right and bottom, in clip space */
  uint8_t colour[4];
} Quad;

/* The vertex format of stb_easy_font. */
typedef struct FontVertex {
  float x, y, z;
  uint8_t colour[4];
} FontVertex;

struct Overlay {
  ViewerWindow *window;
  GpuPipeline pipeline;
  GpuBuffer buffer;
  float width, height; /* of the window, in font pixels */
  float next_line_y;   /* in font pixels */
  uint32_t quad_count;
  Quad quads[MAX_QUAD_COUNT];
};

static const WGPUVertexAttribute QUAD_ATTRIBUTES[] = {
    {.format = WGPUVertexFormat_Float32x4, .offset = offsetof(Quad, edges), .shaderLocation = 0},
    {.format = WGPUVertexFormat_Unorm8x4, .offset = offsetof(Quad, colour), .shaderLocation = 1}};
static const WGPUVertexBufferLayout QUAD_LAYOUT = {.stepMode = WGPUVertexStepMode_Instance,
                                                   .arrayStride = sizeof(Quad),
                                                   .attributeCount = ARRAY_LENGTH(QUAD_ATTRIBUTES),
                                                   .attributes = QUAD_ATTRIBUTES};

Overlay *overlay_create(ViewerWindow *window) {
  Overlay *overlay = calloc(1, sizeof *overlay);
  if (!overlay) return nullptr;
  Gpu *gpu = &window->gpu;
  overlay->pipeline = gpu_create_pipeline(gpu, &(GpuPipelineDesc){.program = &OVERLAY_PROGRAM,
                                                                  .buffers = &QUAD_LAYOUT,
                                                                  .buffer_count = 1,
                                                                  .colour_format = window->config.format,
                                                                  .is_blended = true});
  overlay->buffer = gpu_create_buffer(gpu, WGPUBufferUsage_Vertex, nullptr, sizeof overlay->quads);
  overlay->window = window;
  return overlay;
}

void overlay_destroy(Overlay *overlay) {
  if (!overlay) return;
  gpu_release_pipeline(&overlay->window->gpu, &overlay->pipeline);
  gpu_release_buffer(&overlay->window->gpu, &overlay->buffer);
  free(overlay);
}

/* An integer scale keeps the glyphs aligned to pixels. */
static void update_font_scale(Overlay *overlay) {
  const WGPUSurfaceConfiguration *config = &overlay->window->config;
  const float content_scale = window_get_content_scale(overlay->window);
  const float scale =
      fmaxf(1, roundf(content_scale * ((float)config->height >= MIN_HEIGHT_FOR_LARGE_TEXT_PX * content_scale ? 2 : 1)));
  overlay->width = (float)config->width / scale;
  overlay->height = (float)config->height / scale;
}

static Quad create_quad(const Overlay *overlay, float left, float top, float right, float bottom,
                        const uint8_t colour[4]) {
  const float scale_x = 2 / overlay->width, scale_y = 2 / overlay->height;
  return (Quad){{left * scale_x - 1, 1 - top * scale_y, right * scale_x - 1, 1 - bottom * scale_y},
                {GPU_XYZ(colour), colour[3]}};
}

/* Returns the x coordinate of the next glyph. */
static float append_glyph(Overlay *overlay, float x, char character) {
  char text[] = {(char)(character >= ' ' && character <= '~' ? character : '?'), '\0'};
  FontVertex vertices[MAX_QUADS_PER_GLYPH][4];
  const int count = stb_easy_font_print(x, overlay->next_line_y + 2, text, nullptr, vertices, sizeof vertices);
  for (int i = 0; i < count && overlay->quad_count < MAX_QUAD_COUNT; i++)
    overlay->quads[overlay->quad_count++] = create_quad(overlay, vertices[i][0].x, vertices[i][0].y, vertices[i][2].x,
                                                        vertices[i][2].y, vertices[i][0].colour);
  return x + (float)stb_easy_font_width(text);
}

/* Returns the width needed to continue the line at `text`: the whole word at the start of one, otherwise one glyph. */
static float estimate_required_width(const char *text) {
  return MAX_GLYPH_WIDTH + (text[-1] == ' ' ? TYPICAL_GLYPH_WIDTH * (float)strcspn(text, " \t\n") : 0);
}

/* Returns the remainder of `text` that did not fit on the line. */
static const char *append_line(Overlay *overlay, TextStyle style, const char *text) {
  static const uint8_t BACKGROUND_COLOURS[][4] = {[TEXT_STYLE_NORMAL] = {0, 0, 0, 200},
                                                  [TEXT_STYLE_ERROR] = {120, 0, 0, 255}};
  Quad *background = &overlay->quads[overlay->quad_count++];
  float x = MARGIN;
  do {
    x = *text == '\t' ? TAB_STOP : append_glyph(overlay, x, *text);
    text++;
  } while (*text && *text != '\n' && x + estimate_required_width(text) < overlay->width);
  *background = create_quad(overlay, 0, overlay->next_line_y, x + MARGIN, overlay->next_line_y + LINE_HEIGHT,
                            BACKGROUND_COLOURS[style]);
  overlay->next_line_y += LINE_HEIGHT;
  return text + (*text == '\n');
}

void overlay_append_text(Overlay *overlay, TextStyle style, const char *text) {
  update_font_scale(overlay);
  while (*text && overlay->quad_count < MAX_QUAD_COUNT && overlay->next_line_y < overlay->height)
    text = append_line(overlay, style, text);
}

bool overlay_draw(Overlay *overlay, const GpuTexture *output, SwardMessage *out_error) {
  if (overlay->quad_count == 0) return true;
  Gpu *gpu = &overlay->window->gpu;
  gpu_write_buffer(gpu, &overlay->buffer, 0, overlay->quads, overlay->quad_count * sizeof(Quad));
  const GpuTarget target = {.colour = *output};
  gpu_begin_render_pass(gpu, &(GpuPassDesc){.target = &target, .loads_colour = true});
  gpu_set_pipeline(gpu, &overlay->pipeline);
  gpu_set_vertex_buffer(gpu, 0, &overlay->buffer);
  gpu_draw(gpu, &(GpuDraw){.count = 6, .instance_count = overlay->quad_count});
  gpu_end_pass(gpu);
  overlay->quad_count = 0;
  overlay->next_line_y = 0;
  return gpu_submit(gpu, out_error);
}
