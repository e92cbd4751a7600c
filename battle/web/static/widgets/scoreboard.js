import { fill, h, setText } from "../core/dom.js";
import { ensign } from "./flags.js";

/** @import { Scene } from "../games/game.js" */

/**
 * Both players, either side of the screen's heading.
 * @param {import("../core/dom.js").Child[]} middle
 */
export function createScoreboard(...middle) {
  const headline = h("h1");
  const plates = [createPlate(), createPlate()];
  const element = h(
    "div",
    { class: "scoreboard" },
    h("div", { class: "middle" }, headline, ...middle),
    ...plates.map((plate) => plate.element),
  );
  return {
    element,

    /**
     * @param {Scene} scene
     * @param {string} heading
     * @param {string[]} remarks By seat: "away".
     */
    update(scene, heading, remarks = []) {
      setText(headline, heading);
      const left = scene.you ?? 0;
      plates[0].show(scene, left, remarks[left]);
      plates[1].show(scene, 1 - left, remarks[1 - left]);
    },
  };
}

function createPlate() {
  const [badge, name, standing, remark] = ["badge", "name", "standing", "remark"].map((part) =>
    h(part === "name" ? "bdi" : "span", { class: part }),
  );
  const element = h(
    "div",
    { class: "plate" },
    badge,
    name,
    h("span", { class: "details" }, standing, remark),
  );
  return {
    element,

    /** @type {(scene: Scene, seat: number, text?: string) => void} */
    show(scene, seat, text = "") {
      if (name.textContent !== scene.names[seat]) fill(badge, ensign(scene.names[seat]));
      setText(name, scene.names[seat]);
      setText(standing, scene.game.standing(scene, seat));
      setText(remark, text || (seat === scene.you ? "you" : ""));
      remark.classList.toggle("warning", Boolean(text));
      element.classList.toggle("to-move", scene.position.toMove.includes(seat));
    },
  };
}
