// Applies the selected tool to the pointer's drags.

import type { Vector3 } from 'three/webgpu';
import type { EditorDocument, GroundPoint, PaintOperation } from '../state/document.js';
import type { Editor } from '../state/editor.js';
import type { LookSchema } from '../state/look-schema.js';
import { beginHeightStroke, beginSpeciesStroke } from '../state/splat-strokes.js';
import type { Viewport } from '../viewport.js';
import { BrushCursor } from './brush-cursor.js';
import { GroundPointer } from './ground-pointer.js';

export const BRUSH_TOOLS = ['density', 'species', 'height', 'tint'] as const;
export type BrushTool = (typeof BRUSH_TOOLS)[number];
export type Tool = 'orbit' | 'walk' | BrushTool | 'ball' | 'mower';

export const isBrushTool = (tool: Tool): tool is BrushTool => BRUSH_TOOLS.includes(tool as BrushTool);

const MOWER_BRUSH = { radiusM: 0.6, strength: 1 };
const MOWER_OPERATION = { kind: 'cut', heightM: 0.06 } as const;
/** A stroke gets a new segment when it has advanced by this fraction of the radius. */
const MIN_SEGMENT_FRACTION = 0.25;

interface Stroke {
  id: symbol;
  operation: PaintOperation;
  end: GroundPoint;
}

export class ToolController {
  readonly brush = { radiusM: 1.2, strength: 1, isErasing: false, heightScale: 0.3, color: '#d8489a' };
  #tool: Tool = 'orbit';
  #stroke: Stroke | undefined;
  readonly #pointer: GroundPointer;
  readonly #cursor: BrushCursor;

  constructor(
    private readonly viewport: Viewport,
    private readonly editor: Editor,
    private readonly schema: LookSchema,
    private readonly getLayerIndex: () => number,
  ) {
    const { renderer, cameraController, world } = viewport;
    this.#pointer = new GroundPointer(renderer.domElement, cameraController.camera, world.terrain);
    this.#cursor = new BrushCursor(world.terrain);
    world.add(this.#cursor);
  }

  get tool(): Tool {
    return this.#tool;
  }

  set tool(tool: Tool) {
    this.#tool = tool;
    // A drag of the previous tool that has ended since the last frame must not paint.
    this.#pointer.pollDrag();
    this.viewport.cameraController.mode = tool === 'walk' ? 'walk' : 'orbit';
    this.viewport.cameraController.setUsesPrimaryPointer(tool === 'orbit');
  }

  update(deltaSeconds: number): void {
    const { tool, brush } = this;
    const { vehicles } = this.viewport;
    const dragId = this.#pointer.pollDrag();
    const point = tool === 'orbit' || tool === 'walk' ? null : this.#pointer.pickGround();
    const target = dragId ? point : null;
    this.#cursor.update(isBrushTool(tool) ? point : null, brush.radiusM);
    vehicles.updateBall(tool === 'ball' ? target : null, deltaSeconds);
    vehicles.updateMower(tool === 'mower' ? target : null, deltaSeconds);
    if (!dragId || !target) this.#stroke = undefined;
    else if (tool === 'mower') this.#extendStroke(dragId, vehicles.mower.position, MOWER_BRUSH);
    else if (isBrushTool(tool)) this.#extendStroke(dragId, target, brush);
  }

  /** Returns the selected tool's operation, and the document that it applies to. */
  #beginStroke(): { operation: PaintOperation; document: EditorDocument } {
    const { document } = this.editor;
    const { isErasing, heightScale, color } = this.brush;
    switch (this.tool) {
      case 'species':
        return beginSpeciesStroke(document, this.schema, this.getLayerIndex(), isErasing);
      case 'density':
        return { document, operation: { kind: isErasing ? 'remove' : 'plant' } };
      case 'height':
        return beginHeightStroke(document, this.schema, isErasing ? 1 : heightScale);
      case 'tint':
        return { document, operation: isErasing ? { kind: 'restore' } : { kind: 'tint', color } };
      default:
        return { document, operation: MOWER_OPERATION };
    }
  }

  #extendStroke(id: symbol, { x, z }: Vector3, { radiusM, strength }: typeof MOWER_BRUSH): void {
    const previous = this.#stroke?.id === id ? this.#stroke : undefined;
    const [from, to] = [previous?.end ?? { x, z }, { x, z }];
    if (previous && Math.hypot(x - from.x, z - from.z) < MIN_SEGMENT_FRACTION * radiusM) return;
    const { operation, document } = previous ? { ...previous, document: this.editor.document } : this.#beginStroke();
    const segment = { ...operation, from, to, radiusM, strength };
    this.editor.commit({ ...document, segments: [...document.segments, segment] }, id);
    // Only the first segment fills the channel.
    this.#stroke = {
      id,
      end: to,
      operation: operation.kind === 'splat' ? { ...operation, fillsChannel: false } : operation,
    };
  }
}
