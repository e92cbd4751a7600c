/** Gets the visitor into the room that the address names, and keeps them there. */

import { button, field, fill, form, h } from "../core/dom.js";
import { navigate, urlOf } from "../core/router.js";
import { on, request, session, stopWatching, unfinishedRoom, whenOnline } from "../core/session.js";
import { setTitle } from "../core/title.js";
import { createNameField, isIntroduced } from "../widgets/name-field.js";
import { deadEnd, lobbyLink, notice } from "../widgets/notice.js";
import { toast } from "../widgets/toast.js";
import { freeSeat } from "./actions.js";
import { createInterior } from "./interior.js";

/**
 * @import { Refusal, Room } from "../core/protocol.js"
 * @import { Visit } from "../main.js"
 */

/** @type {Record<string, string>} */
const FAREWELLS = {
  idle: "The room was closed, as nothing had happened in it for a while.",
  closed: "The players have left, and the room has closed.",
};

/** @param {Visit} visit */
export const roomScreen = (visit) => doorway(visit, "joinRoom");

/** @param {Visit} visit */
export const watchScreen = (visit) => doorway(visit, "watchRoom");

/**
 * @param {Visit} visit
 * @param {"joinRoom" | "watchRoom"} way
 */
function doorway({ config, argument, signal }, way) {
  const code = argument.replace(/%20/g, "").toUpperCase();
  const element = h("div", { class: "page" }, notice("Coming alongside…"));
  /** @type {ReturnType<typeof createInterior> | null} */
  let interior = null;
  let password = "";
  let invited = way === "joinRoom" && !isIntroduced();

  /** @param {Room} sent */
  function receive(sent) {
    const { room } = session;
    if (!room) return;
    if (room.code !== code || (way === "watchRoom" && room.you !== undefined)) {
      // Quick match moved us, or another of the player's tabs did.
      if (room.you !== undefined && (interior || room.code === code))
        navigate(`room/${room.code}`, { replace: true });
    } else if (interior) interior.update(room, sent);
    else {
      invited = false;
      interior = createInterior(config, room, signal);
      fill(element, interior.element);
      interior.update(room, { ...room, snapshot: true });
    }
  }

  /** @param {HTMLElement} content */
  function showOutside(content) {
    interior = null;
    fill(element, content);
    (content.querySelector("input") ?? content.querySelector("a"))?.focus();
  }

  async function enter() {
    if (signal.aborted) return;
    if (session.room?.code === code) return interior ? undefined : receive(session.room);
    if (invited) return element.querySelector("form") ? undefined : showOutside(invitation());
    const { error } = await request({ [way]: { code, password } });
    if (signal.aborted) stopWatching();
    else if (error && error.code !== "offline") refuse(error);
  }

  function invitation() {
    const name = createNameField(signal);
    async function accept() {
      if (!(await name.confirm())) return;
      invited = false;
      enter();
    }
    return question("You are invited", `Choose a name to join room ${code}.`, name.element, accept);
  }

  /** @param {Refusal} refusal */
  function refuse({ code: reason, message }) {
    if (reason === "password_needed") showOutside(passwordForm());
    else if (
      element.querySelector("[type=password]") &&
      reason !== "no_such_room" &&
      reason !== "room_full"
    )
      toast(message);
    else if (reason === "room_full") {
      const watch = button("Watch", () => navigate(`watch/${code}`, { replace: true }), "primary");
      showOutside(deadEnd("Both seats are taken", message, watch));
    } else if (unfinishedRoom() && reason === "already_seated") {
      const swap = button(
        "Give up that seat",
        async () => (await freeSeat()) && enter(),
        "primary",
      );
      showOutside(deadEnd("One room at a time", message, swap));
    } else showOutside(deadEnd("No way in", message));
  }

  function passwordForm() {
    const input = h("input", { type: "password", autocomplete: "off", required: true });
    return question(
      "A private room",
      `Room ${code} needs its password.`,
      field("Password", input),
      () => {
        password = input.value;
        input.select();
        enter();
      },
    );
  }

  /** @param {string} reason */
  function leave(reason) {
    if (!interior) return;
    const finished = interior.finishedMatch();
    if (reason in FAREWELLS && finished) {
      const review = h(
        "a",
        { class: "button primary", href: urlOf(`review/${finished}`) },
        "Review",
      );
      return showOutside(deadEnd("The room has closed", FAREWELLS[reason], review));
    }
    if (reason in FAREWELLS) toast(FAREWELLS[reason]);
    navigate("", { replace: true });
  }

  setTitle(`Room ${code}`);
  on("room", receive, signal);
  on("left", leave, signal);
  signal.addEventListener("abort", stopWatching);
  // Once the screen is on the page, where it can take the focus.
  queueMicrotask(() => whenOnline(enter, signal));
  return element;
}

/**
 * @param {string} title
 * @param {string} text
 * @param {HTMLElement} input
 * @param {() => unknown} onAnswer
 */
function question(title, text, input, onAnswer) {
  const actions = h(
    "div",
    { class: "actions" },
    lobbyLink(),
    h("button", { class: "button primary" }, "Join"),
  );
  return notice(title, h("p", {}, text), form("stack", onAnswer, input, actions));
}
