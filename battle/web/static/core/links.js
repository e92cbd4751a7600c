/**
 * Reads every kind of link and code as it arrives through chat apps, spreadsheets and fingers:
 * in another case, percent-encoded, or with punctuation stuck to its ends.
 */

// No match id is longer, so a "_" or "-" beyond this was stuck on by whatever carried the link.
const MATCH_ID = /[\w-]{1,24}/;

/**
 * The screens whose address has a second part, and how each reads it.
 * @type {Map<string, (text: string) => string>}
 */
const KEY_READERS = new Map([
  ["room", codeIn],
  ["watch", codeIn],
  ["projector", (text) => (codeIn(text) === "COOP" ? "coop" : codeIn(text))],
  ["tournament", (text) => (codeIn(text) === "NEW" ? "new" : codeIn(text))],
  ["review", (text) => MATCH_ID.exec(text)?.[0] ?? ""],
]);
const KEYED_LINK = new RegExp(`\\b(?:${[...KEY_READERS.keys()].join("|")})/[^\\s?#]*`, "i");

/**
 * "room/K7QM2X" for "Room/k7q-m2x).", and "" for a room with no code, which leads home.
 * @param {string} path
 */
export function tidyPath(path) {
  const [first = "", key = ""] = decoded(path).split("/").filter(Boolean);
  const screen = first.toLowerCase().replace(/[^a-z\d]/g, "");
  const readKey = KEY_READERS.get(screen);
  if (!readKey) return screen;
  return readKey(key) && `${screen}/${readKey(key)}`;
}

/**
 * The path that a typed or pasted text leads to, or "". A bare code is taken for a room's.
 * @param {string} text
 */
export function pathIn(text) {
  const deviceCode = deviceCodeIn(text);
  if (deviceCode) return `link#link=${deviceCode}`;
  return tidyPath(KEYED_LINK.exec(decoded(text))?.[0] ?? `room/${codeIn(decoded(text))}`);
}

/**
 * The code in a link that adds a device, if the text holds such a link.
 * @param {string} text
 */
export function deviceCodeIn(text) {
  return /#link=([\w-]*)/i.exec(decoded(text))?.[1];
}

/** @param {string} text */
function codeIn(text) {
  return text.replace(/[^a-z\d]/gi, "").toUpperCase();
}

/** @param {string} text */
function decoded(text) {
  // Unlike decodeURIComponent, this does not throw at a stray "%".
  return (new URLSearchParams(`text=${text}`).get("text") ?? "").normalize("NFKC");
}
