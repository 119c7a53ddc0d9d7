export type Child = Node | string | false | null | undefined;

const present = (children: Child[]): (Node | string)[] =>
  children.filter((child): child is Node | string => Boolean(child));

/** The page is made only through this, where a string is always text. */
export function el<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className = '',
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...present(children));
  return element;
}

export const card = (title: string, ...children: Child[]): HTMLElement =>
  el('section', 'card', el('h2', '', title), ...children);

export const badge = (name: string, kind = name): HTMLElement => el('span', `badge ${kind}`, name.replaceAll('_', ' '));

export const link = (href: string, className: string, ...children: Child[]): HTMLElement =>
  Object.assign(el('a', className, ...children), { href });

export const problem = (thrown: unknown): HTMLElement =>
  Object.assign(el('p', 'notice', thrown instanceof Error ? thrown.message : String(thrown)), { role: 'alert' });

export const stat = (label: string, value: string, note?: string | false): HTMLElement =>
  el('div', 'stat', el('span', 'muted', label), el('strong', '', value), note && el('small', 'muted', note));

/** Draws a long list a portion at a time, with a button for the next. */
export function inPortions<Item>(items: Item[], size: number, noun: string, draw: (item: Item) => Child): HTMLElement {
  const more = el('button', 'more');
  const list = el('div', '', more);
  let shown = 0;
  const extend = (): void => {
    more.before(...present(items.slice(shown, shown + size).map(draw)));
    shown += size;
    more.textContent = `Show more (${(items.length - shown).toLocaleString('en')} ${noun} left)`;
    if (shown >= items.length) more.remove();
  };
  more.addEventListener('click', extend);
  extend();
  return list;
}
