// A long list is drawn a part at a time. A view has at most one.

import { button, element, number } from "./dom.js";

const pageSize = 50;

let latest = null;

/**
 * Draws the first rows into a parent, and returns what follows them: a button for more, and a note for paper.
 * @template T
 * @param {HTMLElement} parent
 * @param {T[]} items
 * @param {(item: T) => HTMLElement} draw
 * @returns {HTMLElement}
 */
export function paged(parent, items, draw) {
  const more = button("", () => {
    const known = parent.children.length;
    show(known + pageSize);
    parent.children[known].querySelector("a")?.focus();
  });
  const note = element("p.on-paper");
  const rest = element("div.more", more, note);
  const show = (rows) => {
    while (parent.children.length > rows) parent.lastChild.remove();
    parent.append(...items.slice(parent.children.length, rows).map(draw));
    const left = number(items.length - rows);
    more.textContent = `Show more (${left} not listed)`;
    note.textContent = `The last ${left} of ${number(items.length)} rows are left out. Filter the list to print them.`;
    rest.hidden = rows >= items.length;
  };
  latest = { parent, show };
  show(pageSize);
  return rest;
}

/** @returns {number} how many rows the view on show has drawn, or 0 if it has no list */
export const rowsShown = () => (latest?.parent.checkVisibility() ? latest.parent.children.length : 0);

/** @param {number} rows how many the view on show is to have */
export function showRows(rows) {
  if (rowsShown() > 0) latest.show(rows);
}
