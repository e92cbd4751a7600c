/** What surrounds every screen: the top bar, the connection's banner and the way back to a match. */

import { announce, announcer } from "../core/announce.js";
import { art, button, fill, h, setText } from "../core/dom.js";
import { currentPath, urlOf } from "../core/router.js";
import { on, ownRoom, reconnectNow } from "../core/session.js";
import { isOn, setOn } from "../core/sound.js";
import { recall, remember } from "../core/storage.js";
import { flagTurn } from "../core/title.js";
import { rematchNews } from "./rematch.js";
import { toast, toasts } from "./toast.js";

export function createShell() {
  const main = h("main", { tabindex: -1 });
  const banner = h("div", { role: "status" });
  const [whereabouts, wayBack] = [h("span"), h("a", { class: "button small" }, "Return")];
  const ribbon = h("p", { class: "ribbon", hidden: true }, whereabouts, wayBack);
  const bar = h(
    "div",
    { class: "bar" },
    h("a", { class: "brand", href: urlOf("") }, "Battleship"),
    toggle("Sound effects", "effects", isOn("effects"), (value) => setOn("effects", value)),
    toggle("Music", "music", isOn("music"), (value) => setOn("music", value)),
    themeToggle(),
  );
  document
    .querySelector("main")
    ?.replaceWith(h("header", {}, bar, banner, ribbon), main, toasts, announcer);

  function showSeat() {
    const room = ownRoom();
    const yourTurn = room?.match?.toMove.some((seat) => seat === room.you) ?? false;
    flagTurn(yourTurn);
    ribbon.hidden = !room || currentPath().toUpperCase() === `ROOM/${room.code}`;
    if (!room) return;
    const text = yourTurn ? "It is your turn in your match." : situation(room);
    if (!ribbon.hidden && whereabouts.textContent !== text) announce(text);
    setText(whereabouts, text);
    wayBack.href = urlOf(`room/${room.code}`);
  }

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
    showSeat();
  });
  on("trouble", toast);
  on("room", showSeat);
  on("left", showSeat);
  return { main, showSeat };
}

/** @param {import("../core/protocol.js").Room} room */
function situation({ code, phase, seats, you = 0 }) {
  if (phase === "PLAYING") return "Your match is under way.";
  if (phase === "WAITING") return `You have a seat in room ${code}.`;
  return rematchNews(seats, you) || "Your match is over. Return for a rematch.";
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
