/** A connection follows one tournament: the one on the screen, or else the player's own. */

import { navigate } from "../core/router.js";
import { on, request, session } from "../core/session.js";

/** @import { Tournament } from "./protocol.js" */

let onScreen = "";
let lastScreen = "tournament";

// Asks by id, so as to hear of a tournament that ended while there was no connection.
on("online", () => onScreen || followOwn(ownTournament()?.id));

/**
 * Notes which tournament is on the screen, and follows the player's own again when that closes.
 * @param {string} id
 * @param {"tournament" | "projector"} way
 * @param {AbortSignal} signal
 */
export function keepFollowing(id, way, signal) {
  onScreen = id;
  lastScreen = way;
  signal.addEventListener("abort", () => {
    onScreen = "";
    const own = ownTournament();
    if (!own || !isIn(own)) followOwn();
  });
}

/** @param {string} id With "", the player's own. */
export function follow(id) {
  return request({ tournament: { id, watch: {} } });
}

/** @param {string} id */
export function isOnScreen(id) {
  return id === onScreen;
}

/**
 * Goes from a game to the standings. A projector that went to watch the game returns to its own
 * view.
 * @param {import("../core/protocol.js").Room} room
 */
export function backToStandings({ fixture, you }) {
  const way = you === undefined ? lastScreen : "tournament";
  navigate(`${way}/${fixture?.tournament}`, { replace: true });
}

/** The unfinished tournament that the player is in or organises, if any. */
export function ownTournament() {
  const { tournament } = session;
  return tournament && !isOver(tournament) && (tournament.yours || isIn(tournament))
    ? tournament
    : null;
}

/** @param {Pick<Tournament, "phase">} tournament */
export function isOver({ phase }) {
  return phase === "finished" || phase === "cancelled";
}

/** @param {Tournament} tournament */
export function isIn(tournament) {
  return entrant(tournament, tournament.you)?.status === "in";
}

/**
 * @param {Tournament} tournament
 * @param {number | undefined} number
 */
export function entrant({ standings }, number) {
  return standings.find((each) => each.number === number);
}

/** @param {Tournament} tournament */
export function ownGame({ games, you }) {
  return games.find(({ players }) => you !== undefined && players.includes(you));
}

async function followOwn(id = "") {
  if (session.tournament && !id) request({ tournament: { watch: { off: true } } });
  const { error } = await follow(id);
  if (error?.code === "not_found" && !onScreen) session.tournament = null;
}
