/** The one shared game, which the players on the TCP ports are in too. */

import { announce } from "../core/announce.js";
import { button, card, fill, h, setText } from "../core/dom.js";
import { on, request, whenOnline } from "../core/session.js";
import { play } from "../core/sound.js";
import { labelOf, sameSquare } from "../core/squares.js";
import { setTitle } from "../core/title.js";
import { counted, figure } from "../core/words.js";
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
        onActivate: fire,
      });
      fill(sea, board.element);
    }
    latest = next.log.at(-1)?.square ?? (snapshot ? undefined : latest);
    board.paint((square) => ({
      ...LOOKS[next.board[square.row * columns + square.column]],
      latest: sameSquare(square, latest),
    }));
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
    if (focused?.matches("main") || !focused?.checkVisibility()) board.focus();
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

  on("coop", show, signal);
  whenOnline(() => game?.win || join(), signal);
  signal.addEventListener("abort", () => request({ joinCoop: { off: true } }));
  return h(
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
