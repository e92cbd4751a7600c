import { art, button, card, fill, h, setAvailable } from "../../core/dom.js";
import { on } from "../../core/session.js";
import { play } from "../../core/sound.js";
import { sameSquare } from "../../core/squares.js";
import { counted } from "../../core/words.js";
import { createGrid } from "../../widgets/grid.js";
import { toast } from "../../widgets/toast.js";
import { createDock } from "./dock.js";
import { watchDrags } from "./drag.js";
import { FleetEditor } from "./fleet-editor.js";
import { viewOf } from "./sea.js";
import { drawShip, shipPicture } from "./ships.js";

/**
 * @import { Square } from "../../core/squares.js"
 * @import { Controls, Scene, Table } from "../game.js"
 *
 * @typedef {ReturnType<FleetEditor["preview"]>} Attempt
 */

/**
 * @param {Scene} scene
 * @param {Controls} [controls]
 * @returns {Table}
 */
export function createDeployment(scene, controls) {
  const { size } = scene.rules;
  const editor = new FleetEditor(
    scene.rules,
    viewOf(scene).waters[scene.you ?? 0].contents,
    scene.id,
  );
  const { ships, geometry } = editor;
  const life = new AbortController();
  const { signal } = life;
  // The fleet last sent as a draft. None is sent before one is complete, or merely opening a
  // second device would wipe the first one's.
  let drafted = "";
  const board = createGrid({
    label: "Your waters",
    rows: size,
    columns: size,
    className: "sea",
    onActivate: activate,
    onFocus: point,
  });
  const hint = h("p", { class: "hint", role: "status" });
  const carried = h("div", { class: "carried", hidden: true });
  const dock = createDock(editor, pick);
  const deploy = button("Deploy", submit, "primary large");
  const element = h(
    "div",
    { class: "deployment" },
    h(
      "section",
      { class: "waters own" },
      h("h2", { class: "unseen" }, "Your waters"),
      hint,
      board.element,
    ),
    card(
      "Dock",
      "dock",
      dock.element,
      h(
        "div",
        { class: "tools" },
        button([art("icon-rotate"), "Rotate"], rotateInPlace),
        button([art("icon-shuffle"), "Shuffle"], shuffle, "gold"),
        button([art("icon-cross"), "Clear"], () => rearrange([], "The board is clear.")),
        deploy,
      ),
      h(
        "p",
        { class: "keys" },
        "Drag a ship, or pick one and then a square. Arrow keys move, R rotates, Enter places.",
      ),
    ),
    carried,
  );

  /**
   * @param {number} ship
   * @param {boolean} byKey
   */
  function pick(ship, byKey) {
    editor.take(ship);
    editor.pointer = null;
    render();
    if (byKey) board.focus(editor.draft[ship] ?? undefined);
  }

  /** @param {Square | null} square */
  function point(square) {
    if (square ? sameSquare(square, editor.pointer) : !editor.pointer) return;
    editor.pointer = square;
    if (editor.held !== null) render();
  }

  /** @param {Square} square */
  function activate(square) {
    editor.pointer = square;
    if (editor.held !== null) return report(editor.drop());
    const found = geometry.shipAt(editor.draft, square);
    if (found) editor.take(found.ship, found.along);
    render(found ? `${ships[found.ship].name} picked up.` : "");
  }

  function rotateInPlace() {
    editor.pointer = null;
    rotate();
  }

  function rotate() {
    const tried = editor.rotate();
    if (tried?.objection) render(`The ${ships[tried.ship].name} has no room to turn there.`);
    else report(tried);
  }

  /**
   * Sends the fleet as it stands, which the server deploys if it is complete when time runs out.
   */
  function sendDraft() {
    const fleet = editor.fleet();
    drafted = JSON.stringify(fleet);
    controls?.draft(fleet ? { deploy: { ships: fleet } } : {});
  }

  /** @param {Attempt} tried */
  function report(tried) {
    if (!tried || tried.objection) return render();
    play("place");
    render(`${ships[tried.ship].name} placed, ${geometry.extent(tried.ship, tried.placement)}.`);
  }

  /**
   * @param {import("./placement.js").Draft} draft
   * @param {string} news
   */
  function rearrange(draft, news) {
    editor.arrange(draft);
    render(news);
  }

  /** @type {Promise<unknown> | undefined} */
  let shuffling;

  function shuffle() {
    shuffling = controls?.suggest().then((move) => {
      if (!move?.deploy) return;
      play("place");
      rearrange(move.deploy.ships, "Shuffled.");
    });
  }

  async function submit() {
    await shuffling;
    const fleet = editor.fleet();
    if (fleet) controls?.move({ deploy: { ships: fleet } });
    else toast("Place every ship first, or press Shuffle.");
  }

  /** @param {Attempt} preview */
  function advice(preview) {
    if (editor.held === null) return "Press Deploy, or move a ship.";
    const { name, length } = ships[editor.held];
    if (preview?.objection) return `The ${name} ${preview.objection}.`;
    if (preview) return `The ${name} fits: ${geometry.extent(preview.ship, preview.placement)}.`;
    return `Place the ${name}: ${counted(length, "square")}, ${editor.vertical ? "down" : "across"}.`;
  }

  function render(news = "") {
    const preview = editor.preview();
    const verdict = preview ? (preview.objection ? "blocked" : "fits") : "";
    const icon = verdict && art(verdict === "fits" ? "icon-tick" : "icon-cross");
    fill(hint, icon, `${news} ${advice(preview)}`.trim());
    hint.className = `hint ${verdict}`;
    fill(
      board.under,
      ...editor.draft.map(
        (at, ship) => at && drawShip(ships[ship], at, ship === editor.held ? "held" : ""),
      ),
    );
    const floating = preview ?? editor.sample();
    fill(
      board.over,
      floating?.placement && drawShip(ships[floating.ship], floating.placement, verdict || "held"),
    );
    board.paint((square) => {
      if (geometry.isIceberg(square)) return { says: "iceberg", mark: "floe" };
      const found = geometry.shipAt(editor.draft, square);
      return { says: found ? ships[found.ship].name : "water" };
    });
    dock.update();
    setAvailable(deploy, Boolean(editor.fleet()));
    if (drafted ? JSON.stringify(editor.fleet()) !== drafted : editor.fleet()) sendDraft();
  }

  /** @param {PointerEvent} press */
  function pickUp(press) {
    const square = board.squareAt(press);
    const found = square && geometry.shipAt(editor.draft, square);
    const docked = dock.shipUnder(press);
    if (found) editor.take(found.ship, found.along);
    else if (docked >= 0) editor.take(docked, Math.floor((ships[docked].length - 1) / 2));
    else if (!square) return false;
    if (editor.held === null) return false;
    fill(carried, shipPicture(ships[editor.held]));
    render();
    return true;
  }

  watchDrags(element, {
    onStart: pickUp,
    onMove(event) {
      point(board.squareAt(event));
      carried.hidden = Boolean(editor.pointer);
      carried.style.translate = `${event.clientX}px ${event.clientY}px`;
    },
    onEnd(dropped) {
      carried.hidden = true;
      const tried = dropped ? editor.drop() : null;
      if (tried && !tried.objection) report(tried);
      else
        rearrange(editor.draft, tried ? `The ${ships[tried.ship].name} ${tried.objection}.` : "");
    },
  });
  // A finger does not hover: it points only by tapping or dragging.
  board.grid.addEventListener(
    "pointermove",
    (event) => event.pointerType === "touch" || point(board.squareAt(event)),
  );
  board.grid.addEventListener(
    "pointerleave",
    (event) => event.pointerType === "touch" || point(null),
  );

  board.grid.addEventListener("focusout", ({ relatedTarget }) => {
    if (relatedTarget instanceof HTMLButtonElement) point(null);
  });

  /** @param {KeyboardEvent} event */
  function shortcut({ target, key, code, ctrlKey, metaKey, altKey }) {
    const typing = target instanceof Element && target.closest("input, dialog");
    if (typing || ctrlKey || metaKey || altKey) return;
    // A keyboard layout with no Latin letters has no R, so there the key in R's place rotates.
    if (/^[a-z]$/i.test(key) ? key.toLowerCase() === "r" : code === "KeyR") rotate();
    else if (key === "Escape") rearrange(editor.draft, "");
  }

  // This listens on the document, so that R works wherever the focus is while the mouse holds a
  // ship.
  document.addEventListener("keydown", shortcut, { signal });
  editor.followOtherTabs(render, signal);
  on("online", () => drafted && sendDraft(), signal);
  render();
  return { element, focus: () => board.focus(), update() {}, close: () => life.abort() };
}
