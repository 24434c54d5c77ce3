#include "support/null_backend.h"

#include "common/camera.h"
#include "support/assertions.h"

#include <math.h>

enum { MAX_WORKGROUPS = 65535, MAX_BUFFER_BYTES = 128 << 20 };

NullBackend null_backend_attach(SwardField *field) { return null_backend_attach_as(field, true); }

NullBackend null_backend_attach_as(SwardField *field, bool has_compute) {
  NullBackend backend = {.field = field};
  assert_ok(sward_attach_backend(field, &(SwardBackendDesc){.has_compute = has_compute}));
  assert_ok(sward_open_view(field, SWARD_VIEW_COLOUR, true, &backend.view));
  assert_ok(sward_open_view(field, SWARD_VIEW_SHADOW, false, &backend.shadow_view));
  return backend;
}

NullBackend null_backend_create(const SwardAllocator *allocator) {
  SwardField *field = nullptr;
  assert_ok(sward_create(allocator, 1, &field));
  return null_backend_attach(field);
}

static void update_hash(NullBackend *backend, const void *data, size_t bytes) {
  for (size_t i = 0; backend->hash && i < bytes; i++)
    backend->hash = (backend->hash ^ ((const uint8_t *)data)[i]) * 1099511628211u;
}

static void assert_region_valid(const SwardResource *texture, const SwardCommand *command) {
  assert_true(command->mip < texture->mips);
  assert_between(command->x + command->width, 1, texture->width >> command->mip);
  assert_between(command->y + command->height, 1, texture->height >> command->mip);
}

/* Every bound resource must exist, and a full-screen pass must not sample its targets. */
static void assert_bindings_valid(const SwardField *field, const SwardCommand *command) {
  uint32_t ids[SWARD_MAX_BINDINGS];
  const uint32_t count = sward_get_bind_group(field, command->bind_group, ids);
  assert_int_equal(count, sward_get_layout(sward_get_program(command->program)->layouts[0])->binding_count);
  for (uint32_t i = 0; i < count; i++) {
    assert_int_not_equal(sward_get_resources(field)[ids[i]].kind, SWARD_RESOURCE_NONE);
    for (uint32_t target = 0; target < command->target_count; target++)
      assert_int_not_equal(ids[i], command->targets[target]);
  }
}

static void assert_command_valid(const SwardField *field, const SwardCommand *command) {
  const SwardResource *resources = sward_get_resources(field);
  switch (command->op) {
  case SWARD_OP_WRITE_BUFFER:
    assert_between(command->bytes, 4, resources[command->resource].width);
    assert_int_equal(command->bytes % 4, 0);
    break;
  case SWARD_OP_WRITE_TEXTURE:
  case SWARD_OP_READ: assert_region_valid(&resources[command->resource], command); break;
  case SWARD_OP_DISPATCH:
    assert_int_equal(sward_get_program(command->program)->kind, SWARD_PROGRAM_COMPUTE);
    assert_between(command->width, 1, MAX_WORKGROUPS);
    assert_between(command->height, 1, MAX_WORKGROUPS);
    assert_bindings_valid(field, command);
    break;
  case SWARD_OP_RENDER:
    assert_int_equal(sward_get_program(command->program)->kind, SWARD_PROGRAM_FULL_SCREEN);
    for (uint32_t i = 0; i < command->target_count; i++) {
      assert_region_valid(&resources[command->targets[i]], command);
      assert_int_equal(resources[command->targets[i]].height, resources[command->targets[0]].height);
    }
    assert_bindings_valid(field, command);
    break;
  }
}

static void execute_commands(NullBackend *backend, SwardCommandList list) {
  const SwardResource *resources = sward_get_resources(backend->field);
  for (const SwardResource *resource = resources; resource < resources + SWARD_MAX_RESOURCES; resource++) {
    assert_between(resource->width, 0, resource->mips ? SWARD_MAX_TEXTURE_SIZE : MAX_BUFFER_BYTES);
    assert_between(resource->height, 0, SWARD_MAX_TEXTURE_SIZE);
  }
  for (const SwardCommand *command = list.commands; command < list.commands + list.count; command++) {
    assert_command_valid(backend->field, command);
    if (backend->observe_command) backend->observe_command(backend->field, command);
    update_hash(backend, command, offsetof(SwardCommand, data));
    update_hash(backend, &command->program, sizeof command->program);
    update_hash(backend, command->data, command->bytes);
  }
}

SwardResult null_backend_run_frame(NullBackend *backend, const SwardFrame *frame) {
  SwardCommandList list;
  const SwardResult result = sward_record_update(backend->field, frame, &list);
  if (result) return result;
  execute_commands(backend, list);
  assert_ok(sward_record_view(backend->field, backend->view, &frame->eye, 1, &list));
  execute_commands(backend, list);
  backend->read_ticket = list.commands[list.count - 1].ticket;
  const SwardCamera sun =
      camera_create_sun_orthographic(frame->eye.position, (float[]){0.6f, 0.64f, 0.48f}, 60, -100, 100, 2048);
  assert_ok(sward_record_view(backend->field, backend->shadow_view, &sun, 1, &list));
  execute_commands(backend, list);
  return SWARD_OK;
}

SwardFrame make_frame_at(double x_m, double z_m, double seconds) {
  return (SwardFrame){
      camera_create_perspective(&(CameraPose){{x_m, 1.7, z_m}, 80, -10, 60}, 1920, 1080, 0.1f, INFINITY), seconds};
}
