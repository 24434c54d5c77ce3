/* What the wasm module exports in addition to the public C API.
 *
 * JavaScript calls the SWARD_API functions directly, and reads and writes their structs in the module's memory. This
 * directory supplies the two things that it cannot do by itself: find struct layouts, and create a function pointer. */
#ifndef SWARD_WASM_WEB_H
#define SWARD_WASM_WEB_H

#include "sward/terrain.h"

/* Exports a function to JavaScript under its C name. */
#define SWW_EXPORT [[gnu::visibility("default")]]

/* Declares a function that JavaScript supplies. The native definition lets linters compile these files. */
#ifdef __wasm__
#define SWW_IMPORT(name) [[clang::import_module("sward"), clang::import_name(name)]]
#else
#define SWW_IMPORT(name)
#endif

/* Returns entry `index` of the table of constants, structs and struct members as a JSON object, or null past the last
 * entry. The string is valid until the next call. tools/web/generate-abi.js turns the table into TypeScript. */
SWW_EXPORT const char *sward_web_get_abi_entry(uint32_t index);

/* Makes `terrain` call JavaScript for each patch, after sampling its mesh if it has one. `terrain` must come from
 * sward_mesh_terrain(). */
SWW_EXPORT void sward_web_attach_terrain_callback(SwardTerrain *terrain);

#endif
