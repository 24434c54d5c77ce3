// three's ClusteredLighting, which needs compute shaders.

import { expect } from 'vitest';
import { runInPage } from '../support/browser.js';
import { webgpuTest } from '../support/renderer.js';

webgpuTest('a clustered point light illuminates the grass within its range', async () => {
  const [left, right] = await runInPage(
    async ({ createFixture, THREE, ClusteredLighting, LEFT_REGION, RIGHT_REGION }) => {
      const fixture = (await createFixture()).setTopDownView();
      const { renderer, scene, sun, skyLight } = fixture;
      renderer.lighting = new ClusteredLighting();
      scene.remove(sun, skyLight).add(new THREE.PointLight(0xffffff, 15, 5).translateX(3).translateY(2));
      const image = await fixture.captureFrame();
      return [LEFT_REGION, RIGHT_REGION].map((region) => image.getMean((r, g) => (g > r ? g : 0), region));
    },
  );
  expect(right).toBeGreaterThan(15);
  expect(left).toBeLessThan(0.65 * right);
});
