/** Where a ship may go. This only feeds the preview: the server has the last word. */

import { labelOf, sameSquare } from "../../core/squares.js";

/**
 * @import { Placement, Rules } from "../../core/protocol.js"
 * @import { Square } from "../../core/squares.js"
 *
 * @typedef {(Placement | null)[]} Draft By ship; null for one that is still in the dock.
 */

/**
 * @param {Rules} rules
 * @param {string} contents The owner's Waters.contents, for its icebergs.
 */
export function createGeometry({ size, ships = [], mayTouch }, contents) {
  /**
   * @param {number} ship
   * @param {Placement | null} placement
   * @returns {Square[]}
   */
  function squaresOf(ship, placement) {
    if (!placement) return [];
    const { row, column, vertical } = placement;
    return Array.from({ length: ships[ship].length }, (_, step) =>
      vertical ? { row: row + step, column } : { row, column: column + step },
    );
  }

  /** @param {Square} square */
  function isIceberg({ row, column }) {
    return contents[row * size + column] === "^";
  }

  /**
   * The ship that lies on a square, and how far along it that is.
   * @param {Draft} draft
   * @param {Square} square
   */
  function shipAt(draft, square) {
    for (const [ship, placement] of draft.entries()) {
      const along = squaresOf(ship, placement).findIndex((other) => sameSquare(square, other));
      if (along >= 0) return { ship, along };
    }
    return null;
  }

  /**
   * Why a ship cannot lie there, as words that follow its name, or "" if it can.
   * @param {Draft} draft
   * @param {number} ship
   * @param {Placement} placement
   */
  function objection(draft, ship, placement) {
    const squares = squaresOf(ship, placement);
    if (
      squares.some(({ row, column }) => Math.min(row, column) < 0 || Math.max(row, column) >= size)
    ) {
      return "would run off the board";
    }
    const iceberg = squares.find(isIceberg);
    if (iceberg) return `would hit the iceberg at ${labelOf(iceberg)}`;
    for (const reach of mayTouch ? [0] : [0, 1]) {
      for (const [other, placed] of draft.entries()) {
        const near =
          other !== ship && squaresOf(other, placed).find((one) => within(reach, one, squares));
        if (near)
          return `would ${reach ? "touch" : "overlap"} the ${ships[other].name} at ${labelOf(near)}`;
      }
    }
    return "";
  }

  /**
   * Where a ship could lie, as near to the middle as may be.
   * @param {Draft} draft
   * @param {number} ship
   * @param {boolean} vertical
   */
  function freeWater(draft, ship, vertical) {
    const [along, across] = [(size - ships[ship].length) / 2, (size - 1) / 2];
    /** @param {Square} square */
    const offCentre = ({ row, column }) =>
      Math.hypot(row - (vertical ? along : across), column - (vertical ? across : along));
    return Array.from({ length: size * size }, (_, index) => ({
      row: Math.floor(index / size),
      column: index % size,
      vertical,
    }))
      .sort((one, other) => offCentre(one) - offCentre(other))
      .find((placement) => !objection(draft, ship, placement));
  }

  /**
   * The squares that a ship covers, in words: "B3 to B7".
   * @param {number} ship
   * @param {Placement} placement
   */
  function extent(ship, placement) {
    const labels = squaresOf(ship, placement).map(labelOf);
    return labels.length > 1 ? `${labels[0]} to ${labels.at(-1)}` : labels[0];
  }

  return { squaresOf, isIceberg, shipAt, objection, freeWater, extent };
}

/**
 * @param {number} reach
 * @param {Square} square
 * @param {Square[]} others
 */
function within(reach, { row, column }, others) {
  return others.some(
    (other) => Math.abs(other.row - row) <= reach && Math.abs(other.column - column) <= reach,
  );
}
