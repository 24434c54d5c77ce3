// Mounts <Grass> under StrictMode, for manual/react.test.ts.

import { createRoot, extend } from '@react-three/fiber';
import { createRef, StrictMode } from 'react';
import { Grass, type GrassField } from 'sward/react';
import { Mesh, PlaneGeometry, WebGLRenderer } from 'three';
import { WebGPURenderer } from 'three/webgpu';

extend({ Mesh });

async function waitUntil(condition: () => unknown): Promise<void> {
  while (!condition()) await new Promise((resolve) => setTimeout(resolve, 10));
}

/** Renders twice with inline props, then with another seed, and unmounts. It returns what the field did. */
export async function exerciseComponent(usesWebGPURenderer: boolean) {
  const canvas = document.createElement('canvas');
  const gl = usesWebGPURenderer
    ? await new WebGPURenderer({ canvas, forceWebGL: true }).init()
    : new WebGLRenderer({ canvas });
  const root = await createRoot(canvas).configure({
    gl,
    frameloop: 'never',
    size: { width: 8, height: 8, top: 0, left: 0 },
  });
  const [grassRef, groundRef] = [createRef<GrassField>(), createRef<Mesh>()];
  const geometry = new PlaneGeometry(20, 20).rotateX(-Math.PI / 2);
  const render = (strength: number, seed = 1) =>
    root.render(
      <StrictMode>
        <Grass
          ref={grassRef}
          mesh={groundRef}
          ground={groundRef}
          look={{ wind: { strength } }}
          seed={seed}
          name="lawn"
        />
        <mesh ref={groundRef} geometry={geometry} position-y={2} />
      </StrictMode>,
    );

  const { scene } = render(1).getState();
  await waitUntil(() => grassRef.current);
  const first = grassRef.current!;
  first.edits.remove({ x: 0, z: 0 });
  render(2);
  await waitUntil(() => grassRef.current?.get('wind.strength') === 2);
  const { ground, density } = first.grassAt(0, 0);
  const isSameField = scene.getObjectByName('lawn') === first && grassRef.current === first;
  const hasNodeApi = 'wind' in first;

  render(2, 7);
  await waitUntil(() => grassRef.current && grassRef.current !== first);
  const second = grassRef.current!;
  const isRecreated = !first.parent && second.parent === scene && second.get('wind.strength') === 2;
  root.render(null);
  await waitUntil(() => !grassRef.current && !second.parent);
  return { ground, density, isSameField, hasNodeApi, isRecreated };
}
