// Minimal files to drop on the editor.

import { crc32, deflateSync } from 'node:zlib';

const PNG_SIGNATURE = Buffer.from('89504e470d0a1a0a', 'hex');

const encodeBigEndian = (...values: number[]) => Buffer.from(Uint32Array.from(values).buffer).swap32();
const encodeLittleEndian = (...values: number[]) => Buffer.from(Uint32Array.from(values).buffer);

/** Returns a PNG of 2 x 2 equal RGBA pixels. A canvas cannot write one whose color is kept where alpha is 0. */
export function createPng(pixel: number[]): Buffer {
  const createChunk = (type: string, data: Buffer) => {
    const body = Buffer.concat([Buffer.from(type), data]);
    return Buffer.concat([encodeBigEndian(data.length), body, encodeBigEndian(crc32(body))]);
  };
  const row = [0, ...pixel, ...pixel];
  return Buffer.concat([
    PNG_SIGNATURE,
    createChunk('IHDR', Buffer.concat([encodeBigEndian(2, 2), Buffer.of(8, 6, 0, 0, 0)])),
    createChunk('IDAT', deflateSync(Buffer.of(...row, ...row))),
    createChunk('IEND', Buffer.of()),
  ]);
}

/** Returns a binary glTF of a sloping square that is 40 m wide. */
export function createQuadGlb(): Buffer {
  const [near, far] = [
    [-20, 0, 20, 20, 0, 20],
    [20, 4, -20, -20, 4, -20],
  ];
  const positions = Buffer.from(Float32Array.of(...near, ...far.slice(0, 3), ...near.slice(0, 3), ...far).buffer);
  const text = JSON.stringify({
    asset: { version: '2.0' },
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 }, material: 0 }] }],
    materials: [{ pbrMetallicRoughness: { baseColorFactor: [0.1, 0.08, 0.04, 1], metallicFactor: 0 } }],
    accessors: [{ bufferView: 0, componentType: 5126, count: 6, type: 'VEC3', min: [-20, 0, -20], max: [20, 4, 20] }],
    bufferViews: [{ buffer: 0, byteLength: positions.length }],
    buffers: [{ byteLength: positions.length }],
  });
  const createChunk = (type: string, data: Buffer) => [encodeLittleEndian(data.length), Buffer.from(type), data];
  const json = Buffer.from(text.padEnd(4 * Math.ceil(text.length / 4)));
  const chunks = Buffer.concat([...createChunk('JSON', json), ...createChunk('BIN\0', positions)]);
  return Buffer.concat([Buffer.from('glTF'), encodeLittleEndian(2, 12 + chunks.length), chunks]);
}
