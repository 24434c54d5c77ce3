#include "common/enum_names.h"

#include <string.h>

int find_enum_index(const char *names, const char *name) {
  for (int index = 0;; index++) {
    const size_t length = strcspn(names, "|");
    if (length == strlen(name) && strncmp(names, name, length) == 0) return index;
    if (!names[length]) return -1;
    names += length + 1;
  }
}

EnumName get_enum_name(const char *names, unsigned index) {
  for (; index > 0 && strchr(names, '|'); index--) names = strchr(names, '|') + 1;
  return (EnumName){.length = (int)strcspn(names, "|"), .text = names};
}
