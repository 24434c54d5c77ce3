/* The constants and struct layouts that JavaScript uses, as the compiler sees them. To use another in TypeScript, add
 * a row here and run `make web`. */
#include "wasm/web.h"

#include "sward/backend.h"
#include "sward/json.h"
#include "sward/play.h"

#include <stdio.h>

typedef struct AbiEntry {
  const char *kind; /* "constant", "struct", or "member" of the preceding struct */
  const char *name;
  const char *type; /* of a member or its elements: a scalar type's short name, or a struct's name */
  double value;     /* a constant's value, a struct's size in bytes, or a member's offset in bytes */
  size_t length;    /* a member's element count; 1 if it is not an array */
} AbiEntry;

/* NOLINTBEGIN(bugprone-macro-parentheses,bugprone-sizeof-expression): the arguments are type and member names. */
#define GET_MEMBER(Struct, member) ((Struct *)nullptr)->member
#define GET_SCALAR_TYPE(value)                                                                                         \
  _Generic(value, bool: "bool", int32_t: "i32", uint32_t: "u32", uint64_t: "u64", float: "f32", double: "f64")
#define MEMBER(Struct, member, type, element)                                                                          \
  {"member", #member, type, offsetof(Struct, member), sizeof GET_MEMBER(Struct, member) / sizeof(element)}

#define CONSTANT(name) {"constant", #name, "", name, 0}
#define STRUCT(Struct) {"struct", #Struct, "", sizeof(Struct), 0}
#define SCALAR(Struct, member)                                                                                         \
  MEMBER(Struct, member, GET_SCALAR_TYPE(GET_MEMBER(Struct, member)), GET_MEMBER(Struct, member))
#define ARRAY(Struct, member)                                                                                          \
  MEMBER(Struct, member, GET_SCALAR_TYPE(GET_MEMBER(Struct, member)[0]), GET_MEMBER(Struct, member)[0])
#define POINTER(Struct, member) MEMBER(Struct, member, "u32", &*GET_MEMBER(Struct, member))
/* A member that is an `Inner` struct or an array of them. `Inner` must be listed earlier. */
#define NESTED(Struct, member, Inner)                                                                                  \
  MEMBER(Struct, member, _Generic(GET_MEMBER(Struct, member), Inner: #Inner, Inner *: #Inner), Inner)

/* Members that are not listed are neither read nor written by JavaScript. */
static const AbiEntry ENTRIES[] = {
    {"constant", "SWARD_MESSAGE_BYTES", "", sizeof(SwardMessage), 0},
    CONSTANT(SWARD_MAX_LAYERS),
    CONSTANT(SWARD_MAX_SURFACE_PARTS),
    CONSTANT(SWARD_MAX_TRAMPLERS),
    CONSTANT(SWARD_SHAPE_BOX),
    CONSTANT(SWARD_SHAPE_POLYGON),
    CONSTANT(SWARD_SHAPE_MESH),
    CONSTANT(SWARD_JSON_MAX_BYTES),
    CONSTANT(SWARD_LOOK_MAX_DEPTH),
    CONSTANT(SWARD_LOOK_NODE_NULL),
    CONSTANT(SWARD_LOOK_NODE_BOOL),
    CONSTANT(SWARD_LOOK_NODE_NUMBER),
    CONSTANT(SWARD_LOOK_NODE_STRING),
    CONSTANT(SWARD_LOOK_NODE_ARRAY),
    CONSTANT(SWARD_LOOK_NODE_OBJECT),
    CONSTANT(SWARD_QUALITY_LOW),
    CONSTANT(SWARD_QUALITY_MEDIUM),
    CONSTANT(SWARD_QUALITY_HIGH),
    CONSTANT(SWARD_QUALITY_ULTRA),
    CONSTANT(SWARD_PARAM_NUMBER),
    CONSTANT(SWARD_PARAM_INTEGER),
    CONSTANT(SWARD_PARAM_RANGE),
    CONSTANT(SWARD_PARAM_COLOUR),
    CONSTANT(SWARD_PARAM_CHOICE),
    CONSTANT(SWARD_PARAM_TEXT),
    CONSTANT(SWARD_MAP_MASK),
    CONSTANT(SWARD_MAP_COLOUR),
    CONSTANT(SWARD_MAP_SPLAT),
    CONSTANT(SWARD_MAP_WINTER),
    CONSTANT(SWARD_SAMPLE_F32),
    CONSTANT(SWARD_SAMPLE_U8),
    CONSTANT(SWARD_SAMPLE_U16),
    CONSTANT(SWARD_SAMPLE_U8_SRGB),
    CONSTANT(SWARD_SPLIT_RISING),
    CONSTANT(SWARD_SPLIT_FALLING),
    CONSTANT(SWARD_SPLIT_NONE),
    CONSTANT(SWARD_EDIT_CUT),
    CONSTANT(SWARD_EDIT_REMOVE),
    CONSTANT(SWARD_EDIT_PLANT),
    CONSTANT(SWARD_EDIT_TINT),
    CONSTANT(SWARD_EDIT_RESTORE),
    CONSTANT(SWARD_EDIT_LAY),
    CONSTANT(SWARD_EDIT_WET),
    CONSTANT(SWARD_WIND_DOWNWASH),
    CONSTANT(SWARD_WIND_BLAST),
    CONSTANT(SWARD_VIEW_COLOUR),
    CONSTANT(SWARD_VIEW_SHADOW),
    CONSTANT(SWARD_MAX_RESOURCES),
    CONSTANT(SWARD_MAX_BINDINGS),
    CONSTANT(SWARD_BIND_GROUPS_PER_LAYOUT),
    CONSTANT(SWARD_DRAWS_PER_OBJECT),
    CONSTANT(SWARD_RESOURCE_UNIFORMS),
    CONSTANT(SWARD_RESOURCE_STORAGE),
    CONSTANT(SWARD_RESOURCE_INDIRECT),
    CONSTANT(SWARD_RESOURCE_INDICES),
    CONSTANT(SWARD_RESOURCE_RGBA8),
    CONSTANT(SWARD_RESOURCE_RGBA8_SRGB),
    CONSTANT(SWARD_RESOURCE_RGBA8_WRITTEN),
    CONSTANT(SWARD_RESOURCE_R32_FLOAT),
    CONSTANT(SWARD_RESOURCE_R32_UINT),
    CONSTANT(SWARD_RESOURCE_RGBA32_UINT),
    CONSTANT(SWARD_RESOURCE_REPEAT_SAMPLER),
    CONSTANT(SWARD_RESOURCE_CLAMP_SAMPLER),
    CONSTANT(SWARD_ACCESS_UNIFORM),
    CONSTANT(SWARD_ACCESS_READ),
    CONSTANT(SWARD_ACCESS_READ_WRITE),
    CONSTANT(SWARD_ACCESS_FILTERED),
    CONSTANT(SWARD_ACCESS_UNFILTERED),
    CONSTANT(SWARD_ACCESS_UINT),
    CONSTANT(SWARD_ACCESS_WRITE_RGBA32_UINT),
    CONSTANT(SWARD_ACCESS_WRITE_R32_UINT),
    CONSTANT(SWARD_ACCESS_WRITE_RGBA8),
    CONSTANT(SWARD_ACCESS_SAMPLER),
    CONSTANT(SWARD_BIND_GROUP_HOST_API),
    CONSTANT(SWARD_PROGRAM_COMPUTE),
    CONSTANT(SWARD_PROGRAM_FULL_SCREEN),
    CONSTANT(SWARD_PROGRAM_DRAW),
    CONSTANT(SWARD_MODULE_HOST_API),
    CONSTANT(SWARD_OP_WRITE_BUFFER),
    CONSTANT(SWARD_OP_WRITE_TEXTURE),
    CONSTANT(SWARD_OP_DISPATCH),
    CONSTANT(SWARD_OP_RENDER),
    CONSTANT(SWARD_OP_READ),
    CONSTANT(SWARD_SHADING_NONE),

    STRUCT(SwardPoint),
    SCALAR(SwardPoint, x),
    SCALAR(SwardPoint, y),
    SCALAR(SwardPoint, z),

    STRUCT(SwardRect),
    SCALAR(SwardRect, min_x_m),
    SCALAR(SwardRect, min_z_m),
    SCALAR(SwardRect, max_x_m),
    SCALAR(SwardRect, max_z_m),

    STRUCT(SwardImage),
    POINTER(SwardImage, rgba),
    SCALAR(SwardImage, width),
    SCALAR(SwardImage, height),

    STRUCT(SwardSpace),
    NESTED(SwardSpace, origin, SwardPoint),
    NESTED(SwardSpace, axes, SwardPoint),
    SCALAR(SwardSpace, left_handed),

    STRUCT(SwardCamera),
    NESTED(SwardCamera, position, SwardPoint),
    ARRAY(SwardCamera, view_from_world),
    ARRAY(SwardCamera, clip_from_view),
    SCALAR(SwardCamera, height_px),

    STRUCT(SwardFrame),
    NESTED(SwardFrame, eye, SwardCamera),
    SCALAR(SwardFrame, seconds),

    STRUCT(SwardLight),
    ARRAY(SwardLight, to_sun),
    ARRAY(SwardLight, sun),
    ARRAY(SwardLight, sky),

    STRUCT(SwardHole),
    NESTED(SwardHole, centre, SwardPoint),
    SCALAR(SwardHole, half_x_m),
    SCALAR(SwardHole, half_z_m),
    SCALAR(SwardHole, yaw_rad),

    STRUCT(SwardStats),
    SCALAR(SwardStats, gpu_bytes),
    SCALAR(SwardStats, patches_baked),
    SCALAR(SwardStats, tiles),
    SCALAR(SwardStats, kept_share),

    STRUCT(SwardCounts),
    SCALAR(SwardCounts, plants),
    SCALAR(SwardCounts, triangles),
    ARRAY(SwardCounts, layer_plants),

    STRUCT(SwardPlant),
    NESTED(SwardPlant, root, SwardPoint),
    SCALAR(SwardPlant, height_m),
    SCALAR(SwardPlant, width_m),
    ARRAY(SwardPlant, bend_rad),
    ARRAY(SwardPlant, up),
    SCALAR(SwardPlant, sun),
    SCALAR(SwardPlant, layer),

    STRUCT(SwardLookNode),
    SCALAR(SwardLookNode, number),
    POINTER(SwardLookNode, string),
    POINTER(SwardLookNode, key),
    SCALAR(SwardLookNode, key_length),
    SCALAR(SwardLookNode, depth),
    SCALAR(SwardLookNode, type),

    STRUCT(SwardValue),
    ARRAY(SwardValue, numbers),
    SCALAR(SwardValue, kind),
    SCALAR(SwardValue, count),
    POINTER(SwardValue, text),

    STRUCT(SwardParam),
    SCALAR(SwardParam, min),
    SCALAR(SwardParam, max),
    POINTER(SwardParam, name),
    POINTER(SwardParam, unit),
    POINTER(SwardParam, meaning),
    POINTER(SwardParam, choices),
    SCALAR(SwardParam, type),
    SCALAR(SwardParam, forms),

    STRUCT(SwardAtlasOptions),
    SCALAR(SwardAtlasOptions, cell_px),
    SCALAR(SwardAtlasOptions, luminance),

    STRUCT(SwardAtlasInfo),
    SCALAR(SwardAtlasInfo, columns),
    SCALAR(SwardAtlasInfo, rows),
    SCALAR(SwardAtlasInfo, cell_count),
    NESTED(SwardAtlasInfo, mips, SwardImage),

    STRUCT(SwardMeshDesc),
    POINTER(SwardMeshDesc, positions),
    POINTER(SwardMeshDesc, normals),
    POINTER(SwardMeshDesc, colours),
    POINTER(SwardMeshDesc, uvs),
    POINTER(SwardMeshDesc, leaves),
    POINTER(SwardMeshDesc, indices),
    SCALAR(SwardMeshDesc, vertex_count),
    SCALAR(SwardMeshDesc, triangle_count),
    NESTED(SwardMeshDesc, image, SwardImage),
    ARRAY(SwardMeshDesc, lod_triangle_counts),

    STRUCT(SwardPatch),
    SCALAR(SwardPatch, x_m),
    SCALAR(SwardPatch, z_m),
    SCALAR(SwardPatch, step_x_m),
    SCALAR(SwardPatch, step_z_m),
    POINTER(SwardPatch, height_m),
    POINTER(SwardPatch, mask),
    POINTER(SwardPatch, colour),
    POINTER(SwardPatch, splat),
    POINTER(SwardPatch, winter),
    SCALAR(SwardPatch, size),

    STRUCT(SwardRaster),
    SCALAR(SwardRaster, x_m),
    SCALAR(SwardRaster, z_m),
    SCALAR(SwardRaster, step_x_m),
    SCALAR(SwardRaster, step_z_m),
    POINTER(SwardRaster, data),
    SCALAR(SwardRaster, columns),
    SCALAR(SwardRaster, rows),
    SCALAR(SwardRaster, channels),
    SCALAR(SwardRaster, type),
    SCALAR(SwardRaster, scale),
    SCALAR(SwardRaster, offset),

    STRUCT(SwardTerrain),
    NESTED(SwardTerrain, bounds, SwardRect),
    NESTED(SwardTerrain, height, SwardRaster),
    NESTED(SwardTerrain, mask, SwardRaster),
    NESTED(SwardTerrain, colour, SwardRaster),
    NESTED(SwardTerrain, splat, SwardRaster),
    NESTED(SwardTerrain, winter, SwardRaster),
    SCALAR(SwardTerrain, maps),
    SCALAR(SwardTerrain, split),
    SCALAR(SwardTerrain, step_m),
    SCALAR(SwardTerrain, occludes),

    STRUCT(SwardTriangles),
    ARRAY(SwardTriangles, world_from_mesh),
    POINTER(SwardTriangles, positions),
    POINTER(SwardTriangles, indices),
    SCALAR(SwardTriangles, vertex_count),
    SCALAR(SwardTriangles, index_count),

    STRUCT(SwardSurfaceDesc),
    NESTED(SwardSurfaceDesc, mesh, SwardTriangles),
    POINTER(SwardSurfaceDesc, normals),
    POINTER(SwardSurfaceDesc, density),
    POINTER(SwardSurfaceDesc, uvs),
    NESTED(SwardSurfaceDesc, density_map, SwardImage),
    SCALAR(SwardSurfaceDesc, align),
    SCALAR(SwardSurfaceDesc, radial),
    POINTER(SwardSurfaceDesc, colour),
    POINTER(SwardSurfaceDesc, splat),
    POINTER(SwardSurfaceDesc, winter),
    NESTED(SwardSurfaceDesc, colour_map, SwardImage),
    NESTED(SwardSurfaceDesc, splat_map, SwardImage),
    NESTED(SwardSurfaceDesc, winter_map, SwardImage),
    POINTER(SwardSurfaceDesc, part_triangle_counts),
    SCALAR(SwardSurfaceDesc, part_count),

    STRUCT(SwardGroundShape),
    SCALAR(SwardGroundShape, kind),
    NESTED(SwardGroundShape, centre, SwardPoint),
    SCALAR(SwardGroundShape, half_x_m),
    SCALAR(SwardGroundShape, half_z_m),
    SCALAR(SwardGroundShape, yaw_rad),
    POINTER(SwardGroundShape, points),
    SCALAR(SwardGroundShape, point_count),
    NESTED(SwardGroundShape, mesh, SwardTriangles),
    SCALAR(SwardGroundShape, margin_m),
    SCALAR(SwardGroundShape, half_y_m),

    STRUCT(SwardTrampler),
    NESTED(SwardTrampler, a, SwardPoint),
    NESTED(SwardTrampler, b, SwardPoint),
    SCALAR(SwardTrampler, radius_m),
    SCALAR(SwardTrampler, id),

    STRUCT(SwardEdit),
    NESTED(SwardEdit, from, SwardPoint),
    NESTED(SwardEdit, to, SwardPoint),
    SCALAR(SwardEdit, kind),
    SCALAR(SwardEdit, radius_m),
    SCALAR(SwardEdit, softness),
    SCALAR(SwardEdit, strength),
    SCALAR(SwardEdit, height_m),
    ARRAY(SwardEdit, colour),
    SCALAR(SwardEdit, regrow_s),
    SCALAR(SwardEdit, lay),
    SCALAR(SwardEdit, heading_rad),

    STRUCT(SwardWindSource),
    NESTED(SwardWindSource, centre, SwardPoint),
    SCALAR(SwardWindSource, kind),
    SCALAR(SwardWindSource, radius_m),
    SCALAR(SwardWindSource, bend_rad),
    SCALAR(SwardWindSource, age_s),

    STRUCT(SwardMarking),
    NESTED(SwardMarking, from, SwardPoint),
    NESTED(SwardMarking, to, SwardPoint),
    SCALAR(SwardMarking, arc_rad),
    SCALAR(SwardMarking, width_m),
    ARRAY(SwardMarking, colour),

    STRUCT(SwardGrassAt),
    SCALAR(SwardGrassAt, ground_m),
    SCALAR(SwardGrassAt, height_m),
    SCALAR(SwardGrassAt, density),
    ARRAY(SwardGrassAt, wind_rad),
    SCALAR(SwardGrassAt, gust),
    SCALAR(SwardGrassAt, layer),
    SCALAR(SwardGrassAt, trampled),
    SCALAR(SwardGrassAt, trample_mark),

    STRUCT(SwardProp),
    NESTED(SwardProp, root, SwardPoint),
    ARRAY(SwardProp, up),
    SCALAR(SwardProp, yaw_rad),
    SCALAR(SwardProp, height_m),
    SCALAR(SwardProp, girth_m),
    SCALAR(SwardProp, footprint_m),
    SCALAR(SwardProp, layer),

    STRUCT(SwardResource),
    SCALAR(SwardResource, generation),
    SCALAR(SwardResource, kind),
    SCALAR(SwardResource, width),
    SCALAR(SwardResource, height),
    SCALAR(SwardResource, mips),
    SCALAR(SwardResource, is_clamped),

    STRUCT(SwardBackendDesc),
    SCALAR(SwardBackendDesc, has_compute),
    SCALAR(SwardBackendDesc, has_gl_conventions),
    SCALAR(SwardBackendDesc, has_zero_to_one_depth),

    STRUCT(SwardBinding),
    POINTER(SwardBinding, name),
    SCALAR(SwardBinding, binding),
    SCALAR(SwardBinding, access),

    STRUCT(SwardLayout),
    POINTER(SwardLayout, bindings),
    SCALAR(SwardLayout, binding_count),

    STRUCT(SwardProgram),
    POINTER(SwardProgram, name),
    SCALAR(SwardProgram, kind),
    SCALAR(SwardProgram, module),
    POINTER(SwardProgram, entry_point),
    ARRAY(SwardProgram, layouts),
    SCALAR(SwardProgram, is_always_used),
    POINTER(SwardProgram, variant),

    STRUCT(SwardCommand),
    SCALAR(SwardCommand, op),
    SCALAR(SwardCommand, resource),
    SCALAR(SwardCommand, x),
    SCALAR(SwardCommand, y),
    SCALAR(SwardCommand, width),
    SCALAR(SwardCommand, height),
    SCALAR(SwardCommand, mip),
    SCALAR(SwardCommand, bytes),
    POINTER(SwardCommand, data),
    SCALAR(SwardCommand, program),
    SCALAR(SwardCommand, bind_group),
    ARRAY(SwardCommand, targets),
    SCALAR(SwardCommand, target_count),
    SCALAR(SwardCommand, ticket),

    STRUCT(SwardCommandList),
    POINTER(SwardCommandList, commands),
    SCALAR(SwardCommandList, count),

    STRUCT(SwardDrawOptions),
    SCALAR(SwardDrawOptions, shading),
    SCALAR(SwardDrawOptions, sample_count),

    STRUCT(SwardDraw),
    SCALAR(SwardDraw, program),
    ARRAY(SwardDraw, bind_groups),
    SCALAR(SwardDraw, index_buffer),
    SCALAR(SwardDraw, index_bits),
    SCALAR(SwardDraw, indirect_buffer),
    SCALAR(SwardDraw, indirect_offset),
    SCALAR(SwardDraw, first_index),
    SCALAR(SwardDraw, index_count),
    SCALAR(SwardDraw, instance_count),
    SCALAR(SwardDraw, is_empty),
    SCALAR(SwardDraw, casts_shadows),
    SCALAR(SwardDraw, object_index),

    STRUCT(SwardDrawList),
    POINTER(SwardDrawList, draws),
    SCALAR(SwardDrawList, count),
};
/* NOLINTEND(bugprone-macro-parentheses,bugprone-sizeof-expression) */

const char *sward_web_get_abi_entry(uint32_t index) {
  if (index >= sizeof ENTRIES / sizeof *ENTRIES) return nullptr;
  static char json[256];
  const AbiEntry *entry = &ENTRIES[index];
  snprintf(json, sizeof json, "{\"kind\":\"%s\",\"name\":\"%s\",\"type\":\"%s\",\"value\":%.17g,\"length\":%zu}",
           entry->kind, entry->name, entry->type, entry->value, entry->length);
  return json;
}
