// Whatever came from a suite or a model goes into the page through these, as text and never as markup.

export const byId = (id) => document.getElementById(id);

/** Makes an element from "tag.class.class". Children may be lists, and empty ones are skipped. */
export function element(kind, ...children) {
  const [tag, ...classes] = kind.split(".");
  const made = document.createElement(tag);
  made.classList.add(...classes);
  fill(made, ...children);
  return made;
}

export function fill(parent, ...children) {
  const fragment = document.createDocumentFragment();
  for (const child of children.flat(Infinity)) {
    if (child || child === 0) fragment.append(child);
  }
  parent.replaceChildren(fragment);
}

export function anchor(address, ...children) {
  return Object.assign(element("a", ...children), { href: address });
}

export function button(label, onClick) {
  const made = Object.assign(element("button", label), { type: "button" });
  made.addEventListener("click", onClick);
  return made;
}

export function heading(text) {
  return Object.assign(element("h1", text), { tabIndex: -1 });
}

/** A table whose first columns hold words, and whose others hold figures. */
export function table(labels, head, rows) {
  const cell = (tag, content, column) => element(column < labels ? tag : `${tag}.figure`, content);
  const headCells = head.map((text, column) => Object.assign(cell("th", text, column), { scope: "col" }));
  const row = (cells) =>
    element(
      "tr",
      cells.map((content, column) => cell("td", content, column)),
    );
  const made = element("table", element("thead", element("tr", headCells)), element("tbody", rows.map(row)));
  return element("div.scroll", made);
}

const numberFormat = new Intl.NumberFormat("en");

export const number = (n) => numberFormat.format(n);

export const counted = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;

/** @param {number} n is rounded as the overview's are: an exact half goes to the even digit */
export const tenths = (n) => (Math.abs(n) % 1 === 0.25 ? n - Math.sign(n) / 100 : n).toFixed(1);

export const percent = (rate) => (rate === null ? "–" : `${tenths(100 * (rate < 1 ? Math.min(rate, 0.999) : 1))}%`);

/** Both ends of a long text, as a long prompt's question is at its end. */
export function ends(text, length) {
  if (text.length <= 2 * length) return text;
  return `${text.slice(0, length)} … ${text.slice(-length)}`.toWellFormed();
}
