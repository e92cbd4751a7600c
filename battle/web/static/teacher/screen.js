/** The teacher's page: who is here and who is stuck, and the commands that a lesson needs. */

import { button, field, fill, form, h, setText } from "../core/dom.js";
import { poll } from "../core/polling.js";
import { urlOf } from "../core/router.js";
import { session, whenOnline } from "../core/session.js";
import { setTitle } from "../core/title.js";
import { signOut } from "../screens/devices.js";
import { hasPendingCode, linkScreen } from "../screens/link.js";
import { closeDialogs } from "../widgets/dialog.js";
import { deadEnd, notice } from "../widgets/notice.js";
import { announceFrom, kick, offerMarks, readChat, replaceCode, startNewGame } from "./actions.js";
import { command } from "./commands.js";
import { createTable } from "./table.js";

/** @import { Lesson } from "./commands.js" */

const REST_MS = 1000;
// A longer table is fetched less often, so that the server sends at most this many rows for each
// rest.
const ROWS_PER_REST = 600;
// This must match MAX_TEXT_LENGTH in battle/admin/console.py.
const MAX_ANNOUNCEMENT_LENGTH = 300;
const REFUSING = ["unauthorized", "forbidden"];

/** @param {import("../main.js").Visit} visit */
export function teacherScreen(visit) {
  if (!hasPendingCode()) return lessonScreen(visit, false);
  const link = linkScreen(visit, () => link.replaceWith(lessonScreen(visit, true)));
  return link;
}

/**
 * @param {import("../main.js").Visit} visit
 * @param {boolean} linkFailed Whether a link has just failed, to say so if the page is refused.
 */
function lessonScreen({ config, signal }, linkFailed) {
  setTitle("Teacher");
  /** @type {Lesson | undefined} */
  let lesson;
  const refused = new AbortController();
  const table = createTable({ kick, replaceCode });
  const stale = h("p", { class: "setback", role: "status" });
  const signedIn = h("bdi", { class: "muted" });
  const text = h("input", { maxlength: MAX_ANNOUNCEMENT_LENGTH, autocomplete: "off", dir: "auto" });
  const desk = h(
    "section",
    { class: "card stack desk" },
    h(
      "div",
      { class: "heading" },
      h("h1", {}, "Your class"),
      signedIn,
      button("Sign out", signOut, "small"),
    ),
    form(
      "inline",
      () => announceFrom(text),
      field("Tell everybody", text),
      h("button", { class: "button primary" }, "Announce"),
    ),
    h(
      "div",
      { class: "actions" },
      button("New game", startNewGame),
      button("Projector", () => open(urlOf("projector/coop"))),
      config.chat && button("Read chat", readChat),
      button("Marks", () => offerMarks(lesson?.people ?? [])),
    ),
    stale,
  );
  const layout = h("div", { class: "teacher stack" }, desk, table.element);
  const element = h("div", { class: "page" }, notice("Coming alongside…"));

  async function refresh() {
    try {
      const latest = /** @type {Lesson} */ (await command("Lesson"));
      lesson = latest;
      table.update(latest);
      setText(stale, "");
      setText(signedIn, session.name);
      if (!element.contains(layout)) fill(element, layout);
    } catch (thrown) {
      const { cause, message } = /** @type {Error} */ (thrown);
      if (REFUSING.includes(String(cause))) turnAway();
      else setText(stale, `The table is out of date. ${message}`);
    }
    return REST_MS * Math.max(1, (lesson?.people.length ?? 0) / ROWS_PER_REST);
  }

  function turnAway() {
    refused.abort();
    closeDialogs();
    const how = "Open a link from “battleship admin teacher-link” in this browser.";
    fill(
      element,
      deadEnd(
        "For teachers only",
        linkFailed ? `That link is used up, or has expired. ${how}` : how,
      ),
    );
  }

  const started = new AbortController();
  signal.addEventListener("abort", () => {
    refused.abort();
    started.abort();
  });
  // Until the first hello, this device may have no token.
  whenOnline(() => {
    started.abort();
    poll(refresh, refused.signal);
  }, started.signal);
  return element;
}
