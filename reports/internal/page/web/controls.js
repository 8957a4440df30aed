// The form of filters. It only ever changes the address, and is set from it.

import { addressOf, changed, place } from "./address.js";
import { data, distinct, listed } from "./data.js";
import { anchor, byId, element, fill } from "./dom.js";
import { filters } from "./filter.js";

// A longer menu is of no use, and Find reaches the rest.
const mostChoices = 500;

const menus = new Map();

function comparisonsOf(column) {
  const kinds = (column.against ?? []).map((other) => (data.columns[other].baseline ? "baseline" : "run"));
  return column.smallest === undefined ? kinds : [...kinds, "smallest"];
}

function choices() {
  const own = data.columns.filter((column) => !column.baseline);
  const comparisons = own.flatMap(comparisonsOf);
  const repeats = [...new Set(listed.map((trial) => trial.repeat + 1))].sort((a, b) => a - b);
  const ifSeveral = (names) => (new Set(names).size > 1 ? names : []);
  const tools = data.gists.flatMap((gist) => [...gist.wanted, ...gist.called]);
  const cases = distinct(listed, (trial) => trial.case, data.cases.length);
  return {
    status: ["fail", "error", "flaky", "pass"],
    fault: data.gists.flatMap((gist) => gist.faults.map((fault) => fault.kind)).sort(),
    tool: tools.map((tool) => tool.name).sort(),
    case: cases.map((index) => data.cases[index].name).sort(new Intl.Collator("en", { numeric: true }).compare),
    tag: data.cases.flatMap((each) => each.tags ?? []).sort(),
    model: ifSeveral(own.map((column) => column.model)),
    variant: ifSeveral(own.map((column) => column.variant)),
    count: data.sweep ? own.map((column) => column.count) : [],
    repeat: ifSeveral(repeats.map(String)),
    change: comparisons.length > 0 ? ["broke", "healed", "flipped"] : [],
    against: ifSeveral(comparisons),
  };
}

// The menus show these in the place of the address's values.
const againstWords = { baseline: "the baseline", run: "base, or the first model", smallest: "the smallest count" };

const wordsFor = (name, value) =>
  name === "against" && Object.hasOwn(againstWords, value) ? againstWords[value] : value;

function addMenu(name, values) {
  const unique = [...new Set(values)];
  const options = unique.slice(0, mostChoices).map((value) => new Option(wordsFor(name, value), value));
  if (unique.length > mostChoices) {
    options.push(Object.assign(new Option("… use Find for the others"), { disabled: true }));
  }
  const menu = Object.assign(element("select", new Option("any", ""), options), { id: `filter-${name}` });
  menu.addEventListener("change", () => location.assign(changed({ [name]: menu.value })));
  menus.set(name, menu);
  byId("filters").append(element("label", filters[name].label, menu));
}

/** Builds the form. onTyping is called when Find has changed the address. */
export function buildControls(onTyping) {
  for (const [name, values] of Object.entries(choices())) {
    if (values.length > 0) addMenu(name, values);
  }
  const find = byId("find");
  // One search is one step of the history, however many keys it takes.
  let typedAddress = null;
  find.addEventListener("input", () => {
    const address = changed({ q: find.value });
    if (location.hash === typedAddress) history.replaceState(null, "", address);
    else history.pushState(null, "", address);
    typedAddress = location.hash;
    onTyping();
  });
  find.addEventListener("change", () => {
    typedAddress = null;
  });
  byId("filters").addEventListener("submit", (event) => event.preventDefault());
}

function chip(name, value) {
  const words = filters[name].words?.(value) ?? wordsFor(name, value);
  const link = anchor(changed({ [name]: undefined }), `${filters[name].label} `, element("b", words), " ×");
  link.ariaLabel = `Remove the filter: ${filters[name].label} ${words}`;
  return link;
}

export function showControls() {
  const values = place();
  const query = values.q ?? "";
  if (byId("find").value !== query) byId("find").value = query;
  for (const [name, menu] of menus) {
    const value = values[name] ?? "";
    if (![...menu.options].some((option) => option.value === value)) menu.append(new Option(value, value));
    menu.value = value;
    menu.classList.toggle("set", value !== "");
  }
  const given = Object.keys(filters).filter((name) => values[name]);
  const chips = given.filter((name) => !menus.has(name)).map((name) => chip(name, values[name]));
  const clear = Object.assign(anchor(addressOf({ view: values.view }), "Clear all"), { className: "clear" });
  fill(byId("chips"), chips, (given.length > 0 || query !== "") && clear);
}
