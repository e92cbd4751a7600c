/**
 * Making a recovery code. The page draws it and shows it before the server hears of it, so a line
 * that drops cannot end the old code and hide the new one.
 */

import { h, setText } from "../core/dom.js";
import { urlOf } from "../core/router.js";
import { request, session, whenOnline } from "../core/session.js";
import { ask, closeDialogs, inform } from "../widgets/dialog.js";
import { toast } from "../widgets/toast.js";
import { act } from "./actions.js";

// The code's form must match battle/common/codes.py and battle/people/devices.py, or the server
// refuses it.
const ALPHABET = "ACDEFGHJKMNPQRTUWXY23479";
const GROUPS = 6;
const GROUP_LENGTH = 4;

/** Shows a new code and, once the player has closed it, tells whether the server has it. */
export async function makeRecoveryCode() {
  const { devices } = await act({ getDevices: {} });
  if (!devices) return false;
  const warning = "The code that you saved before will stop working.";
  if (devices.recoveryMadeAt && !(await ask("Replace your code?", "Replace it", warning)))
    return false;

  const code = drawCode();
  const state = h("p", { role: "status" }, "Keep this open until the server has it…");
  const showing = new AbortController();
  const doubt = devices.recoveryMadeAt
    ? "The server may not have the new code. Keep the old one too."
    : "The server may not have that code yet.";
  let saved = false;

  async function save() {
    if (saved) return;
    const { error } = await request({ newRecoveryCode: { code } });
    saved = !error;
    if (!error) setText(state, "It is shown only this once. Whoever has it can play as you.");
    else if (error.code === "offline") setText(state, `${doubt} Reconnecting…`);
    else {
      showing.abort();
      closeDialogs();
      toast(error.message);
    }
  }

  closeDialogs();
  const closed = inform("Your recovery code", recoveryNote(code, state));
  whenOnline(save, showing.signal);
  await closed;
  if (!saved && !showing.signal.aborted) toast(doubt);
  showing.abort();
  return saved;
}

function drawCode() {
  const draw = () => crypto.getRandomValues(new Uint32Array(GROUP_LENGTH));
  const group = () => Array.from(draw(), (value) => ALPHABET[value % ALPHABET.length]).join("");
  return Array.from({ length: GROUPS }, group).join("-");
}

/**
 * @param {string} code
 * @param {HTMLElement} state
 */
function recoveryNote(code, state) {
  const note = `Battleship recovery code for ${session.name}:\n${code}\nUse it at ${urlOf("link")}\n`;
  const file = {
    href: `data:text/plain;charset=utf-8,${encodeURIComponent(note)}`,
    download: "battleship-recovery-code.txt",
  };
  return h(
    "div",
    { class: "stack recovery" },
    state,
    h("p", { class: "secret" }, ...code.split(/(?<=-)/).map((group) => h("span", {}, group))),
    h("a", { class: "button gold", ...file }, "Save as a file"),
  );
}
