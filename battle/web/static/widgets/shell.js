/** What surrounds every screen: the top bar, the connection's banner and the news. */

import { announce, announcer } from "../core/announce.js";
import { art, button, fill, h, setText } from "../core/dom.js";
import { urlOf } from "../core/router.js";
import { on, reconnectNow, session } from "../core/session.js";
import { isOn, setOn } from "../core/sound.js";
import { isTabOnly, recall, remember } from "../core/storage.js";
import { canNotify, isNotifying, setNotifying } from "../core/title.js";
import { bulletins, postBulletin } from "./bulletin.js";
import { createSeatRibbon } from "./seat-ribbon.js";
import { toast, toasts, withdrawRefusal } from "./toast.js";

export function createShell() {
  const main = h("main", { tabindex: -1 });
  const banner = h("div", { role: "status" });
  const seat = createSeatRibbon();
  const bar = h(
    "div",
    { class: "bar" },
    h("a", { class: "brand", href: urlOf("") }, "Battleship"),
    toggle("Sound effects", "effects", isOn("effects"), (value) => setOn("effects", value)),
    toggle("Music", "music", isOn("music"), (value) => setOn("music", value)),
    canNotify && notificationToggle(),
    themeToggle(),
    h(
      "a",
      {
        class: "toggle",
        href: urlOf("profile"),
        "aria-label": "Your profile",
        title: "Your profile",
      },
      art("icon-person"),
    ),
  );
  document
    .querySelector("main")
    ?.replaceWith(h("header", {}, bar, banner, seat.element, bulletins), main, toasts, announcer);

  const trouble = h("span");
  const offline = h(
    "p",
    { class: "ribbon offline" },
    trouble,
    button("Try now", reconnectNow, "small"),
  );
  on("offline", (reason) => {
    setText(trouble, `${reason || "Connection lost."} Reconnecting…`);
    if (!offline.isConnected) fill(banner, offline);
  });
  on("online", () => {
    if (offline.isConnected) announce("Connected again.");
    offline.remove();
    withdrawRefusal();
  });
  on("announcement", (text) => postBulletin(text, "Announcement"));
  on("seasonEnded", (name) =>
    postBulletin(`${name}. Records and ratings start afresh.`, "Season ended"),
  );
  let takeDownName = () => {};
  on("dismissal", () => {
    offline.remove();
    takeDownName();
  });
  on("renamed", (name) => {
    takeDownName();
    takeDownName = postBulletin(`Your name has been changed to ${name}.`);
  });
  if (session.news) postBulletin(session.news);
  on("trouble", toast);
  on("room", withdrawRefusal);
  on("online", warnIfForgetful);
  return { main, showSeat: seat.show };
}

function warnIfForgetful() {
  if (!isTabOnly("token") || recall("warned")) return;
  postBulletin("This browser blocks storage: closing this tab loses your seat and your record.");
  remember("warned", "yes");
}

function notificationToggle() {
  const control = toggle("Notifications", "bell", isNotifying(), async (wanted) => {
    const on = await setNotifying(wanted);
    control.ariaChecked = String(on);
    if (wanted && !on) toast("This browser does not allow notifications from this site.");
  });
  return control;
}

function themeToggle() {
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)");
  const isDark = () => (recall("theme") ? recall("theme") === "dark" : system.matches);
  const control = toggle("Dark theme", "moon", isDark(), (dark) => {
    // Choosing what the system has goes back to following it.
    const chosen = dark ? "dark" : "light";
    remember("theme", dark === system.matches ? "" : chosen);
    apply();
  });
  function apply() {
    root.style.colorScheme = recall("theme");
    control.ariaChecked = String(isDark());
  }
  system.addEventListener("change", apply);
  apply();
  return control;
}

/**
 * @param {string} label
 * @param {string} icon
 * @param {boolean} initial
 * @param {(value: boolean) => void} onChange
 */
function toggle(label, icon, initial, onChange) {
  function click() {
    const value = control.ariaChecked !== "true";
    control.ariaChecked = String(value);
    onChange(value);
  }
  const control = h(
    "button",
    {
      class: `toggle ${icon}`,
      role: "switch",
      "aria-checked": String(initial),
      "aria-label": label,
      title: label,
      click,
    },
    art(`icon-${icon}`),
  );
  return control;
}
