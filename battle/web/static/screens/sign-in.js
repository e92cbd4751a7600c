/** Stands in for every screen on a server that a roster has closed, until a code is given. */

import { field, form, h, setText } from "../core/dom.js";
import { deviceCodeIn } from "../core/links.js";
import { currentPath } from "../core/router.js";
import { becomeOwnerOf } from "../core/session.js";
import { setTitle } from "../core/title.js";
import { codeInput } from "../widgets/code-input.js";
import { notice } from "../widgets/notice.js";
import { takePendingCode } from "./link.js";

const FOR_TEACHERS =
  "A teacher’s link works once. Run “battleship admin teacher-link” for another.";

// The screen is drawn again after each refusal, so these two are kept outside it, with what was
// typed.
const input = codeInput({ required: true });
const advice = h(
  "p",
  { role: "alert" },
  "Type the code that your teacher gave you, or scan your card.",
);

/** @param {import("../core/session.js").Dismissal} dismissal */
export function signInScreen({ code, message }) {
  setTitle("Sign in");
  const scanned = takePendingCode();
  if (scanned) {
    input.value = scanned;
    signIn();
  }
  const question = notice(
    "Sign in to your class",
    code !== "closed" && h("p", {}, message),
    advice,
    currentPath() === "teacher" && h("p", {}, FOR_TEACHERS),
    form(
      "stack",
      signIn,
      field("Your code", input),
      h("div", { class: "actions" }, h("button", { class: "button primary" }, "Sign in")),
    ),
  );
  // This waits until the screen is on the page, where it can take the focus.
  queueMicrotask(() => input.focus());
  return h("div", { class: "page" }, question);
}

let signingIn = false;

async function signIn() {
  if (signingIn) return;
  signingIn = true;
  // Somebody who came by a link to a room or a tournament goes on there.
  const path = currentPath() === "link" ? "" : currentPath();
  const refusal = await becomeOwnerOf(deviceCodeIn(input.value) ?? input.value, path);
  signingIn = false;
  if (!refusal) return;
  input.ariaInvalid = "true";
  advice.className = "complaint";
  setText(advice, refusal.message);
}
