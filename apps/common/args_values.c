/* Parsers for the option values that several programs accept. */
#include "common/args.h"

#include "common/enum_names.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sward/sward.h>

int args_split_numbers(const char *text, const char *separators, double min, double max, int capacity,
                       double *out_numbers) {
  for (int i = 0; i < capacity; i++) {
    /* The token is copied because strtod() would read the size "0x10" as one hexadecimal number. */
    char token[64], *end;
    const size_t length = strcspn(text, separators);
    if (length >= sizeof token) return 0;
    (void)snprintf(token, sizeof token, "%.*s", (int)length, text);
    out_numbers[i] = strtod(token, &end);
    if (end == token || *end || !(out_numbers[i] >= min && out_numbers[i] <= max)) return 0;
    if (!text[length]) return i + 1;
    text += length + 1;
  }
  return 0;
}

bool args_parse_tuple(const char *text, double min, double max, int count, double *out_numbers) {
  return args_split_numbers(text, ",xX", min, max, count, out_numbers) == count;
}

bool args_parse_any_string(const ArgsOption *, const char *text, void *member) {
  if (member) *(const char **)member = text;
  return true;
}

bool args_parse_string(const ArgsOption *option, const char *text, void *member) {
  return text[0] != '\0' && args_parse_any_string(option, text, member);
}

bool args_parse_number(const ArgsOption *option, const char *text, void *member) {
  return args_split_numbers(text, "", option->min, option->max, 1, member) == 1;
}

bool args_parse_number_pair(const ArgsOption *option, const char *text, void *member) {
  return args_parse_tuple(text, option->min, option->max, 2, member);
}

static bool convert_to_integer(double number, uint32_t *out_integer) {
  *out_integer = (uint32_t)number;
  return number == floor(number);
}

bool args_parse_integer(const ArgsOption *option, const char *text, void *member) {
  double number;
  return args_parse_number(option, text, &number) && convert_to_integer(number, member);
}

bool args_parse_integer_pair(const ArgsOption *option, const char *text, void *member) {
  double numbers[2];
  uint32_t *integers = member;
  return args_parse_number_pair(option, text, numbers) && convert_to_integer(numbers[0], &integers[0]) &&
         convert_to_integer(numbers[1], &integers[1]);
}

bool args_parse_enum(const ArgsOption *option, const char *text, void *member) {
  const int index = find_enum_index(option->value_name, text);
  *(uint32_t *)member = (uint32_t)index;
  return index >= 0;
}

bool args_parse_quality(const ArgsOption *, const char *text, void *member) {
  double level = find_enum_index(QUALITY_NAMES, text);
  if (level < 0 && !args_split_numbers(text, "", SWARD_QUALITY_LOW, SWARD_QUALITY_ULTRA, 1, &level)) return false;
  *(float *)member = (float)level;
  return true;
}
