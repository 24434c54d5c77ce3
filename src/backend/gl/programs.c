/* Compiles the GLSL that tools/shadergen generates from the core's programs. */
#include "backend.h"

#include <string.h>

#include "glsl.inc"

static const char ES_HEADER[] = "#version 300 es\n";

/* Without the extension the shaders use slower polyfills. */
static const char DESKTOP_HEADER[] = "#version 330 core\n"
                                     "#ifdef GL_ARB_shading_language_packing\n"
                                     "#extension GL_ARB_shading_language_packing : enable\n"
                                     "#define SWARD_HAS_PACKING\n"
                                     "#endif\n";

/* Returns the indices of the declarations of the shader whose key is `name` followed by `suffix`, or null. */
static const short *find_shader(const char *name, const char *suffix) {
  const size_t length = strlen(name);
  for (size_t i = 0; i < SWGL_COUNT(GLSL_SHADERS); i++) {
    const char *key = GLSL_SHADERS[i].name;
    if (strncmp(key, name, length) == 0 && strcmp(key + length, suffix) == 0) return GLSL_SHADERS[i].indices;
  }
  return nullptr;
}

size_t swgl_write_host_api_source(char *buffer) {
  size_t length = 0;
  for (const short *index = find_shader("host_api", ""); *index >= 0; index++) {
    const char *text = GLSL_DECLARATIONS[*index];
    if (buffer) memcpy(buffer + length, text, strlen(text) + 1);
    length += strlen(text);
  }
  return length;
}

bool swgl_has_program(uint32_t program) { return find_shader(sward_get_program(program)->name, ".vertex") != nullptr; }

/* `custom_glsl` may be null. It comes last, and its line numbers are its own. */
static uint32_t compile_shader(const SwardGl *backend, uint32_t stage, const short *indices, const char *custom_glsl) {
  const char *parts[SWGL_COUNT(GLSL_DECLARATIONS) + 4];
  int32_t count = 0;
  parts[count++] = backend->context.is_es ? ES_HEADER : DESKTOP_HEADER;
  if (swgl_has_2d_shadow_maps(backend)) parts[count++] = "#define SWARD_SHADOW_MAPS_2D\n";
  for (; *indices >= 0; indices++) parts[count++] = GLSL_DECLARATIONS[*indices];
  if (custom_glsl) {
    parts[count++] = "#line 1\n";
    parts[count++] = custom_glsl;
  }
  const SwglFunctions *gl = &backend->context.gl;
  const uint32_t shader = gl->CreateShader(stage);
  gl->ShaderSource(shader, count, parts, nullptr);
  gl->CompileShader(shader);
  return shader;
}

/* Writes the log of the first of `shaders` that did not compile, or else the linker's. */
static void read_log(const SwglFunctions *gl, uint32_t gl_program, const uint32_t shaders[2], SwardMessage *out_log) {
  for (size_t i = 0; i < 2; i++) {
    int32_t is_compiled = 0;
    gl->GetShaderiv(shaders[i], GL_COMPILE_STATUS, &is_compiled);
    if (is_compiled) continue;
    gl->GetShaderInfoLog(shaders[i], sizeof out_log->text, nullptr, out_log->text);
    return;
  }
  gl->GetProgramInfoLog(gl_program, sizeof out_log->text, nullptr, out_log->text);
}

/* Returns 0 and writes `out_log` on failure. */
static uint32_t link_program(const SwardGl *backend, const char *name, const char *custom_glsl, SwardMessage *out_log) {
  const SwglFunctions *gl = &backend->context.gl;
  const uint32_t shaders[2] = {
      compile_shader(backend, GL_VERTEX_SHADER, find_shader(name, ".vertex"), nullptr),
      compile_shader(backend, GL_FRAGMENT_SHADER, find_shader(name, ".fragment"), custom_glsl)};
  const uint32_t gl_program = gl->CreateProgram();
  for (size_t i = 0; i < 2; i++) gl->AttachShader(gl_program, shaders[i]);
  gl->LinkProgram(gl_program);
  int32_t is_linked = 0;
  gl->GetProgramiv(gl_program, GL_LINK_STATUS, &is_linked);
  if (!is_linked) {
    read_log(gl, gl_program, shaders, out_log);
    gl->DeleteProgram(gl_program);
  }
  for (size_t i = 0; i < 2; i++) gl->DeleteShader(shaders[i]);
  return is_linked ? gl_program : 0;
}

static bool samples_shadow_maps(const SwardProgram *desc) {
  for (uint32_t i = 0; i < desc->layout_count; i++) {
    const SwardLayout *layout = sward_get_layout(desc->layouts[i]);
    for (uint32_t j = 0; j < layout->binding_count; j++) {
      if (layout->bindings[j].access == SWARD_ACCESS_DEPTH_ARRAY) return true;
    }
  }
  return false;
}

SwardResult swgl_use_program(const char *function, SwardGl *backend, SwardGlView *view, uint32_t program,
                             uint32_t *out_gl_program) {
  const SwardProgram *desc = sward_get_program(program);
  const bool is_custom = desc->module == SWARD_MODULE_CUSTOM_DRAW;
  SwglProgramCache *cache = is_custom ? &view->custom_programs : &backend->programs;
  uint32_t *gl_program = &cache->programs[swgl_has_2d_shadow_maps(backend) && samples_shadow_maps(desc)][program];
  const bool is_new = !*gl_program;
  if (is_new) {
    SwardMessage log = {"the bundle has no GLSL for it"};
    if (swgl_has_program(program))
      *gl_program = link_program(backend, desc->name, is_custom ? view->custom_glsl : nullptr, &log);
    if (!*gl_program)
      return swgl_set_error(backend->field, SWARD_ERROR_GPU, "%s: %s failed to compile: %s", function,
                            is_custom ? "desc.shading.glsl" : desc->name, log.text);
  }
  backend->context.gl.UseProgram(*gl_program);
  SwglSlots slots = SWGL_FIRST_SLOTS;
  for (uint32_t i = 0; is_new && i < desc->layout_count; i++) {
    swgl_assign_slots(backend, *gl_program, desc->layouts[i], slots);
    slots = swgl_skip_slots(backend, desc->layouts[i], slots);
  }
  if (out_gl_program) *out_gl_program = *gl_program;
  return SWARD_OK;
}

void swgl_delete_programs(const SwardGl *backend, SwglProgramCache *cache) {
  for (size_t variant = 0; variant < SWGL_COUNT(cache->programs); variant++) {
    for (size_t i = 0; i < SWARD_MAX_PROGRAMS; i++) {
      if (cache->programs[variant][i]) backend->context.gl.DeleteProgram(cache->programs[variant][i]);
    }
  }
  *cache = (SwglProgramCache){};
}
