/* A plain OpenGL 3.3 host on GLFW: grass, and a ground plane that shows the turf. With a path as its argument, it
 * writes one frame there as a PPM image and exits. */
#define GL_GLEXT_PROTOTYPES
#define GLFW_INCLUDE_GLCOREARB
#include <GLFW/glfw3.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sward/gl.h>

static const char GROUND_VERTEX[] =
    "uniform mat4 clip_from_view, view_from_world;\n"
    "uniform float eye_height;\n"
    "out vec3 from_eye;\n"
    "void main() {\n"
    "  from_eye = vec3(gl_VertexID % 2 * 1000 - 500, -eye_height, gl_VertexID / 2 * 1000 - 500);\n"
    "  gl_Position = clip_from_view * view_from_world * vec4(from_eye, 1.0);\n"
    "}\n";

static const char GROUND_FRAGMENT[] =
    "uniform vec3 to_sun, sun, sky;\n"
    "in vec3 from_eye;\n"
    "out vec4 colour;\n"
    "void main() {\n"
    "  vec3 normal = vec3(0.0, 1.0, 0.0), soil = vec3(0.1, 0.07, 0.04);\n"
    "  SwardTurf turf = sward_turf(from_eye, normal, soil);\n"
    "  vec3 sunlight = sun * sward_turf_sun(turf, normal, normalize(to_sun), -normalize(from_eye), 1.0);\n"
    "  colour = vec4(turf.albedo / 3.14159 * (sunlight + sky), 1.0);\n"
    "}\n";

static SwardField *field;

static void exit_with_error(const char *message) {
  fprintf(stderr, "%s\n", message);
  exit(EXIT_FAILURE);
}

static void check_result(SwardResult result) {
  if (result != SWARD_OK) exit_with_error(field ? sward_error(field) : sward_result_text(result));
}

static void attach_shader(GLuint program, GLenum stage, const char *library, const char *source) {
  const char *parts[] = {"#version 330 core\n", library, source};
  const GLuint shader = glCreateShader(stage);
  glShaderSource(shader, 3, parts, NULL);
  glCompileShader(shader);
  glAttachShader(program, shader);
  glDeleteShader(shader);
}

/* Walks towards -z, looking slightly down. */
static SwardCamera make_camera(double seconds, int width, int height) {
  const float cos_pitch = cosf(0.22f), sin_pitch = sinf(0.22f), focal_length = 2.2f, near_m = 0.1f, far_m = 800;
  return (SwardCamera){
      .position = {0, 1.6, -seconds},
      .view_from_world = {1, 0, 0, 0, 0, cos_pitch, sin_pitch, 0, 0, -sin_pitch, cos_pitch, 0, 0, 0, 0, 1},
      .clip_from_view = {[0] = focal_length * (float)height / (float)width,
                         [5] = focal_length,
                         [10] = (far_m + near_m) / (near_m - far_m),
                         [11] = -1,
                         [14] = 2 * far_m * near_m / (near_m - far_m)},
      .height_px = (uint32_t)height};
}

static void draw_ground(GLuint program, const SwardCamera *camera) {
  const SwardLight light = sward_light_default();
  glUseProgram(program);
  glUniformMatrix4fv(glGetUniformLocation(program, "clip_from_view"), 1, GL_FALSE, camera->clip_from_view);
  glUniformMatrix4fv(glGetUniformLocation(program, "view_from_world"), 1, GL_FALSE, camera->view_from_world);
  glUniform1f(glGetUniformLocation(program, "eye_height"), (float)camera->position.y);
  glUniform3fv(glGetUniformLocation(program, "to_sun"), 1, light.to_sun);
  glUniform3fv(glGetUniformLocation(program, "sun"), 1, light.sun);
  glUniform3fv(glGetUniformLocation(program, "sky"), 1, light.sky);
  glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

static void write_frame(const char *path, int width, int height) {
  unsigned char *row = malloc(3 * (size_t)width);
  FILE *file = fopen(path, "wb");
  if (!row || !file) exit_with_error("cannot write the image");
  fprintf(file, "P6 %d %d 255\n", width, height);
  for (int y = height - 1; y >= 0; y--) {
    glReadPixels(0, y, width, 1, GL_RGB, GL_UNSIGNED_BYTE, row);
    fwrite(row, 3, (size_t)width, file);
  }
  fclose(file);
  free(row);
}

int main(int argc, char **argv) {
  if (!glfwInit()) exit_with_error("cannot initialise GLFW");
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_SRGB_CAPABLE, GLFW_TRUE);
  glfwWindowHint(GLFW_SAMPLES, 4);
  GLFWwindow *window = glfwCreateWindow(1024, 576, "Sward on OpenGL", NULL, NULL);
  if (!window) exit_with_error("cannot create an OpenGL 3.3 window");
  glfwMakeContextCurrent(window);
  glEnable(GL_FRAMEBUFFER_SRGB);
  glEnable(GL_DEPTH_TEST);
  glClearColor(0.35f, 0.55f, 0.9f, 1);

  /* The grass. */
  SwardGl *grass;
  SwardGlView *view;
  GLint sample_count;
  glGetIntegerv(GL_SAMPLES, &sample_count);
  check_result(sward_create(NULL, 1, &field));
  check_result(sward_gl_create(field, &(SwardGlDesc){.load = glfwGetProcAddress}, &grass));
  check_result(sward_gl_view_create(grass, &(SwardGlViewDesc){.sample_count = (uint32_t)sample_count}, &view));

  /* The ground. It has no textures of its own, so the turf may have the first slots. */
  const SwardGlTurfSlots slots = {.first_texture_unit = 0, .first_uniform_binding = 0};
  const GLuint ground = glCreateProgram();
  attach_shader(ground, GL_VERTEX_SHADER, "", GROUND_VERTEX);
  attach_shader(ground, GL_FRAGMENT_SHADER, sward_gl_turf_source(grass), GROUND_FRAGMENT);
  glLinkProgram(ground);
  check_result(sward_gl_set_turf_slots(grass, ground, slots));
  GLuint vertex_array;
  glGenVertexArrays(1, &vertex_array);
  glBindVertexArray(vertex_array);

  for (double seconds = 0; !glfwWindowShouldClose(window); seconds = glfwGetTime()) {
    int width, height;
    glfwPollEvents();
    glfwGetFramebufferSize(window, &width, &height);
    if (width == 0 || height == 0) continue;
    const SwardFrame frame = {.eye = make_camera(seconds, width, height), .seconds = seconds};
    check_result(sward_gl_update(grass, &frame));
    check_result(sward_gl_prepare(view, &frame.eye));

    glViewport(0, 0, width, height);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    check_result(sward_gl_draw(view));
    check_result(sward_gl_bind_turf(grass, slots));
    draw_ground(ground, &frame.eye);
    if (argc > 1) {
      write_frame(argv[1], width, height);
      break;
    }
    glfwSwapBuffers(window);
  }

  sward_gl_destroy(grass);
  sward_destroy(field);
  if (glGetError() != GL_NO_ERROR) exit_with_error("OpenGL reported an error");
  glfwTerminate();
  return 0;
}
