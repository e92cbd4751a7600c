import { h, setText } from "../../core/dom.js";
import { counted } from "../../core/words.js";
import { shipPicture } from "./ships.js";

/**
 * A button for each ship, which says where it has been placed.
 * @param {import("./fleet-editor.js").FleetEditor} editor
 * @param {(ship: number, byKey: boolean) => void} onPick
 */
export function createDock(editor, onPick) {
  const places = editor.ships.map(() => h("span", { class: "where" }));
  const buttons = editor.ships.map((ship, index) =>
    h(
      "button",
      { type: "button", class: "dock-ship", click: ({ detail }) => onPick(index, detail === 0) },
      shipPicture(ship),
      h("span", { class: "text" }, h("b", {}, ship.name), " ", places[index]),
    ),
  );
  return {
    element: h("div", { class: "dock-ships" }, ...buttons),

    /**
     * The index of the docked ship under a press, or -1 if it is elsewhere.
     * @param {PointerEvent} press
     */
    shipUnder: ({ target }) =>
      buttons.findIndex((each) => each.contains(/** @type {Node} */ (target))),

    update() {
      for (const [ship, { length }] of editor.ships.entries()) {
        const at = editor.draft[ship];
        buttons[ship].ariaPressed = String(ship === editor.held);
        buttons[ship].classList.toggle("placed", Boolean(at));
        setText(places[ship], at ? editor.geometry.extent(ship, at) : counted(length, "square"));
      }
    },
  };
}
