/* Generates a cell's mips from that cell alone, so that neighbours do not bleed into it.
 *
 * Alpha is rescaled to preserve coverage under the alpha test, after Ignacio Castaño, "Computing Alpha Mipmaps" (2010).
 * Colour is dilated into transparent texels by the pull-push of Gortler et al., "The Lumigraph" (1996). */
#include "core/atlas/builder.h"

#include "core/base/math.h"

#include <string.h>

/* An isolated texel that barely passes the alpha test covers nothing after bilinear filtering, so rescaled alpha has
 * this many times the slope above the threshold that it has below. */
constexpr float OPAQUE_CONTRAST = 2.0f;
/* In a mip with fewer passing texels than this they are isolated, and become fully opaque for the same reason. */
constexpr float MIN_CONNECTED_TEXELS = 5.0f;
/* Below this 8-bit alpha an image's colours are often noise or black, so the texel counts as transparent. */
constexpr int MIN_COLOURED_ALPHA = 32;
constexpr float MAX_BLACK_LUMINANCE = 1e-5f;

/* Maps a canvas colour to a cell colour: colour * gain + offset. */
typedef struct Exposure {
  float gain, offset;
} Exposure;

#define MEAN_OF_2X2(member) (0.25f * (upper[0].member + upper[1].member + lower[0].member + lower[1].member))

/* `width` and `height` are those of `destination`. */
static void downsample_2x2(const SwTexel *source, SwTexel *destination, size_t width, size_t height) {
  for (size_t y = 0; y < height; y++) {
    const SwTexel *upper = source + 4 * width * y, *lower = upper + 2 * width;
    for (size_t x = 0; x < width; x++, upper += 2, lower += 2)
      *destination++ = (SwTexel){{MEAN_OF_2X2(rgb[0]), MEAN_OF_2X2(rgb[1]), MEAN_OF_2X2(rgb[2])}, MEAN_OF_2X2(alpha)};
  }
}

static SwTexel sum_texels(const SwTexel *texels, size_t count) {
  SwTexel sum = {};
  for (size_t i = 0; i < count; i++) {
    for (int c = 0; c < 3; c++) sum.rgb[c] += texels[i].rgb[c];
    sum.alpha += texels[i].alpha;
  }
  return sum;
}

/* No gain can bring a black silhouette to `target_luminance`, so that is offset to grey instead. */
static Exposure compute_exposure(SwTexel sum, float target_luminance) {
  if (target_luminance == 0.0f || sum.alpha == 0.0f) return (Exposure){.gain = 1.0f};
  const float mean = sw_luminance(sum.rgb) / sum.alpha;
  return mean > MAX_BLACK_LUMINANCE ? (Exposure){.gain = target_luminance / mean}
                                    : (Exposure){.offset = target_luminance};
}

static inline uint8_t look_up_srgb(const SwAtlasBuilder *builder, float table_index) {
  return builder->srgb_from_linear[sw_min_int(sw_round_to_int(table_index), SW_SRGB_TABLE_SIZE - 1)];
}

/* Unpremultiplies and exposes `texel`, whose alpha is not zero, and writes it as three sRGB bytes. */
static inline void encode_colour(const SwAtlasBuilder *builder, const SwTexel *texel, Exposure exposure, uint8_t *rgb) {
  const float gain = (SW_SRGB_TABLE_SIZE - 1) * exposure.gain / texel->alpha;
  const float offset = (SW_SRGB_TABLE_SIZE - 1) * exposure.offset;
  rgb[0] = look_up_srgb(builder, texel->rgb[0] * gain + offset);
  rgb[1] = look_up_srgb(builder, texel->rgb[1] * gain + offset);
  rgb[2] = look_up_srgb(builder, texel->rgb[2] * gain + offset);
}

/* Writes `texels` to `mip`, and returns how many pass the alpha test. Transparent texels take their colour from
 * `coarser_mip`, or from the builder's fill colour if that is null. */
static uint32_t encode_mip(const SwAtlasBuilder *builder, const SwTexel *texels, Exposure exposure, SwCellView mip,
                           const SwCellView *coarser_mip) {
  uint32_t opaque_count = 0;
  for (size_t y = 0; y < mip.height; y++) {
    uint8_t *output = mip.rgba + y * mip.row_bytes;
    const uint8_t *fill_row = coarser_mip ? coarser_mip->rgba + y / 2 * coarser_mip->row_bytes : builder->fill_colour;
    const size_t fill_stride = coarser_mip ? 4 : 0;
    for (size_t x = 0; x < mip.width; x++, texels++, output += 4) {
      const int alpha = sw_round_to_int(texels->alpha * 255.0f);
      if (alpha >= MIN_COLOURED_ALPHA)
        encode_colour(builder, texels, exposure, output);
      else
        memcpy(output, fill_row + x / 2 * fill_stride, 3);
      /* A non-zero alpha never rounds to zero, so that preserve_coverage() can still select the texel. */
      output[3] = (uint8_t)(alpha | ((alpha == 0) & (texels->alpha > 0.0f)));
      opaque_count += alpha >= SW_ALPHA_THRESHOLD;
    }
  }
  return opaque_count;
}

/* Gives each transparent texel that filtering blends with the plant the colour of its most opaque neighbour, in place
 * of the coarser mip's mean. */
static void dilate_edge_colours(SwCellView mip) {
  for (size_t y = 0; y < mip.height; y++) {
    uint8_t *texel = mip.rgba + y * mip.row_bytes;
    const ptrdiff_t up = y > 0 ? -(ptrdiff_t)mip.row_bytes : 0;
    const ptrdiff_t down = y + 1 < mip.height ? (ptrdiff_t)mip.row_bytes : 0;
    for (size_t x = 0; x < mip.width; x++, texel += 4) {
      if (texel[3] >= MIN_COLOURED_ALPHA) continue;
      const uint8_t *left = x > 0 ? texel - 4 : texel, *right = x + 1 < mip.width ? texel + 4 : texel;
      if ((left[3] | right[3] | texel[up + 3] | texel[down + 3]) < MIN_COLOURED_ALPHA) continue;
      const uint8_t *horizontal = left[3] > right[3] ? left : right;
      const uint8_t *vertical = texel[up + 3] > texel[down + 3] ? texel + up : texel + down;
      memcpy(texel, horizontal[3] > vertical[3] ? horizontal : vertical, 3);
    }
  }
}

/* Fills the table that moves alpha `threshold` to 0.5. */
static void fill_alpha_table(uint32_t threshold, uint8_t table[256]) {
  for (uint32_t alpha = 0; alpha < 256; alpha++) {
    const float excess = (float)alpha / (float)threshold - 1.0f;
    table[alpha] = sw_pack_unorm8(0.5f + 0.5f * excess * (alpha > threshold ? OPAQUE_CONTRAST : 1.0f));
  }
  table[255] = 255;
}

/* Rescales alpha so that the `target_count` most opaque texels, and at least one, pass the alpha test. Ties are broken
 * by error diffusion. Returns how many pass. */
static uint32_t preserve_coverage(SwCellView mip, float target_count) {
  uint32_t histogram[256] = {};
  for (size_t y = 0; y < mip.height; y++)
    for (size_t x = 0; x < mip.width; x++) histogram[mip.rgba[y * mip.row_bytes + 4 * x + 3]]++;
  uint32_t threshold = 255, remaining_count = (uint32_t)sw_max(target_count + 0.5f, 1.0f);
  while (threshold > 1 && histogram[threshold] < remaining_count) remaining_count -= histogram[threshold--];
  uint8_t rescaled[256];
  fill_alpha_table(threshold, rescaled);

  uint32_t opaque_count = 0, diffused_error = 0;
  for (size_t y = 0; y < mip.height; y++) {
    for (size_t x = 0; x < mip.width; x++) {
      uint8_t *alpha = &mip.rgba[y * mip.row_bytes + 4 * x + 3], value = rescaled[*alpha];
      if (*alpha == threshold) {
        diffused_error += remaining_count;
        if (diffused_error >= histogram[threshold])
          diffused_error -= histogram[threshold];
        else
          value = SW_ALPHA_THRESHOLD - 1;
      }
      if (target_count < MIN_CONNECTED_TEXELS && value >= SW_ALPHA_THRESHOLD) value = 255;
      /* A failing border texel becomes fully transparent, or filtering with the adjacent cell could make it pass. */
      const bool is_border = x == 0 || y == 0 || x + 1 == mip.width || y + 1 == mip.height;
      *alpha = is_border && value < SW_ALPHA_THRESHOLD ? 0 : value;
      opaque_count += value >= SW_ALPHA_THRESHOLD;
    }
  }
  return opaque_count;
}

SwardAtlasCell sw_generate_cell_mips(SwAtlasBuilder *builder, const SwCellView *mips, uint32_t mip_count,
                                     float luminance, float opaque_count) {
  /* Pull: filter from the finest mip to the coarsest. */
  SwTexel *texels = builder->canvas;
  size_t texel_count = (size_t)mips[0].width * mips[0].height;
  for (uint32_t level = 1; level < mip_count; level++, texels += texel_count, texel_count /= 4)
    downsample_2x2(texels, texels + texel_count, mips[level].width, mips[level].height);

  SwardAtlasCell cell = {};
  const SwTexel sum = sum_texels(texels, texel_count);
  const Exposure exposure = compute_exposure(sum, luminance);
  if (sum.alpha > 0.0f) {
    for (int c = 0; c < 3; c++) cell.colour[c] = sw_saturate(sum.rgb[c] / sum.alpha * exposure.gain + exposure.offset);
    encode_colour(builder, &sum, exposure, builder->fill_colour);
  }

  /* Push: encode from the coarsest mip to the finest, each filling the transparent texels of the next. */
  uint32_t passing_count = 0;
  for (uint32_t level = mip_count; level-- > 0;) {
    const SwCellView *coarser_mip = level + 1 < mip_count ? &mips[level + 1] : nullptr;
    passing_count = encode_mip(builder, texels, exposure, mips[level], coarser_mip);
    dilate_edge_colours(mips[level]);
    if (level == 0) break;
    texel_count *= 4;
    texels -= texel_count;
  }
  if (opaque_count > 0.0f) passing_count = preserve_coverage(mips[0], opaque_count);
  cell.cover = (float)passing_count / (float)texel_count;
  for (uint32_t level = 1; level < mip_count && passing_count > 0; level++)
    preserve_coverage(mips[level], cell.cover * (float)(mips[level].width * mips[level].height));
  return cell;
}
