/* Converts a surface to GPU data. */
#ifndef SWARD_CORE_SURFACE_UPLOAD_H
#define SWARD_CORE_SURFACE_UPLOAD_H

#include "core/surface/surface.h"

/* The rows that follow the geometry in its texture, for a table of footprints. */
static constexpr uint32_t SW_FOOTPRINT_TABLE_ROWS = 17;

/* The most commands that sw_upload_surface() and sw_upload_footprint_table() record together. */
static constexpr uint32_t SW_MAX_SURFACE_COMMANDS = 3 + SW_SURFACE_MAP_COUNT;

/* Returns the first row of the geometry texture that the geometry does not use. */
uint32_t sw_get_footprint_table_row(const SwardSurface *surface);

/* Records the upload of the geometry and the maps, or creates placeholders if `surface` is null. */
void sw_upload_surface(const SwardSurface *surface, SwCommandRecorder *commands);

/* Returns zeros if `surface` is null. The members that describe the footprint table are zero. */
SwardSurfaceUniforms sw_compute_surface_uniforms(const SwardSurface *surface, SwardPoint eye);

#endif
