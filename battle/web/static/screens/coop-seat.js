/**
 * The player's place in the co-op crew. Somebody who has fired keeps it while they look at other
 * screens, so that the win is theirs too, and is told there how the game ended.
 */

import { on, request, session } from "../core/session.js";
import { recall, remember } from "../core/storage.js";
import { counted } from "../core/words.js";
import { postBulletin } from "../widgets/bulletin.js";

/** @import { Coop } from "../core/protocol.js" */

// The storage key for the number of the game in play, to ask after a drop how it ended.
const LAST_GAME = "coop-game";

/** @type {Coop | undefined} */
let game;
let ownName = "";
let hasFired = false;
let onScreen = false;

on("coop", receive);
on("online", () => hasFired && !onScreen && joinCrew());

export function joinCrew() {
  return request({ joinCoop: { lastGame: Number(recall(LAST_GAME)) } });
}

/** @param {AbortSignal} signal Aborted when the player leaves the co-op screen. */
export function attendCoop(signal) {
  onScreen = true;
  signal.addEventListener("abort", () => {
    onScreen = false;
    if (!hasFired && !session.dismissal) leaveCrew();
  });
}

function leaveCrew() {
  game = undefined;
  remember(LAST_GAME, "");
  request({ joinCoop: { off: true } });
}

/** @param {Coop} next */
function receive(next) {
  // News may still be on its way after the player has left.
  if (!onScreen && !hasFired) return;
  const { win, previous } = next;
  const before = game?.game === next.game ? game : undefined;
  ownName = next.you || ownName;
  hasFired = !win && ((before && hasFired) || next.log.some(({ name }) => name === ownName));
  game = next;
  remember(LAST_GAME, win ? "" : String(next.game));

  if (previous) postBulletin(missedEnding(previous));
  const lost = before && next.snapshot ? closedAgain(before.board, next.board) : 0;
  if (lost)
    postBulletin(`The server stopped, and lost ${counted(lost, "shot")} of the co-op game.`);
  if (onScreen || hasFired) return;
  if (win) postBulletin(`Your co-op crew has won. You got ${counted(win.points, "point")}.`);
  leaveCrew();
}

/**
 * How many squares were open, and are not any more.
 * @param {string} before
 * @param {string} after
 */
function closedAgain(before, after) {
  return [...before].filter((mark, index) => mark !== "." && after[index] === ".").length;
}

/**
 * What became of a game whose end the player did not see.
 * @param {NonNullable<Coop["previous"]>} previous
 */
function missedEnding({ win, counted: shared, cancelled }) {
  if (cancelled) return "The operator ended your last co-op game, with no winner.";
  if (!win) return "Your last game is over, and the server no longer knows how it ended.";
  const share = shared ? `You got ${counted(win.points, "point")}.` : "It did not count for you.";
  return `Your co-op crew won while you were away. ${share}`;
}
