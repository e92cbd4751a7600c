/** The one shared game, which the players on the TCP ports are in too. */

import { announce } from "../core/announce.js";
import { button, card, fill, h, isAdrift, setText } from "../core/dom.js";
import { on, request, whenOnline } from "../core/session.js";
import { play } from "../core/sound.js";
import { labelOf, sameSquare } from "../core/squares.js";
import { setTitle } from "../core/title.js";
import { counted, figure } from "../core/words.js";
import { createAim } from "../widgets/aim.js";
import { createFeed } from "../widgets/feed.js";
import { bunting, ensign } from "../widgets/flags.js";
import { createGrid } from "../widgets/grid.js";
import { logLine } from "../widgets/move-log.js";
import { lobbyLink } from "../widgets/notice.js";
import { toast } from "../widgets/toast.js";
import { act } from "./actions.js";

/**
 * @import { Coop, CoopOpening } from "../core/protocol.js"
 * @import { Square } from "../core/squares.js"
 * @import { Grid, Look } from "../widgets/grid.js"
 */

// A finger cannot be trusted with a narrower square.
const FINGER_PIXELS = 24;

/** @type {Record<string, Look>} */
const LOOKS = {
  ".": { says: "unexplored" },
  o: { says: "miss", mark: "miss" },
  x: { says: "hit", mark: "hit" },
};

/** @param {import("../main.js").Visit} visit */
export function coopScreen({ signal }) {
  setTitle("Co-op");
  /** @type {Coop | undefined} */
  let game;
  /** @type {Grid | undefined} */
  let board;
  /** @type {Square | undefined} */
  let latest;

  const headline = h("h1", {}, "All hands");
  const progress = h("p", {}, "Joining the crew…");
  const sea = h("div", { class: "waters foreign" });
  const aim = createAim({
    prompt: "Tap a square to aim, and again to fire.",
    verb: "Fire",
    act: fire,
    redraw: () => game && paint(game),
  });
  const crew = h("ul", { class: "crew", tabindex: 0, "aria-label": "Playing now" });
  const headcount = h("p", { class: "corner online" });
  const log = createFeed("Shots", "No shots yet. Take the first.");
  const reward = h("h2");
  const again = button("Next game", join, "primary");
  const victory = h(
    "section",
    { class: "card result stack", hidden: true },
    bunting("BRAVOZULUBRAVOZULUBRAVOZULU"),
    reward,
    h("div", { class: "actions" }, again, lobbyLink()),
  );

  function join() {
    act({ joinCoop: {} });
  }

  /** @param {Square} square */
  function fire(square) {
    if (game?.win) toast("This game is won. Press Next game for another.");
    else act({ fireCoop: { game: game?.game, square } });
  }

  /** @param {Coop} state */
  function needsAim({ columns, win }) {
    return !win && (board?.grid.clientWidth ?? 0) < columns * FINGER_PIXELS;
  }

  /** @param {Coop} state */
  function paint(state) {
    /** @param {Square} square */
    const found = ({ row, column }) => LOOKS[state.board[row * state.columns + column]];
    const aimed = aim.square();
    if (aimed && (state.win || found(aimed).mark)) aim.clear();
    board?.paint((square) => ({
      ...found(square),
      ...(sameSquare(square, aim.square()) && { mark: "aim" }),
      latest: sameSquare(square, latest),
    }));
    aim.element.hidden = !needsAim(state);
  }

  /** @param {Coop} next */
  function show(next) {
    const focused = document.activeElement;
    const { columns, snapshot, win } = next;
    if (!board || next.game !== game?.game || next.board.length !== game.board.length) {
      const rows = next.board.length / columns;
      board = createGrid({
        label: "Shared waters",
        rows,
        columns,
        className: "sea armed",
        onActivate: (square, byTouch) => aim.choose(square, byTouch && needsAim(game ?? next)),
      });
      aim.clear();
      fill(sea, board.element, aim.element);
      element.style.setProperty("--columns", String(columns));
    }
    latest = next.log.at(-1)?.square ?? (snapshot ? undefined : latest);
    paint(next);
    board.element.classList.toggle("armed", !win);
    log.add(
      next.log.map((shot) => logLine(shot.name, tell(shot))),
      snapshot,
    );
    showCrew(next);
    setText(headline, win ? "Fleet found" : "All hands");
    setText(
      progress,
      win ? "Well done, crew." : `${counted(next.hitsLeft, "hit")} to go. No turns: fire at will.`,
    );
    victory.hidden = !win;
    if (!snapshot) narrate(next.log);
    if (win && !game?.win) celebrate(win);
    game = next;
    if (isAdrift(focused)) board.focus();
  }

  /** @param {Coop} next */
  function showCrew({ names, players }) {
    setText(headcount, `${figure(players)} playing`);
    const others = players - names.length;
    fill(
      crew,
      ...names.map((name) => h("li", {}, ensign(name), h("bdi", {}, name))),
      others > 0 && h("li", {}, `and ${figure(others)} more`),
    );
  }

  /** @param {NonNullable<Coop["win"]>} win */
  function celebrate({ points, saved }) {
    const caveat = saved ? "" : " The server could not save it yet.";
    setText(reward, `You won together: ${counted(points, "point")} each.${caveat}`);
    announce(reward.textContent ?? "");
    play("victory", 0.5);
  }

  const element = h(
    "div",
    { class: "page room coop" },
    h(
      "div",
      { class: "match" },
      h("div", { class: "scoreboard" }, headline, progress),
      victory,
      sea,
    ),
    h(
      "div",
      { class: "side" },
      card("Crew", "", headcount, crew),
      card("Shots", "moves", log.element),
    ),
  );
  on("coop", show, signal);
  whenOnline(() => game?.win || join(), signal);
  signal.addEventListener("abort", () => request({ joinCoop: { off: true } }));
  return element;
}

/** @param {CoopOpening} shot */
function tell({ square, hit }) {
  const mark = hit ? "hit" : "miss";
  return { text: `fired at ${labelOf(square)}: ${mark}`, mark };
}

/** @param {CoopOpening[]} shots */
function narrate(shots) {
  for (const shot of shots) announce(`${shot.name} ${tell(shot).text}.`);
  if (shots.length) play(shots.some((shot) => shot.hit) ? "hit" : "water");
}
