// Messages over the viewport.

import { createElement, getElement } from './dom.js';

const MAX_NOTICE_COUNT = 3;
const STATUS_DURATION_MS = 4000;

/** Shows a notice, in place of one with the same text. */
function showNotice(text: string, role: 'alert' | 'status', action?: HTMLElement): HTMLElement {
  const container = getElement('notices');
  const dismissButton = createElement('button', { ariaLabel: 'Dismiss', onclick: () => notice.remove() }, '×');
  const notice = createElement('div', { role }, createElement('span', {}, text), action, dismissButton);
  const others = [...container.children].filter((other) => other.firstChild?.textContent !== text);
  container.replaceChildren(...others.slice(1 - MAX_NOTICE_COUNT), notice);
  return notice;
}

export function showStatus(text: string): void {
  const notice = showNotice(text, 'status');
  setTimeout(() => notice.remove(), STATUS_DURATION_MS);
}

/** Shows `error` after `context`, until the user dismisses it. */
export function showError(error: unknown, context?: string, action?: HTMLElement): void {
  const message = (error instanceof Error ? error.message : String(error)).replace(/^Sward: /, '');
  showNotice(context ? `${context}: ${message}` : message, 'alert', action);
}

export async function runAndReportError(action: () => unknown, context?: string): Promise<void> {
  try {
    await action();
  } catch (error) {
    showError(error, context);
  }
}
