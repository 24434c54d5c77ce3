/* Serialises the nodes of a look file. Jansson encodes each scalar; the indentation is done here, because Jansson's
 * would put each component of a colour on its own line. */
#include "sward/json.h"

#include <float.h>
#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Printer {
  char *text; /* null to only measure */
  size_t length;
  SwardResult result;
} Printer;

static int print_bytes(const char *bytes, size_t count, void *user) {
  Printer *printer = user;
  if (printer->text) memcpy(printer->text + printer->length, bytes, count);
  printer->length += count;
  return 0;
}

static void print_string(Printer *printer, const char *string) { (void)print_bytes(string, strlen(string), printer); }

static void start_line(Printer *printer, uint32_t depth) {
  print_string(printer, "\n");
  for (uint32_t i = 0; i < depth; i++) print_string(printer, "  ");
}

/* Returns the minimum number of significant digits with which `number` reads back exactly. */
static int count_round_trip_digits(double number) {
  for (int digit_count = 1; digit_count < DBL_DECIMAL_DIG; digit_count++) {
    char text[32];
    (void)snprintf(text, sizeof text, "%.*g", digit_count, number);
    if (strtod(text, nullptr) == number) return digit_count;
  }
  return DBL_DECIMAL_DIG;
}

/* json_string() returns null both for invalid UTF-8 and when out of memory; the unchecked variant tells them apart. */
static SwardResult diagnose_scalar_failure(const SwardLookNode *node) {
  json_t *unchecked = node->string ? json_string_nocheck(node->string) : nullptr;
  const SwardResult result = unchecked ? SWARD_ERROR_FORMAT : SWARD_ERROR_MEMORY;
  json_decref(unchecked);
  return result;
}

/* Prints a string or a number, the only scalars that a look has. */
static void print_scalar(Printer *printer, const SwardLookNode *node) {
  const bool is_integer = node->number == floor(node->number) && fabs(node->number) < 1e15;
  json_t *json = node->type == SWARD_LOOK_NODE_STRING ? json_string(node->string)
                 : is_integer                         ? json_integer((json_int_t)node->number)
                                                      : json_real(node->number);
  const size_t flags = JSON_ENCODE_ANY | JSON_REAL_PRECISION(count_round_trip_digits(node->number));
  if (!json)
    printer->result = diagnose_scalar_failure(node);
  else if (json_dump_callback(json, print_bytes, printer, flags) != 0)
    printer->result = SWARD_ERROR_MEMORY;
  json_decref(json);
}

/* Prints `node` with its descendants, and returns the node after them. An array of scalars stays on one line. */
static const SwardLookNode *print_node(Printer *printer, const SwardLookNode *node, const SwardLookNode *end) {
  if (node->key) {
    print_string(printer, "\"");
    (void)print_bytes(node->key, node->key_length, printer);
    print_string(printer, "\": ");
  }
  const SwardLookNode *child = node + 1;
  const bool is_object = node->type == SWARD_LOOK_NODE_OBJECT;
  if (!is_object && node->type != SWARD_LOOK_NODE_ARRAY) {
    print_scalar(printer, node);
    return child;
  }
  const bool is_multiline =
      is_object || (child < end && child->depth > node->depth && child->type == SWARD_LOOK_NODE_OBJECT);
  print_string(printer, is_object ? "{" : "[");
  while (child < end && child->depth > node->depth) {
    if (child > node + 1) print_string(printer, is_multiline ? "," : ", ");
    if (is_multiline) start_line(printer, child->depth);
    child = print_node(printer, child, end);
  }
  if (is_multiline) start_line(printer, node->depth);
  print_string(printer, is_object ? "}" : "]");
  return child;
}

/* The returned length includes the final newline and the terminator. */
static Printer print_document(const SwardLookNode *nodes, uint32_t node_count, char *text) {
  Printer printer = {.text = text};
  (void)print_node(&printer, nodes, nodes + node_count);
  (void)print_bytes("\n", sizeof "\n", &printer);
  return printer;
}

static SwardResult serialise_nodes(const SwardLookNode *nodes, uint32_t node_count, char **text) {
  const Printer measured = print_document(nodes, node_count, nullptr);
  if (measured.result != SWARD_OK) return measured.result;
  char *buffer = malloc(measured.length);
  const SwardResult result = buffer ? print_document(nodes, node_count, buffer).result : SWARD_ERROR_MEMORY;
  if (result == SWARD_OK)
    *text = buffer;
  else
    free(buffer);
  return result;
}

SwardResult sward_json_write(const SwardLook *look, char **text) {
  if (!look || !text) return SWARD_ERROR_NULL;
  const uint32_t node_count = sward_look_write_nodes(look, nullptr, 0);
  SwardLookNode *nodes = malloc(node_count * sizeof *nodes);
  if (!nodes) return SWARD_ERROR_MEMORY;
  const SwardResult result = serialise_nodes(nodes, sward_look_write_nodes(look, nodes, node_count), text);
  free(nodes);
  return result;
}
