/** The tab's title and notifications: how the game reaches a player who is looking elsewhere. */

import { recall, remember } from "./storage.js";

let screen = "";
let attention = "";
/** @type {Notification | undefined} */
let notification;

// Browsers withhold notifications from pages on plain HTTP.
export const canNotify = isSecureContext && "Notification" in window;

document.addEventListener("visibilitychange", () => document.hidden || notification?.close());

/** @param {string} name What the screen is, or "" at home. */
export function setTitle(name) {
  screen = name;
  show();
}

/** @param {string} reason Why the player is needed, or "" once they are not. */
export function callAttention(reason) {
  if (reason === attention) return;
  attention = reason;
  show();
  notification?.close();
  if (reason && document.hidden && isNotifying()) notify(reason);
}

export function isNotifying() {
  return canNotify && Notification.permission === "granted" && Boolean(recall("notify"));
}

/**
 * Turns notifications on or off, and tells whether they are on, since the browser may refuse.
 * @param {boolean} wanted
 */
export async function setNotifying(wanted) {
  const on =
    wanted &&
    (await Notification.requestPermission()) === "granted" &&
    notify("You will be told of your turn while this tab is hidden.");
  remember("notify", on ? "yes" : "");
  return on;
}

/** @param {string} body */
function notify(body) {
  try {
    // With one tag, all of the player's tabs make one notification.
    notification = new Notification("Battleship", { body, tag: "summons" });
  } catch {
    // Android has the class, but lets only a service worker use it.
    return false;
  }
  notification.onclick = () => focus();
  return true;
}

function show() {
  document.title = [attention ? `● ${attention}` : screen, "Battleship"]
    .filter(Boolean)
    .join(" · ");
}
