/** The inside of a room. The stage changes with the match; the chat beside it never does. */

import { fill, h, isFocusLost } from "../core/dom.js";
import { holdPresses } from "../core/presses.js";
import { createChat } from "../widgets/chat.js";
import { act } from "./actions.js";
import { createMatch } from "./match.js";
import { createWaiting } from "./waiting.js";

/**
 * @import { Config, Room } from "../core/protocol.js"
 *
 * @typedef {object} Stage
 * @property {HTMLElement} element
 * @property {HTMLElement} [side] Goes above the chat.
 * @property {(room: Room, sent: Room) => void} update
 * @property {() => void} focus
 */

/**
 * @param {Config} config
 * @param {Room} first
 */
export function createRoomView(config, first) {
  const hasCompany = first.you !== undefined && !first.seats.some((seat) => seat.bot);
  const chat = config.chat && hasCompany ? createChat(config.maxChatLength, act) : null;
  const [front, side] = [h("div", { class: "stage" }), h("div", { class: "side-slot" })];
  const element = h(
    "div",
    { class: "room" },
    front,
    h("div", { class: "side" }, side, chat?.element),
  );
  /** @type {{ id: string | undefined, stage: Stage, life: AbortController } | undefined} */
  let current;

  /** @param {Room} room */
  function stageFor(room) {
    if (current && current.id === room.match?.id) return current.stage;
    if (current) holdPresses();
    current?.life.abort();
    const life = new AbortController();
    const stage = (room.match ? createMatch : createWaiting)(config, room, life.signal);
    current = { id: room.match?.id, stage, life };
    fill(front, stage.element);
    fill(side, stage.side);
    return stage;
  }

  return {
    element,
    close: () => current?.life.abort(),

    /**
     * @param {Room} room
     * @param {Room} sent
     */
    update(room, sent) {
      const focused = document.activeElement;
      const stage = stageFor(room);
      stage.update(room, sent);
      chat?.update(sent);
      if (isFocusLost(focused)) stage.focus();
    },
  };
}
