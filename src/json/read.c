/* Parses JSON text with Jansson and passes it to the core as nodes. The rules of look files are the core's. */
#include "sward/json.h"

#include <ctype.h>
#include <errno.h>
#include <jansson.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

constexpr size_t PARSE_FLAGS = JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL | JSON_DECODE_ANY;
constexpr size_t MAX_SOURCE_NAME_LENGTH = 120; /* in an error message */
constexpr int PATH_CAPACITY = 160;
constexpr size_t MAX_NUMBER_LIST_LENGTH = 126;

/* Where errors go. Either member may be null. */
typedef struct ErrorContext {
  const char *source_name;
  SwardMessage *message;
} ErrorContext;

/* Writes a one-line message and returns `result`. A long source name loses its start, so that the cause fits. */
static SwardResult report_error(ErrorContext context, SwardResult result, const char *format, ...) {
  if (!context.message) return result;
  char *text = context.message->text;
  size_t prefix_length = 0;
  if (context.source_name) {
    const size_t length = strlen(context.source_name);
    const char *suffix = context.source_name + (length > MAX_SOURCE_NAME_LENGTH ? length - MAX_SOURCE_NAME_LENGTH : 0);
    while ((*suffix & 0xc0) == 0x80) suffix++; /* UTF-8 continuation bytes */
    prefix_length = (size_t)snprintf(text, sizeof context.message->text,
                                     "%s%s: ", suffix == context.source_name ? "" : "...", suffix);
  }
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(text + prefix_length, sizeof context.message->text - prefix_length, format, arguments);
  va_end(arguments);
  for (; *text; text++)
    if ((unsigned char)*text < ' ') *text = '?';
  return result;
}

static SwardResult report_null(ErrorContext context, const char *function, const char *argument) {
  return report_error(context, SWARD_ERROR_NULL, "%s: %s is null", function, argument);
}

static SwardResult report_out_of_memory(ErrorContext context) {
  return report_error(context, SWARD_ERROR_MEMORY, "%s", sward_result_text(SWARD_ERROR_MEMORY));
}

/* Returns `result`, that of a call on `look`, and reports the look's message if it is a failure. */
static SwardResult forward_result(ErrorContext context, const SwardLook *look, SwardResult result) {
  return result == SWARD_OK ? result : report_error(context, result, "%s", sward_look_error(look));
}

/* Recognises two extensions that other JSON readers accept. `end` is the offset after the rejected token. */
static const char *find_syntax_cause(const char *text, size_t size, size_t end) {
  if (end == 0 || end > size) return nullptr;
  const char last = text[end - 1];
  if (last == '#' || (last == '/' && end < size && (text[end] == '/' || text[end] == '*')))
    return "JSON does not allow comments";
  if (last != '}' && last != ']') return nullptr;
  for (end--; end > 0 && isspace((unsigned char)text[end - 1]);) end--;
  return end > 0 && text[end - 1] == ',' ? "JSON does not allow a trailing comma before this bracket" : nullptr;
}

static SwardResult report_parse_error(ErrorContext context, const json_error_t *error, const char *text, size_t size) {
  const char *cause = find_syntax_cause(text, size, (size_t)error->position);
  switch (json_error_code(error)) {
  case json_error_out_of_memory: return report_out_of_memory(context);
  case json_error_stack_overflow:
    return report_error(context, SWARD_ERROR_LIMIT, "line %d: nested more than %d deep", error->line,
                        SWARD_LOOK_MAX_DEPTH);
  case json_error_null_character:
    return report_error(context, SWARD_ERROR_FORMAT, "line %d: a string must not contain \\u0000", error->line);
  case json_error_invalid_utf8:
    return report_error(context, SWARD_ERROR_FORMAT, "line %d: the text is not UTF-8; save it as UTF-8", error->line);
  default:
    return report_error(context, SWARD_ERROR_FORMAT, "line %d, column %d: %s", error->line, error->column,
                        cause ? cause : error->text);
  }
}

static SwardLookNodeType get_node_type(const json_t *json) {
  if (json_is_object(json)) return SWARD_LOOK_NODE_OBJECT;
  if (json_is_array(json)) return SWARD_LOOK_NODE_ARRAY;
  if (json_is_string(json)) return SWARD_LOOK_NODE_STRING;
  if (json_is_number(json)) return SWARD_LOOK_NODE_NUMBER;
  return json_is_boolean(json) ? SWARD_LOOK_NODE_BOOL : SWARD_LOOK_NODE_NULL;
}

/* With null `nodes`, appending only counts. */
typedef struct NodeList {
  SwardLookNode *nodes;
  uint32_t count;
} NodeList;

/* Appends `json` and its descendants. The nodes' strings point into `json`. */
static void append_nodes(NodeList *list, json_t *json, const char *key, uint32_t depth) {
  if (list->nodes)
    list->nodes[list->count] = (SwardLookNode){.type = get_node_type(json),
                                               .depth = depth,
                                               .key = key,
                                               .key_length = key ? (uint32_t)strlen(key) : 0,
                                               .number = json_is_true(json) ? 1 : json_number_value(json),
                                               .string = json_string_value(json)};
  list->count++;
  if (depth == SWARD_LOOK_MAX_DEPTH) return;
  const char *member_key;
  json_t *member;
  json_object_foreach(json, member_key, member) append_nodes(list, member, member_key, depth + 1);
  for (size_t i = 0; i < json_array_size(json); i++) append_nodes(list, json_array_get(json, i), nullptr, depth + 1);
}

/* Sets the parameter at `path` to `json`, or with a null `path` replaces the whole look. */
static SwardResult apply_json(SwardLook *look, const char *path, json_t *json, ErrorContext context) {
  NodeList list = {};
  append_nodes(&list, json, nullptr, 0);
  list = (NodeList){.nodes = malloc(list.count * sizeof(SwardLookNode))};
  if (!list.nodes) return report_out_of_memory(context);
  append_nodes(&list, json, nullptr, 0);
  const SwardResult result = path ? sward_look_set_nodes(look, path, list.nodes, list.count)
                                  : sward_look_read_nodes(look, list.nodes, list.count);
  free(list.nodes);
  return forward_result(context, look, result);
}

SwardResult sward_json_read(SwardLook *look, const char *text, size_t size, const char *source_name,
                            SwardMessage *error) {
  static const char byte_order_mark[] = "\xef\xbb\xbf";
  constexpr size_t mark_size = sizeof byte_order_mark - 1;
  const ErrorContext context = {source_name, error};
  if (!look || !text) return report_null(context, __func__, look ? "text" : "look");
  if (size > SWARD_JSON_MAX_BYTES)
    return report_error(context, SWARD_ERROR_LIMIT, "a look file may be at most %d bytes", SWARD_JSON_MAX_BYTES);
  const size_t offset = size >= mark_size && memcmp(text, byte_order_mark, mark_size) == 0 ? mark_size : 0;
  json_error_t parse_error;
  json_t *root = json_loadb(text + offset, size - offset, PARSE_FLAGS, &parse_error);
  if (!root) return report_parse_error(context, &parse_error, text + offset, size - offset);
  const SwardResult result = apply_json(look, nullptr, root, context);
  json_decref(root);
  return result;
}

SwardResult sward_json_load(SwardLook *look, const char *name, SwardMessage *error) {
  ErrorContext context = {.message = error};
  if (!look || !name) return report_null(context, __func__, look ? "name" : "look");
  if (!strpbrk(name, "./\\")) return forward_result(context, look, sward_look_load_preset(look, name));

  context.source_name = name;
  FILE *file = fopen(name, "rb");
  if (!file) return report_error(context, SWARD_ERROR_NAME, "%s", strerror(errno));
  /* Reading one byte past the limit detects a file that is too large. */
  char *text = malloc(SWARD_JSON_MAX_BYTES + 1);
  const size_t size = text ? fread(text, 1, SWARD_JSON_MAX_BYTES + 1, file) : 0;
  const SwardResult result = !text          ? report_out_of_memory(context)
                             : ferror(file) ? report_error(context, SWARD_ERROR_NAME, "%s", strerror(errno))
                                            : sward_json_read(look, text, size, name, error);
  free(text);
  (void)fclose(file);
  return result;
}

/* Parses `text` as a JSON array whose brackets and leading zeros (".5") are optional; returns null if it is not one.
 * Jansson parses the numbers, because strtod() depends on the host's locale. */
static json_t *parse_number_list(const char *text) {
  if (strlen(text) > MAX_NUMBER_LIST_LENGTH) return nullptr;
  char json[2 * MAX_NUMBER_LIST_LENGTH + 2];
  const bool needs_brackets = text[0] != '[';
  size_t length = 0;
  if (needs_brackets) json[length++] = '[';
  for (const char *cursor = text; *cursor; cursor++) {
    if (*cursor == '.' && (cursor == text || !isdigit((unsigned char)cursor[-1]))) json[length++] = '0';
    json[length++] = *cursor;
  }
  if (needs_brackets) json[length++] = ']';
  return json_loadb(json, length, PARSE_FLAGS, nullptr);
}

SwardResult sward_json_assign(SwardLook *look, const char *assignment, SwardMessage *error) {
  const ErrorContext context = {.message = error};
  if (!look || !assignment) return report_null(context, __func__, look ? "assignment" : "look");
  const char *equals = strchr(assignment, '=');
  if (!equals || equals == assignment || equals - assignment >= PATH_CAPACITY)
    return report_error(context, SWARD_ERROR_FORMAT, "\"%.200s\" is not PATH=VALUE, such as wind.strength=0.5",
                        assignment);
  char path[PATH_CAPACITY];
  (void)snprintf(path, sizeof path, "%.*s", (int)(equals - assignment), assignment);
  const char *value = equals + 1;

  json_t *numbers = parse_number_list(value);
  const SwardResult result = json_is_number(json_array_get(numbers, 0))
                                 ? apply_json(look, path, numbers, context)
                                 : forward_result(context, look, sward_look_set_text(look, path, value));
  json_decref(numbers);
  /* A string parameter accepts "2024" as a string. */
  return result == SWARD_ERROR_TYPE && sward_look_set_text(look, path, value) == SWARD_OK ? SWARD_OK : result;
}
