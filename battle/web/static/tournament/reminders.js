/** Takes the player to each of their games, and tells them of their tournament on any screen. */

import { holdPresses } from "../core/presses.js";
import { currentPath, navigate } from "../core/router.js";
import { on, ownRoom, unfinishedRoom } from "../core/session.js";
import { postBulletin } from "../widgets/bulletin.js";
import { isIn, isOnScreen, isOver, ownGame, ownTournament } from "./following.js";
import { opponent, ownSituation } from "./words.js";

/**
 * @import { Room } from "../core/protocol.js"
 * @import { Tournament } from "./protocol.js"
 */

export function startTournamentReminders() {
  let lastGame = "";
  /** @type {Room | null} */
  let lastRoom = null;
  /** @type {Tournament | undefined} */
  let lastHeard;
  let takeDown = () => {};

  // This happens only once for each game, so that its player can look at the standings in the
  // middle of it.
  function takeToGame() {
    const [before, room] = [lastRoom, ownRoom()];
    lastRoom = room;
    if (room?.code === lastGame && room.phase === "FINISHED") takeDown();
    if (!room?.fixture || room.phase === "FINISHED" || room.code === lastGame) return;
    lastGame = room.code;
    const { tournament, title, round } = room.fixture;
    const path = currentPath();
    if (path.startsWith("projector/")) return;
    const calledOff =
      before?.match?.result?.reason === "abandoned" && before.seats.some(({ bot }) => bot);
    const expected = isOnScreen(tournament) || /^(room|watch)\//.test(path);
    holdPresses();
    navigate(`room/${room.code}`, { replace: expected });
    const loss = calledOff ? ", so your match with the bot is called off" : "";
    if (loss || !expected) takeDown = postBulletin(`Round ${round} of ${title} has begun${loss}.`);
  }

  /** @param {Tournament} tournament */
  function tellOfEnd(tournament) {
    const wasIn = lastHeard?.id === tournament.id && isIn(lastHeard) && !isOver(lastHeard);
    lastHeard = tournament;
    if (!wasIn || !(isOver(tournament) || tournament.removed) || isOnScreen(tournament.id)) return;
    // From the last game's result, the way leads to the final standings anyway.
    if (tournament.phase === "finished" && isInGame()) return;
    postBulletin(`${tournament.title}: ${ownSituation(tournament)}`);
  }

  on("room", takeToGame);
  on("left", (reason) => {
    if (reason !== "summoned") lastRoom = null;
  });
  on("tournament", tellOfEnd);
}

/** The ribbon's text and link, while the player is in a tournament and looks at another screen. */
export function tournamentReminder() {
  const tournament = ownTournament();
  if (!tournament || !isIn(tournament) || isOnScreen(tournament.id) || isInGame()) return null;
  const { id, title, phase, round } = tournament;
  const [game, room] = [nextGame(), unfinishedRoom()];
  const path = `tournament/${id}`;
  if (phase === "open") return { path, text: `You are in ${title}, which has yet to start.` };
  if (tournament.waitsFor) return { path, text: `${title}: ${ownSituation(tournament)}` };
  if (ownGame(tournament)?.reason === "bye")
    return { path, text: `You have a bye in round ${round} of ${title}.` };
  if (!game) return { path, text: `Round ${round || 1} of ${title} is under way.` };
  const busy = room?.phase === "PLAYING" && !room.seats.some(({ bot }) => bot);
  const text = `You play ${opponent(tournament, game).name} in round ${round}`;
  return { path, text: `${text}${busy ? ": end this match soon, or lose that one" : ""}.` };
}

/** The text for the tab's title, between a round's pairing and its start. */
export function tournamentAttention() {
  const game = nextGame();
  return game ? `You play next, in round ${game.round}` : "";
}

function nextGame() {
  const tournament = ownTournament();
  const game = tournament && ownGame(tournament);
  if (!game || tournament.waitsFor || game.room || game.reason) return null;
  // The room can arrive before the standings tell of it.
  const fixture = ownRoom()?.fixture;
  return fixture?.tournament === tournament.id && fixture.round === game.round ? null : game;
}

function isInGame() {
  const room = ownRoom();
  return Boolean(room?.fixture) && currentPath() === `room/${room?.code}`;
}
