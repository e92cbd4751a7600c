/** News that must not be missed. It stays until it is dismissed or no longer true. */

import { button, fill, h } from "../core/dom.js";
import { holdPresses } from "../core/presses.js";

export const bulletins = h("div", { role: "status", "aria-label": "News" });

/**
 * The bulletins that are up. Only the latest is shown, until it is dismissed.
 * @type {HTMLElement[]}
 */
let posted = [];

/**
 * @param {string} text
 * @param {string} [from] Whose words they are, if not the game's. These may be long, and scroll.
 * @returns {() => void} Takes it down.
 */
export function postBulletin(text, from) {
  const words = from
    ? h("span", { class: "quoted", tabindex: 0 }, `${from}: `, h("bdi", {}, text))
    : h("span", {}, text);
  const note = h("p", { class: "ribbon" }, words, button("Dismiss", takeDown, "small"));

  function takeDown() {
    posted = posted.filter((other) => other !== note);
    if (!note.isConnected) return;
    fill(bulletins, posted.at(-1));
    holdPresses();
  }

  posted = [...posted.filter((other) => other.textContent !== note.textContent), note];
  fill(bulletins, note);
  holdPresses();
  return takeDown;
}

/**
 * Gives a function to call with what is true now, or with "". Each text is posted once.
 * @param {AbortSignal} signal Takes the warning down when it is aborted.
 */
export function createWarning(signal) {
  let current = "";
  /** @type {(() => void) | undefined} */
  let takeDown;
  signal.addEventListener("abort", () => takeDown?.());

  return (text = "") => {
    if (text === current) return;
    current = text;
    takeDown?.();
    if (text) takeDown = postBulletin(text);
  };
}
