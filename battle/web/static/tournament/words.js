/** Where a tournament stands, and its reader in it, in plain sentences. */

import { capitalised, counted, listed, shortTime } from "../core/words.js";
import { entrant, isIn, ownGame } from "./following.js";

/** @import { Tournament, TournamentGame } from "./protocol.js" */

/** @type {Record<string, string>} */
export const SYSTEMS = { "round-robin": "Round robin", swiss: "Swiss" };

/**
 * Why a game was lost without being played.
 * @type {Record<string, string>}
 */
export const FORFEITS = {
  withdrawn: "left the tournament",
  absent: "did not turn up",
  busy: "stayed in another match",
};

/** @type {Record<string, string>} */
const SUFFIXES = { one: "st", two: "nd", few: "rd", other: "th" };
const ordinals = new Intl.PluralRules("en", { type: "ordinal" });
// More joint winners than this are given as a number, as are more absentees.
const MOST_NAMED = 3;

/** @param {number} rank */
export function ordinal(rank) {
  return `${rank}${SUFFIXES[ordinals.select(rank)]}`;
}

/**
 * Points with a fraction, such as "2½". A tie-break can come to a quarter.
 * @param {number} points
 */
export function score(points) {
  const fraction = ["", "¼", "½", "¾"][(points % 1) * 4];
  return `${Math.floor(points) || (fraction ? "" : 0)}${fraction}`;
}

/** @param {Tournament} tournament */
export function terms({ id, rules, system, turnSeconds, openTo }) {
  const company = { people: "", bots: "bots only", both: "people and bots" }[openTo];
  return [capitalised(rules), SYSTEMS[system], `${shortTime(turnSeconds)} a turn`, company, id]
    .filter(Boolean)
    .join(" · ");
}

/** @param {Tournament} tournament */
export function progress({ phase, round, rounds }) {
  if (phase === "running") return `Round ${round || 1} of ${rounds}`;
  return phase === "open" ? "Not started" : capitalised(phase);
}

/**
 * Where the tournament stands, for anybody, such as a hall in front of a projector.
 * @param {Tournament} tournament
 */
export function situation(tournament) {
  const { phase, organiser, standings, games, round } = tournament;
  if (phase === "cancelled") return "This tournament was cancelled.";
  if (phase === "open") return `It begins when ${organiser} starts it.`;
  if (phase === "finished") {
    const winners = standings.filter(({ rank }) => rank === 1).map(({ name }) => name);
    if (!winners.length) return "It has finished with no winner.";
    if (winners.length === 1) return `${winners[0]} won.`;
    const who = winners.length > MOST_NAMED ? counted(winners.length, "player") : listed(winners);
    return `${who} share first place.`;
  }
  if (tournament.waitsFor === "players") return `Round ${round} waits for ${awaited(tournament)}.`;
  if (tournament.waitsFor) return `It is paused until ${organiser} resumes or finishes it.`;
  const undecided = games.filter(({ reason }) => !reason);
  if (!undecided.length) return round ? `Round ${round} is over.` : "Round 1 is being paired.";
  if (games.some(({ room, match }) => room || match))
    return `${counted(undecided.length, "game")} still to finish.`;
  return `Round ${round} is next.`;
}

/** @param {Tournament} tournament */
function awaited({ standings }) {
  const names = standings
    .filter(({ away, status }) => away || status === "withdrawn")
    .sort((one, other) => Number(other.away) - Number(one.away))
    .map(({ name }) => name);
  if (names.length <= MOST_NAMED) return listed(names);
  const named = names.slice(0, MOST_NAMED - 1);
  return listed([...named, `${names.length - named.length} others`]);
}

/**
 * Where the tournament stands for its reader: what has happened to them, and what will.
 * @param {Tournament} tournament
 */
export function ownSituation(tournament) {
  const { phase, yours, standings, organiser, round, rounds, breakLeftMs } = tournament;
  const own = entrant(tournament, tournament.you);
  const general = situation(tournament);
  if (phase === "cancelled") return general;
  if (tournament.removed) return `The organiser has removed you. ${general}`;
  if (phase === "finished") {
    if (!own?.rank) return general;
    if (own.rank > 1) return `${general} You came ${ordinal(own.rank)} of ${standings.length}.`;
    return standings[1]?.rank === 1 ? `${general} You are among them.` : "You won the tournament!";
  }
  if (phase === "open" && yours) return "Share the link, and start once everybody is in.";
  if (!own) return general;
  if (!isIn(tournament)) return `You have withdrawn. ${general}`;
  if (phase === "open") return `You are in. Your game opens by itself once ${organiser} starts.`;
  if (!round || tournament.waitsFor) return general;
  const game = ownGame(tournament);
  if (game && !game.reason) {
    const { name } = opponent(tournament, game);
    if (game.room) return `You are playing ${name}.`;
    return `You play ${name} ${breakLeftMs ? `in round ${round}` : "as soon as you are both free"}.`;
  }
  const next = round < rounds ? " Your next game opens by itself." : "";
  const yourRound = game ? outcome(tournament, game) : `You have no game in round ${round}.`;
  return `${yourRound}${breakLeftMs ? "" : ` ${general}`}${next}`;
}

/**
 * @param {Tournament} tournament
 * @param {TournamentGame} game
 */
export function opponent(tournament, { players }) {
  const number = players.find((each) => each !== tournament.you);
  return entrant(tournament, number) ?? { name: "your opponent" };
}

/**
 * @param {Tournament} tournament
 * @param {TournamentGame} game The reader's, once it is decided.
 */
function outcome(tournament, game) {
  const { reason, points, players } = game;
  if (reason === "bye")
    return `You have a bye in round ${game.round}${points[0] ? ", worth a point" : ""}.`;
  const { name } = opponent(tournament, game);
  const taken = points[players.indexOf(tournament.you ?? 0)];
  if (reason === "removed") return `${name} was removed, so you have no game in this round.`;
  if (!points.some(Boolean)) return `Your game with ${name} had no result, and nobody scores.`;
  if (reason in FORFEITS)
    return taken
      ? `${name} ${FORFEITS[reason]}, so the point is yours.`
      : `You ${FORFEITS[reason]}, so ${name} has the point.`;
  return `You ${taken === 1 ? "beat" : taken ? "drew with" : "lost to"} ${name}.`;
}
