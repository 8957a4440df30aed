// All that the page shows follows from the address's fragment, so a view can be shared and Back works.

import { anchor } from "./dom.js";

/** The fragment's names and values. */
export const place = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

export function addressOf(values) {
  const given = Object.entries(values).filter(([, value]) => value !== undefined && value !== "");
  return `#${new URLSearchParams(given)}`;
}

/** The present address with some values changed. An undefined one is removed. */
export const changed = (values) => addressOf({ ...place(), ...values });

export const trialsLink = (filters, ...children) => anchor(addressOf({ view: "trials", ...filters }), ...children);

export const toolLink = (name) => anchor(addressOf({ view: "tool", name }), name);
