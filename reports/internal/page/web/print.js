// Paper does not scroll or unfold, so lists are drawn out, and a wide table is shrunk until every column fits.

import { rowsShown, showRows } from "./paging.js";

// About sixty sheets. A longer list says how many rows it leaves out.
const mostRows = 1000;

// The width within the margins of A4, which is narrower than Letter, in CSS pixels.
const sheetWidth = 680;

let openedForPrint = [];
let rowsOnScreen = null;

function fitToPaper() {
  rowsOnScreen ??= rowsShown();
  showRows(Math.max(rowsOnScreen, mostRows));
  const folded = [...document.querySelectorAll("details.fold:not([open])")];
  for (const details of folded) details.open = true;
  openedForPrint.push(...folded);
  const tables = [...document.querySelectorAll(".scroll > table")];
  document.body.classList.add("measuring");
  const widths = tables.map((each) => each.offsetWidth);
  document.body.classList.remove("measuring");
  for (const [at, each] of tables.entries()) each.style.setProperty("--fit", Math.min(1, sheetWidth / widths[at]));
}

function backToScreen() {
  for (const details of openedForPrint) details.open = false;
  openedForPrint = [];
  showRows(rowsOnScreen ?? rowsShown());
  rowsOnScreen = null;
}

export function preparePrinting() {
  addEventListener("beforeprint", fitToPaper);
  addEventListener("afterprint", backToScreen);
}
