// The run, as data.go embeds it, with its indexes resolved.

export const data = JSON.parse(document.getElementById("data").textContent);
for (const list of ["columns", "arms", "cases", "definitions", "gists", "trials", "commands", "details", "omissions"]) {
  data[list] ??= [];
}
for (const gist of data.gists) {
  gist.wanted ??= [];
  gist.called ??= [];
  gist.faults ??= [];
}

export const textAt = (index) => data.texts[index ?? 0];

const statusOrder = { fail: 0, error: 1, pass: 2 };

/** Every trial, by the number that the address gives it. */
export const trials = readTrials();

/** Every trial, in the order in which they are listed. */
export const listed = inListOrder(trials);

const squares = gatherSquares();

export const definitionsByName = groupBy(
  data.definitions.filter((definition) => !definition.baseline),
  (definition) => definition.name,
);

export function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

/** Failures come first. One trial of each case comes before a second of any, so that the first screen is varied. */
function inListOrder(all) {
  const seen = new Uint32Array(3 * data.cases.length);
  const turns = all.map((trial) => {
    const key = 3 * trial.case + statusOrder[trial.status];
    seen[key]++;
    return seen[key];
  });
  return all.toSorted(
    (a, b) => statusOrder[a.status] - statusOrder[b.status] || turns[a.id] - turns[b.id] || a.case - b.case,
  );
}

function readTrials() {
  const all = [];
  const numbers = data.trials;
  for (let at = 0; at < numbers.length; at += 7) {
    all.push({
      id: all.length,
      case: numbers[at],
      column: numbers[at + 1],
      repeat: numbers[at + 2],
      gist: numbers[at + 3],
      position: numbers[at + 4],
      command: numbers[at + 5],
      detail: data.details[numbers[at + 6]],
      status: data.gists[numbers[at + 3]].status,
      square: null,
    });
  }
  return all;
}

/** A square is the repeats of one case in one column. */
function gatherSquares() {
  const all = new Map();
  for (const trial of trials) {
    const key = trial.case * data.columns.length + trial.column;
    if (!all.has(key)) all.set(key, { case: trial.case, column: trial.column, pass: 0, fail: 0, error: 0, trials: [] });
    trial.square = all.get(key);
    trial.square[trial.status]++;
    trial.square.trials.push(trial);
  }
  return all;
}

/** The squares that one is compared with: in the "baseline", in the "run" itself, or in both. */
export function twinsOf(square, against) {
  const twins = [];
  for (const column of data.columns[square.column].against ?? []) {
    const inBaseline = data.columns[column].baseline;
    if (against && against !== (inBaseline ? "baseline" : "run")) continue;
    const twinCase = inBaseline ? data.cases[square.case].twin : square.case;
    const twin = squares.get(twinCase * data.columns.length + column);
    if (twin) twins.push(twin);
  }
  return twins;
}

/** "broke", "healed", or "" where the pass rates are the same or one side has none. */
export function changeFrom(twin, square) {
  const difference = square.pass * (twin.pass + twin.fail) - twin.pass * (square.pass + square.fail);
  if (difference === 0) return "";
  return difference < 0 ? "broke" : "healed";
}

export function commandOf(trial) {
  if (trial.command < 0) return "";
  const parts = data.commands.slice(3 * trial.command, 3 * trial.command + 3);
  return parts.map(textAt).join("");
}

export function stepsOf(trial) {
  const each = data.cases[trial.case];
  const variant = data.columns[trial.column].variant;
  return each.stepsByVariant?.find((changed) => changed.variant === variant)?.steps ?? each.steps ?? [];
}

/** The definition that a trial was offered or, of a wanted tool that it was not, the one that its variant has. */
export function definitionFor(trial, tool, wanted) {
  if (tool.definition >= 0 || !wanted) return data.definitions[tool.definition];
  const column = data.columns[trial.column];
  const named = data.definitions.filter((each) => each.name === tool.name && each.baseline === column.baseline);
  return named.find((each) => each.variant === column.variant) ?? named.find((each) => !each.variant) ?? named[0];
}

/** A tool's server, or undefined for a name that the run never offered. */
export function serverOf(name) {
  const definition = definitionsByName.get(name)?.[0];
  return definition && (definition.server ?? "(no server)");
}
