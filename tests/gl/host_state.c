#include "gl/host_state.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

static constexpr GLuint UNIT_COUNT = 32;
static constexpr GLuint UNIFORM_BINDING_COUNT = 24;

static const GLenum CAPABILITIES[] = {GL_BLEND, GL_CULL_FACE, GL_RASTERIZER_DISCARD, GL_SAMPLE_ALPHA_TO_COVERAGE,
                                      GL_SAMPLE_COVERAGE};
static const GLenum DESKTOP_CAPABILITIES[] = {GL_COLOR_LOGIC_OP,  GL_PRIMITIVE_RESTART, GL_POLYGON_SMOOTH,
                                              GL_CLIP_DISTANCE0,  GL_CLIP_DISTANCE7,    GL_SAMPLE_ALPHA_TO_ONE,
                                              GL_FRAMEBUFFER_SRGB};
static const GLenum PIXEL_STORE[] = {
    GL_UNPACK_ALIGNMENT,   GL_UNPACK_ROW_LENGTH, GL_UNPACK_SKIP_ROWS, GL_UNPACK_SKIP_PIXELS, GL_UNPACK_IMAGE_HEIGHT,
    GL_UNPACK_SKIP_IMAGES, GL_PACK_ALIGNMENT,    GL_PACK_ROW_LENGTH,  GL_PACK_SKIP_ROWS,     GL_PACK_SKIP_PIXELS};
static const GLenum DESKTOP_PIXEL_STORE[] = {GL_UNPACK_SWAP_BYTES, GL_PACK_SWAP_BYTES};
static const GLenum BUFFER_TARGETS[] = {GL_ARRAY_BUFFER, GL_ELEMENT_ARRAY_BUFFER, GL_UNIFORM_BUFFER,
                                        GL_PIXEL_PACK_BUFFER, GL_PIXEL_UNPACK_BUFFER};

static void record_values(StateSnapshot *snapshot, const GLenum *names, size_t count, GLuint index) {
  for (size_t i = 0; i < count; i++) {
    StateValue *value = &snapshot->values[snapshot->count++];
    *value = (StateValue){.name = names[i], .index = index};
    glGetIntegerv(names[i], value->components);
  }
}

static void record_indexed_values(StateSnapshot *snapshot, GLenum name, GLuint count) {
  for (GLuint i = 0; i < count; i++) {
    StateValue *value = &snapshot->values[snapshot->count++];
    *value = (StateValue){.name = name, .index = i};
    glGetIntegeri_v(name, i, value->components);
  }
}

StateSnapshot take_state_snapshot() {
  static const GLenum NAMES[] = {GL_CURRENT_PROGRAM,
                                 GL_VERTEX_ARRAY_BINDING,
                                 GL_ACTIVE_TEXTURE,
                                 GL_ARRAY_BUFFER_BINDING,
                                 GL_ELEMENT_ARRAY_BUFFER_BINDING,
                                 GL_UNIFORM_BUFFER_BINDING,
                                 GL_PIXEL_PACK_BUFFER_BINDING,
                                 GL_PIXEL_UNPACK_BUFFER_BINDING,
                                 GL_DRAW_FRAMEBUFFER_BINDING,
                                 GL_READ_FRAMEBUFFER_BINDING,
                                 GL_READ_BUFFER,
                                 GL_DRAW_BUFFER0,
                                 GL_DRAW_BUFFER1,
                                 GL_VIEWPORT,
                                 GL_SCISSOR_BOX,
                                 GL_SCISSOR_TEST,
                                 GL_STENCIL_TEST,
                                 GL_DEPTH_TEST,
                                 GL_DEPTH_FUNC,
                                 GL_DEPTH_WRITEMASK,
                                 GL_COLOR_WRITEMASK,
                                 GL_DITHER,
                                 GL_BLEND_SRC_RGB,
                                 GL_BLEND_DST_RGB,
                                 GL_BLEND_SRC_ALPHA,
                                 GL_BLEND_DST_ALPHA,
                                 GL_BLEND_EQUATION_RGB,
                                 GL_BLEND_EQUATION_ALPHA};
  static const GLenum UNIT_NAMES[] = {GL_TEXTURE_BINDING_2D, GL_TEXTURE_BINDING_2D_ARRAY, GL_SAMPLER_BINDING};
  StateSnapshot snapshot = {};
  record_values(&snapshot, NAMES, COUNT(NAMES), 0);
  record_values(&snapshot, CAPABILITIES, COUNT(CAPABILITIES), 0);
  record_values(&snapshot, PIXEL_STORE, COUNT(PIXEL_STORE), 0);
  record_indexed_values(&snapshot, GL_UNIFORM_BUFFER_BINDING, UNIFORM_BINDING_COUNT);
  record_indexed_values(&snapshot, GL_UNIFORM_BUFFER_START, UNIFORM_BINDING_COUNT);
  record_indexed_values(&snapshot, GL_UNIFORM_BUFFER_SIZE, UNIFORM_BINDING_COUNT);
  if (!host.is_es) {
    record_values(&snapshot, DESKTOP_CAPABILITIES, COUNT(DESKTOP_CAPABILITIES), 0);
    record_values(&snapshot, DESKTOP_PIXEL_STORE, COUNT(DESKTOP_PIXEL_STORE), 0);
    record_values(&snapshot, &(GLenum){GL_POLYGON_MODE}, 1, 0);
    record_indexed_values(&snapshot, GL_COLOR_WRITEMASK, 4);
    record_indexed_values(&snapshot, GL_BLEND, 4);
  }
  GLint active_texture;
  glGetIntegerv(GL_ACTIVE_TEXTURE, &active_texture);
  for (GLuint unit = 0; unit < UNIT_COUNT; unit++) {
    glActiveTexture(GL_TEXTURE0 + unit);
    record_values(&snapshot, UNIT_NAMES, COUNT(UNIT_NAMES), unit);
  }
  glActiveTexture((GLenum)active_texture);
  assert_int_equal(glGetError(), GL_NO_ERROR);
  return snapshot;
}

void assert_state_equals(const StateSnapshot *expected) {
  const StateSnapshot actual = take_state_snapshot();
  for (size_t i = 0; i < actual.count; i++) {
    const StateValue *value = &actual.values[i];
    if (memcmp(value, &expected->values[i], sizeof *value) != 0)
      fail_msg("state 0x%x[%u] starts with %d, expected %d", value->name, value->index, value->components[0],
               expected->values[i].components[0]);
  }
}

static void attach_shader(GLuint program, GLenum stage, const char *prefix, const char *source) {
  const char *parts[] = {host.is_es ? "#version 300 es\n" : "#version 330 core\n", prefix, source};
  const GLuint shader = glCreateShader(stage);
  glShaderSource(shader, COUNT(parts), parts, nullptr);
  glCompileShader(shader);
  GLint is_compiled;
  char log[1024];
  glGetShaderiv(shader, GL_COMPILE_STATUS, &is_compiled);
  glGetShaderInfoLog(shader, sizeof log, nullptr, log);
  if (!is_compiled) fail_msg("%s", log);
  glAttachShader(program, shader);
}

GLuint create_program(const char *vertex_source, const char *prefix, const char *fragment_source) {
  const GLuint program = glCreateProgram();
  attach_shader(program, GL_VERTEX_SHADER, "", vertex_source);
  attach_shader(program, GL_FRAGMENT_SHADER, prefix, fragment_source);
  glLinkProgram(program);
  return program;
}

static void bind_objects() {
  GLuint name;
  glUseProgram(create_program("void main() { gl_Position = vec4(0.0); }", "", "void main() {}"));
  glGenVertexArrays(1, &name);
  glBindVertexArray(name);
  glGenBuffers(1, &name);
  glBindBuffer(GL_UNIFORM_BUFFER, name);
  glBufferData(GL_UNIFORM_BUFFER, 1024, nullptr, GL_STATIC_DRAW);
  for (GLuint i = 0; i < UNIFORM_BINDING_COUNT; i++) {
    if (i % 2)
      glBindBufferBase(GL_UNIFORM_BUFFER, i, name);
    else
      glBindBufferRange(GL_UNIFORM_BUFFER, i, name, 256, 16);
  }
  for (size_t i = 0; i < COUNT(BUFFER_TARGETS); i++) {
    glGenBuffers(1, &name);
    glBindBuffer(BUFFER_TARGETS[i], name);
  }
  /* The samplers' default filter makes an integer texture, and any without mipmaps, incomplete. */
  for (GLuint unit = UNIT_COUNT; unit-- > 3;) {
    glActiveTexture(GL_TEXTURE0 + unit);
    glGenTextures(1, &name);
    glBindTexture(GL_TEXTURE_2D, name);
    glGenTextures(1, &name);
    glBindTexture(GL_TEXTURE_2D_ARRAY, name);
    glGenSamplers(1, &name);
    glBindSampler(unit, name);
  }
}

void set_unusual_state() {
  bind_objects();
  for (size_t i = 0; i < COUNT(CAPABILITIES); i++) glEnable(CAPABILITIES[i]);
  for (size_t i = 0; i < COUNT(PIXEL_STORE); i++) glPixelStorei(PIXEL_STORE[i], 8);
  glBlendFuncSeparate(GL_ZERO, GL_ONE, GL_DST_ALPHA, GL_SRC_ALPHA);
  glBlendEquationSeparate(GL_FUNC_SUBTRACT, GL_MIN);
  glCullFace(GL_FRONT_AND_BACK);
  glSampleCoverage(0, GL_FALSE);
  glColorMask(GL_FALSE, GL_FALSE, GL_TRUE, GL_FALSE);
  glDepthMask(GL_FALSE);
  glDepthFunc(GL_NEVER);
  if (host.is_es) {
    glEnable(GL_PRIMITIVE_RESTART_FIXED_INDEX);
    return;
  }
  for (size_t i = 0; i < COUNT(DESKTOP_CAPABILITIES); i++) glEnable(DESKTOP_CAPABILITIES[i]);
  for (size_t i = 0; i < COUNT(DESKTOP_PIXEL_STORE); i++) glPixelStorei(DESKTOP_PIXEL_STORE[i], GL_TRUE);
  glLogicOp(GL_INVERT);
  glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
  glPrimitiveRestartIndex(1);
  glColorMaski(1, GL_TRUE, GL_FALSE, GL_FALSE, GL_FALSE);
  glDisablei(GL_BLEND, 2);
}

void reset_pixel_state() {
  glDisable(GL_RASTERIZER_DISCARD);
  glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
  glDepthMask(GL_TRUE);
  glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
  glPixelStorei(GL_PACK_ROW_LENGTH, 0);
  glPixelStorei(GL_PACK_SKIP_ROWS, 0);
  glPixelStorei(GL_PACK_SKIP_PIXELS, 0);
}
