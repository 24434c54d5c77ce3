// Reads a texture's samples as a horizontal PlaneGeometry would show them.

import {
  DataUtils,
  HalfFloatType,
  MathUtils,
  Matrix3,
  MirroredRepeatWrapping,
  RepeatWrapping,
  SRGBColorSpace,
  type Texture,
  type Wrapping,
} from 'three';
import { type Picture, readExactPixels } from '../../../field/images.js';
import { findDecodedPng, type PngImage } from '../../../field/png-images.js';
import type { ArrayRaster } from './options.js';

export interface Samples extends Pick<ArrayRaster, 'data' | 'columns' | 'rows' | 'srgb'> {
  /** Whether the rows are in order of decreasing z. */
  isFlipped?: boolean;
}

interface TextureImage {
  data: ArrayRaster['data'];
  width: number;
  height: number;
}

/** The most columns and rows that resampling produces, unless the image itself has more. */
const MAX_RESAMPLED_SIZE = 4096;
const UINT16_MAX = 65535;

const IDENTITY = new Matrix3();
/** Converts between uv and fractions of columns and rows, which run the other way in v. */
const FLIP_V = new Matrix3(1, 0, 0, 0, -1, 1, 0, 0, 1);

/** Returns the matrix from a mesh's uv to fractions of the image's width and height, from its first sample. */
export function getMapFromUv(map: Texture): Matrix3 {
  if (map.matrixAutoUpdate) map.updateMatrix();
  return map.flipY ? FLIP_V.clone().multiply(map.matrix) : map.matrix.clone();
}

/** Returns the first `channelCount` channels of the RGBA form of `png`. */
function selectChannels({ data, width, height }: PngImage, channelCount: number): TextureImage {
  const sourceCount = data.length / (width * height);
  const selected = new Uint16Array(width * height * channelCount).map((_, index) => {
    const [channel, offset] = [index % channelCount, Math.floor(index / channelCount) * sourceCount];
    if (channel === 3) return sourceCount % 2 ? UINT16_MAX : data[offset + sourceCount - 1];
    return data[offset + (sourceCount < 3 ? 0 : channel)];
  });
  return { data: selected, width, height };
}

/**
 * Returns the two samples around `position`, a fraction of an axis that has `count` of them, and the second's weight.
 * As in a raster, the first sample is at 0. The last is at 1, unless the axis repeats.
 */
function findNeighbors(position: number, count: number, wrapping: Wrapping): [number, number, number] {
  const isRepeated = wrapping === RepeatWrapping;
  const fraction = wrapping === MirroredRepeatWrapping ? MathUtils.pingpong(position) : MathUtils.clamp(position, 0, 1);
  const index = isRepeated ? MathUtils.euclideanModulo(position, 1) * count : fraction * (count - 1);
  return [Math.floor(index) % count, Math.ceil(index) % count, index % 1];
}

/** Applies the texture's transform and wrapping to `image`, with bilinear filtering. */
function resampleImage({ data, width, height }: TextureImage, texture: Texture): TextureImage {
  const [xFromU, yFromU, , xFromV, yFromV, , xOffset, yOffset] = getMapFromUv(texture).multiply(FLIP_V).elements;
  const [xSteps, ySteps] = [width - +(texture.wrapS !== RepeatWrapping), height - +(texture.wrapT !== RepeatWrapping)];
  const countSamples = (x: number, y: number) =>
    MathUtils.clamp(Math.round(Math.hypot(x * xSteps, y * ySteps)) + 1, 2, Math.max(MAX_RESAMPLED_SIZE, width, height));
  const [columns, rows] = [countSamples(xFromU, yFromU), countSamples(xFromV, yFromV)];
  const channelCount = data.length / (width * height);
  const result = new (data.constructor as new (length: number) => typeof data)(columns * rows * channelCount);
  const roundingBias = data instanceof Float32Array || data instanceof Uint8ClampedArray ? 0 : 0.5;
  for (let row = 0, offset = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      const [u, v] = [column / (columns - 1), row / (rows - 1)];
      const [left, right, xWeight] = findNeighbors(xFromU * u + xFromV * v + xOffset, width, texture.wrapS);
      const [top, bottom, yWeight] = findNeighbors(yFromU * u + yFromV * v + yOffset, height, texture.wrapT);
      for (let channel = 0; channel < channelCount; channel++) {
        const sampleRow = (y: number) =>
          MathUtils.lerp(
            data[(y * width + left) * channelCount + channel],
            data[(y * width + right) * channelCount + channel],
            xWeight,
          );
        result[offset++] = MathUtils.lerp(sampleRow(top), sampleRow(bottom), yWeight) + roundingBias;
      }
    }
  }
  return { data: result, width: columns, height: rows };
}

function readImage(label: string, texture: Texture, channelCount: number): TextureImage {
  const image = texture.image as Partial<TextureImage> | null;
  if (image?.data) {
    const { data, width, height } = image as TextureImage;
    const isHalf = texture.type === HalfFloatType;
    return { data: isHalf ? Float32Array.from(data, (half) => DataUtils.fromHalfFloat(half)) : data, width, height };
  }
  // The core decodes sRGB only from 8 bits, which are enough for a color.
  const png = texture.colorSpace === SRGBColorSpace ? undefined : findDecodedPng(image);
  return png ? selectChannels(png, channelCount) : readExactPixels(`${label}.texture.image`, image as Picture);
}

/** `channelCount` is the number of channels that the map uses. The result may have more. */
export function readTextureSamples(label: string, texture: Texture, channelCount: number): Samples {
  if (texture.isRenderTargetTexture || 'isCompressedTexture' in texture)
    throw new Error(
      `Sward: ${label}.texture must be an image or data texture, not a render target or a compressed texture`,
    );
  if (texture.matrixAutoUpdate) texture.updateMatrix();
  const image = readImage(label, texture, channelCount);
  const isTransformed = !texture.matrix.equals(IDENTITY);
  const { data, width, height } = isTransformed ? resampleImage(image, texture) : image;
  return {
    data,
    columns: width,
    rows: height,
    srgb: texture.colorSpace === SRGBColorSpace,
    // On a horizontal PlaneGeometry, v decreases as z increases.
    isFlipped: !isTransformed && !texture.flipY,
  };
}
