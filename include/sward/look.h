/* A look defines the vegetation: a list of layers, and the wind, season and growth field that they share.
 *
 * Parameters are addressed by path, such as "wind.strength" or "layers.0.colour.tip". A look file is the same paths as
 * nested JSON, with `layers` an array and a `version` at the top. */
#ifndef SWARD_LOOK_H
#define SWARD_LOOK_H

#include "base.h"

#define SWARD_LOOK_VERSION 1
#define SWARD_MAX_LAYERS 16
#define SWARD_MAX_TEXT 256     /* bytes in a string parameter, including its terminator */
#define SWARD_LOOK_MAX_DEPTH 8 /* levels of nested objects in a look file */

typedef struct SwardLook SwardLook;

/* The type of geometry that a layer draws. */
typedef enum SwardForm {
  SWARD_FORM_BLADES,
  SWARD_FORM_TUFTS,
  SWARD_FORM_CARDS,
  SWARD_FORM_PROPS,
  SWARD_FORM_COUNT
} SwardForm;

typedef enum SwardValueKind { SWARD_VALUE_NUMBERS, SWARD_VALUE_BOOL, SWARD_VALUE_TEXT } SwardValueKind;

/* A parameter's value: one number, a short array of numbers, a boolean (`numbers[0]` is 0 or 1) or a string. */
typedef struct SwardValue {
  double numbers[4];
  SwardValueKind kind;
  uint32_t count; /* the number of numbers supplied, of which `numbers` holds the first four */
  const char *text;
} SwardValue;

typedef enum SwardParamType {
  SWARD_PARAM_NUMBER,
  SWARD_PARAM_INTEGER,
  SWARD_PARAM_RANGE,  /* two numbers, [min, max] */
  SWARD_PARAM_COLOUR, /* linear RGB; also accepts "#rrggbb" in sRGB */
  SWARD_PARAM_CHOICE, /* an enumeration: one of the names in `choices` */
  SWARD_PARAM_TEXT,
} SwardParamType;

/* A row of the parameter table. */
typedef struct SwardParam {
  double min, max;
  /* The default value for each form; a parameter of the whole look uses the first. For a choice or a string it is the
   * index of a name in `choices`. */
  double initial[SWARD_FORM_COUNT][3];
  const char *name; /* the path, without "layers.N." */
  const char *unit;
  const char *meaning; /* a description that is suitable as a tooltip */
  const char *choices; /* a choice's names, or a string's suggested values, separated by "|" */
  SwardParamType type;
  uint32_t forms; /* bit `1 << form` for each form that has it; 0 for a parameter of the whole look */
} SwardParam;

/* Returns row `index` of the parameter table, or null past its end. */
SWARD_API const SwardParam *sward_param(uint32_t index);

/* Returns the name of built-in look `index`, or null past the last. The first is the default. */
SWARD_API const char *sward_preset_name(uint32_t index);

/* Creates a look with default parameters and no layers. `allocator` may be null. */
SWARD_API SwardResult sward_look_create(const SwardAllocator *allocator, SwardLook **look);
SWARD_API void sward_look_destroy(SwardLook *look);

/* Returns the one-line error message of the last failed call on `look`. */
SWARD_API const char *sward_look_error(const SwardLook *look);

/* Replaces the look with the built-in one of that name. "none" is a look with no layers. */
SWARD_API SwardResult sward_look_load_preset(SwardLook *look, const char *name);

/* Replaces the look with a copy of `source`. */
SWARD_API SwardResult sward_look_copy(SwardLook *look, const SwardLook *source);

/* Sets one parameter. "layers.*.NAME" sets it in every layer that has it. A layer's `name` may replace its index,
 * as in "layers.grass.height", unless another layer has the same name.
 *
 * "layers.N.form" comes before a layer's other parameters: with N one past the last layer it adds a layer, and a
 * change of form gives the layer that form's defaults. "version" accepts any look-file version that this library
 * reads. An unknown path fails with SWARD_ERROR_NAME, and the message suggests the nearest known one. */
SWARD_API SwardResult sward_look_set(SwardLook *look, const char *path, const SwardValue *value);
SWARD_API SwardResult sward_look_set_number(SwardLook *look, const char *path, double number);
SWARD_API SwardResult sward_look_set_text(SwardLook *look, const char *path, const char *text);

/* Reads one parameter. `value->text` is valid until the look changes. */
SWARD_API SwardResult sward_look_get(const SwardLook *look, const char *path, SwardValue *value);

SWARD_API uint32_t sward_look_layer_count(const SwardLook *look);

/* Returns the form of a layer, or SWARD_FORM_COUNT if there is no such layer. */
SWARD_API SwardForm sward_look_layer_form(const SwardLook *look, uint32_t layer_index);

/* Removes a layer; the indices of later layers decrease by one. */
SWARD_API SwardResult sward_look_remove_layer(SwardLook *look, uint32_t layer_index);

/* Look files, independent of any JSON library. A parser converts its output to an array of nodes, and a writer
 * serialises one; the functions below hold every rule of the format. sward::json is such a parser and writer. */

typedef enum SwardLookNodeType {
  SWARD_LOOK_NODE_NULL,
  SWARD_LOOK_NODE_BOOL,
  SWARD_LOOK_NODE_NUMBER,
  SWARD_LOOK_NODE_STRING,
  SWARD_LOOK_NODE_ARRAY,
  SWARD_LOOK_NODE_OBJECT
} SwardLookNodeType;

/* One JSON value. A document lists its values in pre-order: an array or an object is followed by its children, whose
 * `depth` is one greater. Nodes deeper than SWARD_LOOK_MAX_DEPTH are never read, so a parser may omit them. */
typedef struct SwardLookNode {
  double number;      /* a number, or 0 or 1 for a boolean */
  const char *string; /* a string, null-terminated UTF-8 */
  const char *key;    /* the key of an object's member: `key_length` bytes of UTF-8, which need no terminator */
  uint32_t key_length;
  uint32_t depth; /* 0 for the root */
  SwardLookNodeType type;
} SwardLookNode;

/* Replaces the look with the look file in `nodes`, whose keys may be in any order. Omitted parameters take their
 * defaults, and omitted `layers` are those of the default built-in look. On failure the look is unchanged, and
 * sward_look_error() names the path of the invalid value. */
SWARD_API SwardResult sward_look_read_nodes(SwardLook *look, const SwardLookNode *nodes, uint32_t node_count);

/* Sets one parameter, as sward_look_set() does, to the JSON value in `nodes`. */
SWARD_API SwardResult sward_look_set_nodes(SwardLook *look, const char *path, const SwardLookNode *nodes,
                                           uint32_t node_count);

/* Returns the number of nodes in the look file that holds every parameter of `look`, and writes the first `capacity`
 * of them to `nodes`, which may be null to only count. Their strings are valid until the look changes. */
SWARD_API uint32_t sward_look_write_nodes(const SwardLook *look, SwardLookNode *nodes, uint32_t capacity);

#endif
