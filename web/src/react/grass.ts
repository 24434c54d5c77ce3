// The <Grass> component.

import { type ThreeElements, useFrame, useThree } from '@react-three/fiber';
import {
  createElement,
  type ReactElement,
  type Ref,
  type RefObject,
  useEffect,
  useImperativeHandle,
  useState,
} from 'react';
import type { WebGLRenderer } from 'three';
import type { WebGPURenderer } from 'three/webgpu';
import type { GrassOptions } from '../three/common/options.js';
import { type GroundSource, type Surface, TERRAIN_OPTION_NAMES } from '../three/common/terrain/options.js';
import type { Grass as WebGLGrass } from '../three/webgl/grass.js';
import type { Grass as WebGPUGrass } from '../three/webgpu/grass.js';
import { FieldUpdater, type GroundTarget } from './field-updater.js';

/** The object that a `ref` receives: the `Grass` of `sward/three-webgl` or of `sward/three`. */
export type GrassField = WebGLGrass | WebGPUGrass;

type ValueOrRef<Value> = Value | RefObject<Value | null>;

/** The options of `Grass.create`, and the props of a `<group>`. */
export interface GrassProps
  extends Omit<GrassOptions, 'mesh' | 'surface'>, Omit<ThreeElements['group'], 'ref' | 'args'> {
  mesh?: ValueOrRef<GroundSource>;
  surface?: ValueOrRef<GroundSource> | (Omit<Surface, 'mesh'> & { mesh: ValueOrRef<GroundSource> });
  /** The materials that show the turf, or objects whose meshes have them. */
  ground?: ValueOrRef<GroundTarget> | readonly ValueOrRef<GroundTarget>[];
  /** Receives the field once it exists, which is after the first render. */
  ref?: Ref<GrassField | null>;
}

interface Instance {
  field: GrassField;
  updater: FieldUpdater;
  isDisposed: boolean;
}

/** Imports only the entry point for `renderer`. */
async function createField(renderer: WebGLRenderer | WebGPURenderer, options: GrassOptions): Promise<GrassField> {
  if ('isWebGPURenderer' in renderer) return (await import('../three.js')).Grass.create(renderer, options);
  return (await import('../three-webgl.js')).Grass.create(renderer, options);
}

/** Returns `value`, or the value of a ref. An empty ref gives `emptyValue`. */
function resolveRef(value: unknown, emptyValue: unknown): unknown {
  return value instanceof Object && 'current' in value ? (value.current ?? emptyValue) : value;
}

/** An empty ref is a level without chunks, on which nothing grows. */
function resolveTerrainOption(name: string, value: unknown): unknown {
  if (name === 'surface' && value instanceof Object && 'mesh' in value)
    return { ...value, mesh: resolveRef(value.mesh, []) };
  return resolveRef(value, []);
}

/** Returns the field for the canvas's renderer, or undefined while it loads. An error goes to the error boundary. */
function useInstance({ seed, lighting, firstBakeMs }: GrassOptions): Instance | undefined {
  const renderer = useThree((state) => state.gl);
  const [instance, setInstance] = useState<Instance>();
  useEffect(() => {
    let isCanceled = false;
    let created: Instance | undefined;
    createField(renderer, { seed, lighting, firstBakeMs }).then(
      (field) => {
        if (isCanceled) return field.dispose();
        setInstance((created = { field, updater: new FieldUpdater(field), isDisposed: false }));
      },
      (error: unknown) => {
        if (isCanceled) return;
        setInstance(() => {
          throw error;
        });
      },
    );
    return () => {
      isCanceled = true;
      if (created) Object.assign(created, { isDisposed: true }).field.dispose();
      setInstance(undefined);
    };
  }, [renderer, seed, lighting, firstBakeMs]);
  return instance;
}

/**
 * A field of grass that updates itself each frame. Props are compared by value, and applied to the existing field. Only a
 * change of `seed`, `lighting`, `firstBakeMs` or the renderer creates a new one.
 */
export function Grass(props: GrassProps): ReactElement | null {
  const { ref, ground, seed, lighting, firstBakeMs, look, quality, atlases, meshes, bakeMs, ...otherProps } = props;
  const isTerrainEntry = ([name]: [string, unknown]) => (TERRAIN_OPTION_NAMES as readonly string[]).includes(name);
  const entries: [string, unknown][] = Object.entries(otherProps);
  const instance = useInstance({ seed, lighting, firstBakeMs });
  const invalidate = useThree((state) => state.invalidate);
  // The field is updated and given to `ref` only after it has its props, which would overwrite the user's own calls.
  const [lastConfiguredField, setLastConfiguredField] = useState<GrassField>();
  const configuredField = lastConfiguredField === instance?.field ? lastConfiguredField : undefined;

  // Refs are attached by now, those of later siblings included.
  useEffect(() => {
    if (!instance || instance.isDisposed) return;
    const terrainEntries = entries
      .filter(isTerrainEntry)
      .map(([name, value]) => [name, resolveTerrainOption(name, value)] as const);
    const targets = [ground ?? []].flat().flatMap((target) => resolveRef(target, [])) as GroundTarget[];
    instance.updater.apply({
      look,
      quality,
      atlases,
      meshes,
      bakeMs,
      terrain: Object.fromEntries(terrainEntries),
      ground: targets,
    });
    setLastConfiguredField(instance.field);
    invalidate();
  });
  useImperativeHandle<GrassField | null, GrassField | null>(ref, () => configuredField ?? null, [configuredField]);
  useFrame(({ camera, clock }) => {
    if (instance && !instance.isDisposed) configuredField?.update(camera, clock.elapsedTime);
  });

  if (!instance) return null;
  const objectProps = Object.fromEntries(entries.filter((entry) => !isTerrainEntry(entry)));
  return createElement('primitive', { ...objectProps, object: instance.field });
}
