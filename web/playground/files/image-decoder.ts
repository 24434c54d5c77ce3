// Decodes image files to pixels with straight alpha.

import type { Pixels } from 'sward/three';

/** Reads through WebGL, because a 2D canvas premultiplies, which loses the weights of a splat map where alpha is 0. */
export async function decodeImage(file: File): Promise<Pixels> {
  const options = { premultiplyAlpha: 'none', colorSpaceConversion: 'none' } as const;
  const bitmap = await createImageBitmap(file, options).catch((cause: unknown) => {
    throw new Error('the file is not an image that this browser can decode', { cause });
  });
  const { width, height } = bitmap;
  const gl = new OffscreenCanvas(1, 1).getContext('webgl2');
  if (!gl) throw new Error('cannot create a WebGL 2 context to read the image');
  try {
    const maxSize = gl.getParameter(gl.MAX_TEXTURE_SIZE) as number;
    if (Math.max(width, height) > maxSize)
      throw new Error(`an image must be at most ${maxSize} pixels on a side, got ${width} x ${height}`);
    const texture = gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, gl.RGBA, gl.UNSIGNED_BYTE, bitmap);
    gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
    const data = new Uint8Array(width * height * 4);
    gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, data);
    return { data, width, height };
  } finally {
    bitmap.close();
    // Browsers limit the number of contexts, and evict the oldest, which may be the renderer's.
    gl.getExtension('WEBGL_lose_context')?.loseContext();
  }
}
