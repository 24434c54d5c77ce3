/* Compiles every generated shader, including those that only the three.js package uses. */
#include "gl/host.h"

#include <sward/backend.h>

#include "glsl.inc"

static void assert_compiles(const char *name, const short *indices) {
  const char *parts[sizeof GLSL_DECLARATIONS / sizeof *GLSL_DECLARATIONS + 2] = {host.is_es ? "#version 300 es\n"
                                                                                            : "#version 330 core\n"};
  GLsizei count = 1;
  for (; *indices >= 0; indices++) parts[count++] = GLSL_DECLARATIONS[*indices];
  if (!strchr(name, '.')) parts[count++] = "void main() {}\n";
  const GLuint shader = glCreateShader(strstr(name, ".fragment") ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
  glShaderSource(shader, count, parts, nullptr);
  glCompileShader(shader);
  GLint is_compiled;
  char log[1024];
  glGetShaderiv(shader, GL_COMPILE_STATUS, &is_compiled);
  glGetShaderInfoLog(shader, sizeof log, nullptr, log);
  glDeleteShader(shader);
  if (!is_compiled) fail_msg("%s: %s", name, log);
}

TEST(test_every_shader_compiles) {
  for (size_t i = 0; i < sizeof GLSL_SHADERS / sizeof *GLSL_SHADERS; i++)
    assert_compiles(GLSL_SHADERS[i].name, GLSL_SHADERS[i].indices);
}

typedef struct SlotCounts {
  uint32_t textures, blocks;
} SlotCounts;

static SlotCounts count_slots(const uint32_t *layouts, uint32_t layout_count) {
  SlotCounts counts = {};
  for (uint32_t i = 0; i < layout_count; i++) {
    const SwardLayout *layout = sward_get_layout(layouts[i]);
    for (uint32_t j = 0; j < layout->binding_count; j++) {
      const SwardAccess access = layout->bindings[j].access;
      if (access == SWARD_ACCESS_UNIFORM)
        counts.blocks++;
      else if (access == SWARD_ACCESS_DEPTH_ARRAY)
        counts.textures += SWARD_MAX_CASCADES;
      else
        counts.textures += access != SWARD_ACCESS_SAMPLER && access != SWARD_ACCESS_COMPARISON;
    }
  }
  return counts;
}

/* The backend saves at most 16 texture units and 8 uniform blocks, and gl.h states the host API's needs. */
TEST(test_programs_fit_their_slots) {
  const SlotCounts host_counts = count_slots(&(uint32_t){SWARD_LAYOUT_HOST_API}, 1);
  assert_in_range(host_counts.textures, 1, SWARD_GL_MAX_TURF_TEXTURES);
  assert_in_range(host_counts.blocks, 1, SWARD_GL_MAX_TURF_BLOCKS);
  for (uint32_t i = 0; sward_get_program(i); i++) {
    const SwardProgram *program = sward_get_program(i);
    if (program->kind == SWARD_PROGRAM_COMPUTE) continue;
    const SlotCounts counts = count_slots(program->layouts, program->layout_count);
    assert_in_range(counts.textures, 0, 16);
    assert_in_range(counts.blocks, 0, 8);
  }
}

int main() {
  const struct CMUnitTest tests[] = {HOST_TEST(test_every_shader_compiles),
                                     cmocka_unit_test(test_programs_fit_their_slots)};
  return run_on_both_apis(tests, sizeof tests / sizeof *tests);
}
