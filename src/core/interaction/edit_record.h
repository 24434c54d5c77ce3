/* One edit's effect on one tile of 16 x 16 texels, and the rules by which such records compose. */
#ifndef SWARD_CORE_INTERACTION_EDIT_RECORD_H
#define SWARD_CORE_INTERACTION_EDIT_RECORD_H

#include "core/base/shader_types.h"

static constexpr double SW_EDIT_STEP_M = 0.125;
enum : int { SW_EDIT_TEXELS = 16, SW_EDIT_AREA = SW_EDIT_TEXELS * SW_EDIT_TEXELS, SW_MAX_EDIT_VALUES = 3 };
static constexpr double SW_EDIT_TILE_M = SW_EDIT_TEXELS * SW_EDIT_STEP_M;
static constexpr float SW_MAX_REGROW_S = 1e7f;

/* On a surface, a record applies to one band of heights. Band `b` is centred on `b * SWARD_EDIT_BAND_M`. */
static constexpr int32_t SW_ALL_BANDS = INT32_MAX;

/* Saved edits hold these numbers. A new channel needs only a number, a row in SW_EDIT_CHANNELS and a consumer. */
typedef enum SwEditChannel : uint8_t {
  SW_EDIT_CUT,     /* the height over SWARD_CUT_HEIGHT_RANGE_M */
  SW_EDIT_DENSITY, /* 1 if planted, and 0 if removed */
  SW_EDIT_TINT,    /* the square roots of the colour */
  SW_EDIT_RESTORE, /* a temporary restore, which scales the weights of all older records */
  SW_EDIT_LAY,     /* the lay's x and z, mapped from [-1, 1] */
  SW_EDIT_WETNESS,
  SW_EDIT_CHANNEL_COUNT
} SwEditChannel;

/* In the first two modes, each plant has a threshold in [0, 1), and the records whose weight exceeds it apply to that
 * plant. Repeating an edit therefore changes nothing. */
typedef enum SwEditBlend : uint8_t {
  SW_BLEND_LOWEST, /* the lowest value wins */
  SW_BLEND_NEWEST, /* the newest record wins */
  SW_BLEND_OVER,   /* alpha compositing; only these records may have a value for each texel */
} SwEditBlend;

typedef struct SwEditChannelInfo {
  SwEditBlend blend;
  uint8_t value_count;
} SwEditChannelInfo;

static const SwEditChannelInfo SW_EDIT_CHANNELS[SW_EDIT_CHANNEL_COUNT] = {
    [SW_EDIT_CUT] = {SW_BLEND_LOWEST, 1}, [SW_EDIT_DENSITY] = {SW_BLEND_NEWEST, 1},
    [SW_EDIT_TINT] = {SW_BLEND_OVER, 3},  [SW_EDIT_RESTORE] = {SW_BLEND_OVER, 0},
    [SW_EDIT_LAY] = {SW_BLEND_OVER, 2},   [SW_EDIT_WETNESS] = {SW_BLEND_OVER, 0}};

/* Plane 0 has the weights, and the others have the values. All are 16-bit unorms. */
typedef uint16_t SwEditPlanes[1 + SW_MAX_EDIT_VALUES][SW_EDIT_AREA];

typedef struct SwEditHeader {
  double end_s;        /* on the store's clock; infinite if permanent */
  double created_s;    /* of the oldest edit that was merged into the record */
  float regrow_s;      /* 0 if permanent */
  float max_remaining; /* the remaining fraction when the clock last moved back, or 1 */
  int32_t band;
  SwEditChannel channel; /* one that a later release saved is kept, and has no effect */
  uint8_t value_count;
} SwEditHeader;

typedef struct SwEditRecord {
  SwEditHeader header;
  uint16_t constants[1 + SW_MAX_EDIT_VALUES]; /* of the planes from `plane_count` on, which are uniform */
  uint8_t plane_count;
  bool is_staged, is_replaced; /* by the batch in progress */
  uint16_t planes[][SW_EDIT_AREA];
} SwEditRecord;

/* Records from the newest to the oldest. */
typedef struct SwEditRange {
  SwEditRecord *const *first, *const *end;
} SwEditRange;

/* The composed edits of one texel. */
typedef struct SwEditSample {
  SwardEditValues values;
  float tint[4]; /* the square roots of the colour times its weight, then that weight */
  float lay[3];  /* the two values times their weight, then that weight */
  float wetness;
  float min_regrow_s; /* among the edits that are still regrowing; infinite if there are none */
} SwEditSample;

static inline uint16_t sw_pack_unorm16(float value) { return (uint16_t)(sw_saturate(value) * UINT16_MAX + 0.5f); }

/* Returns the factor on a record's weights at `seconds`, from 1 down to 0. */
static inline float sw_get_remaining_fraction(const SwEditHeader *header, double seconds) {
  if (header->regrow_s == 0) return 1;
  return sw_clamp((float)(header->end_s - seconds) / header->regrow_s, 0, header->max_remaining);
}

bool sw_is_edit_plane_empty(const uint16_t plane[SW_EDIT_AREA]);

/* Stores each uniform plane as one texel. Returns null if the allocation fails. */
[[nodiscard]] SwEditRecord *sw_pack_edit_record(const SwEditHeader *header, SwEditPlanes planes,
                                                const SwardAllocator *allocator);
void sw_unpack_edit_record(const SwEditRecord *record, SwEditPlanes out_planes);

/* Composes texel `index` of the records of one band, over the records that apply to all bands. */
SwEditSample sw_compose_edits(SwEditRange band, SwEditRange all_bands, uint32_t index, double seconds);

#endif
