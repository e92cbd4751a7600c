import { art, button, card, h } from "../core/dom.js";
import { navigate } from "../core/router.js";
import { createOwnList } from "./own-list.js";

// The card lists this many of the player's tournaments, and the profile has the rest.
const LISTED = 3;

/**
 * The home screen's card: the way to a new tournament, and back to one's own.
 * @param {import("../screens/home.js").AsNamed} asNamed
 * @param {AbortSignal} signal
 */
export function createTournamentCard(asNamed, signal) {
  const organise = asNamed(() => navigate("tournament/new"));
  return card(
    "Tournaments",
    "shortcut",
    h("p", {}, "For a club, a class, or their bots."),
    button([art("icon-cup"), "Organise"], organise),
    createOwnList(signal, LISTED),
  );
}
