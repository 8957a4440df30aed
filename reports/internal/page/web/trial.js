// One trial, with what its reader needs in order to edit.

import { changed, trialsLink } from "./address.js";
import { answerView, openingView } from "./conversation.js";
import { changeFrom, commandOf, data, definitionFor, groupBy, isRemoved, textAt, twinsOf } from "./data.js";
import { definitionView, placeLine } from "./definition.js";
import { diffView } from "./diff.js";
import { anchor, byId, counted, element, fill } from "./dom.js";
import { settingOf, signs, statusBadge } from "./list.js";

const part = (title, ...content) => element("section", element("h2", title), content);

/** The repeat of another square that best shows how it differs from a trial. */
function counterpartIn(twin, trial) {
  const change = changeFrom(twin, trial.square);
  const telling = { broke: "pass", healed: "fail" }[change] ?? trial.status;
  const merit = (other) => 4 * (other.status === telling) + 2 * Boolean(other.detail) + (other.repeat === trial.repeat);
  return twin.trials.reduce((best, other) => (merit(other) > merit(best) ? other : best));
}

function sideView(trial, title) {
  const { pass, trials } = trial.square;
  const record = trials.length > 1 && element("span.faint", ` (${pass}/${trials.length} passed)`);
  return element("div.side", element("h3", statusBadge(trial.status), " ", title, record), answerView(trial));
}

function answersView(trial, others) {
  if (others.length === 0) return answerView(trial);
  const sides = others.map((other) => sideView(other, anchor(changed({ trial: other.id }), settingOf(other))));
  return element("div.sides.answers", sides, sideView(trial, settingOf(trial)));
}

function toolViews(trial, tools, wanted) {
  const { faults } = data.gists[trial.gist];
  return tools.map((tool) => {
    const definition = definitionFor(trial, tool, wanted);
    const wrongPaths = faults.filter((fault) => fault.tool === tool.name && fault.path).map((fault) => fault.path);
    if (definition) return definitionView(definition, { wrongPaths });
    const unknown = isRemoved(trial, tool.name) ? `Removed: ${removedWords(trial)}.` : "No such tool was offered.";
    const why = wanted ? "No trial was offered it, so the run file lacks its definition." : unknown;
    return element("article.definition", element("h3", tool.name), element("p.faint", why));
  });
}

function definitionsView(trial) {
  const { wanted, called } = data.gists[trial.gist];
  const isIn = (tools) => (tool) => tools.some((other) => other.name === tool.name);
  const side = (title, views) =>
    element("div.side", element("h2", title), views.length > 0 ? views : element("p.faint", "No call."));
  if (wanted.length + called.length === 0) return null;
  const same = wanted.every(isIn(called)) && called.every(isIn(wanted));
  const sides = same
    ? side("Wanted, and called", toolViews(trial, wanted, true))
    : [side("Wanted", toolViews(trial, wanted, true)), side("Called", toolViews(trial, called, false))];
  return element("section.sides.definitions", sides);
}

/** The definitions, by name, that a trial's variant has for the tools that either trial wanted or called. */
function involvedIn(trial, other) {
  const own = data.gists[trial.gist];
  const theirs = data.gists[other.gist];
  const found = new Map();
  const add = (tool, wanted) => {
    const definition = definitionFor(trial, tool, wanted);
    if (definition && !found.has(tool.name)) found.set(tool.name, definition);
  };
  for (const tool of own.wanted) add(tool, true);
  for (const tool of own.called) add(tool, false);
  for (const { name } of [...theirs.wanted, ...theirs.called]) add({ name, definition: offeredAs(trial, name) }, false);
  return found;
}

/** The index of the definition that a trial's column was offered under a name, or -1. */
function offeredAs(trial, name) {
  const column = data.columns[trial.column];
  const listed = trial.detail?.offered?.find((index) => data.definitions[index]?.name === name);
  const isAllListed = trial.detail && trial.detail.shown <= (trial.detail.offered?.length ?? 0);
  if (listed !== undefined || isAllListed || isRemoved(trial, name)) return listed ?? -1;
  const isOf = (variant) => (each) =>
    each.name === name && each.baseline === column.baseline && each.variant === variant;
  const own = data.definitions.findIndex(isOf(column.variant));
  return own >= 0 ? own : data.definitions.findIndex(isOf(undefined));
}

/**
 * Pairs definitions by name. Where one case wants a tool of another name on each side, that was renamed or merged.
 * @param {object} other
 * @param {object} trial
 */
function definitionPairs(other, trial) {
  const [before, after] = [involvedIn(other, trial), involvedIn(trial, other)];
  const wantedOnlyIn = (side, opposite) => data.gists[side.gist].wanted.filter(({ name }) => !opposite.has(name));
  const [gone, added] = [wantedOnlyIn(other, after), wantedOnlyIn(trial, before)];
  const newNames = new Map(gone.length === 1 && added.length === 1 ? [[gone[0].name, added[0].name]] : []);
  const pairs = [...before].map(([name, each]) => [each, after.get(newNames.get(name) ?? name)]);
  const unpaired = [...after.values()].filter((each) => !pairs.some((pair) => pair[1] === each));
  return [...pairs, ...unpaired.map((each) => [undefined, each])];
}

/** @param {object} trial */
const removedWords = (trial) => `no trial of ${data.columns[trial.column].name} was offered it`;

function changeView(trial, [before, after]) {
  const names = [...new Set([before?.name, after?.name])].filter(Boolean).join(" → ");
  const absence = !after && (isRemoved(trial, names) ? ` (removed: ${removedWords(trial)})` : " (not offered here)");
  const diff = diffView(textAt(before?.text), textAt(after?.text));
  const title = element("h3", names, before ? absence : " (offered only here)");
  return element("article.definition", title, placeLine((after ?? before).place), diff);
}

/** Two counts have the same definitions. What differs is whether the tool that was called was there to call. */
function newcomersView(trial, other) {
  const offered = other.detail?.offered ?? [];
  if (offered.length === 0 || offered.length < other.detail.shown) return null;
  const isNew = (tool) => tool.definition >= 0 && !offered.includes(tool.definition);
  const names = data.gists[trial.gist].called.filter(isNew).map((tool) => tool.name);
  const words = `Not among the ${counted(offered.length, "tool")} of the other answer: `;
  return names.length > 0 && element("p.newcomers", words, element("b", names.join(", ")));
}

/** Sides that have the same changes, as a baseline and base often do, share one section. */
function changesViews(trial, others) {
  const changes = others.map((other) => {
    const pairs = definitionPairs(other, trial);
    const differing = pairs.filter(([before, after]) => before?.text !== after?.text);
    return { name: data.columns[other.column].name, pairs, differing };
  });
  const textsOf = ({ differing }) => differing.map((pair) => pair.map((each) => each?.text)).join(" ");
  const groups = groupBy(
    changes.filter(({ pairs }) => pairs.length > 0),
    textsOf,
  );
  return [...groups.values()].map((alike) => {
    const { differing } = alike[0];
    const same = element("p.faint", "The definitions involved are the same on both sides.");
    const title = `What changed from ${alike.map(({ name }) => name).join(" and from ")}`;
    return part(title, differing.length > 0 ? differing.map((pair) => changeView(trial, pair)) : same);
  });
}

function commandView(trial) {
  const command = commandOf(trial);
  const repeats = trial.square.trials.length;
  const note = repeats > 1 && element("p.aside", `It runs this case's ${repeats} repeats, as each has its own draw.`);
  return command && part("Run it again", Object.assign(element("pre", command), { id: "command" }), note);
}

function offeredView({ detail }) {
  if (!detail?.shown) return null;
  const names = (detail.offered ?? []).map((index) => data.definitions[index]?.name ?? "?");
  const rest = detail.shown - names.length;
  const summary = element("summary", `${counted(detail.shown, "tool")} offered`);
  const unlisted = rest > 0 && element("p.aside", `${rest} of them are listed only in the run file.`);
  return element("details", summary, element("p.said", names.join(", ")), unlisted);
}

function repeatLink(other, trial) {
  const link = anchor(changed({ trial: other.id }), `${signs[other.status]} ${other.repeat + 1}`);
  link.className = `status ${other.status}`;
  link.ariaLabel = `Repeat ${other.repeat + 1}: ${other.status}`;
  link.ariaCurrent = String(other === trial);
  return link;
}

function factsView(trial) {
  const each = data.cases[trial.case];
  const run = data.columns[trial.column].baseline ? "baseline" : undefined;
  const repeats = trial.square.trials;
  return element(
    "div.facts",
    element("span", settingOf(trial)),
    element("span.case-place", "case at ", placeLine(each.place)),
    trialsLink({ case: each.name, run }, "all its trials"),
    repeats.length > 1 &&
      element(
        "span.repeats",
        repeats.slice(0, 50).map((other) => repeatLink(other, trial)),
      ),
  );
}

export function showTrial(trial, against) {
  const each = data.cases[trial.case];
  const others = twinsOf(trial.square, against).map((twin) => counterpartIn(twin, trial));
  const isByCount = others.length > 0 && others[0].column === data.columns[trial.column].smallest;
  fill(byId("trial-title"), statusBadge(trial.status), " ", each.name);
  fill(
    byId("trial-body"),
    factsView(trial),
    element("section", openingView(each), answersView(trial, others)),
    isByCount ? newcomersView(trial, others[0]) : changesViews(trial, others),
    definitionsView(trial),
    commandView(trial),
    offeredView(trial),
  );
  byId("trial-body").scrollTop = 0;
}
