// The wasm heap and the generated struct codecs, without a browser.

import { expect, test } from 'vitest';
import { SwardMeshDesc, SwardPoint, SwardSpace, SwardTerrain } from '../../../web/src/generated/abi.js';
import { Core } from '../../../web/src/wasm/module.js';

test('a struct that JavaScript writes has the values that C reads', async () => {
  const core = await Core.create(0);
  const api = core.api as unknown as { sward_to_host(returned: number, space: number, point: number): void };
  const space = {
    origin: { x: 10, y: 20, z: 30 },
    axes: [
      { x: 2, y: 0, z: 0 },
      { x: 0, y: 0, z: 2 },
      { x: 0, y: 2, z: 0 },
    ],
    left_handed: false,
  };
  const actual = core.heap.withArena((arena) =>
    core.readOutput(SwardPoint, (returned) =>
      api.sward_to_host(
        returned,
        arena.copyStruct(SwardSpace, space),
        arena.copyStruct(SwardPoint, { x: 1, y: 2, z: 3 }),
      ),
    ),
  );
  expect(actual).toEqual({ x: 12, y: 26, z: 34 });
});

test('a struct that C writes has the values that JavaScript reads, after the memory has grown', async () => {
  const core = await Core.create(0);
  const initialBuffer = core.heap.buffer;
  core.heap.allocate(2 * initialBuffer.byteLength);
  expect(initialBuffer.byteLength).toBe(0);
  const defaultTerrain = core.readOutput(SwardTerrain, (returned) => core.api.sward_mesh_terrain(returned, 0));
  expect(defaultTerrain).toMatchObject({ step_m: 0.25, occludes: true, height: { data: 0 } });
});

test('an arena frees its memory when its callback throws', async () => {
  const core = await Core.create(0);
  const allocateAndFail = () =>
    core.createObject((arena, outMesh, outError) => {
      arena.allocate(2 ** 22);
      return core.api.sward_mesh_create(arena.allocate(SwardMeshDesc.size), outMesh, outError);
    });
  expect(allocateAndFail).toThrow(/^Sward: \w/);
  const expectedBytes = core.heap.buffer.byteLength;
  for (let attempt = 0; attempt < 10; attempt++) expect(allocateAndFail).toThrow();
  expect(core.heap.buffer.byteLength).toBe(expectedBytes);
});

test.each([2 ** 31 - 1, 2 ** 32 + 16])('allocating %d bytes throws', async (byteCount) => {
  const { heap } = await Core.create(0);
  expect(() => heap.allocate(byteCount)).toThrow(`out of memory while allocating ${byteCount} bytes`);
});
