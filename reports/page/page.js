"use strict";
// Whatever came from a suite or a model goes into the page as text, never as markup.
const byId = id => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const body = byId("grid").tBodies[0];
const pageSize = 200;
let matching = [];

function element(name, className, ...children) {
  const made = document.createElement(name);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

function stateOf(cell) {
  if (cell.fails) return cell.passes ? "flaky" : "fail";
  return cell.errors ? "error" : "pass";
}

function drawHead() {
  const head = byId("grid").tHead, arms = head.insertRow(), counts = head.insertRow();
  arms.append(element("th"));
  counts.append(element("th", "", "case, by number of tools"));
  data.columns.forEach((column, i) => {
    if (i > 0 && data.columns[i - 1].arm === column.arm) arms.lastChild.colSpan++;
    else arms.append(element("th", "", column.arm));
    counts.append(Object.assign(element("th", "", column.count), {scope: "col"}));
  });
}

function square(row, cell, column) {
  if (!cell) return "";
  const state = stateOf(cell), total = cell.passes + cell.fails + (cell.errors || 0);
  const sign = {pass: "✓", fail: "✗", flaky: "~", error: "!"}[state];
  const button = element("button", state, total > 1 ? `${sign} ${cell.passes}/${total}` : sign);
  const title = `${row.name} · ${column.arm} · ${column.count.replace("*", "")} tools · ${cell.passes} of ${total} passed`;
  button.setAttribute("aria-label", title);
  button.tabIndex = -1;
  button.addEventListener("click", () => showDetail(row, cell, title));
  return button;
}

function drawMore() {
  for (const row of matching.slice(body.rows.length, body.rows.length + pageSize)) {
    const name = element("th", "", element("div", "", row.name), element("div", "prompt", row.prompt));
    name.scope = "row";
    body.append(element("tr", "", name, ...row.cells.map((cell, i) => element("td", "", square(row, cell, data.columns[i])))));
  }
  const first = body.querySelector("button");
  if (first && !body.querySelector("[tabindex='0']")) first.tabIndex = 0;
  byId("more").hidden = body.rows.length >= matching.length;
}

function filter() {
  const text = byId("find").value.toLowerCase(), show = byId("show").value, tag = byId("tag").value;
  const shows = {
    all: () => true,
    fail: cells => cells.some(cell => cell.fails),
    flaky: cells => cells.some(cell => cell.fails && cell.passes),
    error: cells => cells.some(cell => cell.errors),
    pass: cells => cells.every(cell => stateOf(cell) === "pass"),
  }[show];
  matching = data.rows.filter(row => {
    const cells = row.cells.filter(Boolean);
    return shows(cells) && (!tag || (row.tags || []).includes(tag)) &&
      [row.name, row.prompt, ...cells.map(cell => cell.reason || "")].some(part => part.toLowerCase().includes(text));
  });
  byId("shown").textContent = `${matching.length} of ${data.rows.length} cases`;
  body.replaceChildren();
  drawMore();
}

function marked(text, marks) {
  const found = marks.filter(Boolean).map(mark => [text.indexOf(mark), mark]).filter(([at]) => at >= 0).sort((a, b) => a[0] - b[0]);
  if (!found.length) return [text];
  const [at, mark] = found[0];
  return [text.slice(0, at), element("mark", "", mark), ...marked(text.slice(at + mark.length), marks.filter(other => other !== mark))];
}

function showDetail(row, cell, title) {
  const line = ({role, text, marks}) => element("div", "turn " + role, element("div", "role", role), element("div", "said", ...marked(text, marks || [])));
  const faults = (cell.faults || []).map(fault => `${fault.kind}: ${fault.message}`);
  const lines = [
    ...(row.opening || [{role: "user", text: row.prompt}]),
    ...(cell.turns || []),
    ...(faults.length ? faults : [cell.reason]).map(text => ({role: cell.fails ? "fault" : "error", text})),
    {role: "note", text: cell.tools || cell.turns ? "" : "This conversation is past the page's limit on detail. The run file has it."},
    {role: "offered", text: (cell.tools || []).map(index => data.tools[index]).join(", ")},
    {role: "rerun", text: cell.rerun},
  ];
  byId("detail-title").textContent = title;
  byId("detail-body").replaceChildren(...lines.filter(each => each.text).map(line));
  byId("detail").showModal();
}

body.addEventListener("focusin", event => {
  body.querySelectorAll("[tabindex='0']").forEach(button => button.tabIndex = -1);
  event.target.tabIndex = 0;
});
body.addEventListener("keydown", event => {
  const move = {ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1]}[event.key];
  if (!move) return;
  event.preventDefault();
  const from = event.target.closest("td");
  let row = from.parentNode.sectionRowIndex, column = from.cellIndex, cell;
  do {
    cell = body.rows[row += move[0]]?.cells[column += move[1]];
  } while (cell && !cell.querySelector("button"));
  cell?.querySelector("button").focus();
});
for (const tag of [...new Set(data.rows.flatMap(row => row.tags || []))].sort()) byId("tag").append(new Option(tag, tag));
byId("filters").addEventListener("input", filter);
byId("filters").addEventListener("submit", event => event.preventDefault());
byId("more").addEventListener("click", drawMore);
drawHead();
filter();
