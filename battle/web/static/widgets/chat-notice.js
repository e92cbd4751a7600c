import { publicApi } from "../core/api.js";
import { h } from "../core/dom.js";
import { on } from "../core/session.js";

// The page has one chat box at a time, so one notice serves them all.
const notice = h("p", { class: "muted", hidden: true }, "A teacher can read this chat.");

/** If the server does not answer, the next connection asks again. */
function check() {
  publicApi("config").then(
    ({ teachersReadChat }) => {
      notice.hidden = !teachersReadChat;
    },
    () => {},
  );
}

on("stale", () => notice.isConnected && check());

/** Says so while the server has a teacher. One may be added while the room is open. */
export function chatNotice() {
  check();
  return notice;
}
