import { fill, h } from "../core/dom.js";

const SHOWN_MS = 6000;

export const toasts = h("div", { class: "toasts", role: "alert" });

/**
 * Shows a refusal or a short notice, in place of the one before. A tap closes it.
 * @param {string} text
 * @param {"" | "aside"} variant An aside is one line, and is no refusal.
 */
export function toast(text, variant = "") {
  const note = h("p", { class: `toast ${variant}` }, text);
  note.addEventListener("click", () => note.remove());
  fill(toasts, note);
  setTimeout(() => note.remove(), SHOWN_MS);
}

/** Removes any refusal that is showing. Call it once the refusal's reason may no longer hold. */
export function withdrawRefusal() {
  toasts.querySelector(":not(.aside)")?.remove();
}
