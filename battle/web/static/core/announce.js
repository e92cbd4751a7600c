import { h } from "./dom.js";

// A line stays in the page for long enough that a screen reader reaches it, even in a queue of
// several.
const KEPT_MS = 15_000;

export const announcer = h("div", { id: "announcer", class: "unseen", "aria-live": "polite" });

/**
 * Has a screen reader say this, after whatever it is saying.
 * @param {string} text
 */
export function announce(text) {
  const line = h("p", {}, text);
  announcer.append(line);
  setTimeout(() => line.remove(), KEPT_MS);
}
