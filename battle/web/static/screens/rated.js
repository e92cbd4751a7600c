/** What a match does to its players' ratings, and why not if it does nothing. */

import { h } from "../core/dom.js";
import { counted } from "../core/words.js";
import { ratingChange, ratingFigure } from "../widgets/badges.js";

/** @import { Badge, Config, Result, Room } from "../core/protocol.js" */

/**
 * Whether ending the match now would change the ratings.
 * @param {Config} config
 * @param {Room} room
 */
export function isRatingAtStake({ movesToRate }, { terms, match }) {
  const moves = match?.log.filter((entry) => entry.shot ?? entry.stone).length ?? 0;
  return terms.rated && moves >= movesToRate;
}

/**
 * Whether ending the match now would cost nothing. A tournament's game would still be lost.
 * @param {Config} config
 * @param {Room} room
 */
export function isAbortable(config, room) {
  return room.terms.rated && !room.fixture && !isRatingAtStake(config, room);
}

/**
 * @param {Result | undefined} result
 * @param {Room["fixture"]} fixture
 */
export function isAborted(result, fixture) {
  return !fixture && result?.rating?.unrated === "aborted";
}

/** @param {Room} room */
export function isRated({ terms, match }) {
  return terms.rated && !match?.result?.rating?.unrated;
}

/**
 * The players' badges by seat, with the new ratings once there are any.
 * @param {Room} room
 * @returns {Badge[]}
 */
export function badgesOf({ terms, match }) {
  const changes = match?.result?.rating?.changes ?? [];
  return terms.badges.map((badge, seat) => ({
    ...badge,
    rating: changes[seat]?.rating ?? badge.rating,
  }));
}

/**
 * For the result: the reader's new rating, or both players' for a spectator.
 * @param {Config} config
 * @param {Room} room
 * @returns {import("../core/dom.js").Child[]}
 */
export function ratingNews(config, room) {
  const { seats, you, match, fixture } = room;
  if (!isRated(room)) return [`Unrated: ${whyUnrated(config, room)}.`];
  const { changes = [], lastToday = false } = match?.result?.rating ?? {};
  const news = changes.map(({ rating, change }, seat) => {
    const who = you === undefined ? h("bdi", {}, seats[seat].name) : "Your rating";
    const figures = h("b", {}, ratingFigure(rating), " ", ratingChange(change));
    return seat === (you ?? seat) && h("span", {}, who, " ", figures, " ");
  });
  const last = lastToday && you !== undefined && !fixture;
  return [...news, last && h("small", {}, "A rematch today is unrated.")];
}

/**
 * @param {Config} config
 * @param {Room} room
 */
function whyUnrated({ matchesPerPair }, { seats, quick, fixture, match, terms }) {
  const [one, other] = terms.badges;
  if (seats.some((seat) => seat.bot)) return "a game against a built-in bot";
  if (!quick && !fixture) return "only quick matches and tournaments are rated";
  if (one.declaredBot !== other.declaredBot) return "a person played a bot";
  if (match?.result?.reason === "abandoned") return "it had no result";
  if (match?.result?.rating?.unrated === "aborted") return "it ended before both had moved";
  return `a pair gets ${counted(matchesPerPair, "rated match", "rated matches")} a day`;
}
