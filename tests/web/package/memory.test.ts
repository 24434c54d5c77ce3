// Checks that disposed fields leak neither JavaScript memory nor GPU resources.

import { expect, test } from 'vitest';
import { evaluateWithHelpers, openHelpersTab } from '../support/browser.js';

test('1,000 cycles of create and dispose leak no memory', async () => {
  const tab = await openHelpersTab();
  const session = await tab.page.context().newCDPSession(tab.page);
  // The renderer, the scene and the ball outlive every field, as they would in a game.
  const runCycles = async (cycleCount: number) => {
    const resourceCounts = await evaluateWithHelpers(
      tab.page,
      async ({ THREE, Grass, getSharedDevice, trackGpuResources, createGrassLook }, cycleCount) => {
        const device = await getSharedDevice();
        const createGame = () => ({
          renderer: new THREE.WebGPURenderer({ device }),
          target: new THREE.RenderTarget(8, 8),
          scene: new THREE.Scene(),
          camera: new THREE.PerspectiveCamera(50, 1, 0.1, 10).translateY(1),
          ball: new THREE.Mesh(new THREE.BoxGeometry()),
        });
        const { renderer, target, scene, camera, ball } = ((window as { game?: ReturnType<typeof createGame> }).game ??=
          createGame());
        renderer.setSize(8, 8);
        const tracker = trackGpuResources(device);
        for (let cycle = 0; cycle < cycleCount; cycle++) {
          const grass = await Grass.create(renderer, {
            look: createGrassLook('blades', { reach: 4 }),
            meshes: { ball },
          });
          scene.add(ball, grass);
          grass.addTrampler(ball);
          grass.patchTerrain([ball.material].flat()[0]);
          grass.update(camera, cycle);
          // Compiling a field's shaders takes a second without a GPU, so only a few fields are drawn.
          if (cycle % 450 === 0) {
            renderer.setRenderTarget(target);
            renderer.render(scene, camera);
          }
          grass.dispose();
          await device.queue.onSubmittedWorkDone();
        }
        return { createdCount: tracker.createdCount, liveCount: tracker.liveResources.size };
      },
      cycleCount,
    );
    await session.send('HeapProfiler.collectGarbage');
    const { usedSize, backingStorageSize } = await session.send('Runtime.getHeapUsage');
    return { ...resourceCounts, heapBytes: usedSize + backingStorageSize };
  };
  const baseline = await runCycles(100);
  const actual = await runCycles(900);
  expect(actual.createdCount).toBeGreaterThan(900 * 10);
  expect(actual.liveCount).toBe(0);
  // V8's optimised code adds about a megabyte. One leaked field adds more than that, and its JavaScript objects alone several kilobytes.
  expect(actual.heapBytes - baseline.heapBytes).toBeLessThan(1_800_000);
  expect(tab.takeFirstError()).toBeUndefined();
  await tab.page.close();
});
