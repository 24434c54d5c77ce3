/* Declares the names that the manual's C blocks use without declaring. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sward/gl.h>
#include <sward/json.h>
#include <sward/play.h>
#include <sward/wgpu.h>

extern SwardField *field;
extern SwardLook *look;
extern SwardWgpu *grass;
extern SwardWgpuView *view;
extern SwardTerrain terrain;
extern SwardCamera camera;
extern SwardPoint feet, head, impact, was, is;

extern WGPUDevice device;
extern WGPUBindGroupLayout layout;
extern WGPUTextureFormat colour, depth;
extern WGPUComputePassEncoder compute_pass;
extern WGPURenderPassEncoder render_pass;

extern SwardGl *gl;
extern uint32_t program;
SwardGlFunction glfwGetProcAddress(const char *name);

extern const char *wgsl;
extern const float *xyz, *positions, *density;
extern const SwardPoint *outline;
extern SwardTriangles road;
extern const uint32_t *indices;
extern const uint8_t *rgba;
extern uint32_t seed, n, width, height, vertex_count, index_count;
extern double now, x, z, drift_x, drift_z, shift;

float height_at(double x, double z);
bool on_road(double x, double z);
