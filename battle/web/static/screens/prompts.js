/** What a visitor may be asked, or told, outside a game. */

import { field, fill, form, h } from "../core/dom.js";
import { urlOf } from "../core/router.js";
import { request, session } from "../core/session.js";
import { createNameField } from "../widgets/name-field.js";
import { deadEnd, lobbyLink, notice } from "../widgets/notice.js";

/**
 * @param {HTMLElement} page
 * @param {HTMLElement} content
 */
export function present(page, content) {
  fill(page, content);
  (content.querySelector("input") ?? content.querySelector("a"))?.focus();
}

/**
 * Asks for a name, from somebody who has come by a link and has not seen the home screen.
 * @param {string} place
 * @param {AbortSignal} signal
 * @param {() => unknown} onNamed
 */
export function nameQuestion(place, signal, onNamed) {
  const name = createNameField(signal);
  const accept = async () => (await name.confirm()) && onNamed();
  return question("You are invited", `Choose a name to join ${place}.`, name.element, accept);
}

/**
 * @param {string} code
 * @param {(password: string) => unknown} onAnswer
 */
export function passwordQuestion(code, onAnswer) {
  const input = h("input", { type: "password", autocomplete: "off", required: true });
  function answer() {
    input.select();
    onAnswer(input.value);
  }
  const text = `Room ${code} needs its password.`;
  return question("A private room", text, field("Password", input), answer);
}

/**
 * Says why a room cannot be entered. Somebody who played there gets their result instead.
 * @param {string} code
 * @param {string} title
 * @param {string} reason
 * @param {import("../core/dom.js").Child[]} ways
 */
export async function noEntry(code, title, reason, ...ways) {
  await request({ getProfile: {} });
  const played = session.profile?.matches.find(({ room }) => room === code);
  if (!played) return deadEnd(title, reason, ...ways);
  return deadEnd("Your match is over", recap(played), reviewLink(played.id));
}

/** @param {string} id The match's id. */
export function reviewLink(id) {
  return h("a", { class: "button primary", href: urlOf(`review/${id}`) }, "Review");
}

/** @param {import("../core/protocol.js").PastMatch} match */
function recap({ names, you, result: { winner, reason, counted, rating } }) {
  const match = `Your last match here, against ${names[1 - you]},`;
  if (reason === "abandoned") return `${match} had no result.`;
  if (rating?.unrated === "aborted") return `${match} was aborted.`;
  const outcome = winner === undefined ? "a draw" : winner === you ? "a victory" : "a defeat";
  return `${match} was ${outcome}${counted ? "" : ", too short to count"}.`;
}

/**
 * @param {string} title
 * @param {string} text
 * @param {HTMLElement} input
 * @param {() => unknown} onAnswer
 */
function question(title, text, input, onAnswer) {
  const actions = h(
    "div",
    { class: "actions" },
    lobbyLink(),
    h("button", { class: "button primary" }, "Join"),
  );
  return notice(title, h("p", {}, text), form("stack", onAnswer, input, actions));
}
