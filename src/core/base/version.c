/* The library's version. The build defines SWARD_VERSION. */
#include "sward/base.h"

const char *sward_version(void) { return SWARD_VERSION; }
