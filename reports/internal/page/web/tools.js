// The list of tools, and each tool's own page.

import { toolLink, trialsLink } from "./address.js";
import { data, definitionsByName, trials } from "./data.js";
import { definitionView } from "./definition.js";
import { counted, element, fill, heading, number, percent, table } from "./dom.js";
import { paged } from "./paging.js";

const card = (title, ...content) => element("section.card", element("h2", title), content);

const ofArm = (arm) => (data.arms.length > 1 ? { model: arm.model, variant: arm.variant } : {});

/** A table with a column for the model, which is left out where the run has only one. */
function armTable(labels, head, rows) {
  if (data.arms.length > 1) return table(labels, head, rows);
  const withoutArm = (cells) => cells.toSpliced(head.indexOf("model"), 1);
  return table(labels - 1, withoutArm(head), rows.map(withoutArm));
}

const countLink = (filters, n) => (n > 0 ? trialsLink(filters, number(n)) : "0");

const scoreIn = (arm, name) => arm.tools?.find((each) => each.tool === name);

function scoreRow(arm, name) {
  const score = scoreIn(arm, name);
  const wanted = { ...ofArm(arm), wanted: name };
  const called = { ...ofArm(arm), called: name };
  const rateLink = (filters, rate) => (rate === null ? percent(rate) : trialsLink(filters, percent(rate)));
  const counts = [countLink(wanted, score.expected), countLink(called, score.called)];
  return [arm.name, ...counts, rateLink(called, score.precision), rateLink(wanted, score.recall)];
}

function scoresCard(name) {
  const rows = data.arms.filter((arm) => scoreIn(arm, name)).map((arm) => scoreRow(arm, name));
  if (rows.length === 0) return card("How it fared", element("p.faint", "No judged trial wanted or called it."));
  return card(
    "How it fared",
    armTable(1, ["model", "wanted", "called", "precision", "recall"], rows),
    element("p.aside", "Precision is the share of its calls that were wanted; recall, of wanted calls that were made."),
  );
}

function argumentsCard(name) {
  const rows = data.arms.flatMap((arm) =>
    (scoreIn(arm, name)?.wrong_arguments ?? []).map(({ name: path, count }) => [
      path,
      arm.name,
      countLink({ ...ofArm(arm), at: name, path }, count),
    ]),
  );
  return rows.length > 0 && card("Wrong arguments", armTable(2, ["argument", "model", "trials"], rows));
}

/** own is the side of a confusion on which the tool stands, and other the side that is listed. */
function confusionCard(title, name, own, other) {
  const rows = data.arms.flatMap((arm) =>
    (arm.confusions ?? [])
      .filter((pair) => pair[own] === name)
      .map((pair) => [
        definitionsByName.has(pair[other]) ? toolLink(pair[other]) : pair[other],
        arm.name,
        countLink({ ...ofArm(arm), want: pair.want, got: pair.got }, pair.count),
      ]),
  );
  const head = [other === "got" ? "got" : "wanted", "model", "times"];
  return card(title, rows.length > 0 ? armTable(2, head, rows) : element("p.faint", "None."));
}

function missedCard(name) {
  const rows = data.arms.flatMap((arm) =>
    (arm.missed ?? [])
      .filter((missed) => missed.tool === name)
      .map((missed) => [
        arm.name,
        countLink({ ...ofArm(arm), fault: "not_retrieved", at: name }, missed.trials),
        missed.best_rank ?? "–",
        missed.worst_rank ?? "–",
      ]),
  );
  return (
    rows.length > 0 && card("Missed by the search", armTable(1, ["model", "trials", "best rank", "worst rank"], rows))
  );
}

export function toolPage(name) {
  const definitions = (definitionsByName.get(name) ?? []).map((each) => definitionView(each, { open: true }));
  const absent = element("p.faint", "No trial was offered a tool of this name.");
  const links = [
    trialsLink({ tool: name, status: "fail" }, "Its failing trials"),
    trialsLink({ tool: name }, "All its trials"),
  ];
  const figures = [
    scoresCard(name),
    argumentsCard(name),
    confusionCard("Who takes its calls", name, "want", "got"),
    confusionCard("Whose calls it takes", name, "got", "want"),
    missedCard(name),
  ];
  return [
    element("header.card", heading(name), element("p.tally", links)),
    element(
      "div.pair",
      card(definitions.length > 1 ? "Definitions" : "Definition", definitions.length > 0 ? definitions : absent),
      element("div.stack.top", figures),
    ),
  ];
}

/** Every tool that was offered or named, those in the most failing trials first. */
function toolRows() {
  const rows = new Map([...definitionsByName.keys()].map((name) => [name, { name, trials: 0, failing: 0 }]));
  const trialsByGist = new Uint32Array(data.gists.length);
  for (const trial of trials) {
    if (!data.columns[trial.column].baseline) trialsByGist[trial.gist]++;
  }
  for (const [gist, count] of trialsByGist.entries()) {
    if (count === 0) continue;
    const { wanted, called, status } = data.gists[gist];
    for (const name of new Set([...wanted, ...called].map((tool) => tool.name))) {
      if (!rows.has(name)) rows.set(name, { name, trials: 0, failing: 0 });
      rows.get(name).trials += count;
      if (status === "fail") rows.get(name).failing += count;
    }
  }
  return [...rows.values()].sort((a, b) => b.failing - a.failing || b.trials - a.trials);
}

function toolRow({ name, trials: total, failing }) {
  const definitions = definitionsByName.get(name) ?? [];
  const places = definitions.map((each) =>
    element("div", each.place ?? (each.variant ? `in the variant ${each.variant}` : "not recorded")),
  );
  const findings = definitions.flatMap((each) => each.findings ?? []).length;
  const figures = [
    countLink({ tool: name, status: "fail" }, failing),
    countLink({ tool: name }, total),
    definitions.map((each) => element("div", number(each.tokens))),
    number(findings),
  ];
  const words = element("td.tool", toolLink(name), element("div.faint", places.length > 0 ? places : "never offered"));
  return element(
    "tr",
    words,
    figures.map((figure) => element("td.figure", figure)),
  );
}

export function toolIndex(query, onTyping) {
  const all = toolRows();
  const results = element("div");
  const find = Object.assign(element("input"), { type: "search", id: "find-tool", value: query, autocomplete: "off" });
  find.placeholder = "part of a name";
  const draw = () => {
    const rows = all.filter((row) => row.name.toLowerCase().includes(find.value.trim().toLowerCase()));
    const list = table(1, ["tool", "failing trials", "trials", "tokens", "lint findings"], []);
    const more = paged(list.querySelector("tbody"), rows, toolRow);
    fill(results, element("p.aside", counted(rows.length, "tool")), list, more);
  };
  find.addEventListener("input", () => {
    onTyping(find.value);
    draw();
  });
  draw();
  return element("section.card", heading("Tools"), element("label.find", "Find", find), results);
}
