import { button, fill, h, setText, svg } from "../../core/dom.js";
import { labelOf, sameSquare } from "../../core/squares.js";
import { createGrid, UNIT } from "../../widgets/grid.js";
import { isYourTurn } from "../game.js";

/**
 * @import { GomokuView } from "../../core/protocol.js"
 * @import { Square } from "../../core/squares.js"
 * @import { Controls, Scene, Table } from "../game.js"
 */

/** @type {Record<string, string>} */
const STONES = { b: "black", w: "white" };

/**
 * @param {Scene} scene
 * @param {number} seat
 */
export function colourOf({ first }, seat) {
  return seat === first ? "black" : "white";
}

/**
 * @param {Scene} scene
 * @param {Controls} [controls]
 * @returns {Table}
 */
export function createGoban(scene, controls) {
  const { size } = scene.rules;
  const colour = colourOf(scene, scene.you ?? 0);
  let current = scene;
  /** @type {Square | null} A finger is wider than a point, so its first tap only aims. */
  let aim = null;

  const board = createGrid({
    label: "Gomoku board",
    rows: size,
    columns: size,
    className: `goban ${colour}`,
    onActivate,
  });
  const confirm = button("", () => aim && place(aim), "primary");
  const guard = h(
    "div",
    { class: "guard" },
    h("p", {}, "Tap a point to aim, and again to place."),
    confirm,
  );
  fill(board.under, ...ruling(size));

  const view = () => /** @type {GomokuView} */ (current.position.gomoku);
  /** @type {(square: Square) => string | undefined} */
  const stoneAt = ({ row, column }) => STONES[view().board[row * size + column]];

  /**
   * @param {Square} square
   * @param {boolean} byTouch
   */
  function onActivate(square, byTouch) {
    if (!byTouch || sameSquare(square, aim) || !isYourTurn(current) || stoneAt(square))
      return place(square);
    aim = square;
    render();
  }

  /** @param {Square} stone */
  function place(stone) {
    aim = null;
    render();
    controls?.move({ stone });
  }

  function render() {
    const { last, line } = view();
    board.paint((square) => {
      const mark = stoneAt(square);
      const winning = line.some((other) => sameSquare(square, other));
      return {
        says: `${mark ?? "empty"}${winning ? ", winning line" : ""}`,
        mark,
        latest: sameSquare(square, last),
      };
    });
    board.element.classList.toggle("armed", isYourTurn(current));
    fill(board.over, ...(aim ? sight(aim, colour, size) : []), line.length > 0 && strike(line));
    guard.hidden = current.you === undefined || Boolean(current.result);
    confirm.hidden = !aim;
    if (aim) setText(confirm, `Place at ${labelOf(aim)}`);
  }

  return {
    element: h("div", { class: "gomoku" }, board.element, guard),
    focus: () => board.focus(view().last ?? { row: size >> 1, column: size >> 1 }),
    update(next) {
      current = next;
      if (!isYourTurn(next) || (aim && stoneAt(aim))) aim = null;
      render();
    },
  };
}

/** @param {number} index A row or a column. */
function centre(index) {
  return (index + 0.5) * UNIT;
}

/**
 * The path of the two lines through a point.
 * @param {Square} square
 * @param {number} size
 */
function linesThrough({ row, column }, size) {
  const [start, end] = [centre(0), centre(size - 1)];
  return `M${start} ${centre(row)}H${end}M${centre(column)} ${start}V${end}`;
}

/** @param {number} size */
function ruling(size) {
  const lines = Array.from({ length: size }, (_, index) =>
    linesThrough({ row: index, column: index }, size),
  );
  const [near, middle, far] = [3, size >> 1, size - 4];
  const stars = [
    [near, near],
    [near, far],
    [middle, middle],
    [far, near],
    [far, far],
  ];
  return [
    svg("path", { class: "ruling", d: lines.join("") }),
    ...stars.map(([row, column]) =>
      svg("circle", { class: "star", cx: centre(column), cy: centre(row), r: 11 }),
    ),
  ];
}

/**
 * @param {Square} square
 * @param {string} colour
 * @param {number} size
 */
function sight(square, colour, size) {
  const { row, column } = square;
  return [
    svg("path", { class: "sight", d: linesThrough(square, size) }),
    svg("use", {
      href: `#mark-${colour}`,
      x: column * UNIT,
      y: row * UNIT,
      width: UNIT,
      height: UNIT,
      opacity: 0.7,
    }),
  ];
}

/** @param {Square[]} line */
function strike(line) {
  const points = line.map(({ row, column }) => `${centre(column)},${centre(row)}`).join(" ");
  return svg("polyline", { class: "strike", points, pathLength: 1 });
}
