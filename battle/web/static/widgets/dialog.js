import { button, form, h, uniqueId } from "../core/dom.js";
import { holdPresses } from "../core/presses.js";
import { onAnyChange } from "../core/session.js";

/** @import { Child } from "../core/dom.js" */

/**
 * Asks in a modal dialog. Escape, "Cancel" and leaving the screen all answer no. So does a change
 * in what the question is about, since a yes would then agree to something that was not asked.
 * @param {string} title
 * @param {string} action The label of the button that answers yes.
 * @param {string} text
 * @param {() => unknown} [subject] Gives the facts that the question rests on, as plain data.
 */
export async function ask(title, action, text, subject = () => null) {
  const asked = JSON.stringify(subject());
  const asking = new AbortController();
  onAnyChange(() => {
    if (JSON.stringify(subject()) === asked) return;
    closeDialogs();
    holdPresses();
  }, asking.signal);
  const agreed = await open(
    title,
    h("p", {}, text),
    button("Cancel", closeDialogs),
    h("button", { class: "button primary" }, action),
  );
  asking.abort();
  return agreed;
}

/**
 * Resolves once the dialog is closed.
 * @param {string} title
 * @param {Child} content
 */
export async function inform(title, content) {
  await open(title, content, button("Close", closeDialogs));
}

export function closeDialogs() {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}

/**
 * @param {string} title
 * @param {Child} content
 * @param {HTMLElement[]} buttons
 * @returns {Promise<boolean>}
 */
function open(title, content, ...buttons) {
  const id = uniqueId();
  const dialog = h("dialog", { class: "card", "aria-labelledby": id });
  const actions = h("div", { class: "actions" }, ...buttons);
  dialog.append(form("stack", () => dialog.close("yes"), h("h2", { id }, title), content, actions));
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    });
  });
}
