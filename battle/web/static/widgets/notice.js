import { h } from "../core/dom.js";
import { urlOf } from "../core/router.js";
import { seascape } from "./seascape.js";

/**
 * A screen that has one thing to say.
 * @param {string} title
 * @param {import("../core/dom.js").Child[]} content
 */
export function notice(title, ...content) {
  return h(
    "section",
    { class: "card notice stack" },
    seascape("vignette"),
    h("h1", {}, title),
    ...content,
  );
}

/**
 * @param {string} title
 * @param {string} reason
 * @param {import("../core/dom.js").Child[]} ways Further ways out.
 */
export function deadEnd(title, reason, ...ways) {
  return notice(title, h("p", {}, reason), h("div", { class: "actions" }, lobbyLink(), ...ways));
}

export function lobbyLink() {
  return h("a", { class: "button", href: urlOf("") }, "Back to the lobby");
}
