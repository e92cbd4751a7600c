import { fill, h } from "../core/dom.js";

const SHOWN_MS = 6000;

export const toasts = h("div", { class: "toasts", role: "alert" });

/**
 * Shows a refusal or a short notice, in place of the one before.
 * @param {string} text
 */
export function toast(text) {
  const note = h("p", { class: "toast" }, text);
  fill(toasts, note);
  setTimeout(() => note.remove(), SHOWN_MS);
}
