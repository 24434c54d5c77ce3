// Links that hold a look. The fragment is `#look=` and the look file, compressed with zlib and encoded as base64url.

/// <reference lib="esnext.typedarrays" />

import { type EditorDocument, importLook } from './document.js';
import type { LookSchema } from './look-schema.js';
import { exportLook, type LookState } from './look-state.js';

const FRAGMENT_PREFIX = '#look=';
/** Several times what 16 layers need with every parameter changed. It bounds the decompressed size. */
const MAX_FRAGMENT_LENGTH = 65536;
const IMPORTED_LOOK_NAME = 'from a link';

const transformBytes = (bytes: BlobPart, stream: CompressionStream | DecompressionStream) =>
  new Response(new Blob([bytes]).stream().pipeThrough(stream));

export async function createLink(pageUrl: string, look: LookState): Promise<string> {
  const bytes = await transformBytes(JSON.stringify(exportLook(look)), new CompressionStream('deflate')).arrayBuffer();
  const url = new URL(pageUrl);
  url.search = '';
  url.hash = FRAGMENT_PREFIX + new Uint8Array(bytes).toBase64({ alphabet: 'base64url', omitPadding: true });
  return url.href;
}

async function decodeFragment(encoded: string): Promise<unknown> {
  if (encoded.length > MAX_FRAGMENT_LENGTH)
    throw new Error(`its look must be at most ${MAX_FRAGMENT_LENGTH} characters, got ${encoded.length}`);
  try {
    const bytes = Uint8Array.fromBase64(encoded, { alphabet: 'base64url' });
    return await transformBytes(bytes, new DecompressionStream('deflate')).json();
  } catch (cause) {
    throw new Error('its look is truncated or corrupt; copy the whole link again', { cause });
  }
}

/** Returns the change that opens the look of `url`, from its fragment or from `?look=PRESET`, if it has one. */
export async function readLink(
  url: string,
  schema: LookSchema,
): Promise<((document: EditorDocument) => EditorDocument) | undefined> {
  const { hash, searchParams } = new URL(url);
  if (hash.startsWith(FRAGMENT_PREFIX)) {
    const look = schema.readLook(await decodeFragment(hash.slice(FRAGMENT_PREFIX.length)));
    return (document) => importLook(document, look, IMPORTED_LOOK_NAME);
  }
  const lookName = searchParams.get('look');
  if (lookName === null) return undefined;
  if (!schema.presets.has(lookName))
    throw new Error(`there is no preset "${lookName}"; the presets are ${[...schema.presets.keys()].join(', ')}`);
  return (document) => ({ ...document, lookName });
}
