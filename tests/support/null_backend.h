/* A backend without a GPU. It checks each command against the resources and WebGPU's default limits, and hashes it. */
#ifndef SWARD_TESTS_SUPPORT_NULL_BACKEND_H
#define SWARD_TESTS_SUPPORT_NULL_BACKEND_H

#include <sward/backend.h>

typedef struct NullBackend {
  SwardField *field;
  uint32_t view, shadow_view;
  uint32_t read_ticket; /* of the colour view's last SWARD_OP_READ */
  uint64_t hash;        /* FNV-1a of all commands so far; 0 disables hashing */
  /* If not null, called for each command while its `data` is valid. */
  void (*observe_command)(const SwardField *field, const SwardCommand *command);
} NullBackend;

/* Attaches to `field`, and opens a colour view and a shadow view. */
NullBackend null_backend_attach(SwardField *field);

/* The same, as a backend with or without compute. */
NullBackend null_backend_attach_as(SwardField *field, bool has_compute);

/* Creates a field and attaches to it. */
NullBackend null_backend_create(const SwardAllocator *allocator);

/* Updates the field and, if that succeeds, prepares both views. */
SwardResult null_backend_run_frame(NullBackend *backend, const SwardFrame *frame);

/* Returns a frame whose camera is 1.7 m above (`x_m`, `z_m`), at 1920 x 1080. */
SwardFrame make_frame_at(double x_m, double z_m, double seconds);

#endif
