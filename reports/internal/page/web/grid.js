// The cases that the filters choose, with a square for each model, variant and count.

import { changed } from "./address.js";
import { data, distinct, squareKey, textAt } from "./data.js";
import { anchor, element, ends } from "./dom.js";
import { signs } from "./list.js";
import { paged } from "./paging.js";

const meanings = {
  pass: "every repeat passed",
  fail: "none passed",
  flaky: "flaky: some passed, some failed",
  error: "an error, so no verdict",
};

function stateOf(square) {
  if (square.fail > 0) return square.pass > 0 ? "flaky" : "fail";
  return square.error > 0 ? "error" : "pass";
}

/** A square tells of all its repeats, and opens the first that was chosen. */
function squareLink(trial) {
  const { square } = trial;
  const state = stateOf(square);
  const total = square.trials.length;
  const column = data.columns[trial.column];
  const link = anchor(changed({ trial: trial.id }), signs[state], total > 1 && ` ${square.pass}/${total}`);
  link.className = `status ${state}`;
  const setting = `${data.cases[trial.case].name}, ${column.name}, ${column.count} tools`;
  link.ariaLabel = `${setting}: ${square.pass} of ${total} passed`;
  link.tabIndex = -1;
  return link;
}

/** firstChosen holds a trial by the key of its square. */
function gridRow(caseIndex, columns, firstChosen) {
  const each = data.cases[caseIndex];
  const name = element("th", element("div", each.name), element("div.prompt", ends(textAt(each.prompt), 80)));
  name.scope = "row";
  const shown = columns.map((column) => firstChosen[squareKey(caseIndex, column)]);
  const cells = shown.map((trial) => element("td", trial && squareLink(trial)));
  return element("tr", name, cells);
}

/** Each column is named in full, as any may be the only one in sight. What all of them share is left out. */
function gridHead(columns) {
  const own = data.columns.filter((column) => !column.baseline);
  const differing = ["model", "variant"].filter((part) => own.some((column) => column[part] !== own[0][part]));
  const parts = data.sweep ? [...differing, "label"] : differing;
  const heads = columns.map((column) => {
    const lines = (parts.length > 0 ? parts : ["name"]).map((part) => element("div", data.columns[column][part]));
    return Object.assign(element("th", lines), { scope: "col" });
  });
  return element("thead", element("tr", element("th", data.sweep ? "case, by number of tools" : "case"), heads));
}

function moveFocus(event) {
  const move = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key];
  if (!move || event.altKey || event.metaKey) return;
  event.preventDefault();
  const rows = event.currentTarget.rows;
  let cell = event.target.closest("td");
  do {
    cell = rows[cell.parentNode.sectionRowIndex + move[0]]?.cells[cell.cellIndex + move[1]];
  } while (cell && !cell.querySelector("a"));
  cell?.querySelector("a").focus();
}

/** The grid is one stop for Tab, at the square that last had the focus. */
function keepTabStop(event) {
  for (const link of event.currentTarget.querySelectorAll("[tabindex='0']")) link.tabIndex = -1;
  event.target.tabIndex = 0;
}

function gridLegend(columns) {
  const items = Object.entries(meanings).map(([state, meaning]) =>
    element("li", element(`span.status.${state}`, signs[state]), ` ${meaning}`),
  );
  const filled = columns.some((column) => data.columns[column].label.endsWith("*"));
  const notes = [filled && "* filled with distractors", "Arrow keys move between squares."].filter(Boolean);
  return element(
    "ul.key",
    items,
    notes.map((note) => element("li", note)),
  );
}

export function caseGrid(chosen) {
  if (chosen.length === 0) return [];
  const columns = distinct(chosen, (trial) => trial.column, data.columns.length).sort((a, b) => a - b);
  const cases = distinct(chosen, (trial) => trial.case, data.cases.length);
  const firstChosen = new Array(data.cases.length * data.columns.length);
  for (const trial of chosen) firstChosen[squareKey(trial.case, trial.column)] ??= trial;
  const body = element("tbody");
  const more = paged(body, cases, (caseIndex) => gridRow(caseIndex, columns, firstChosen));
  body.querySelector("a").tabIndex = 0;
  body.addEventListener("keydown", moveFocus);
  body.addEventListener("focusin", keepTabStop);
  const grid = Object.assign(element("table", gridHead(columns), body), { id: "grid" });
  return [gridLegend(columns), element("div.scroll.pinned", grid, more)];
}
