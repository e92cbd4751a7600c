/**
 * Who the player is and where they sit, kept in step with the server across reconnects.
 *
 * A page is about one player for as long as it lives. When the player changes, what was stored for
 * them is dropped and the page loads anew, so no screen or widget has anything to reset.
 */

import { deviceToken, keepSpareToken } from "./api.js";
import { deviceLabel } from "./device.js";
import { suggestName } from "./names.js";
import { urlOf } from "./router.js";
import { connect, OFFLINE } from "./socket.js";
import {
  handover,
  hasPlayerChanged,
  keepToken,
  onRemembered,
  recall,
  remember,
  replacePlayer,
  startOver,
} from "./storage.js";

/**
 * @import { Tournament } from "../tournament/protocol.js"
 * @import { Coop, Devices, Lobby, Profile, Refusal, Room, ServerMessage } from "./protocol.js"
 *
 * @typedef {Refusal & { forgotten: boolean }} Dismissal
 *
 * @typedef {object} Events
 * @property {undefined} online The server has greeted the player, so subscribe to things again.
 * @property {string} offline The server's reason, if it gave one.
 * @property {Room} room The update, with only new chat and moves. `session.room` has them all.
 * @property {string} left
 * @property {string} trouble An error that nothing asked for, such as a full disk.
 * @property {undefined} dismissal `session.dismissal` has been set, or cleared.
 * @property {string} renamed The new name, given by the operator or on another tab or device.
 * @property {string} announcement
 * @property {string} seasonEnded The season's name.
 * @property {undefined} stale Names or records have changed, so what was fetched may be untrue.
 * @property {Devices} devices
 * @property {Profile} profile
 * @property {Lobby} lobby
 * @property {Coop} coop
 * @property {Tournament} tournament
 */

// After these errors the token is useless, so the stored player is forgotten. "replaced" also ends
// the token, but then another tab is storing the next player, whom this tab must not wipe.
const FORGETTING = ["revoked", "erased"];
const DISMISSING = ["kicked", "banned", "closed", "replaced", ...FORGETTING];
const NAME_REFUSALS = ["bad_name", "banned_name"];
/** @type {(keyof Events)[]} */
const CHANGES = ["online", "room", "left", "profile", "devices", "tournament"];
// All pages hear of a change at the same moment, so each waits a random time before fetching again.
const STALE_SPREAD_MS = 1500;
const SIGNED_OUT = { code: "revoked", message: "It was signed out in another tab." };
const FORGOTTEN =
  "This device was signed out, or its player was removed or expired. You are starting afresh.";

let token = recall("token");

export const session = {
  online: false,
  /**
   * Why the server has sent the player away. Nothing reconnects until `comeBack`.
   * @type {Dismissal | null}
   */
  dismissal: (!token && handover.dismissal) || null,
  /**
   * The message to show if this page was loaded because its player changed.
   * @type {string | undefined}
   */
  news: handover.news,
  name: recall("name") || suggestName(),
  /** This device's id, in the player's list of them. */
  device: "",
  /**
   * Whether the player is on the roster, which gives them their name and a code to sign in with.
   */
  student: Boolean(recall("student")),
  /** @type {Profile | null} */
  profile: null,
  /**
   * The player's devices, or null until the server has sent them: ask with `getDevices`.
   * @type {Devices | null}
   */
  devices: null,
  /** @type {Room | null} */
  room: null,
  /** When `room` arrived. Its clocks count down from then. */
  roomTime: 0,
  /**
   * The tournament that the server sent last. Its break counts down from `tournamentTime`.
   * @type {Tournament | null}
   */
  tournament: null,
  tournamentTime: 0,
};

const events = new EventTarget();
/** Settles once the server has greeted the player, turned them away or failed to answer. */
export const firstAttempt = new Promise((resolve) => {
  on("online", resolve);
  on("offline", resolve);
  on("dismissal", resolve);
});
let refusedFor = "";
let renaming = 0;
let staleTimer = 0;
/** @type {{ code: string, path: string, settle: (refusal?: Refusal) => void } | undefined} */
let claim;

const socket = connect({
  onOpen: greet,
  onMessage: receive,
  onDrop() {
    session.online = false;
    claim?.settle(OFFLINE.error);
    claim = undefined;
    emit("offline", refusedFor);
  },
});

export const reconnectNow = socket.check;

if (!session.dismissal) socket.restart();
on("stale", () => request({ getProfile: {} }));
onRemembered("token", followOtherTabs);
// A page that the browser kept for the Back button has heard nothing meanwhile.
addEventListener("pageshow", followOtherTabs);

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
 * Listens for anything that the server says about the player, their room or their tournament.
 * @param {() => void} listener
 * @param {AbortSignal} signal
 */
export function onAnyChange(listener, signal) {
  for (const name of CHANGES) on(name, listener, signal);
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

/** @param {string} name */
export async function rename(name) {
  renaming += 1;
  const reply = await request({ rename: { name } });
  renaming -= 1;
  return reply;
}

/** @param {Refusal} [refusal] */
export function refusesName(refusal) {
  return NAME_REFUSALS.includes(refusal?.code ?? "");
}

/**
 * Makes this device the player whom a code stands for, in place of the one that it had, and loads
 * the page anew. If the code is refused, nothing changes.
 * @param {string} code
 * @param {string} path Where the next page opens.
 * @returns {Promise<Refusal | undefined>}
 */
export function becomeOwnerOf(code, path) {
  if (claim) return Promise.resolve(OFFLINE.error);
  return new Promise((settle) => {
    claim = { code, path, settle };
    session.online = false;
    socket.restart();
  });
}

export function comeBack() {
  session.dismissal = null;
  socket.restart();
  emit("dismissal", undefined);
}

/** The room in which the player holds a seat. */
export function ownRoom() {
  return session.room?.you === undefined ? null : session.room;
}

/** The player's own room, unless its match is over. */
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

/** @param {{ name?: string, token?: string, code?: string, replaces?: string }} credentials */
function hello(credentials) {
  return socket.request({ hello: { ...credentials, device: deviceLabel() } });
}

/** Signs in with this device's token, or else as a new player. */
async function introduce() {
  const { error } = await hello(token ? { token } : { name: session.name });
  if (error?.code === "unknown_token") forget(nextPlayersUrl(), { news: FORGOTTEN });
  return refusesName(error) ? (await hello({ name: suggestName() })).error : error;
}

/**
 * @param {string} url
 * @param {{ news?: string, dismissal?: Dismissal }} note For the next page to show.
 */
function leavePage(url, note) {
  session.online = false;
  socket.stop();
  startOver(url, note);
}

/** @type {typeof leavePage} */
function forget(url, note) {
  // Another tab may have stored the next player already.
  if (!hasPlayerChanged()) replacePlayer();
  leavePage(url, note);
}

/** Every tab is the same player, so when one signs out or becomes another, the rest follow. */
function followOtherTabs() {
  // A tab that is signing in with a code must wait for the answer, which holds its new token.
  if (claim || !hasPlayerChanged()) return;
  leavePage(nextPlayersUrl(), { dismissal: { ...SIGNED_OUT, forgotten: true } });
}

/**
 * Where the page reloads for the next player: at home, so that they do not enter the last player's
 * room. A visitor who has just come by a link goes on to it.
 */
function nextPlayersUrl() {
  return session.device ? urlOf("") : location.href;
}

/** @param {Refusal} refusal */
function dismiss(refusal) {
  const dismissal = { ...refusal, forgotten: FORGETTING.includes(refusal.code) };
  Object.assign(session, { online: false, room: null, tournament: null, dismissal });
  if (dismissal.forgotten) return forget(urlOf(""), { dismissal });
  socket.stop();
  emit("dismissal", undefined);
}

/** Tells whether the server has greeted this page's player. */
async function greet() {
  refusedFor = "";
  try {
    token ||= await deviceToken();
  } catch {
    return false;
  }
  if (claim) {
    const { code, settle } = claim;
    const { error } = await hello({ code, replaces: token });
    claim = undefined;
    settle(error);
  }
  const isReturning = Boolean(session.device);
  const error = await introduce();
  if (error) {
    if (error !== OFFLINE.error) refusedFor = error.message;
    return false;
  }
  session.online = true;
  emit("online", undefined);
  // Any news of a change was missed while there was no connection.
  if (isReturning) markStale();
  request({ getProfile: {} });
  return true;
}

function markStale() {
  if (staleTimer) return;
  staleTimer = setTimeout(() => {
    staleTimer = 0;
    emit("stale", undefined);
  }, Math.random() * STALE_SPREAD_MS);
}

/** @param {NonNullable<ServerMessage["welcome"]>} welcome */
function receiveWelcome(welcome) {
  if (claim) {
    claim.settle();
    replacePlayer({
      token: welcome.token,
      introduced: "yes",
      student: welcome.student ? "yes" : "",
    });
    leavePage(urlOf(claim.path), { news: `This device now plays as ${welcome.name}.` });
    return;
  }
  token = welcome.token;
  keepToken(token);
  followOtherTabs();
  keepSpareToken();
  receiveName(welcome.name);
  session.device = welcome.device;
  session.student = welcome.student;
  remember("student", welcome.student ? "yes" : "");
  if (!welcome.seated) session.room = null;
}

/** @param {string} name */
function receiveName(name) {
  // With no stored name, the one on show was only a suggestion, so this is no rename.
  if (name !== session.name && recall("name") && !renaming) emit("renamed", name);
  session.name = name;
  remember("name", name);
}

/**
 * @param {ServerMessage} message
 * @param {boolean} awaited Whether a request is under way, whose caller then shows any error.
 */
function receive(message, awaited) {
  const { welcome, profile, room, left, lobby, coop, devices, announcement, error } = message;
  if (welcome) receiveWelcome(welcome);
  else if (profile) {
    receiveName(profile.name);
    session.profile = profile;
    emit("profile", profile);
  } else if (left) {
    session.room = null;
    emit("left", left.reason);
  } else if (room) receiveRoom(room);
  else if (message.tournament) receiveTournament(message.tournament);
  else if (lobby) emit("lobby", lobby);
  else if (coop) emit("coop", coop);
  else if (devices) {
    session.devices = devices;
    emit("devices", devices);
  } else if (message.refresh) {
    if (message.refresh.endedSeason) emit("seasonEnded", message.refresh.endedSeason);
    markStale();
  } else if (announcement) emit("announcement", announcement.text);
  else if (error && DISMISSING.includes(error.code)) dismiss(error);
  else if (error && !awaited) emit("trouble", error.message);
}

/** @param {Tournament} tournament */
function receiveTournament(tournament) {
  Object.assign(session, { tournament, tournamentTime: performance.now() });
  emit("tournament", tournament);
}

/** @param {Room} sent */
function receiveRoom(sent) {
  const before = sent.snapshot ? undefined : session.room;
  // This update was already on its way when we stopped watching the room.
  if (before === null) return;
  session.room = {
    ...sent,
    terms: sent.terms ?? before?.terms,
    chat: [...(before?.chat ?? []), ...sent.chat],
    match: sent.match && { ...sent.match, log: [...(before?.match?.log ?? []), ...sent.match.log] },
  };
  session.roomTime = performance.now();
  emit("room", sent);
}
