// Constants shared by C and WGSL. tools/shadergen translates this directory to C, so its files keep to the subset that
// tools/shadergen/README.md defines. Positions are in metres from the eye, the position of the frame's main camera.

const SWARD_TAU: f32 = 6.2831853;

// The width of a clipmap level.
const SWARD_CLIPMAP_TEXELS: u32 = 256u;
// Levels are stacked in one texture. Each ends with a copy of its first row, so that filtering wraps within the level.
const SWARD_CLIPMAP_ROWS: u32 = 257u;
// With a splat map, the mask clipmap has two pages of this width side by side: the masks, then the splats. Each ends
// with a copy of its first column of patches, so that filtering wraps within the page.
const SWARD_CLIPMAP_PAGE_TEXELS: u32 = 288u;
// The radius, in texels, within which a level is sampled.
const SWARD_CLIPMAP_RADIUS: f32 = 96.0;
// The fraction of that radius at which a level starts to blend into the next.
const SWARD_CLIPMAP_BLEND_START: f32 = 0.75;
// Bits of SwardClipmap.map_flags, which are those of SwardMap.
const SWARD_CLIPMAP_HAS_MASK_OR_WINTER: u32 = 9u;
const SWARD_CLIPMAP_HAS_COLOUR: u32 = 2u;
const SWARD_CLIPMAP_HAS_SPLAT: u32 = 4u;
// Values of SwardClipmap.cell_split, which are those of SwardSplit.
const SWARD_CELL_SPLIT_RISING: u32 = 0u;
const SWARD_CELL_SPLIT_FALLING: u32 = 1u;
// The height of a texel that has no terrain.
const SWARD_NODATA_HEIGHT: f32 = -1.0e30;
// On terrain, the edit clipmap has three pages side by side, like the mask clipmap's, each with this many levels.
const SWARD_EDIT_LEVELS: u32 = 7u;
// The bit of the edit clipmap's `map_flags` that is set while it has a lay or wetness.
const SWARD_CLIPMAP_HAS_GROOMING: u32 = 1u;
// On a surface, edits are stored in bands of height, and each texel of the clipmap has this many spans of bands.
const SWARD_EDIT_BAND_M: f32 = 0.25;
const SWARD_EDIT_SPANS: u32 = 4u;
const SWARD_EDIT_SPAN_TEXELS: u32 = 4u;
const SWARD_CUT_HEIGHT_RANGE_M: f32 = 2.0;

// A tile is 32 x 32 quadtree nodes, processed as 16 blocks of 64.
const SWARD_TILE_NODES: u32 = 32u;
const SWARD_TILE_BLOCKS: u32 = 16u;
const SWARD_TOP_LEVEL: u32 = 15u;
const SWARD_LOD_COUNT: u32 = 4u;
// The number of blades or cards that one hardware instance draws.
const SWARD_BATCH_SIZE: u32 = 64u;
// An index holds the LOD from this bit on. Prop indices stay below 2^24, which is all that OpenGL ES 3.0 guarantees.
const SWARD_BATCH_LOD_SHIFT: u32 = 14u;
const SWARD_PROP_LOD_SHIFT: u32 = 22u;
// The segments of a folded blade at LOD 3, a multiple of the 4 at LOD 2.
const SWARD_FOLDED_BLADE_SEGMENTS: u32 = 12u;
// The vertices of one floret of a head, and of its core from LOD 1 on.
const SWARD_FLORET_VERTICES: u32 = 6u;

// Values of SwardLayer.form. The others are cards and tufts.
const SWARD_LAYER_FORM_BLADES: u32 = 0u;
const SWARD_LAYER_FORM_PROPS: u32 = 3u;

// The width of the textures that hold instances and prop vertices.
const SWARD_DATA_TEXTURE_WIDTH: u32 = 2048u;
// The width, and the largest height, of the texture that holds a surface's triangles and vertices.
const SWARD_SURFACE_TEXTURE_WIDTH: u32 = 4096u;
// The triplanar projection prefers the y axis by this factor, and blends axes within this fraction of the dominant one.
const SWARD_TRIPLANAR_Y_BIAS: f32 = 1.4;
const SWARD_TRIPLANAR_BLEND_START: f32 = 0.8;
// Added to the x of a growth direction, so that it is never -y, where sward_get_rotation_from_up() is singular.
const SWARD_SURFACE_UP_OFFSET: f32 = 1e-3;
// The size of the hash table of props on a surface. Its buckets fill one row of that texture.
const SWARD_FOOTPRINT_BUCKETS: u32 = 16384u;
// Row 0 of the instance texture holds a SwardDrawRange for each layer and LOD, and from this texel a
// SwardInstanceHeader.
const SWARD_INSTANCE_HEADER_TEXEL: u32 = 64u;
// The range of a packed bend component, and the factor applied to a side vector before it is packed.
const SWARD_MAX_BEND_RAD: f32 = 2.047;
const SWARD_SIDE_SCALE: f32 = 64.0;

// Without compute shaders: the layout of the textures that hold data for each tile, the number of tiles that the
// scan sums in its first step, and the width of the textures that instances are generated into.
const SWARD_TILES_PER_ROW: u32 = 128u;
const SWARD_TILES_PER_GROUP: u32 = 16u;
const SWARD_STAGING_WIDTH: u32 = 1024u;

const SWARD_HORIZON_RAYS: u32 = 512u;
const SWARD_HORIZON_STEPS: u32 = 64u;
const SWARD_HORIZON_MIN_DISTANCE_M: f32 = 6.0;
// The horizon's terrain is lowered by these margins, for a host whose mesh is coarser than the clipmap.
const SWARD_HORIZON_MARGIN_M: f32 = 0.15;
const SWARD_HORIZON_MARGIN_PER_M: f32 = 0.004;
// Caster culling bounds the length of shadows as if the light were at least this high.
const SWARD_MIN_SIN_LIGHT_ELEVATION: f32 = 0.1;

// The width of a level of the baked turf, and the half-width that is sampled around the eye, in texels.
const SWARD_BAKE_TEXELS: u32 = 128u;
const SWARD_BAKE_RADIUS: f32 = 61.0;
// The range of the lighting weights in the baked turf.
const SWARD_MAX_LEAF_WEIGHT: f32 = 4.0;

// The noise starts at this mip level of its texture. Level 0 holds the host's cloud map.
const SWARD_NOISE_FIRST_MIP: f32 = 1.0;
// The amplitude, in texture coordinates, by which the macro noise warps the fine noise to hide its tiling.
const SWARD_NOISE_WARP: f32 = 0.12;
