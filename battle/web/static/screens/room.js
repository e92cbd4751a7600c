/** Gets the visitor into the room that the address names, and keeps them there. */

import { button, fill, h } from "../core/dom.js";
import { holdPresses } from "../core/presses.js";
import { navigate } from "../core/router.js";
import {
  on,
  ownRoom,
  request,
  session,
  stopWatching,
  unfinishedRoom,
  whenOnline,
} from "../core/session.js";
import { recall, remember } from "../core/storage.js";
import { setTitle } from "../core/title.js";
import { backToStandings, follow } from "../tournament/following.js";
import { farewell } from "../widgets/farewell.js";
import { isIntroduced } from "../widgets/name-field.js";
import { deadEnd, notice } from "../widgets/notice.js";
import { toast, withdrawRefusal } from "../widgets/toast.js";
import { freeSeat } from "./actions.js";
import { nameQuestion, noEntry, passwordQuestion, present, reviewLink } from "./prompts.js";
import { createRoomView } from "./room-view.js";

/**
 * @import { Refusal, Room } from "../core/protocol.js"
 * @import { Visit } from "../main.js"
 */

/**
 * The passwords typed so far, by room, so that switching to watching or reconnecting does not ask
 * again.
 * @type {Map<string, string>}
 */
const passwords = new Map();

/** @param {Visit} visit */
export const roomScreen = (visit) => enterRoom(visit, "room");

/** @param {Visit} visit */
export const watchScreen = (visit) => enterRoom(visit, "watch");

/**
 * @param {Visit} visit
 * @param {"room" | "watch"} way
 */
function enterRoom({ config, argument: code, signal }, way) {
  const element = h("div", { class: "page" }, notice("Coming alongside…"));
  /** @type {ReturnType<typeof createRoomView> | null} */
  let view = null;
  /** @type {Room | undefined} */
  let shown;

  /**
   * Whether the player's seat is the one that this address stands for: quick match may have
   * moved them on, as may another of their tabs.
   * @param {Room} own
   */
  function leadsTo(own) {
    if (own.code === code) return way === "watch";
    return Boolean(view) || (own.quick && recall("queue") === code);
  }

  /** @param {Room} sent */
  function receive(sent) {
    const { room } = session;
    if (!room) return;
    if (ownRoom() && leadsTo(room)) return navigate(`room/${room.code}`, { replace: true });
    if (room.code !== code) return;
    shown = room;
    if (isQueue(room)) remember("queue", code);
    if (view) return view.update(room, sent);
    if (room.fixture) setTitle(`Round ${room.fixture.round} · ${room.fixture.title}`);
    view = createRoomView(config, room);
    fill(element, view.element);
    view.update(room, { ...room, snapshot: true });
  }

  /** @param {HTMLElement} content */
  function showOutside(content) {
    if (view) holdPresses();
    view?.close();
    view = null;
    present(element, content);
  }

  function arrive() {
    if (session.room && !view) receive(session.room);
    // A question that is being answered outlasts a reconnect.
    if (signal.aborted || session.room?.code === code || element.querySelector(".notice form"))
      return;
    if (way === "watch" || isIntroduced()) askToEnter();
    else askForName();
  }

  /** Asks for a name, but only after checking that the room exists. */
  async function askForName() {
    const { error } = await request({ peekRoom: { code } });
    if (signal.aborted) return;
    if (error) refuse(error);
    else showOutside(nameQuestion(`room ${code}`, signal, askToEnter));
  }

  async function askToEnter() {
    withdrawRefusal();
    const key = { code, password: passwords.get(code) };
    const { error } = await request(way === "room" ? { joinRoom: key } : { watchRoom: key });
    if (signal.aborted) stopWatching();
    else if (error) refuse(error);
  }

  /** @param {Refusal} refusal */
  async function refuse({ code: reason, message }) {
    if (reason === "wrong_password") passwords.delete(code);
    if (reason === "password_needed") showOutside(passwordQuestion(code, tryPassword));
    else if (reason === "no_such_room") await tryAsTournament(message);
    else if (reason === "room_full") {
      const watch = button("Watch", () => navigate(`watch/${code}`, { replace: true }), "primary");
      showOutside(await noEntry(code, "No seat for you", message, watch));
    } else if (reason === "already_seated" && unfinishedRoom()) {
      const swap = async () => (await freeSeat()) && askToEnter();
      showOutside(
        deadEnd("One room at a time", message, button("Give up that seat", swap, "primary")),
      );
    } else if (reason !== "removed" && element.querySelector(".notice form")) toast(message);
    else if (reason !== "offline") showOutside(deadEnd("No way in", message));
  }

  /** @param {string} reason */
  async function tryAsTournament(reason) {
    // A tournament's code looks like a room's, and is typed into the same field.
    const { error } = await follow(code);
    if (error) showOutside(await noEntry(code, "No way in", reason));
    else if (!signal.aborted) navigate(`tournament/${code}`, { replace: true });
  }

  /** @param {string} password */
  function tryPassword(password) {
    passwords.set(code, password);
    askToEnter();
  }

  /** @param {string} reason */
  function leave(reason) {
    if (!view) return;
    if (shown?.fixture) return backToStandings(shown);
    const text = farewell(reason, code);
    if (!text) return navigate("", { replace: true });
    const title = reason === "removed" ? "Put ashore" : "The room has closed";
    showOutside(deadEnd(title, text, shown?.match?.result && reviewLink(shown.match.id)));
  }

  function depart() {
    view?.close();
    stopWatching();
    // Leaves the queue too, so that nobody is paired and loses on time while on another screen.
    if (session.room?.code === code && isQueue(session.room) && view) request({ leave: {} });
  }

  setTitle(`Room ${code}`);
  on("room", receive, signal);
  on("left", leave, signal);
  signal.addEventListener("abort", depart);
  // This waits until the screen is on the page, where it can take the focus.
  queueMicrotask(() => whenOnline(arrive, signal));
  return element;
}

/** @param {Room} room */
function isQueue({ quick, phase, you }) {
  return quick && phase === "WAITING" && you !== undefined;
}
