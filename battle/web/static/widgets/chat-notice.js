import { publicApi } from "../core/api.js";
import { h } from "../core/dom.js";
import { on } from "../core/session.js";

// The page has one chat box at a time, so one notice serves them all.
const notice = h("p", { class: "muted", hidden: true }, "A teacher can read this chat.");

/** Asks whether there is a teacher. If the server does not answer, reconnecting asks again. */
function check() {
  publicApi("config").then(
    ({ teachersReadChat }) => {
      notice.hidden = !teachersReadChat;
    },
    () => {},
  );
}

on("stale", () => notice.isConnected && check());

/** A notice that teachers can read the chat, shown while the server has one, even a new one. */
export function chatNotice() {
  check();
  return notice;
}
