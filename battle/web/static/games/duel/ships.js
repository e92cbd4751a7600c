import { svg } from "../../core/dom.js";
import { UNIT } from "../../widgets/grid.js";

/** @import { Placement, Ship } from "../../core/protocol.js" */

/**
 * A ship on a board's drawing layer.
 * @param {Ship} ship
 * @param {Placement} placement
 */
export function drawShip({ name, length }, { row, column, vertical }, className = "") {
  const turn = vertical ? ` rotate(90 ${UNIT / 2} ${UNIT / 2})` : "";
  const href = name === "Submarine" ? "#submarine" : `#ship-${length}`;
  // One picture serves submarines of every length, and the shortest has to slim down to suit.
  const height = href === "#submarine" && length === 1 ? UNIT * 0.6 : UNIT;
  return svg(
    "g",
    { class: `ship ${className}`, transform: `translate(${column * UNIT} ${row * UNIT})${turn}` },
    svg("rect", { width: length * UNIT, height: UNIT, rx: 14 }),
    svg("use", { href, y: (UNIT - height) / 2, width: length * UNIT, height }),
  );
}

/**
 * A ship by itself. Its container's --square sets the scale.
 * @param {Ship} ship
 */
export function shipPicture(ship) {
  const picture = svg(
    "svg",
    { class: "ship-picture", viewBox: `0 0 ${ship.length * UNIT} ${UNIT}`, "aria-hidden": "true" },
    drawShip(ship, { row: 0, column: 0, vertical: false }),
  );
  picture.style.setProperty("--length", String(ship.length));
  return picture;
}
