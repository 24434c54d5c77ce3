// Sward in React Three Fiber. Click to mow. After `make web`, run `npx vite examples/react-three-fiber`.

import { Canvas, type ThreeEvent } from '@react-three/fiber';
import { useRef, useState } from 'react';
import { createRoot } from 'react-dom/client';
import { Grass, type GrassField } from 'sward/react';
import type { Mesh } from 'three';

function Meadow() {
  const grass = useRef<GrassField>(null);
  const ground = useRef<Mesh>(null);
  const [isWindy, setIsWindy] = useState(false);

  // The new look is applied to the same field, so the mown circles stay.
  function mowAndToggleWind({ point }: ThreeEvent<MouseEvent>): void {
    grass.current?.edits.cut(point, { radius: 1.5 });
    setIsWindy(!isWindy);
  }

  return (
    <>
      <Grass ref={grass} ground={ground} look={{ wind: { strength: isWindy ? 2.5 : 1 } }} />
      <mesh ref={ground} rotation-x={-Math.PI / 2} onClick={mowAndToggleWind}>
        <planeGeometry args={[2000, 2000]} />
        <meshLambertMaterial color={0x54482c} />
      </mesh>
    </>
  );
}

createRoot(document.getElementById('root')!).render(
  <Canvas shadows="percentage" camera={{ position: [0, 1.7, 8], fov: 55 }}>
    <color attach="background" args={[0xbcd4ee]} />
    <directionalLight position={[-3, 2, -3]} intensity={3.4} />
    <hemisphereLight args={[0xcfe2ff, 0x6f7a48, 1.3]} />
    <Meadow />
  </Canvas>,
);
