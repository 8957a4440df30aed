// The dialog that holds a trial. It is open exactly while the address names one.

import { changed, place } from "./address.js";
import { commandOf, trials } from "./data.js";
import { byId } from "./dom.js";
import { showTrial } from "./trial.js";

let neighbours = {};

async function copyCommand() {
  try {
    await navigator.clipboard.writeText(byId("command").textContent);
    byId("copy").textContent = "Copied";
  } catch {
    // A page that is served without TLS has no clipboard.
    getSelection().selectAllChildren(byId("command"));
    byId("command").scrollIntoView();
    byId("copy").textContent = "Selected: now copy";
  }
}

export function buildDialog() {
  const dialog = byId("trial");
  const leave = () => location.assign(changed({ trial: undefined }));
  byId("close").addEventListener("click", leave);
  byId("copy").addEventListener("click", copyCommand);
  for (const way of ["previous", "next"]) {
    byId(way).addEventListener(
      "click",
      () => neighbours[way] && location.replace(changed({ trial: neighbours[way].id })),
    );
  }
  // Escape closes it without our help, and a click on the backdrop has the dialog as its target.
  dialog.addEventListener("close", () => !dialog.open && trials[place().trial] && leave());
  dialog.addEventListener("click", (event) => event.target === dialog && leave());
}

/** Opens or closes the dialog. chosen holds the trials that its arrows walk through. */
export function showDialog(values, chosen) {
  const dialog = byId("trial");
  const trial = trials[Number.parseInt(values.trial, 10)];
  if (!trial) {
    dialog.close();
    return;
  }
  const at = chosen.indexOf(trial);
  neighbours = at < 0 ? {} : { previous: chosen[at - 1], next: chosen[at + 1] };
  for (const way of ["previous", "next"]) byId(way).ariaDisabled = String(!neighbours[way]);
  byId("copy").hidden = commandOf(trial) === "";
  byId("copy").textContent = "Copy command";
  showTrial(trial, values.against);
  const keepsFocus = dialog.open && dialog.contains(document.activeElement);
  if (!dialog.open) dialog.showModal();
  // There the arrow keys scroll, and an Enter that is held presses no button.
  if (!keepsFocus) byId("trial-body").focus();
}
