// The commands that run trials again.

import { commandOf, data, distinct, listed } from "./data.js";
import { button, counted, element } from "./dom.js";

// A longer command is more than anyone reads, and than some shells take.
const mostCases = 100;

/**
 * @param {HTMLElement} command
 * @param {HTMLElement} pressed the button, which tells how it went
 */
export async function copyCommand(command, pressed) {
  try {
    await navigator.clipboard.writeText(command.textContent);
    pressed.textContent = "Copied";
  } catch {
    // A page that is served without TLS has no clipboard.
    getSelection().selectAllChildren(command);
    command.scrollIntoView();
    pressed.textContent = "Selected: now copy";
  }
}

/**
 * Joins commands that differ in what they choose. Words keep their quoting, and the other flags their order.
 * @param {string[]} commands
 * @returns {string}
 */
function joinCommands(commands) {
  const start = new Set();
  const choosers = ["--case", "--model", "--only", "--counts", "--repeat", "--variant", "--retrieve"];
  const chosen = new Map(choosers.map((flag) => [flag, new Set()]));
  let others = [];
  for (const command of commands) {
    const words = command.match(/(?:'[^']*'|\\.|[^ ])+/g);
    for (const word of words.splice(0, words.indexOf("--case"))) start.add(word);
    others = [];
    while (words.length > 0) {
      const word = words.shift();
      if (chosen.has(word)) chosen.get(word).add(words.shift());
      else others.push(word);
    }
  }
  const flags = [...chosen].flatMap(([flag, [...values]]) => {
    if (values.length === 0) return [];
    if (flag === "--counts") return [flag, values.join(",")];
    if (flag === "--repeat") return [flag, Math.max(...values)];
    return values.flatMap((value) => [flag, value]);
  });
  return [...start, ...flags, ...others].join(" ");
}

/**
 * A command asks each of its cases of each of its models, variants and counts, and with every repeat.
 * @param {object[]} chosen
 * @returns {number}
 */
function trialsRunFor(chosen) {
  const cases = new Set(chosen.map((trial) => trial.case));
  const own = [...new Set(chosen.map((trial) => data.columns[trial.column]))];
  const parts = ["model", "variant", "baseline", ...(data.sweep ? ["count"] : [])];
  const asked = data.columns.map((column) => parts.every((part) => own.some((each) => each[part] === column[part])));
  return listed.filter((trial) => asked[trial.column] && cases.has(trial.case)).length;
}

/**
 * @param {object[]} chosen the trials that a view lists
 * @returns {HTMLElement | false} their one command
 */
export function rerunView(chosen) {
  if (chosen.length === 0 || chosen[0].command < 0) return false;
  if (distinct(chosen, (trial) => trial.case, data.cases.length).length > mostCases) {
    return element("p.aside", `Filter down to ${mostCases} cases for one command that runs them again.`);
  }
  // In this order, counts rise and cases follow their suites.
  const bySquare = new Map(chosen.map((trial) => [trial.command, trial]));
  const ordered = [...bySquare.values()].sort((a, b) => a.column - b.column || a.case - b.case);
  const command = element("pre", joinCommands(ordered.map(commandOf).filter(Boolean)));
  const copy = button("Copy", () => copyCommand(command, copy));
  const further = trialsRunFor(chosen) - chosen.length;
  const note = `It also runs ${counted(further, "other trial")} of the same cases.`;
  return element("div.rerun", command, copy, further > 0 && element("p.aside", note));
}
