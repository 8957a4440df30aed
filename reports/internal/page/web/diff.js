// The lines that differ between two texts.

import { element } from "./dom.js";

const contextLines = 2;

// Past this many comparisons, the differing middles are shown whole.
const mostComparisons = 4_000_000;

/** For each pair of starts, the length of the longest run of lines that both lists have in order. */
function commonLengths(before, after) {
  const lengths = Array.from({ length: before.length + 1 }, () => new Uint32Array(after.length + 1));
  for (let i = before.length - 1; i >= 0; i--) {
    for (let j = after.length - 1; j >= 0; j--) {
      lengths[i][j] =
        before[i] === after[j] ? lengths[i + 1][j + 1] + 1 : Math.max(lengths[i + 1][j], lengths[i][j + 1]);
    }
  }
  return lengths;
}

function editsOf(before, after) {
  if (before.length * after.length > mostComparisons) {
    return [...before.map((line) => ["-", line]), ...after.map((line) => ["+", line])];
  }
  const lengths = commonLengths(before, after);
  const edits = [];
  let i = 0;
  let j = 0;
  while (i < before.length || j < after.length) {
    if (before[i] === after[j]) {
      edits.push([" ", before[i]]);
      i++;
      j++;
    } else if (j === after.length || (i < before.length && lengths[i + 1][j] >= lengths[i][j + 1])) {
      edits.push(["-", before[i]]);
      i++;
    } else {
      edits.push(["+", after[j]]);
      j++;
    }
  }
  return edits;
}

export function diffView(before, after) {
  const linesOf = (text) => (text === "" ? [] : text.split("\n"));
  const edits = editsOf(linesOf(before), linesOf(after));
  const isNear = (at) =>
    edits.slice(Math.max(at - contextLines, 0), at + contextLines + 1).some(([sign]) => sign !== " ");
  const kinds = { "+": "span.added", "-": "span.removed", " ": "span" };
  const lines = edits.map(([sign, line], at) => {
    if (isNear(at)) return element(kinds[sign], `${sign} ${line}`);
    return at > 0 && isNear(at - 1) && element("span", "  …");
  });
  return element("pre.diff", lines);
}
