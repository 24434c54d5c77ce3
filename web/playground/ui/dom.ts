// DOM helpers. Strings become text nodes or properties, and are never parsed as HTML.

type Child = Node | string | false | undefined;

export function getElement<T extends HTMLElement>(id: string): T {
  const element = document.getElementById(id);
  if (!element) throw new Error(`getElement: no element has the id '${id}'`);
  return element as T;
}

const removeAbsent = (children: Child[]) => children.filter((child): child is Node | string => Boolean(child));

export function createElement<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...removeAbsent(children));
  return element;
}

/** Replaces the children of `parent`. Keyboard focus moves to the new button that has the text of the focused one. */
export function replaceChildren(parent: HTMLElement, ...children: Child[]): void {
  const focusedText = parent.querySelector('button:focus')?.textContent;
  parent.replaceChildren(...removeAbsent(children));
  [...parent.querySelectorAll('button')]
    .find(({ textContent }) => textContent === focusedText)
    ?.focus({ preventScroll: true });
}

/** Scrolls a row of buttons, as on a phone, so that the pressed one is in its center. */
export function scrollToPressedButton(row: HTMLElement): void {
  const button = row.querySelector('[aria-pressed=true]')?.getBoundingClientRect();
  const { left, width } = row.getBoundingClientRect();
  if (button) row.scrollLeft += button.left + button.width / 2 - (left + width / 2);
}

export function downloadFile(name: string, contents: BlobPart): void {
  const href = URL.createObjectURL(new Blob([contents]));
  createElement('a', { download: name, href }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
