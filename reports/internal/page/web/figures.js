// What the chosen trials add up to. A figure of the overview is found again here, or the difference is explained.

import { data, distinct, scoreOf, squareAt, squareKey, twinsOf } from "./data.js";
import { counted, number, percent, tenths } from "./dom.js";
import { matching } from "./filter.js";

/** @typedef {Record<string, string>} Values the filters of an address */

const perColumn = "counting a case once for each model, variant and count";

const squareCount = data.cases.length * data.columns.length;

/** @param {object} trial */
const keyOf = (trial) => squareKey(trial.case, trial.column);

/** @param {object[]} chosen */
const squaresOf = (chosen) => distinct(chosen, keyOf, squareCount).map(squareAt);

/** @param {object[]} chosen */
function countWords(chosen) {
  if (chosen.length === 0) return "No trial matches.";
  const count = (status) => chosen.reduce((sum, trial) => (trial.status === status ? sum + 1 : sum), 0);
  const counts = { fail: count("fail"), error: count("error") };
  counts.pass = chosen.length - counts.fail - counts.error;
  const words = { fail: "failed", error: "had an error", pass: "passed" };
  const seen = Object.keys(words).filter((status) => counts[status] > 0);
  const parts = seen.map((status) => `${number(counts[status])} ${words[status]}`);
  const cases = distinct(chosen, (trial) => trial.case, data.cases.length);
  return `${counted(chosen.length, "trial")} of ${counted(cases.length, "case")}: ${parts.join(", ")}.`;
}

/**
 * The mean rate of groups of neighbouring squares.
 * @param {Uint32Array} passes by the key of a square
 * @param {Uint32Array} judged likewise
 * @param {number} size how many squares a group has
 */
function meanRate(passes, judged, size) {
  let [sum, groups] = [0, 0];
  for (let start = 0; start < judged.length; start += size) {
    let [part, whole] = [0, 0];
    for (let key = start; key < start + size; key++) {
      part += passes[key];
      whole += judged[key];
    }
    if (whole === 0) continue;
    sum += part / whole;
    groups++;
  }
  return percent(sum / groups);
}

/**
 * @param {object[]} chosen
 * @param {Values} values
 */
function rateWords(chosen, values) {
  // Trials that were chosen for how they went have no rate to speak of.
  if (["status", "fault", "change", "wanted", "called", "got"].some((name) => values[name])) return "";
  const score = data.scores.includes(values.score) ? values.score : "";
  const [passes, judged] = [new Uint32Array(squareCount), new Uint32Array(squareCount)];
  let [part, whole] = [0, 0];
  for (const trial of chosen) {
    if (trial.status === "error") continue;
    const earned = Number(score ? scoreOf(data.gists[trial.gist], score) === "y" : trial.status === "pass");
    passes[keyOf(trial)] += earned;
    judged[keyOf(trial)]++;
    part += earned;
    whole++;
  }
  if (whole === 0) return "";
  const rate = meanRate(passes, judged, 1);
  const pooled = meanRate(passes, judged, data.columns.length);
  return [
    `The ${score || "pass"} rate is ${rate}, from ${number(part)} of ${counted(whole, "trial")}.`,
    whole < chosen.length && "Errors are in no rate.",
    rate !== percent(part / whole) && "Each case weighs the same, however many trials it has.",
    pooled !== rate && `With each case's trials pooled over its columns, as by tag or position, it is ${pooled}.`,
  ];
}

/**
 * @param {object[]} chosen
 * @param {Values} values
 */
function changeWords(chosen, values) {
  const rateOf = (square) => square.pass / (square.pass + square.fail);
  const changes = (trials) => {
    const found = [];
    for (const square of squaresOf(trials)) {
      for (const twin of twinsOf(square, values.against)) found.push(rateOf(square) - rateOf(twin));
    }
    // A side without a verdict has no rate.
    return found.filter(Number.isFinite);
  };
  const own = changes(chosen);
  const counts = { broke: own.filter((change) => change < 0), healed: own.filter((change) => change > 0) };
  const said = Object.keys(counts).filter((how) => [how, "flipped"].includes(values.change));
  const pairs = values.change === "flipped" ? changes(matching({ ...values, change: "" })).length : 0;
  const points = tenths((100 * own.reduce((sum, change) => sum + change, 0)) / pairs).replace("-0.0", "0.0");
  return [
    `${said.map((how) => `${number(counts[how].length)} ${how}`).join(" and ")}, ${perColumn}.`,
    pairs > 0 && `Over all ${counted(pairs, "pair")}, that is ${points.replace(/^\b/, "+")} points.`,
    data.rounds && "The overview also counts the further trials of the rounds, which are not listed.",
  ];
}

/**
 * Precision and recall count calls, which the list does not hold.
 * @param {Values} values
 */
function toolWords(values) {
  const name = values.wanted ?? values.called ?? values.arguments;
  const isChosen = (arm) => ["model", "variant"].every((part) => (values[part] ?? arm[part]) === arm[part]);
  const arms = data.arms.filter(isChosen);
  const score = arms.length === 1 && !values.run && arms[0].tools?.find((each) => each.tool === name);
  if (!score) return "";
  const wrong = (score.wrong_arguments ?? []).map((each) => `${each.name} ×${each.count}`);
  if (values.arguments) return `In all of ${arms[0].name}, these were wrong: ${wrong.join(", ")}.`;
  const calls = `wanted ${counted(score.expected, "time")} and called ${counted(score.called, "time")}`;
  const rates = `precision ${percent(score.precision)}, recall ${percent(score.recall)}`;
  return `In all of ${arms[0].name}, ${name} was ${calls}: ${rates}. These count calls, not trials.`;
}

/**
 * @param {object[]} chosen
 * @param {Values} values
 * @returns {[string, string]} the count of the trials, and their figures
 */
export function figuresOf(chosen, values) {
  const sentences = [
    rateWords(chosen, values),
    ["broke", "healed", "flipped"].includes(values.change) && changeWords(chosen, values),
    values.status === "flaky" && `${number(squaresOf(chosen).length)} flaky, ${perColumn}.`,
    toolWords(values),
    (values.got || values.taker || values.loser || values.unwanted) &&
      "The overview's tables count calls, and a trial may hold several.",
  ];
  return [countWords(chosen), sentences.flat().filter(Boolean).join(" ")];
}
