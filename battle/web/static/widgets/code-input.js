import { h } from "../core/dom.js";

/** A text field for the code of a room, a tournament or a device. */
export function codeInput({ required = false } = {}) {
  return h("input", {
    class: "code",
    autocomplete: "off",
    autocapitalize: "characters",
    spellcheck: "false",
    required,
  });
}
