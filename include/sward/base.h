/* Result codes, the allocator and geometric types, which every other Sward header uses.
 *
 * Colours are linear and matrices are column-major; sward/space.h describes axes and units. A call that fails changes
 * nothing. Sward has no globals, so objects that do not belong to the same field may be used from different threads. */
#ifndef SWARD_BASE_H
#define SWARD_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define SWARD_LINKAGE extern "C"
#else
#define SWARD_LINKAGE
#endif

#if defined(SWARD_EXPORTING) && defined(_WIN32)
#define SWARD_API SWARD_LINKAGE __declspec(dllexport)
#elif defined(SWARD_EXPORTING)
#define SWARD_API SWARD_LINKAGE __attribute__((visibility("default")))
#else
#define SWARD_API SWARD_LINKAGE
#endif

#define SWARD_RESULTS(X)                                                                                               \
  X(SWARD_OK, "no error")                                                                                              \
  X(SWARD_ERROR_NULL, "a required pointer is null")                                                                    \
  X(SWARD_ERROR_RANGE, "a value is out of range")                                                                      \
  X(SWARD_ERROR_NAME, "a name is unknown")                                                                             \
  X(SWARD_ERROR_TYPE, "a value has the wrong type")                                                                    \
  X(SWARD_ERROR_ORDER, "a call was made out of order")                                                                 \
  X(SWARD_ERROR_LIMIT, "a limit was reached")                                                                          \
  X(SWARD_ERROR_FORMAT, "the data is corrupt or of an unknown version")                                                \
  X(SWARD_ERROR_MEMORY, "out of memory")                                                                               \
  X(SWARD_ERROR_GPU, "the graphics API lacks a feature or rejected a shader")

#define SWARD_RESULT_ID(id, text) id,
typedef enum SwardResult { SWARD_RESULTS(SWARD_RESULT_ID) SWARD_RESULT_COUNT } SwardResult;
#undef SWARD_RESULT_ID

/* A one-line error message, for functions that have no object to store it in. */
typedef struct SwardMessage {
  char text[384];
} SwardMessage;

/* `allocate` returns memory with the alignment of malloc, or null. A null or zeroed allocator selects malloc and free.
 */
typedef struct SwardAllocator {
  void *(*allocate)(void *user, size_t bytes);
  void (*release)(void *user, void *memory);
  void *user;
} SwardAllocator;

typedef struct SwardPoint {
  double x, y, z;
} SwardPoint;

/* An axis-aligned rectangle on the ground, in field space. Its edges may be infinite. */
typedef struct SwardRect {
  double min_x_m, min_z_m, max_x_m, max_z_m;
} SwardRect;

/* Returns the library's version, as "major.minor.patch". */
SWARD_API const char *sward_version(void);

/* Returns a short description of `result`. sward_error() and sward_look_error() give the cause. */
SWARD_API const char *sward_result_text(SwardResult result);

#endif
