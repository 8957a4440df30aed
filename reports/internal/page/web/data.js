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

/**
 * @param {object} gist
 * @param {string} name
 * @returns {string} "y", "n", or "-" where the score does not apply
 */
export const scoreOf = (gist, name) => gist.scores[data.scores.indexOf(name)] ?? "-";

const statusOrder = { fail: 0, error: 1, pass: 2 };

const numbersPerTrial = 7;

/** Every trial, in the order in which they are listed. */
export const listed = listOrder().map(readTrial);

/** Every trial, by the number that the address gives it. */
export const trials = new Array(listed.length);
for (const trial of listed) trials[trial.id] = trial;

const squares = gatherSquares();

/** @param {number} key */
export const squareAt = (key) => squares[key];

const comparesArms = data.columns.some((column) => column.against);

/** In a sweep whose cases share their tools, each repeat is one draw of them. */
export const repeatWord = data.sharedDraw ? "draw" : "repeat";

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

/** The indexes, all below a limit, that some items have, in the order in which they are met. A Set is slower. */
export function distinct(items, indexOf, limit) {
  const seen = new Uint8Array(limit);
  const found = [];
  for (const item of items) {
    const index = indexOf(item);
    if (!seen[index]) found.push(index);
    seen[index] = 1;
  }
  return found;
}

export function squareKey(caseIndex, column) {
  return caseIndex * data.columns.length + column;
}

/** Failures come first. One trial of each case comes before a second of any, so that the first screen is varied. */
function listOrder() {
  const ids = Array.from({ length: data.trials.length / numbersPerTrial }, (_, id) => id);
  const cases = ids.map((id) => data.trials[id * numbersPerTrial]);
  const statuses = ids.map((id) => statusOrder[data.gists[data.trials[id * numbersPerTrial + 3]].status]);
  const seen = new Uint32Array(3 * data.cases.length);
  const turns = ids.map((id) => seen[3 * cases[id] + statuses[id]]++);
  return ids.sort((a, b) => statuses[a] - statuses[b] || turns[a] - turns[b] || cases[a] - cases[b]);
}

function readTrial(id) {
  const at = id * numbersPerTrial;
  const numbers = data.trials;
  return {
    id,
    case: numbers[at],
    column: numbers[at + 1],
    repeat: numbers[at + 2],
    gist: numbers[at + 3],
    position: numbers[at + 4],
    command: numbers[at + 5],
    detail: data.details[numbers[at + 6]],
    status: data.gists[numbers[at + 3]].status,
    square: null,
  };
}

/** A square is the repeats of one case in one column. */
function gatherSquares() {
  const all = new Array(data.cases.length * data.columns.length);
  for (const trial of trials) {
    const key = squareKey(trial.case, trial.column);
    all[key] ??= { case: trial.case, column: trial.column, pass: 0, fail: 0, error: 0, trials: [] };
    trial.square = all[key];
    trial.square[trial.status]++;
    trial.square.trials.push(trial);
  }
  return all;
}

/** Where nothing is asked for, a count is set against the smallest only in a run that makes no other comparison. */
function comparedColumns(column, against) {
  if (against === "smallest" || (!against && !comparesArms)) {
    return column.smallest === undefined ? [] : [column.smallest];
  }
  if (!against) return column.against ?? [];
  const isWanted = (other) => against === (data.columns[other].baseline ? "baseline" : "run");
  return column.against?.filter(isWanted) ?? [];
}

/** The squares that one is compared with: in the "baseline", in the "run" itself, or at the "smallest" count. */
export function twinsOf(square, against) {
  const twins = [];
  for (const column of comparedColumns(data.columns[square.column], against)) {
    const twinCase = data.columns[column].baseline ? data.cases[square.case].twin : square.case;
    const twin = squares[squareKey(twinCase, column)];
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

/**
 * Whether a trial's variant is without a tool that another, or the baseline, has.
 * @param {object} trial
 * @param {string} name
 */
export function isRemoved(trial, name) {
  const column = data.columns[trial.column];
  return data.arms.some((arm) => arm.name === column.name && arm.lacks?.includes(name));
}

/** A tool's server, or undefined for a name that the run never offered. */
export function serverOf(name) {
  const definition = definitionsByName.get(name)?.[0];
  return definition && (definition.server ?? "(no server)");
}
