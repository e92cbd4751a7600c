/** The tournaments that the player has organised or entered. */

import { card, h } from "../core/dom.js";
import { patch } from "../core/patch.js";
import { urlOf } from "../core/router.js";
import { on, session } from "../core/session.js";
import { briefMoment } from "../core/words.js";
import { isOver } from "./following.js";
import { ordinal } from "./words.js";

/** @import { OwnTournament } from "./protocol.js" */

/**
 * Lists the tournaments in the profile, which the record card on the same screen fetches.
 * @param {AbortSignal} signal
 * @param {number} length Past this many, only unfinished tournaments are listed.
 */
export function createOwnList(signal, length = Infinity) {
  const list = h("ul", { class: "own-tournaments", "aria-label": "Your tournaments" });

  function show() {
    const all = session.profile?.tournaments ?? [];
    const shown = all.filter((each, index) => index < length || !isOver(each));
    patch(list, ...shown.map(row));
  }

  on("profile", show, signal);
  on("tournament", show, signal);
  show();
  return list;
}

/** @param {AbortSignal} signal */
export function createOwnTournaments(signal) {
  const empty = h("p", { class: "empty" }, "Those that you organise or enter are kept here.");
  return card("Your tournaments", "stack", h("div", {}, createOwnList(signal), empty));
}

/** @param {OwnTournament} listed */
function row(listed) {
  const { id, title, status, rank, changedAt } = listed;
  // The one that is being followed may have moved on since the profile was sent.
  const { phase, round } = session.tournament?.id === id ? session.tournament : listed;
  const states = {
    open: "not started",
    running: `round ${round || 1}`,
    finished: rank ? `you came ${ordinal(rank)}` : "finished",
    cancelled: "cancelled",
  };
  const facts = [states[phase], status !== "in" && status, briefMoment(changedAt)];
  return h(
    "li",
    {},
    h("a", { href: urlOf(`tournament/${id}`), "data-key": id }, h("bdi", {}, title)),
    h("small", {}, ["", ...facts.filter(Boolean)].join(" · ")),
  );
}
