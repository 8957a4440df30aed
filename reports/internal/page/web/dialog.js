// The dialog that holds a trial. It is open exactly while the address names one.

import { changed, place } from "./address.js";
import { copyCommand } from "./command.js";
import { commandOf, trials } from "./data.js";
import { byId } from "./dom.js";
import { showTrial } from "./trial.js";

let neighbours = {};

export function buildDialog() {
  const dialog = byId("trial");
  const leave = () => location.assign(changed({ trial: undefined }));
  byId("close").addEventListener("click", leave);
  byId("copy").addEventListener("click", () => copyCommand(byId("command"), byId("copy")));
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
