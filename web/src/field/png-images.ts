// Decodes 16-bit PNG images again from their files, because browsers give scripts only 8 bits of each sample.

/** Samples with 1 to 4 channels (gray, gray and alpha, RGB or RGBA), top row first. */
export interface PngImage {
  data: Uint16Array;
  width: number;
  height: number;
}

/** The first bytes of a PNG file, read as a big-endian integer, and the offset of its bit depth. */
const PNG_SIGNATURE = 0x89504e47;
const BIT_DEPTH_OFFSET = 24;

interface CacheEntry {
  url: string;
  promise: Promise<void>;
  png?: PngImage;
}

const entriesByImage = new WeakMap<object, CacheEntry>();

const getImageUrl = (image: unknown) => (image as Partial<HTMLImageElement> | null | undefined)?.currentSrc;

async function fetchPng(url: string): Promise<PngImage | undefined> {
  const bytes = new DataView(await (await fetch(url, { cache: 'force-cache' })).arrayBuffer());
  if (bytes.getUint32(0) !== PNG_SIGNATURE || bytes.getUint8(BIT_DEPTH_OFFSET) !== 16) return undefined;
  return (await import('../png.js')).decode(bytes.buffer) as PngImage;
}

/** Returns the samples of `image`, if it is a 16-bit PNG that `decodePng` has finished. */
export function findDecodedPng(image: unknown): PngImage | undefined {
  const entry = entriesByImage.get(image as object);
  return entry?.url === getImageUrl(image) ? entry?.png : undefined;
}

/** Decodes `image` if it is an element that shows a 16-bit PNG. If its file cannot be read, it logs a warning. */
export async function decodePng(image: unknown): Promise<void> {
  const url = getImageUrl(image);
  if (!url) return;
  if (entriesByImage.get(image as object)?.url !== url) {
    const entry: CacheEntry = {
      url,
      promise: fetchPng(url).then(
        (png) => void (entry.png = png),
        (error) => console.warn(`Sward: ${url.slice(0, 200)} could not be decoded, so it is read with 8 bits`, error),
      ),
    };
    entriesByImage.set(image as object, entry);
  }
  await entriesByImage.get(image as object)?.promise;
}
