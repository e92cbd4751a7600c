/** What several screens ask of the server, with its refusals shown. */

import { navigate } from "../core/router.js";
import { request, session, unfinishedRoom } from "../core/session.js";
import { ask } from "../widgets/dialog.js";
import { toast, withdrawRefusal } from "../widgets/toast.js";

/** @param {object} message A ClientMessage. */
export async function act(message) {
  withdrawRefusal();
  const reply = await request(message);
  // A stale move was already played from some tab, and a dismissal has a screen of its own.
  if (reply.error && reply.error.code !== "stale_move" && !session.dismissal)
    toast(reply.error.message);
  return reply;
}

/**
 * Gives up the player's seat, if any, since they can hold only one. It asks first if that has a
 * cost, and tells whether they are now free.
 */
export async function freeSeat() {
  const room = unfinishedRoom();
  if (!room) return true;
  if (!(await agreesToLeave(room))) return false;
  // The server refuses `leave` during a tournament's game.
  return !(await act(room.fixture ? { resign: {} } : { leave: {} })).error;
}

/** @param {import("../core/protocol.js").Room} room */
function agreesToLeave({ code, phase, quick, fixture, seats }) {
  if (fixture || phase === "PLAYING") {
    const doing = fixture ? "playing a tournament game" : "in the middle of a match";
    const warning = `You are ${doing}. Leaving it counts as resigning.`;
    return ask("Leave your match?", "Leave it", warning, ownSeat);
  }
  if (quick) return true;
  const cost = seats.length > 1 ? "gives up your seat" : "closes it, and its link stops working";
  const warning = `You are waiting in room ${code}. Leaving ${cost}.`;
  return ask("Leave your room?", "Leave it", warning, ownSeat);
}

/**
 * The facts that a question about the player's seat rests on: its room, its match and how many sit
 * there. `ask` withdraws the question if they change.
 */
export function ownSeat() {
  const room = unfinishedRoom();
  return room && [room.code, room.match?.id, room.seats.length];
}

/** @param {object} message A ClientMessage that seats the player in a new room. */
export async function openRoom(message) {
  if (!(await freeSeat())) return;
  const { error } = await act(message);
  if (!error && session.room) navigate(`room/${session.room.code}`);
}
