/* Names of enum values, as lists separated by "|". SwardParam.choices has the same format. */
#ifndef SWARD_COMMON_ENUM_NAMES_H
#define SWARD_COMMON_ENUM_NAMES_H

/* The index of each name is its quality level, from SWARD_QUALITY_LOW to SWARD_QUALITY_ULTRA. */
constexpr char QUALITY_NAMES[] = "low|medium|high|ultra";
constexpr char MOVEMENT_MODE_NAMES[] = "walk|fly|drive";
constexpr char HEIGHT_ENCODING_NAMES[] = "terrain-rgb|terrarium";
constexpr char RAW_TYPE_NAMES[] = "u8|u16|u16be|i16|i16be|f32|f32be";
constexpr char COLOUR_CHANNEL_NAMES[] = "red|green|blue|alpha";

/* A substring of a list. It is not null-terminated: print it with "%.*s". */
typedef struct EnumName {
  int length;
  const char *text;
} EnumName;

/* Returns the index of `name` in `names`, or -1. */
int find_enum_index(const char *names, const char *name);

/* Returns the name at `index` in `names`, or the last name if `index` is out of range. */
EnumName get_enum_name(const char *names, unsigned index);

#endif
