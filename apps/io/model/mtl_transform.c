#include "io/model/mtl_transform.h"

#include <cpl_string.h>
#include <string.h>

/* An option has one to three numbers, of which the first two are u and v. */
static void parse_option(const char *line, const char *option, float values[2]) {
  const char *match = strstr(line, option), *text = match ? match + strlen(option) : "";
  for (int axis = 0; axis < 2; axis++) {
    char *end;
    const float value = CPLStrtof(text, &end);
    if (end == text || (*end != ' ' && *end != '\t')) return;
    values[axis] = value;
    text = end;
  }
}

bool mtl_read_uv_transforms(ModelSource *source, const char *path, ModelMaterial *materials, uint32_t material_count) {
  uint8_t *bytes;
  size_t size;
  if (!model_read_file(source, path, &bytes, &size)) return false;
  char *text = model_allocate(source, size + 1, 1);
  if (!text) return false;
  char **lines = CSLTokenizeString2(memcpy(text, bytes, size), "\r\n", CSLT_STRIPLEADSPACES | CSLT_STRIPENDSPACES);
  ModelMaterial *material = nullptr;
  for (char **line = lines; line && *line; line++) {
    if (STARTS_WITH(*line, "newmtl ")) {
      material = nullptr;
      for (uint32_t i = 0; !material && i < material_count; i++)
        if (strcmp(materials[i].name, *line + strlen("newmtl ")) == 0) material = &materials[i];
    } else if (material && STARTS_WITH_CI(*line, "map_Kd")) {
      parse_option(*line, " -s ", material->uv_scale);
      parse_option(*line, " -o ", material->uv_offset);
    }
  }
  CSLDestroy(lines);
  return true;
}
