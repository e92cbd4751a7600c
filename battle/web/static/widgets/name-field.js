import { field, h } from "../core/dom.js";
import { on, refusesName, rename, session } from "../core/session.js";
import { recall, remember } from "../core/storage.js";
import { toast, withdrawRefusal } from "./toast.js";

/** Whether the player has been shown their name and gone ahead with it. */
export function isIntroduced() {
  return Boolean(recall("introduced"));
}

/** @param {AbortSignal} signal */
export function createNameField(signal) {
  let edited = false;
  /** @type {Promise<boolean>} */
  let saved = Promise.resolve(true);
  const input = h("input", {
    value: session.name,
    autocomplete: "nickname",
    spellcheck: "false",
    dir: "auto",
    readonly: session.student,
    input() {
      edited = true;
    },
    change: save,
  });

  async function send() {
    const name = input.value;
    withdrawRefusal();
    const { error } = await rename(name);
    input.setAttribute("aria-invalid", String(refusesName(error)));
    if (error) toast(error.message);
    else if (input.value === name) edited = false;
    return !error;
  }

  function save() {
    saved = saved.then(() => !edited || send());
    return saved;
  }

  on(
    "profile",
    () => {
      if (!edited) input.value = session.name;
    },
    signal,
  );

  return {
    element: field("Your name", input),

    /** Saves what was typed, and tells whether the server took it. */
    async confirm() {
      const accepted = await save();
      if (accepted) remember("introduced", "yes");
      else input.focus();
      return accepted;
    },
  };
}
