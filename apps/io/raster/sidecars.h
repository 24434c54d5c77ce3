/* Reads the metadata that GIS programs save beside a raster. */
#ifndef SWARD_IO_RASTER_SIDECARS_H
#define SWARD_IO_RASTER_SIDECARS_H

#include "io/raster/raster.h"

/* Applies the world file, the .prj and the .aux.xml of an opened raster. The first two supply only what the raster
 * lacks, and the last overrides it. No path or address in them is opened. Logs an error on failure. */
[[nodiscard]] bool raster_apply_sidecars(Raster *raster);

#endif
