// Paper does not scroll, so a table that is wider than a sheet is shrunk until every column fits.

// The width within the margins of A4, which is narrower than Letter, in CSS pixels.
const sheetWidth = 680;

let openedForPrint = [];

function fitToPaper() {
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
}

export function preparePrinting() {
  addEventListener("beforeprint", fitToPaper);
  addEventListener("afterprint", backToScreen);
}
