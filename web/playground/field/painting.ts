// Applies brush strokes to a field, as edits and as a splat map.

import type { Grass, HeadlessGrass, Pixels } from 'sward/three';
import type { Segment } from '../state/document.js';
import { BRUSH_SOFTNESS, SplatMap } from './splat-map.js';

export type Field = Grass | HeadlessGrass;

const isSplatSegment = (segment: Segment) => segment.kind === 'splat';
const isPrefix = (prefix: readonly Segment[], segments: readonly Segment[]) =>
  prefix.every((segment, index) => segment === segments[index]);

/** Appended segments are applied incrementally. After any other change, all are replayed. */
export class Painting {
  /** Undefined while there is neither a splat image nor a stroke in a splat channel. */
  splatMap: SplatMap | undefined;
  #splatImage: Pixels | undefined;
  #splatSegments: Segment[] = [];
  #editSegments: Segment[] = [];

  constructor(private readonly grass: Field) {}

  synchronize(segments: readonly Segment[], splatImage?: Pixels): void {
    this.#synchronizeEdits(segments.filter((segment) => !isSplatSegment(segment)));
    this.#synchronizeSplatMap(segments.filter(isSplatSegment), splatImage);
  }

  #synchronizeEdits(segments: Segment[]): void {
    if (!isPrefix(this.#editSegments, segments)) {
      this.grass.edits.clear();
      this.#editSegments = [];
    }
    for (const segment of segments.slice(this.#editSegments.length)) {
      this.#applyEdit(segment);
      this.#editSegments.push(segment);
    }
  }

  #applyEdit(segment: Segment): void {
    const { edits } = this.grass;
    const { kind, from, to, radiusM, strength } = segment;
    const brush = { to, radius: radiusM, strength, softness: BRUSH_SOFTNESS };
    if (kind === 'cut') edits.cut(from, { ...brush, height: segment.heightM });
    else if (kind === 'tint') edits.tint(from, segment.color, brush);
    else if (kind === 'plant' || kind === 'remove' || kind === 'restore') edits[kind](from, brush);
    else throw new Error(`a brush stroke has the unknown kind "${kind}"`);
  }

  #synchronizeSplatMap(segments: (Segment & { kind: 'splat' })[], image?: Pixels): void {
    const isMissing = !this.splatMap && segments.length > 0;
    const needsReplay = isMissing || image !== this.#splatImage || !isPrefix(this.#splatSegments, segments);
    if (needsReplay) {
      this.splatMap = image || segments.length > 0 ? new SplatMap(image) : undefined;
      [this.#splatImage, this.#splatSegments] = [image, []];
    }
    for (const segment of segments.slice(this.#splatSegments.length)) {
      this.#splatSegments.push(segment);
      const area = this.splatMap?.paintSegment(segment);
      if (!needsReplay) this.grass.refreshTerrain(area);
    }
    if (needsReplay) this.grass.updateTerrain({ splatMap: this.splatMap });
  }
}
