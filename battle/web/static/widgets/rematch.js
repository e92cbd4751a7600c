/**
 * Where a rematch stands, or "" if nobody has asked for one.
 * @param {import("../core/protocol.js").Seat[]} seats
 * @param {number} you
 */
export function rematchNews(seats, you) {
  const other = seats[1 - you];
  if (other.left) return `${other.name} has left.`;
  if (seats[you].ready)
    return `Waiting for ${other.name} to ${other.ready ? "come back" : "accept"}.`;
  return other.ready && !other.bot ? `${other.name} wants a rematch.` : "";
}
