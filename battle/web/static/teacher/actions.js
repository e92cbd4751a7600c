/** What the teacher's buttons do. Each asks first where a slip would cost the class something. */

import { button, field, fill, h } from "../core/dom.js";
import { poll } from "../core/polling.js";
import { counted, listed } from "../core/words.js";
import { ask, closeDialogs, inform } from "../widgets/dialog.js";
import { toast } from "../widgets/toast.js";
import { command, downloadMarks } from "./commands.js";

/** @import { Person, RoomChat } from "./commands.js" */

const CHAT_REST_MS = 1500;

/**
 * Sends a command and gives its answer. A refusal is shown, and gives undefined.
 * @param {string} name
 * @param {object} [fields]
 */
function attempt(name, fields) {
  return command(name, fields).catch((error) => toast(error.message));
}

/** @param {HTMLInputElement} input */
export async function announceFrom(input) {
  const text = input.value;
  if (!text.trim()) return;
  input.value = "";
  const done = await attempt("Announce", { text });
  if (done) toast(`Announced to ${counted(done.connections, "connection")}.`, "aside");
  else input.value = text + input.value;
}

export async function startNewGame() {
  const warning = "The running game ends with no winner, and its players go on in the new one.";
  if (!(await ask("Start a new co-op game?", "New game", warning))) return;
  const game = await attempt("NewGame");
  if (game) toast(`A new game has begun, with ${counted(game.players, "player")}.`, "aside");
}

/** @param {Person} person */
export async function kick({ name, section, visits }) {
  const who = name || section;
  if (!(await ask(`Kick ${who}?`, "Kick", "They are disconnected, and may connect again."))) return;
  const open = visits.filter(({ id }) => id);
  const done = await Promise.all(open.map(({ id }) => attempt("Kick", { who: id })));
  if (done.every(Boolean)) toast(`Disconnected ${who}.`, "aside");
}

/** @param {Person} person */
export async function replaceCode({ id, name }) {
  const warning = "The old code stops working, and they are signed out. Their marks are kept.";
  if (!(await ask(`Give ${name} a new code?`, "New code", warning))) return;
  const done = await attempt("NewCodes", { who: [id] });
  if (!done) return;
  const code = h("p", { class: "secret" }, done.students[0].code);
  const advice = h("p", {}, "Pass it on now: it is shown only this once.");
  await inform(`The code of ${name}`, h("div", { class: "stack" }, code, advice));
}

export async function readChat() {
  const reading = new AbortController();
  const rooms = h("div", { class: "overheard", tabindex: 0, role: "log", "aria-label": "Chat" });
  let shown = "";
  poll(async () => {
    const answer = await attempt("ReadChat");
    if (answer && JSON.stringify(answer) !== shown) {
      shown = JSON.stringify(answer);
      const silence = h("p", { class: "empty" }, "Nothing has been said in any open room.");
      fill(rooms, ...answer.rooms.map(roomChat), !answer.rooms.length && silence);
    }
    return CHAT_REST_MS;
  }, reading.signal);
  await inform("Chat of open rooms", rooms);
  reading.abort();
}

/** @param {RoomChat} room */
function roomChat({ code, players, chat }) {
  const lines = chat.map(({ name, text }) =>
    h("li", {}, h("bdi", { class: "who" }, name), " ", h("bdi", {}, text)),
  );
  return h("div", {}, h("h3", {}, `${code}: ${listed(players)}`), h("ol", {}, ...lines));
}

/** @param {Person[]} people */
export function offerMarks(people) {
  const [since, until] = [0, 1].map(() => h("input", { type: "date" }));
  const sections = [...new Set(people.map((each) => each.section))].filter(Boolean).sort();
  const section = h(
    "select",
    {},
    h("option", { value: "" }, "All sections"),
    ...sections.map((name) => h("option", { value: name }, name)),
  );
  const complaint = h("p", { class: "setback", role: "alert" });

  /** @param {string} kind */
  function download(kind) {
    // A half-typed date has no value, which would mean every day.
    if (!(since.reportValidity() && until.reportValidity())) return;
    const [first, last, only] = [since, until, section].map((control) => control.value || null);
    downloadMarks(kind, { since: first, until: last, section: only }).then(closeDialogs, (error) =>
      fill(complaint, error.message),
    );
  }

  const content = h(
    "div",
    { class: "stack" },
    h("p", {}, "A row for each student, absent ones too. With no dates, every day counts."),
    h("div", { class: "period" }, field("From", since), field("Through", until)),
    sections.length > 1 && field("Section", section),
    complaint,
    h(
      "div",
      { class: "actions" },
      button("CSV", () => download("csv"), "primary"),
      button("Excel", () => download("xlsx"), "primary"),
    ),
  );
  return inform("Download marks", content);
}
