// The trials that the filters choose, as a list.

import { changed } from "./address.js";
import { changeFrom, data, repeatWord, textAt, twinsOf } from "./data.js";
import { anchor, element, ends } from "./dom.js";
import { paged } from "./paging.js";

export const signs = { pass: "✓", fail: "✗", flaky: "~", error: "!" };

export const statusBadge = (status) => element(`span.status.${status}`, `${signs[status]} ${status}`);

/** Which of its case's trials this is. */
export function settingOf(trial) {
  const column = data.columns[trial.column];
  const parts = [column.name];
  if (data.sweep) parts.push(`${column.count} tools`);
  if (trial.square.trials.length > 1) parts.push(`${repeatWord} ${trial.repeat + 1}`);
  return parts.join(" · ");
}

export function faultWords(fault) {
  if (fault.kind === "wrong_tool" && fault.want) return `wanted ${fault.want}, got ${fault.got}`;
  return [fault.tool, fault.path].filter(Boolean).join(" ");
}

export function calledWords(gist) {
  return gist.called.map((tool) => tool.name).join(", ") || "no call";
}

function trialRow(trial, against) {
  const each = data.cases[trial.case];
  const gist = data.gists[trial.gist];
  const faults = gist.faults
    .slice(0, 3)
    .map((fault) => element("div", element("b", fault.kind), " ", faultWords(fault)));
  // A case breaks by its failures and heals by its passes, so its other repeats have no mark.
  const how = { fail: "broke", pass: "healed" }[trial.status];
  const flipped = twinsOf(trial.square, against).some((twin) => changeFrom(twin, trial.square) === how);
  const flip = flipped && element(`span.flip.${how}`, how);
  const link = anchor(
    changed({ trial: trial.id }),
    statusBadge(trial.status),
    element("div.what", element("b", each.name), flip, element("div.prompt", ends(textAt(each.prompt), 80))),
    element("div.how", faults.length > 0 ? faults : calledWords(gist)),
    element("div.setting", settingOf(trial)),
  );
  link.dataset.trial = trial.id;
  return element("li", link);
}

export function trialList(chosen, values) {
  const list = element("ol.trials");
  return [list, paged(list, chosen, (trial) => trialRow(trial, values.against))];
}
