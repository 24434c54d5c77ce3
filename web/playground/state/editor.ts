// The current document and its undo history.

import { type EditorDocument, getLook, setLook } from './document.js';
import type { LookState } from './look-state.js';

const MAX_UNDO_STEPS = 500;

/** Shows a document in the scene. It throws if the document is invalid. */
export type DocumentApplier = (document: EditorDocument) => void;

export class Editor {
  #document: EditorDocument;
  #undoStack: EditorDocument[] = [];
  #redoStack: EditorDocument[] = [];
  #gestureId: unknown;
  readonly #applyDocument: DocumentApplier;
  readonly #listeners: (() => void)[] = [];

  constructor(document: EditorDocument, applyDocument: DocumentApplier) {
    this.#document = document;
    this.#applyDocument = applyDocument;
    applyDocument(document);
  }

  get document(): EditorDocument {
    return this.#document;
  }

  get look(): LookState {
    return getLook(this.#document);
  }

  get canUndo(): boolean {
    return this.#undoStack.length > 0;
  }

  get canRedo(): boolean {
    return this.#redoStack.length > 0;
  }

  /** Calls `listener` now and after each change. */
  subscribe(listener: () => void): void {
    this.#listeners.push(listener);
    listener();
  }

  /** Consecutive commits with one `gestureId` form one undo step. If the document is rejected, nothing changes. */
  commit(document: EditorDocument, gestureId?: unknown): void {
    const previous = this.#document;
    this.#setDocument(document);
    if (gestureId === undefined || gestureId !== this.#gestureId)
      this.#undoStack = [...this.#undoStack.slice(1 - MAX_UNDO_STEPS), previous];
    this.#redoStack = [];
    this.#finishChange(gestureId);
  }

  commitLook(look: LookState, gestureId?: unknown): void {
    this.commit(setLook(this.#document, look), gestureId);
  }

  undo(): void {
    this.#moveInHistory(this.#undoStack, this.#redoStack);
  }

  redo(): void {
    this.#moveInHistory(this.#redoStack, this.#undoStack);
  }

  clearHistory(): void {
    [this.#undoStack, this.#redoStack] = [[], []];
    this.#finishChange();
  }

  #moveInHistory(source: EditorDocument[], destination: EditorDocument[]): void {
    if (source.length === 0) return;
    const previous = this.#document;
    this.#setDocument(source[source.length - 1]);
    source.pop();
    destination.push(previous);
    this.#finishChange();
  }

  #setDocument(document: EditorDocument): void {
    try {
      this.#applyDocument(document);
    } catch (error) {
      this.#applyDocument(this.#document);
      throw error;
    }
    this.#document = document;
  }

  #finishChange(gestureId?: unknown): void {
    this.#gestureId = gestureId;
    for (const listener of this.#listeners) listener();
  }
}
