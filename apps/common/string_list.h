/* A list of borrowed strings. */
#ifndef SWARD_COMMON_STRING_LIST_H
#define SWARD_COMMON_STRING_LIST_H

/* The values of a repeatable option, in command-line order. */
typedef struct StringList {
  const char **items;
  int count;
} StringList;

#endif
