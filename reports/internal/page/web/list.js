// The trials that the filters choose, as a list.

import { changed } from "./address.js";
import { changeFrom, data, textAt, twinsOf } from "./data.js";
import { anchor, counted, element, ends, number, paged } from "./dom.js";

export const signs = { pass: "✓", fail: "✗", flaky: "~", error: "!" };

export const statusBadge = (status) => element(`span.status.${status}`, `${signs[status]} ${status}`);

/** Which of its case's trials this is. */
export function settingOf(trial) {
  const column = data.columns[trial.column];
  const parts = [column.name];
  if (data.sweep) parts.push(`${column.count} tools`);
  if (trial.square.trials.length > 1) parts.push(`repeat ${trial.repeat + 1}`);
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
  const changes = new Set(twinsOf(trial.square, against).map((twin) => changeFrom(twin, trial.square)));
  const flips = [...changes].filter(Boolean).map((how) => element(`span.flip.${how}`, how));
  const link = anchor(
    changed({ trial: trial.id }),
    statusBadge(trial.status),
    element("div.what", element("b", each.name), flips, element("div.prompt", ends(textAt(each.prompt), 80))),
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

/** Counts what was chosen. */
export function summaryOf(chosen, values) {
  if (chosen.length === 0) return "No trial matches.";
  const statuses = { fail: 0, error: 0, pass: 0 };
  const cases = new Set();
  const score = data.scores.indexOf(values.score);
  let lostScore = 0;
  for (const trial of chosen) {
    statuses[trial.status]++;
    cases.add(trial.case);
    if (score >= 0 && data.gists[trial.gist].scores[score] === "n") lostScore++;
  }
  const words = { fail: "failed", error: "had an error", pass: "passed" };
  const seen = Object.keys(words).filter((status) => statuses[status] > 0);
  const parts = seen.map((status) => `${number(statuses[status])} ${words[status]}`);
  const sentence = `${counted(chosen.length, "trial")} of ${counted(cases.size, "case")}: ${parts.join(", ")}.`;
  return score < 0 ? sentence : `${sentence} ${number(lostScore)} failed on ${values.score}.`;
}
