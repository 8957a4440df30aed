// A tool's definition as its author needs it: where it is written, what it says, and what lint thinks of it.

import { toolLink } from "./address.js";
import { definitionsByName, textAt } from "./data.js";
import { counted, element } from "./dom.js";

function parsedDefinition(definition) {
  try {
    return JSON.parse(textAt(definition.text)) ?? {};
  } catch {
    return {}; // its middle was left out
  }
}

function typeWords(schema, required) {
  // A browser rounds large numbers, so those are left to the JSON.
  const exact = (value) => typeof value !== "number" || Math.abs(value) <= Number.MAX_SAFE_INTEGER;
  const listable = Array.isArray(schema.enum) && schema.enum.every(exact);
  const choices = listable && schema.enum.map((value) => JSON.stringify(value)).join(" | ");
  const types = [schema.type].flat().filter((type) => typeof type === "string");
  return [choices || types.join(" | "), required && "required"].filter(Boolean).join(", ");
}

const textOnly = (value) => (typeof value === "string" ? value : "");

function parameterList(parameters, wrongPaths) {
  const required = Array.isArray(parameters?.required) ? parameters.required : [];
  const wrongNames = wrongPaths.map((path) => path.split("/")[1]?.replaceAll("~1", "/").replaceAll("~0", "~"));
  const items = Object.entries(parameters?.properties ?? {}).map(([name, schema]) =>
    element(
      "li",
      element(wrongNames.includes(name) ? "mark" : "b", name),
      " ",
      element("span.faint", typeWords(schema ?? {}, required.includes(name))),
      element("div", textOnly(schema?.description)),
    ),
  );
  return items.length > 0 && element("ul.parameters", items);
}

function findingList(findings) {
  const item = (finding) =>
    element(
      "li",
      element(`span.severity.${finding.severity}`, finding.severity),
      " ",
      element("b", finding.rule),
      finding.path && [" ", element("code", finding.path)],
      element("div", textAt(finding.message), finding.fix > 0 && `; ${textAt(finding.fix)}`),
    );
  return element("ul.findings", findings.map(item));
}

export function placeLine(place) {
  return element("div.place", place ? element("code", place) : element("span.faint", "place not recorded"));
}

/** options.open shows the JSON and the findings at once, and options.wrongPaths marks parameters. */
export function definitionView(definition, options) {
  const { description, parameters } = parsedDefinition(definition);
  const findings = definition.findings ?? [];
  const folded = (title, content) =>
    Object.assign(element("details", element("summary", title), content), { open: Boolean(options.open) });
  const name = options.open || !definitionsByName.has(definition.name) ? definition.name : toolLink(definition.name);
  const facts = [
    definition.variant && `variant ${definition.variant}`,
    definition.server && !definition.place?.startsWith("the server") && `server ${definition.server}`,
    counted(definition.tokens, "token"),
  ];
  return element(
    "article.definition",
    element("h3", name, " ", element("span.faint", facts.filter(Boolean).join(" · "))),
    placeLine(definition.place),
    element("p.description", textOnly(description) || element("span.faint", "No description.")),
    parameterList(parameters, options.wrongPaths ?? []),
    findings.length > 0 && folded(counted(findings.length, "lint finding"), findingList(findings)),
    findings.length === 0 && options.open && element("p.aside", "No lint findings."),
    folded("JSON", element("pre", textAt(definition.text))),
  );
}
