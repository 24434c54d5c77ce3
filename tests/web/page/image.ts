// Measurements of rendered images. Both the page and Node use this module.

/** Left, top, right and bottom, as fractions of the image's size. */
export type Region = readonly [number, number, number, number];

/** Maps a pixel to a number. `offset` is the index of its red channel in `RgbaImage.data`. */
export type PixelFunction = (r: number, g: number, b: number, a: number, offset: number) => number | boolean;

const FULL_REGION: Region = [0, 0, 1, 1];
/** Two pixels differ visibly if the sum of their absolute RGB differences exceeds this. */
const VISIBLE_DIFFERENCE = 24;

/** RGBA pixels, top row first. */
export class RgbaImage {
  constructor(
    readonly data: ArrayLike<number>,
    readonly width: number,
    readonly height: number,
  ) {}

  /** Returns the mean of `getValue` over a region. For a predicate, that is the fraction of matching pixels. */
  getMean(getValue: PixelFunction, [left, top, right, bottom] = FULL_REGION): number {
    const { data, width, height } = this;
    let [sum, pixelCount] = [0, 0];
    for (let y = Math.round(top * height); y < Math.round(bottom * height); y++) {
      for (let x = Math.round(left * width); x < Math.round(right * width); x++, pixelCount++) {
        const offset = 4 * (y * width + x);
        sum += Number(getValue(data[offset], data[offset + 1], data[offset + 2], data[offset + 3], offset));
      }
    }
    return sum / pixelCount;
  }

  /** Returns the fraction of green pixels. Only grass is green: the fixture's ground is red and its sky is blue. */
  getGrassCoverage(region?: Region): number {
    return this.getMean((r, g, b) => g > r && g > b, region);
  }

  getMeanColor(region?: Region): number[] {
    return [0, 1, 2].map((channel) => this.getMean((...pixel) => pixel[channel], region));
  }

  getBrightness(region?: Region): number {
    return this.getMean((r, g, b) => (r + g + b) / 3, region);
  }

  /** Returns the fraction of pixels that differ visibly from those of another image of the same size. */
  getChangedFraction({ data }: RgbaImage, region?: Region): number {
    return this.getMean(
      (r, g, b, _a, offset) =>
        Math.abs(r - data[offset]) + Math.abs(g - data[offset + 1]) + Math.abs(b - data[offset + 2]) >
        VISIBLE_DIFFERENCE,
      region,
    );
  }
}
