// An editor whose field has no renderer.

import { BoxGeometry, Mesh, MeshBasicMaterial } from 'three';
import { FieldSynchronizer } from '../../../web/playground/field/field-synchronizer.js';
import type { AssetContent } from '../../../web/playground/files/asset-loader.js';
import { type Asset, createDocument, type PaintOperation } from '../../../web/playground/state/document.js';
import { Editor } from '../../../web/playground/state/editor.js';
import { LookSchema } from '../../../web/playground/state/look-schema.js';
import type { Values } from '../../../web/playground/state/look-state.js';
import { HeadlessGrass } from '../../../web/src/three.js';

export const schema = new LookSchema(await HeadlessGrass.create());

/** Every mesh is a box. Every image is 2 x 1 pixels, with red and alpha only on the right. */
function getContent({ kind }: Asset): AssetContent {
  if (kind === 'mesh') return { kind, object: new Mesh(new BoxGeometry(), new MeshBasicMaterial()) };
  const image = { data: Uint8Array.of(0, 255, 0, 0, 255, 0, 0, 255), width: 2, height: 1 };
  if (kind === 'atlas') return { kind, images: [image] };
  return { kind: kind as 'mask', image: { data: Uint8Array.of(...image.data, ...image.data), width: 2, height: 2 } };
}

export const createTestAsset = (kind: Asset['kind'], name: string): Asset => ({
  kind,
  name,
  files: [new File([name], name)],
});

export async function createEditor() {
  const grass = await HeadlessGrass.create();
  const synchronizer = new FieldSynchronizer(grass, schema, { getContent }, () => undefined);
  const editor = new Editor(createDocument(schema.presets), synchronizer.applyDocument);
  return {
    grass,
    editor,
    synchronizer,
    setValues: (values: Values, layerIndex?: number, gestureId?: string) =>
      editor.commitLook(schema.setValues(editor.look, values, layerIndex), gestureId),
    selectLook: (lookName: string) => editor.commit({ ...editor.document, lookName }),
    /** Paints a circle with a radius of 2 m at `x` and z = 0. */
    paintCircle: (operation: PaintOperation, x: number, document = editor.document) => {
      const segment = { ...operation, from: { x, z: 0 }, to: { x, z: 0 }, radiusM: 2, strength: 1 };
      editor.commit({ ...document, segments: [...document.segments, segment] });
    },
    queryGrass: (x: number) => {
      grass.update(null, 0);
      return grass.grassAt(x, 0);
    },
  };
}
