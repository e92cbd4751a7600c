/** Signs this device in as an existing player, by a link, its code or a recovery code. */

import { button, field, form, h } from "../core/dom.js";
import { deviceCodeIn } from "../core/links.js";
import { holdPresses } from "../core/presses.js";
import { currentPath, urlOf } from "../core/router.js";
import { becomeOwnerOf, request, session, unfinishedRoom, whenOnline } from "../core/session.js";
import { setTitle } from "../core/title.js";
import { codeInput } from "../widgets/code-input.js";
import { deadEnd, lobbyLink, notice } from "../widgets/notice.js";
import { act } from "./actions.js";
import { hasOtherWayIn } from "./devices.js";
import { present } from "./prompts.js";

const STORAGE_KEY = "battleship.v1.code";

/** The code that this screen is asking about. It outlasts a reload, but not the screen. */
let pending = "";
try {
  // The teacher's screen uses a code without asking, so it must not get one that another page left.
  const [load] = /** @type {PerformanceNavigationTiming[]} */ (
    performance.getEntriesByType("navigation")
  );
  setPending((load?.type === "reload" && sessionStorage.getItem(STORAGE_KEY)) || "");
} catch {
  // Where storage is forbidden, a reload loses the code.
}

/** @param {string} code */
function setPending(code) {
  pending = code;
  try {
    sessionStorage.setItem(STORAGE_KEY, code);
  } catch {
    // Where storage is forbidden, a reload loses the code.
  }
}

/**
 * Moves a link's secret out of the address bar and the history, and turns to this screen.
 * A teacher's link stays at its own address, where the teacher's screen shows this one first.
 */
export function takeLinkCode() {
  const code = deviceCodeIn(location.href);
  const path = currentPath() === "teacher" ? "teacher" : "link";
  if (code !== undefined) {
    setPending(code);
    history.replaceState(history.state, "", urlOf(path));
  } else if (currentPath() !== path) setPending("");
}

export function hasPendingCode() {
  return Boolean(pending);
}

/** The code of the link that led here, if any, for a screen that stands in for this one. */
export function takePendingCode() {
  const code = pending;
  setPending("");
  return code;
}

/**
 * @param {import("../main.js").Visit} visit
 * @param {() => void} [toTeachersPage] Called if a teacher's link is spent, or is already theirs.
 */
export function linkScreen({ signal }, toTeachersPage) {
  setTitle("Use a code");
  const element = h("div", { class: "page" }, notice("Coming alongside…"));
  let unread = pending;

  function askForCode() {
    const input = codeInput({ required: true });
    async function answer() {
      const code = deviceCodeIn(input.value) ?? input.value;
      const { codeOwner } = await act({ peekCode: { code } });
      if (codeOwner) offer(code, codeOwner);
    }
    const next = h("button", { class: "button primary" }, "Continue");
    const question = notice(
      "Use a code",
      h("p", {}, "Type the code that your other device shows, or your recovery code."),
      form(
        "stack",
        answer,
        field("Code", input),
        h("div", { class: "actions" }, lobbyLink(), next),
      ),
    );
    present(element, question);
  }

  async function readLink() {
    if (!unread) return;
    const code = unread;
    const { codeOwner, error } = await request({ peekCode: { code } });
    if (error?.code === "offline") return;
    unread = "";
    setPending("");
    if (toTeachersPage && (error || codeOwner?.you)) toTeachersPage();
    else if (codeOwner) offer(code, codeOwner);
    else if (error) refuse(code, error);
  }

  /**
   * A toast would not do: after a refused code the page signs in again, which clears toasts.
   * @param {string} code
   * @param {import("../core/protocol.js").Refusal} refusal
   */
  function refuse(code, refusal) {
    const way =
      refusal.code === "offline"
        ? button("Try again", () => become(code), "primary")
        : button("Use a code", askForCode);
    present(element, deadEnd("No way in", refusal.message, way));
  }

  /** @param {string} code */
  async function become(code) {
    setPending("");
    const usual = session.student ? "" : "profile";
    const refusal = await becomeOwnerOf(code, currentPath() === "teacher" ? "teacher" : usual);
    if (refusal) refuse(code, refusal);
  }

  /**
   * @param {string} code
   * @param {import("../core/protocol.js").CodeOwner} owner
   */
  async function offer(code, { name, you }) {
    if (you) {
      present(element, deadEnd("Already aboard", `This device plays as ${name} already.`));
      return;
    }
    await Promise.all([request({ getProfile: {} }), request({ getDevices: {} })]);
    if (signal.aborted) return;
    setPending(code);
    const costs = costsOfSwitching();
    if (toTeachersPage && !costs.length) return become(code);
    const text =
      costs.join(" ") || "This device will share that player’s name, ratings and matches.";
    const accept = button(costs.length ? "Replace it" : "That’s me", () => become(code), "primary");
    holdPresses();
    present(element, deadEnd(`Play as ${name}?`, text, accept));
  }

  // This waits until the screen is on the page, where it can take the focus.
  queueMicrotask(() => (unread ? whenOnline(readLink, signal) : askForCode()));
  return element;
}

/** What this device's present player would lose by the switch, in sentences. */
function costsOfSwitching() {
  const { name, profile, devices } = session;
  const costs = [];
  if (!session.student && (profile?.records.length || profile?.matches.length))
    costs.push(
      `This device has its own record, as ${name}.`,
      devices && hasOtherWayIn(devices)
        ? "It stays with that player’s other devices or recovery code."
        : "No other device or recovery code holds it, so it is lost for good.",
    );
  if (unfinishedRoom()?.phase === "PLAYING")
    costs.push(`${name} is in a match, and loses it unless another device plays on.`);
  return costs;
}
