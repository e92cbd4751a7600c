import { fill, h } from "../core/dom.js";

// This many lines are kept, and the style sheet shows as many of them as fit.
const LINES = 8;

/** The end of a log, for where the log itself is out of sight. */
export function createTicker() {
  const element = h("ul", { class: "ticker", "aria-hidden": "true" });
  return {
    element,

    /**
     * @template Entry
     * @param {Entry[]} entries
     * @param {(entry: Entry) => HTMLLIElement} lineOf
     * @param {boolean} replace
     */
    add(entries, lineOf, replace) {
      const kept = replace ? [] : element.children;
      fill(element, ...[...kept, ...entries.slice(-LINES).map(lineOf)].slice(-LINES));
    },
  };
}
