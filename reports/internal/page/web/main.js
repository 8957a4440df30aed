// Shows the view that the address names.

import { addressOf, changed, place } from "./address.js";
import { rerunView } from "./command.js";
import { buildControls, showControls } from "./controls.js";
import { data } from "./data.js";
import { buildDialog, showDialog } from "./dialog.js";
import { byId, element, fill } from "./dom.js";
import { figuresOf } from "./figures.js";
import { filters, matching } from "./filter.js";
import { caseGrid } from "./grid.js";
import { trialList } from "./list.js";
import { rowsShown, showRows } from "./paging.js";
import { preparePrinting } from "./print.js";
import { toolIndex, toolPage } from "./tools.js";

const containers = { overview: "overview", trials: "browse", cases: "browse", tools: "tools", tool: "tools" };

// What is on show beneath the dialog.
let shown = { address: null, view: null, chosen: [] };

// Where the reader was in each view that they left.
const bookmarks = new Map();

function browse(view, values) {
  const chosen = matching(values);
  const title = view === "cases" ? "Cases" : "Trials";
  byId("browse").querySelector("h1").textContent = values.run === "baseline" ? `${title} of the baseline` : title;
  showControls();
  const [count, figures] = figuresOf(chosen, values);
  fill(byId("shown"), count, figures && [" ", element("span.faint", figures)]);
  const isFiltered = ["q", ...Object.keys(filters)].some((name) => values[name]);
  fill(
    byId("results"),
    isFiltered && rerunView(chosen),
    view === "cases" ? caseGrid(chosen) : trialList(chosen, values),
  );
  return chosen;
}

function keepToolQuery(query) {
  history.replaceState(null, "", changed({ q: query }));
  shown.address = addressOf(place());
}

/** Draws a view, and returns the trials that it lists. */
function drawView(view, values) {
  for (const id of Object.values(containers)) byId(id).hidden = id !== containers[view];
  for (const link of document.querySelectorAll("nav a")) {
    const own = link.dataset.view;
    link.ariaCurrent = own === (view === "tool" ? "tools" : view) ? "page" : null;
    // The list and the grid are two views of the same filters.
    const keepsFilters = containers[own] === "browse" && containers[view] === "browse";
    link.href = keepsFilters ? changed({ view: own, trial: undefined }) : addressOf({ view: own });
  }
  if (view === "tools") fill(byId("tools"), toolIndex(values.q ?? "", keepToolQuery));
  if (view === "tool") fill(byId("tools"), toolPage(values.name ?? ""));
  return containers[view] === "browse" ? browse(view, values) : [];
}

/** Puts the reader back where they were in a view, or else at its start. */
function arrive(view, address) {
  const container = byId(containers[view]);
  const bookmark = bookmarks.get(view === "overview" ? view : address);
  if (bookmark) showRows(bookmark.rows);
  const sameLink = (link) => link.getAttribute("href") === bookmark?.link;
  const again = container.contains(bookmark?.focus ?? null) ? bookmark.focus : undefined;
  const target = again ?? [...container.querySelectorAll("a")].find(sameLink) ?? container.querySelector("h1");
  target.focus({ preventScroll: true });
  scrollTo(0, bookmark?.scroll ?? 0);
  if (bookmark?.grid) container.querySelector(".pinned")?.scrollTo(...bookmark.grid);
}

function leaveBookmark() {
  const focus = document.activeElement;
  const link = focus?.getAttribute("href") ?? undefined;
  const box = document.querySelector(".pinned");
  const bookmark = { focus, link, scroll: scrollY, rows: rowsShown(), grid: box && [box.scrollLeft, box.scrollTop] };
  bookmarks.set(shown.view === "overview" ? shown.view : shown.address, bookmark);
}

function show() {
  const values = place();
  const view = Object.hasOwn(containers, values.view) ? values.view : "overview";
  const address = addressOf({ ...values, trial: undefined });
  if (address !== shown.address) {
    const isFirst = shown.view === null;
    const staysInForm = view === shown.view && byId("filters").contains(document.activeElement);
    // Closing the dialog gives the focus back to its row, which the bookmark then holds.
    showDialog({}, []);
    leaveBookmark();
    shown = { address, view, chosen: drawView(view, values) };
    if (!isFirst && !staysInForm) arrive(view, address);
  }
  showDialog(values, shown.chosen);
}

history.scrollRestoration = "manual";
fill(
  byId("omissions"),
  data.omissions.map((sentence) => element("p", sentence)),
);
buildControls(show);
buildDialog();
preparePrinting();
addEventListener("hashchange", show);
show();
