/** The one shared game, which the players on the TCP ports are in too. */

import { announce } from "../core/announce.js";
import { button, card, fill, h, isFocusLost, setText } from "../core/dom.js";
import { holdPresses } from "../core/presses.js";
import { on, whenOnline } from "../core/session.js";
import { play } from "../core/sound.js";
import { labelOf, sameSquare } from "../core/squares.js";
import { setTitle } from "../core/title.js";
import { counted } from "../core/words.js";
import { createAim } from "../widgets/aim.js";
import { createCrew } from "../widgets/crew.js";
import { createFeed } from "../widgets/feed.js";
import { victoryBunting } from "../widgets/flags.js";
import { createGrid } from "../widgets/grid.js";
import { logLine } from "../widgets/move-log.js";
import { isIntroduced } from "../widgets/name-field.js";
import { deadEnd, lobbyLink, notice } from "../widgets/notice.js";
import { createTicker } from "../widgets/ticker.js";
import { toast } from "../widgets/toast.js";
import { act } from "./actions.js";
import { attendCoop, joinCrew } from "./coop-seat.js";
import { nameQuestion, present } from "./prompts.js";

/**
 * @import { Coop, CoopOpening } from "../core/protocol.js"
 * @import { Square } from "../core/squares.js"
 * @import { Grid, Look } from "../widgets/grid.js"
 */

// On narrower squares a tap only aims, since it may land on a neighbour.
const FINGER_PIXELS = 24;

/** @type {Record<string, Look>} */
export const LOOKS = {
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
  const progress = h("p");
  const sea = h("div", { class: "waters foreign" });
  const aim = createAim({
    prompt: "Tap a square to aim, and again to fire.",
    verb: "Fire",
    act: fire,
    redraw: () => game && paint(game),
  });
  const crew = createCrew();
  const log = createFeed("Shots", "No shots yet. Take the first.");
  const ticker = createTicker();
  const reward = h("h2");
  const unsaved = h("p", {}, "The server could not save the points yet, and keeps trying.");
  const again = button("Next game", join, "primary");
  const victory = h(
    "section",
    { class: "card result stack", hidden: true },
    victoryBunting(),
    reward,
    unsaved,
    h("div", { class: "actions" }, again, lobbyLink()),
  );

  function arrive() {
    // After a reconnect no word of the save will come, so the warning could never be taken down.
    unsaved.hidden = true;
    if (game?.win || element.querySelector("form")) return;
    if (isIntroduced()) join();
    else present(element, nameQuestion("the crew", signal, join));
  }

  async function join() {
    const { error } = await joinCrew();
    if (!error || signal.aborted) return;
    if (error.code === "offline") toast(error.message);
    else
      present(
        element,
        deadEnd("No way aboard", error.message, button("Try again", join, "primary")),
      );
  }

  /** @param {Square} square */
  function fire(square) {
    if (game?.win) toast("This game is won. Press Next game for another.");
    else board?.markPending(square, act({ fireCoop: { game: game?.game, square } }));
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
    aim.element.hidden = !needsAim(state) && !aim.square();
  }

  /** @param {Coop} next */
  function show(next) {
    const focused = document.activeElement;
    const { columns, snapshot, win } = next;
    if (!layout.isConnected) fill(element, layout);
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
    }
    latest = next.log.at(-1)?.square ?? (snapshot ? undefined : latest);
    paint(next);
    board.element.classList.toggle("armed", !win);
    log.add(next.log.map(shotLine), snapshot);
    ticker.add(next.log, shotLine, snapshot);
    crew.update(next);
    setText(headline, win ? "Fleet found" : "All hands");
    setText(
      progress,
      win ? "Well done, crew." : `${counted(next.hitsLeft, "hit")} to go. No turns: fire at will.`,
    );
    if (!snapshot) narrate(next.log);
    showWin(win);
    game = next;
    if (isFocusLost(focused)) board.focus();
  }

  /** @param {Coop["win"]} win */
  function showWin(win) {
    victory.hidden = !win;
    if (!win) return;
    setText(reward, `You won together: ${counted(win.points, "point")} each.`);
    unsaved.hidden = win.saved;
    if (game?.win) return;
    holdPresses();
    announce(reward.textContent ?? "");
    play("victory", 0.5);
  }

  const element = h("div", { class: "page" }, notice("Joining the crew…"));
  const layout = h(
    "div",
    { class: "room coop" },
    h(
      "div",
      { class: "match" },
      h("div", { class: "scoreboard" }, headline, progress),
      ticker.element,
      victory,
      sea,
    ),
    h("div", { class: "side" }, crew.element, card("Shots", "moves", log.element)),
  );
  on("coop", show, signal);
  addEventListener("resize", () => game && paint(game), { signal });
  // This waits until the screen is on the page, where it can take the focus.
  queueMicrotask(() => whenOnline(arrive, signal));
  attendCoop(signal);
  return element;
}

/** @param {CoopOpening} shot */
function tell({ square, hit }) {
  const mark = hit ? "hit" : "miss";
  return { text: `fired at ${labelOf(square)}: ${mark}`, mark };
}

/** @param {CoopOpening} shot */
function shotLine(shot) {
  return logLine(shot.name, tell(shot));
}

/** @param {CoopOpening[]} shots */
function narrate(shots) {
  for (const shot of shots) announce(`${shot.name} ${tell(shot).text}.`);
  if (shots.length) play(shots.some((shot) => shot.hit) ? "hit" : "water");
}
