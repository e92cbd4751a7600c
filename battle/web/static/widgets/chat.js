import { announce } from "../core/announce.js";
import { button, card, form, h } from "../core/dom.js";
import { session } from "../core/session.js";
import { briefName } from "../core/words.js";
import { chatNotice } from "./chat-notice.js";
import { createFeed } from "./feed.js";
import { toast } from "./toast.js";

/** @import { ChatLine, Refusal, Room } from "../core/protocol.js" */

/**
 * @param {number} maxLength
 * @param {(message: object) => Promise<{ error?: Refusal }>} send
 */
export function createChat(maxLength, send) {
  const feed = createFeed("Chat messages", "No signals yet. Say hello.");
  const input = h("input", {
    "aria-label": "Message",
    placeholder: "Message",
    maxlength: maxLength,
    autocomplete: "off",
    enterkeyhint: "send",
    dir: "auto",
  });
  const mute = button(
    "Mute",
    () => send({ mute: { off: mute.ariaPressed === "true" } }),
    "small corner",
  );

  /**
   * A line that was put back in the box because the connection dropped. If it turns out to have
   * been delivered, it is taken out again.
   * @type {{ text: string, timesSaid: number } | undefined}
   */
  let doubtful;

  async function say() {
    const text = input.value;
    if (!text.trim()) return;
    input.value = "";
    const line = { text, timesSaid: timesSaid(text) };
    const { error } = await send({ say: { text } });
    if (!error) return;
    input.value = text + input.value;
    doubtful = error.code === "offline" ? line : undefined;
    settleDoubt();
  }

  function settleDoubt() {
    if (!doubtful || timesSaid(doubtful.text) <= doubtful.timesSaid) return;
    if (input.value.startsWith(doubtful.text))
      input.value = input.value.slice(doubtful.text.length);
    doubtful = undefined;
  }

  const composer = form("inline", say, input, h("button", { class: "button" }, "Send"));
  const element = card("Chat", "chat", mute, feed.element, chatNotice(), composer);
  return {
    element,

    /** @param {Room} sent */
    update({ chat, snapshot, muted, seats, quick }) {
      // In the queue there is nobody to talk to.
      element.hidden = quick && seats.length < 2;
      mute.ariaPressed = String(muted);
      mute.hidden = seats.length < 2;
      feed.add(chat.map(render), snapshot);
      settleDoubt();
      if (snapshot || !chat.length) return;
      // On a phone the chat lies below the boards.
      const outOfSight = feed.element.getBoundingClientRect().top > innerHeight;
      for (const { name, text } of chat.filter((line) => !line.yours)) {
        if (outOfSight) toast(`${briefName(name)}: ${text}`, "aside");
        else announce(`${name} says: ${text}`);
      }
    },
  };
}

/**
 * How often the reader has said this in the room.
 * @param {string} text
 */
function timesSaid(text) {
  // The server tidies a line's spaces and accents.
  const gist = (/** @type {string} */ line) => line.normalize().replace(/[\s\p{C}]/gu, "");
  const lines = session.room?.chat ?? [];
  return lines.filter((line) => line.yours && gist(line.text) === gist(text)).length;
}

/** @param {ChatLine} line */
function render({ name, text, yours }) {
  return h(
    "li",
    { class: yours && "yours" },
    h("bdi", { class: "who" }, name),
    " ",
    h("bdi", {}, text),
  );
}
