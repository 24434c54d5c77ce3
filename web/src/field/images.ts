// Converts the browser's image sources to SwardImage.

import type { SwardImage } from '../generated/abi.js';
import type { Arena } from '../wasm/heap.js';
import { formatValue } from './validation.js';

/** Pixels as in `ImageData`: sRGB with straight alpha, four bytes each, top row first. */
export interface Pixels {
  data: Uint8Array | Uint8ClampedArray;
  width: number;
  height: number;
}

/** An image source: pixels, or a loaded image, bitmap or canvas. */
export type Picture = Pixels | HTMLImageElement | HTMLCanvasElement | OffscreenCanvas | ImageBitmap;

export const BYTES_PER_PIXEL = 4;

/** The SwardImage that means "no image". */
export const NO_IMAGE: SwardImage = { rgba: 0, width: 0, height: 0 };

function checkPixels(label: string, { data, width, height }: Pixels): void {
  const hasIntegerSize = Number.isInteger(width) && Number.isInteger(height);
  if (data.BYTES_PER_ELEMENT === 1 && hasIntegerSize && data.length === width * height * BYTES_PER_PIXEL) return;
  throw new Error(
    `Sward: ${label} must have ${BYTES_PER_PIXEL} bytes for each of its ${width} x ${height} pixels, ` +
      `but its data is ${formatValue(data)} of length ${data.length}`,
  );
}

function getImageSize(source: Picture): [width: number, height: number] {
  return 'naturalWidth' in source ? [source.naturalWidth, source.naturalHeight] : [source.width, source.height];
}

/** Returns the pixels of `source`, decoded through a canvas if necessary. `label` names the function and the argument. */
export function readPixels(label: string, source: Picture): Pixels {
  if (typeof source !== 'object' || !(source as Picture | null)?.width)
    throw new Error(`Sward: ${label} (${formatValue(source)}) is not an image, or has not loaded`);
  if ('data' in source) {
    checkPixels(label, source);
    return source;
  }
  const [width, height] = getImageSize(source);
  const context = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true });
  if (!context) throw new Error(`Sward: ${label} (${width} x ${height} pixels) is too large for a canvas`);
  context.drawImage(source, 0, 0);
  return context.getImageData(0, 0, width, height);
}

let readbackContext: WebGL2RenderingContext | null | undefined;

/**
 * The same for an image that holds data. A canvas would premultiply the color by alpha and apply color profiles, so images
 * and bitmaps are read through WebGL, which three's own textures match.
 */
export function readExactPixels(label: string, source: Picture): Pixels {
  if (!(source as Picture | null)?.width || 'data' in source || 'getContext' in source)
    return readPixels(label, source);
  if (!readbackContext || readbackContext.isContextLost())
    readbackContext = new OffscreenCanvas(1, 1).getContext('webgl2');
  const gl = readbackContext;
  const [width, height] = getImageSize(source);
  if (!gl || Math.max(width, height) > gl.getParameter(gl.MAX_TEXTURE_SIZE)) return readPixels(label, source);
  const [texture, framebuffer] = [gl.createTexture(), gl.createFramebuffer()];
  const data = new Uint8Array(width * height * BYTES_PER_PIXEL);
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.pixelStorei(gl.UNPACK_COLORSPACE_CONVERSION_WEBGL, gl.NONE);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, source);
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
  gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, data);
  gl.deleteFramebuffer(framebuffer);
  gl.deleteTexture(texture);
  return { data, width, height };
}

/** Copies the pixel data into `arena`, and returns a SwardImage that points to it. */
export function copyImage(arena: Arena, { data, width, height }: Pixels): SwardImage {
  return { rgba: arena.copyBytes(data), width, height };
}
