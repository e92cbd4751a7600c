/**
 * What this browser remembers. All of it belongs to the player whose token is stored, and goes
 * when they go, except for the few `SETTINGS` of the device.
 *
 * Where storage is forbidden or full, the tab's history holds it instead, which outlasts a
 * refresh but not the tab.
 */

const PREFIX = "battleship.v1.";
const SETTINGS = ["theme", "effects", "music", "notify", "warned"];

/** @type {{ parting?: string } & Record<string, string>} */
const { parting, ...fallback } = { ...history.state };

/** What the tab's last page left for this one, when it called `startOver`. */
export const handover = JSON.parse(parting ?? "{}");

/**
 * The token of the player whom this page is about, or null once the page is on its way out.
 * @type {string | null}
 */
let owner = recall("token");
let startingOver = false;

if (!owner) clearPlayer();
saveFallback();
addEventListener("popstate", saveFallback);

/** @param {string} key */
export function recall(key) {
  try {
    return fallback[key] ?? localStorage.getItem(PREFIX + key) ?? "";
  } catch {
    return "";
  }
}

/**
 * @param {string} key
 * @param {string} value
 */
export function remember(key, value) {
  if (SETTINGS.includes(key) || !hasPlayerChanged()) write(key, value);
}

/** Whether the stored player is no longer this page's, as when another tab has signed out. */
export function hasPlayerChanged() {
  return owner !== recall("token");
}

/**
 * Stores the token that the server has given or confirmed for this page's player.
 * @param {string} token
 */
export function keepToken(token) {
  if (owner === null) return;
  owner = token;
  if (!recall("token")) write("token", token);
}

/**
 * Drops all that belongs to the stored player. This page may then store nothing more.
 * @param {Record<string, string>} [next] What to store for the next player, with their token.
 */
export function replacePlayer(next = {}) {
  owner = null;
  clearPlayer();
  for (const [key, value] of Object.entries(next)) write(key, value);
}

/**
 * Loads the page anew, which drops whatever its screens and widgets knew of the last player.
 * @param {string} url
 * @param {object} note The next page's `handover`.
 */
export function startOver(url, note) {
  if (startingOver) return;
  startingOver = true;
  owner = null;
  history.replaceState({ ...fallback, parting: JSON.stringify(note) }, "", url);
  document.body.hidden = true;
  location.reload();
}

/**
 * Whether this will be forgotten when the tab closes.
 * @param {string} key
 */
export function isTabOnly(key) {
  return key in fallback;
}

/**
 * Listens for another tab's changes.
 * @param {string} key
 * @param {() => void} listener
 * @param {AbortSignal} [signal]
 */
export function onRemembered(key, listener, signal) {
  addEventListener("storage", (event) => event.key === PREFIX + key && listener(), { signal });
}

/**
 * @param {string} key
 * @param {string} value
 */
function write(key, value) {
  if (recall(key) === value) return;
  try {
    localStorage.setItem(PREFIX + key, value);
    if (!isTabOnly(key)) return;
    delete fallback[key];
  } catch {
    fallback[key] = value;
  }
  saveFallback();
}

function clearPlayer() {
  /** @param {string} key */
  const isPlayers = (key) => !SETTINGS.includes(key);
  for (const key of Object.keys(fallback).filter(isPlayers)) delete fallback[key];
  try {
    for (const key of Object.keys(localStorage))
      if (key.startsWith(PREFIX) && isPlayers(key.slice(PREFIX.length)))
        localStorage.removeItem(key);
  } catch {
    // Storage is forbidden, so the fallback held everything.
  }
}

function saveFallback() {
  if (!startingOver) history.replaceState(fallback, "");
}
