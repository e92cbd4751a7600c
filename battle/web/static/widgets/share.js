import { announce } from "../core/announce.js";
import { art, button, field, h, setText } from "../core/dom.js";
import { toast } from "./toast.js";

const CONFIRMED_MS = 2000;

/**
 * A link with a button that copies it.
 * @param {string} label
 * @param {string} url
 */
export function shareLink(label, url) {
  /** @type {HTMLInputElement} */
  const input = h("input", { readonly: true, value: url, focus: () => input.select() });
  const caption = h("span", {}, "Copy link");
  const copier = button([art("icon-link"), caption], copy, "gold");

  async function copy() {
    try {
      await navigator.clipboard.writeText(url);
    } catch {
      // Over plain HTTP there is no clipboard API, but the older command works.
      input.focus();
      if (!document.execCommand("copy")) return toast("The link is selected: copy it from there.");
      copier.focus();
    }
    setText(caption, "Copied");
    announce("Link copied.");
    setTimeout(() => setText(caption, "Copy link"), CONFIRMED_MS);
  }

  return h("div", { class: "inline share" }, field(label, input), copier);
}
