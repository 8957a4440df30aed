// The trials that the filters choose, as a list.

import { changed } from "./address.js";
import { changeFrom, data, distinct, repeatWord, textAt, twinsOf } from "./data.js";
import { anchor, counted, element, ends, number, paged } from "./dom.js";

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
  const count = (test) => chosen.reduce((sum, trial) => (test(trial) ? sum + 1 : sum), 0);
  const statuses = {
    fail: count((trial) => trial.status === "fail"),
    error: count((trial) => trial.status === "error"),
  };
  statuses.pass = chosen.length - statuses.fail - statuses.error;
  const cases = distinct(chosen, (trial) => trial.case, data.cases.length);
  const score = data.scores.indexOf(values.score);
  const words = { fail: "failed", error: "had an error", pass: "passed" };
  const seen = Object.keys(words).filter((status) => statuses[status] > 0);
  const parts = seen.map((status) => `${number(statuses[status])} ${words[status]}`);
  const sentence = `${counted(chosen.length, "trial")} of ${counted(cases.length, "case")}: ${parts.join(", ")}.`;
  if (score < 0) return sentence;
  const lostScore = count((trial) => data.gists[trial.gist].scores[score] === "n");
  return `${sentence} ${number(lostScore)} failed on ${values.score}.`;
}
