// What was asked in a trial, and what came, step by step.

import { data, stepsOf, textAt } from "./data.js";
import { button, counted, element, fill } from "./dom.js";
import { calledWords, faultWords, statusBadge } from "./list.js";

const turnLine = (role, ...content) => element("div.turn", element("div.role", role), element("div.said", ...content));

function styledTurn(role, ...content) {
  const line = turnLine(role, ...content);
  line.classList.add(`is-${role}`);
  return line;
}

/** Shows both ends of a long text, as a long prompt's question is at its end, and the middle on request. */
function longText(text) {
  const endLength = 600;
  if (text.length <= 3 * endLength) return text;
  const whole = Object.assign(element("span"), { tabIndex: -1 });
  const expand = button(`Show the ${counted(text.length - 2 * endLength, "character")} between`, () => {
    fill(whole, text);
    whole.focus();
  });
  fill(whole, text.slice(0, endLength).toWellFormed(), element("div", expand), text.slice(-endLength).toWellFormed());
  return whole;
}

/** The messages that the case itself gives. */
export function openingView(each) {
  const messages = each.opening ?? [{ role: "user", text: each.prompt }];
  return messages.map((message) => turnLine(message.role, longText(textAt(message.text))));
}

function turnView(turn) {
  const parts = turn.parts.map((part, at) => (at % 2 === 1 ? element("mark", part) : part));
  return styledTurn(turn.role, parts);
}

function faultViews(trial) {
  const role = trial.status === "error" ? "error" : "fault";
  const brief = data.gists[trial.gist].faults.map((fault) => ({ kind: fault.kind, message: faultWords(fault) }));
  const faults = trial.detail ? (trial.detail.faults ?? []) : brief;
  return faults.map((fault) => styledTurn(role, element("b", fault.kind), " ", fault.message));
}

function askedIn(step) {
  return [
    step?.user > 0 && turnLine("user", longText(textAt(step.user))),
    step && styledTurn("want", textAt(step.want)),
  ];
}

function stepView(trial, step, index, numbered) {
  const last = trial.detail.last ?? 0;
  const turns = (trial.detail.turns ?? []).filter((turn) => (turn.step ?? 0) === index);
  const status = index < last ? "pass" : trial.status;
  const outcome = index > last ? element("span.faint", "not reached") : statusBadge(status);
  return element(
    index > last ? "li.step" : `li.step.ended-${status}`,
    numbered && element("h4", `Step ${index + 1} `, outcome),
    askedIn(step),
    turns.map(turnView),
    index === last && faultViews(trial),
  );
}

/** What is known of a trial whose conversation the page does not hold. */
function outlineView(trial, steps) {
  return element(
    `div.step.ended-${trial.status}`,
    steps.map(askedIn),
    trial.status !== "error" && styledTurn("got", calledWords(data.gists[trial.gist])),
    faultViews(trial),
    element("p.aside", "Its arguments and replies are past the page's limit on detail. The run file has them."),
  );
}

export function answerView(trial) {
  const steps = stepsOf(trial);
  if (!trial.detail) return outlineView(trial, steps);
  const length = Math.max(steps.length, (trial.detail.last ?? 0) + 1);
  const views = Array.from({ length }, (_, index) => stepView(trial, steps[index], index, length > 1));
  return element("ol.steps", views);
}
