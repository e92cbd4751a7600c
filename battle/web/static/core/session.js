/** Who the player is and where they sit, kept in step with the server across reconnects. */

import { suggestName } from "./names.js";
import { connect, OFFLINE } from "./socket.js";
import { recall, remember } from "./storage.js";

/**
 * @import { Coop, Lobby, Profile, Room, ServerMessage } from "./protocol.js"
 *
 * @typedef {object} Events
 * @property {undefined} online Greeted, and in the room again if seated. Watch things anew.
 * @property {string} offline The server's reason, if it gave one.
 * @property {Room} room As it was sent, so with only what is new; `session.room` is whole.
 * @property {string} left
 * @property {string} trouble An error that nothing asked for, such as a full disk.
 * @property {Profile} profile
 * @property {Lobby} lobby
 * @property {Coop} coop
 */

export const session = {
  online: false,
  name: recall("name") || suggestName(),
  /** @type {Profile | null} */
  profile: null,
  /** @type {Room | null} */
  room: null,
  /** When `room` came, which its clocks count from. */
  roomTime: 0,
};

const events = new EventTarget();
const firstAttempt = new Promise((resolve) => {
  on("online", resolve);
  on("offline", resolve);
});
let token = "";
let refusedFor = "";

const socket = connect({
  onOpen: greet,
  onMessage: receive,
  onDrop() {
    session.online = false;
    emit("offline", refusedFor);
  },
});

export const reconnectNow = socket.check;

/**
 * @template {keyof Events} Name
 * @param {Name} name
 * @param {(detail: Events[Name]) => void} listener
 * @param {AbortSignal} [signal] Ends the listening.
 */
export function on(name, listener, signal) {
  events.addEventListener(name, (event) => listener(/** @type {CustomEvent} */ (event).detail), {
    signal,
  });
}

/**
 * Runs now if connected, and again after every reconnect.
 * @param {() => void} listener
 * @param {AbortSignal} signal
 */
export function whenOnline(listener, signal) {
  on("online", listener, signal);
  if (session.online) listener();
}

/** @param {object} message A ClientMessage. */
export async function request(message) {
  await firstAttempt;
  return session.online ? socket.request(message) : OFFLINE;
}

/** The room in which the player holds a seat. */
export function ownRoom() {
  return session.room?.you === undefined ? null : session.room;
}

/** The same, unless its match is over. */
export function unfinishedRoom() {
  return session.room?.phase === "FINISHED" ? null : ownRoom();
}

export function stopWatching() {
  if (!session.room || session.room.you !== undefined) return;
  session.room = null;
  request({ leave: {} });
}

/**
 * @template {keyof Events} Name
 * @param {Name} name
 * @param {Events[Name]} detail
 */
function emit(name, detail) {
  events.dispatchEvent(new CustomEvent(name, { detail }));
}

async function greet() {
  refusedFor = "";
  const known = token || recall("token");
  let { error } = await socket.request({
    hello: known ? { token: known } : { name: session.name },
  });
  if (error?.code === "unknown_token")
    ({ error } = await socket.request({ hello: { name: session.name } }));
  if (error?.code === "bad_name")
    ({ error } = await socket.request({ hello: { name: suggestName() } }));
  if (error) {
    if (error !== OFFLINE.error) refusedFor = error.message;
    return false;
  }
  session.online = true;
  emit("online", undefined);
  request({ getProfile: {} });
  return true;
}

/**
 * @param {ServerMessage} message
 * @param {boolean} awaited Whether a request is under way, whose maker will hear of an error.
 */
function receive({ welcome, profile, room, left, lobby, coop, error }, awaited) {
  const name = (welcome ?? profile)?.name;
  if (name) {
    session.name = name;
    remember("name", name);
  }
  if (welcome) {
    token = welcome.token;
    remember("token", token);
    if (!welcome.seated) session.room = null;
  } else if (profile) {
    session.profile = profile;
    emit("profile", profile);
  } else if (left) {
    session.room = null;
    emit("left", left.reason);
  } else if (room) receiveRoom(room);
  else if (lobby) emit("lobby", lobby);
  else if (coop) emit("coop", coop);
  else if (error && !awaited) emit("trouble", error.message);
}

/** @param {Room} sent */
function receiveRoom(sent) {
  const before = sent.snapshot ? undefined : session.room;
  // It was already on its way when we stopped watching.
  if (before === null) return;
  session.room = {
    ...sent,
    chat: [...(before?.chat ?? []), ...sent.chat],
    match: sent.match && { ...sent.match, log: [...(before?.match?.log ?? []), ...sent.match.log] },
  };
  session.roomTime = performance.now();
  emit("room", sent);
}
