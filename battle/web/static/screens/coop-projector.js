/** Shows the co-op game to a room. It never joins the game, and needs nobody to press anything. */

import { api } from "../core/api.js";
import { card, fill, h, setText } from "../core/dom.js";
import { poll } from "../core/polling.js";
import { isLocalOnly, urlOf } from "../core/router.js";
import { labelOf, sameSquare } from "../core/squares.js";
import { setTitle } from "../core/title.js";
import { counted, figure } from "../core/words.js";
import { playerFlag } from "../widgets/flags.js";
import { createGrid } from "../widgets/grid.js";
import { logLine } from "../widgets/move-log.js";
import { qrPicture } from "../widgets/qr-code.js";
import { LOOKS } from "./coop.js";

/**
 * @import { CoopOpening } from "../core/protocol.js"
 *
 * @typedef {object} Shown
 * @property {number} game
 * @property {string[]} board
 * @property {number} hitsLeft
 * @property {string[]} names
 * @property {number} players
 * @property {CoopOpening[]} log The latest few.
 * @property {number} [points] Once it is won.
 *
 * @typedef {object} Onlooking
 * @property {Shown | null} playing
 * @property {Shown | null} won The latest win.
 * @property {number | null} coopPort
 * @property {string | null} networkHost
 */

const REST_MS = 500;
// A win stays up this long, even if the next game has begun.
const WIN_MS = 8000;
// Up to this many names are shown in larger letters.
const FEW_NAMES = 12;

/** @type {Shown} */
const NO_GAME = {
  game: 0,
  board: Array(7).fill("......."),
  hitsLeft: 0,
  names: [],
  players: 0,
  log: [],
};

/** @param {import("../main.js").Visit} visit */
export function coopProjectorScreen({ signal }) {
  setTitle("Co-op on the projector");
  const headline = h("h1", {}, "All hands");
  const progress = h("p");
  const sea = h("div", { class: "waters foreign" });
  const headcount = h("span", { class: "muted" });
  const crew = h("ul", { "aria-label": "Playing now" });
  const shots = h("ol", { "aria-label": "Latest shots" });
  const ways = h("div", { class: "ways" });
  /** @type {import("../widgets/grid.js").Grid | undefined} */
  let grid;
  let gridFor = 0;
  let drawn = "";
  let joinAt = "";
  /** @type {number | undefined} */
  let lastWon;
  let winUntil = 0;

  /** @param {Shown} game */
  function draw(game) {
    if (JSON.stringify(game) === drawn) return;
    drawn = JSON.stringify(game);
    const { board, names, players, log, points } = game;
    if (!grid || gridFor !== game.game) {
      gridFor = game.game;
      const size = { rows: board.length, columns: board[0].length };
      grid = createGrid({ label: "Shared waters", className: "sea", ...size });
      fill(sea, grid.element);
    }
    grid.paint((square) => ({
      ...LOOKS[board[square.row][square.column]],
      latest: sameSquare(square, log.at(-1)?.square),
    }));
    setText(headline, points ? "Fleet found" : "All hands");
    const shown = players > names.length ? names.slice(0, -1) : names;
    const members = shown.map((name) => h("li", {}, playerFlag(name), h("bdi", {}, name)));
    const others = players - shown.length;
    fill(crew, ...members, others > 0 && h("li", {}, `and ${figure(others)} more`));
    crew.classList.toggle("few", players <= FEW_NAMES);
    setText(headcount, figure(players));
    fill(shots, ...log.map(shotLine));
  }

  /** @param {Onlooking} latest */
  function showWaysIn({ networkHost, coopPort }) {
    const page = new URL(urlOf(""));
    if (isLocalOnly && networkHost) page.hostname = networkHost;
    if (joinAt === page.href) return;
    joinAt = page.href;
    const only = isLocalOnly && !networkHost ? " on this computer only" : "";
    /** @type {(how: string, address: string) => HTMLElement} */
    const way = (how, address) => h("p", {}, h("small", {}, how), h("b", {}, address));
    const addresses = h(
      "div",
      {},
      way(`In a browser${only}`, page.href.replace(/^http:\/\/|\/$/g, "")),
      coopPort ? way("With a client", `${page.hostname}:${coopPort}`) : null,
    );
    fill(ways, addresses, qrPicture(`${page.href}coop`, "The address as a QR code"));
  }

  async function refresh() {
    try {
      const latest = /** @type {Onlooking} */ (await api("coop"));
      const won = latest.won?.game ?? 0;
      // A win from before this page opened is no news.
      if (won !== (lastWon ?? won)) winUntil = performance.now() + WIN_MS;
      lastWon = won;
      const game = (performance.now() < winUntil && latest.won) || latest.playing || NO_GAME;
      draw(game);
      setText(progress, progressOf(game));
      showWaysIn(latest);
    } catch (error) {
      setText(progress, /** @type {Error} */ (error).message);
    }
    return REST_MS;
  }

  draw(NO_GAME);
  poll(refresh, signal);
  const crewCard = card("Crew ", "aboard", crew, shots);
  crewCard.firstElementChild?.append(headcount);
  return h(
    "div",
    { class: "page" },
    h(
      "div",
      { class: "onlooking" },
      h("div", { class: "card headline" }, headline, progress),
      sea,
      card("Join in", "joining", ways),
      crewCard,
    ),
  );
}

/** @param {Shown} game */
function progressOf({ game, points, hitsLeft }) {
  if (points) return `${counted(points, "point")} each. Well done, crew.`;
  return game ? `${counted(hitsLeft, "hit")} to go` : "A game begins when somebody joins";
}

/** @param {CoopOpening} shot */
function shotLine({ name, square, hit }) {
  const mark = hit ? "hit" : "miss";
  return logLine(name, { text: `${labelOf(square)}: ${mark}`, mark });
}
