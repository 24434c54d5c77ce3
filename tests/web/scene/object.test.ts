// The field as an ordinary three.js object.

import type { GLTFExporter } from 'three/addons/exporters/GLTFExporter.js';
import { expect, test } from 'vitest';
import { runInPage } from '../support/browser.js';
import { RENDERER } from '../support/renderer.js';

// The turf is slow on software WebGPU, and the fallback has the same node material.
test.skipIf(RENDERER === 'webgpu')(
  'an invisible or removed field leaves its ground as it was before the patch',
  async () => {
    const changedFractions = await runInPage(async ({ createFixture, THREE }) => {
      const fixture = (await createFixture({ turf: true })).setTopDownView();
      const { grass, scene, ground } = fixture;
      const parent = new THREE.Group();
      grass.set('layers.0.reach', 1).set('clouds.cover', 1).removeFromParent();
      const bare = await fixture.captureFrame();
      grass.patchTerrain(ground.material);
      const fractions = [];
      for (const applyChange of [
        () => scene.add(parent.add(grass)),
        () => (grass.visible = false),
        () => (grass.visible = true),
        () => (parent.visible = false),
        () => grass.removeFromParent(),
      ]) {
        // A hidden field may get no updates.
        applyChange();
        if (fractions.length === 0) await fixture.update();
        else await new Promise(requestAnimationFrame);
        fixture.render();
        fractions.push(Math.round(10 * (await fixture.readImage()).getChangedFraction(bare)) / 10);
      }
      return fractions;
    });
    expect(changedFractions).toEqual([1, 0, 1, 0, 0]);
  },
);

test('bounding boxes, GLTFExporter and toJSON find no geometry in the field', async () => {
  const result = await runInPage(async ({ createFixture, importAddon, THREE }) => {
    const { grass, camera, ground, scene } = await createFixture();
    grass.update(camera, 0);
    ground.material = grass.patchTerrain(new THREE.MeshStandardMaterial());
    const group = new THREE.Group().add(grass, ground);
    scene.add(group);
    const addon = await importAddon<{ GLTFExporter: typeof GLTFExporter }>('exporters/GLTFExporter');
    const gltf = (await new addon.GLTFExporter().parseAsync(group)) as { meshes: unknown[] };
    return {
      areBoxesEmpty: [false, true].map((isPrecise) => new THREE.Box3().setFromObject(grass, isPrecise).isEmpty()),
      exportedMeshCount: gltf.meshes.length,
      loadedBox: new THREE.Box3().setFromObject(new THREE.ObjectLoader().parse(group.toJSON())).max.round().toArray(),
    };
  });
  expect(result).toEqual({ areBoxesEmpty: [true, true], exportedMeshCount: 1, loadedBox: [300, 0, 300] });
});
