/* Forwards the core's terrain callback to JavaScript. */
#include "wasm/web.h"

/* Returns whether the current update has time to sample another patch. */
SWW_IMPORT("canSamplePatch") bool sward_web_can_sample_patch(void);

/* Runs the user's terrain functions over `patch`. Returns false if one of them threw. */
SWW_IMPORT("samplePatch") bool sward_web_sample_patch(const SwardPatch *patch);

/* A SwardPatchFn. `mesh` is a SwardMeshTerrain, or null. */
static bool sample_patch(void *mesh, const SwardPatch *patch) {
  if (!sward_web_can_sample_patch()) return false;
  const SwardTerrain mesh_terrain = sward_mesh_terrain(mesh);
  if (mesh_terrain.sample && !mesh_terrain.sample(mesh_terrain.user, patch)) return false;
  return sward_web_sample_patch(patch);
}

void sward_web_attach_terrain_callback(SwardTerrain *terrain) { terrain->sample = sample_patch; }
