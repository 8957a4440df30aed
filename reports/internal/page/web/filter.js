// Which trials an address chooses. Every filter looks at all trials, and all that are given must hold.

import { changeFrom, data, listed, repeatWord, scoreOf, serverOf, textAt, twinsOf } from "./data.js";

const hasTool = (tools, name) => tools.some((tool) => tool.name === name);
const inServer = (tools, server) => tools.some((tool) => serverOf(tool.name) === server);
const crossesServers = ({ want, got }) => serverOf(want) && serverOf(got) && serverOf(want) !== serverOf(got);

// Precision and recall leave out the other trials, which say nothing about any definition.
const hadItsTools = (gist) => gist.status !== "error" && !gist.faults.some((fault) => fault.kind === "not_retrieved");

/** Where calls are free, those that were made were wanted. */
function wasWanted(gist, name) {
  return hadItsTools(gist) && (hasTool(gist.wanted, name) || (gist.status === "pass" && hasTool(gist.called, name)));
}

function searchOutcome(gist) {
  const retrieved = scoreOf(gist, "retrieved");
  if (retrieved === "y") return gist.status === "pass" ? "passed" : "failed";
  return retrieved === "n" ? "missed" : "";
}

function hasChanged(square, how, against) {
  for (const twin of twinsOf(square, against)) {
    const change = changeFrom(twin, square);
    if (change === how || (change && how === "flipped")) return true;
  }
  return false;
}

const findingSquares = data.findings.map((rows) => new Set(rows.map(String)));

function isInFinding(trial, number) {
  return Boolean(findingSquares[Number(number) - 1]?.has(`${trial.case},${trial.column}`));
}

function hasStatus(trial, status) {
  return status === "flaky" ? trial.square.pass > 0 && trial.square.fail > 0 : trial.status === status;
}

/** @param {string} names one a line */
const countNames = (names) => `the ${names.split("\n").length} named`;

/**
 * A test for the trials on either side of an arm's comparison, where both sides have the score.
 * @param {Record<string, string>} values
 */
function pairTest({ paired, against, score }) {
  const isScored = (trial) => scoreOf(data.gists[trial.gist], score) !== "-";
  const squares = new Set();
  for (const trial of listed) {
    if (data.columns[trial.column].name !== paired || !isScored(trial)) continue;
    for (const twin of twinsOf(trial.square, against)) {
      if (twin.trials.some(isScored)) squares.add(trial.square).add(twin);
    }
  }
  return (trial) => squares.has(trial.square);
}

/**
 * Each filter by its name in the address. It tests a case, a column, a gist, a fault or a trial.
 * Those on a fault must all hold of the same one. words stands for a value that is too long to show.
 */
export const filters = {
  case: { label: "case", case: (each, name) => each.name === name },
  among: { label: "cases", case: (each, names) => `\n${names}\n`.includes(`\n${each.name}\n`), words: countNames },
  suite: { label: "suite", case: (each, name) => each.suite === name },
  tag: { label: "tag", case: (each, tag) => each.tags?.some((own) => own.toLowerCase() === tag.toLowerCase()) },
  expects: { label: "expects", case: (each, what) => Boolean(each.noCall) === (what === "no-call") },
  cases: { label: "cases", case: (each) => !each.offCurve },

  model: { label: "model", column: (column, name) => column.model === name },
  variant: { label: "variant", column: (column, name) => column.variant === name },
  count: { label: "count", column: (column, count) => column.count === count },

  tool: { label: "tool", gist: (gist, name) => hasTool(gist.wanted, name) || hasTool(gist.called, name) },
  wanted: { label: "wanted", gist: wasWanted },
  called: { label: "called", gist: (gist, name) => hadItsTools(gist) && hasTool(gist.called, name) },
  server: { label: "server", gist: (gist, name) => inServer(gist.wanted, name) || inServer(gist.called, name) },
  needs: { label: "wanted the server", gist: (gist, name) => inServer(gist.wanted, name) },
  score: { label: "scored on", gist: (gist, name) => scoreOf(gist, name) !== "-" },
  search: { label: "behind a search", gist: (gist, outcome) => searchOutcome(gist) === outcome },

  fault: { label: "fault", fault: (fault, kind) => fault.kind === kind },
  at: { label: "fault in", fault: (fault, name) => (fault.tool ?? "(none)") === name },
  path: { label: "argument", fault: (fault, path) => (fault.path ?? "(none)") === path },
  arguments: { label: "wrong arguments of", fault: (fault, name) => fault.tool === name && fault.path },
  want: { label: "wanted", fault: (fault, name) => fault.want === name },
  got: { label: "got", fault: (fault, name) => fault.got === name },
  taker: { label: "taken by", fault: (fault, name) => crossesServers(fault) && serverOf(fault.got) === name },
  loser: { label: "taken from", fault: (fault, name) => crossesServers(fault) && serverOf(fault.want) === name },
  unwanted: { label: "unwanted of", fault: (fault, name) => !serverOf(fault.want) && serverOf(fault.got) === name },

  finding: { label: "finding", trial: isInFinding },
  status: { label: "status", trial: hasStatus },
  repeat: { label: repeatWord, trial: (trial, repeat) => trial.repeat + 1 === Number(repeat) },
  position: { label: "position", trial: (trial, name) => data.positions[trial.position] === name },
  change: { label: "change", trial: (trial, how, values) => hasChanged(trial.square, how, values.against) },

  // These choose among runs and pairs, and are applied where they bear.
  paired: { label: "scored on both sides of" },
  run: { label: "run" },
  against: { label: "against" },
};

/** One test made of all the given filters on a kind of thing, or null where none is given. */
function testOn(kind, values) {
  const given = Object.entries(filters).filter(([name, filter]) => values[name] && filter[kind]);
  if (given.length === 0) return null;
  const tests = given.map(([name, { [kind]: test }]) => {
    const value = values[name];
    return (thing) => test(thing, value, values);
  });
  return tests.reduce((earlier, test) => (thing) => earlier(thing) && test(thing));
}

const foldedTexts = [];
const fold = (text) => text.normalize("NFC").toLowerCase();

function textHas(index, word) {
  foldedTexts[index ?? 0] ??= fold(textAt(index));
  return foldedTexts[index ?? 0].includes(word);
}

function caseHas(each, word) {
  each.words ??= fold([each.name, ...(each.tags ?? [])].join("\n"));
  return (
    each.words.includes(word) ||
    textHas(each.prompt, word) ||
    each.steps?.some((step) => textHas(step.user, word)) ||
    each.opening?.some((message) => message.role === "user" && textHas(message.text, word))
  );
}

/** A test of gists. They are many and their names are few, so each name is looked at once. */
function gistTestFor(word) {
  const known = new Map();
  const nameHas = (name = "") => {
    if (!known.has(name)) known.set(name, fold(name).includes(word));
    return known.get(name);
  };
  const toolHas = (tool) => nameHas(tool.name);
  const faultHas = (fault) => nameHas(fault.kind) || nameHas(fault.path);
  return (gist) => gist.wanted.some(toolHas) || gist.called.some(toolHas) || gist.faults.some(faultHas);
}

/** A test for each word of Find, which may be in the trial's case, or in its tools and faults. */
function wordTests(query) {
  const words = fold(query).split(/\s+/).filter(Boolean);
  return words.map((word) => {
    const cases = data.cases.map((each) => caseHas(each, word));
    const gists = data.gists.map(gistTestFor(word));
    return (trial) => cases[trial.case] || gists[trial.gist];
  });
}

/** The trials that an address's values choose, in the order in which they are listed. */
export function matching(values) {
  const [caseTest, columnTest, gistTest, faultTest, trialTest] = ["case", "column", "gist", "fault", "trial"].map(
    (kind) => testOn(kind, values),
  );
  const inRun = (column) => Boolean(column.baseline) === (values.run === "baseline");
  const cases = data.cases.map((each) => !caseTest || caseTest(each));
  const columns = data.columns.map((column) => inRun(column) && (!columnTest || columnTest(column)));
  const gists = data.gists.map((gist) => (!gistTest || gistTest(gist)) && (!faultTest || gist.faults.some(faultTest)));
  const tests = wordTests(values.q ?? "");
  if (trialTest) tests.push(trialTest);
  if (values.paired) tests.push(pairTest(values));
  const chosen = listed.filter((trial) => cases[trial.case] && columns[trial.column] && gists[trial.gist]);
  return tests.reduce((rest, test) => rest.filter(test), chosen);
}
