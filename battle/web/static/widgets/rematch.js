import { briefName } from "../core/words.js";

/**
 * Where a rematch stands, or "" if nobody has asked for one.
 * @param {import("../core/protocol.js").Seat[]} seats
 * @param {number} you
 */
export function rematchNews(seats, you) {
  const other = seats[1 - you];
  const name = briefName(other.name);
  if (other.left) return `${name} has left.`;
  if (seats[you].ready) return `Waiting for ${name} to ${other.ready ? "come back" : "accept"}.`;
  return other.ready && !other.bot ? `${name} wants a rematch.` : "";
}
