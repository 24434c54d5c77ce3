/* Grass among raylib's own drawing, with an orbiting camera. */
#include <raylib.h>
#include <raymath.h>
#include <rlgl.h>
#include <stdlib.h>
#include <string.h>
#include <sward/gl.h>

/* raylib's framebuffer does not encode sRGB, so the shader does. */
static const char SHADING[] = "out vec4 colour;\n"
                              "void sward_shade(SwardFragment fragment) {\n"
                              "  colour = vec4(pow(max(fragment.colour, 0.0), vec3(1.0 / 2.2)), 1.0);\n"
                              "}\n";

static SwardField *field;

static void check_result(SwardResult result) {
  if (result == SWARD_OK) return;
  TraceLog(LOG_ERROR, "Sward: %s", field ? sward_error(field) : sward_result_text(result));
  exit(EXIT_FAILURE);
}

/* ISO C has no conversion from an object pointer to a function pointer. */
static SwardGlFunction load_function(const char *name) {
  const union {
    void *address;
    SwardGlFunction function;
  } pointer = {rlGetProcAddress(name)};
  return pointer.function;
}

/* Call it between BeginMode3D() and EndMode3D(). */
static SwardCamera get_current_camera(Vector3 position) {
  SwardCamera camera = {.position = {position.x, position.y, position.z}, .height_px = (uint32_t)GetRenderHeight()};
  memcpy(camera.view_from_world, MatrixToFloatV(rlGetMatrixModelview()).v, sizeof camera.view_from_world);
  memcpy(camera.clip_from_view, MatrixToFloatV(rlGetMatrixProjection()).v, sizeof camera.clip_from_view);
  return camera;
}

int main(void) {
  SetConfigFlags(FLAG_MSAA_4X_HINT | FLAG_VSYNC_HINT);
  InitWindow(1024, 576, "Sward on raylib");
  Camera3D camera = {.position = {0, 2.6f, 3.5f}, .target = {0, 0.4f, 0}, .up = {0, 1, 0}, .fovy = 45};

  SwardGl *grass;
  SwardGlView *view;
  check_result(sward_create(NULL, 1, &field));
  check_result(sward_set_preset(field, "wildflowers"));
  check_result(sward_gl_create(field, &(SwardGlDesc){.load = load_function}, &grass));
  check_result(sward_gl_view_create(grass, &(SwardGlViewDesc){.shading.glsl = SHADING}, &view));

  while (!WindowShouldClose()) {
    UpdateCamera(&camera, CAMERA_ORBITAL);
    BeginDrawing();
    ClearBackground(SKYBLUE);
    BeginMode3D(camera);
    DrawPlane((Vector3){0, 0, 0}, (Vector2){400, 400}, (Color){48, 62, 28, 255});
    DrawCube((Vector3){0, 0.5f, 0}, 1, 1, 1, MAROON);
    DrawCubeWires((Vector3){0, 0.5f, 0}, 1, 1, 1, RAYWHITE);

    /* Sward draws immediately, so raylib's batch must be flushed first to keep the order. */
    rlDrawRenderBatchActive();
    const SwardFrame frame = {.eye = get_current_camera(camera.position), .seconds = GetTime()};
    check_result(sward_gl_update(grass, &frame));
    check_result(sward_gl_prepare(view, &frame.eye));
    check_result(sward_gl_draw(view));

    EndMode3D();
    DrawText("Sward on raylib", 20, 20, 20, RAYWHITE);
    EndDrawing();
  }

  sward_gl_destroy(grass);
  sward_destroy(field);
  CloseWindow();
  return 0;
}
