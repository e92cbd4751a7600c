import { h } from "../../core/dom.js";
import { createSea } from "./sea.js";

/** @import { Controls, Scene, Table } from "../game.js" */

/**
 * Both players' waters. A player's target comes first.
 * @param {Scene} scene
 * @param {Controls} [controls]
 * @returns {Table}
 */
export function createBattle(scene, controls) {
  const { you } = scene;
  const seas =
    you === undefined
      ? [createSea(scene, 0), createSea(scene, 1)]
      : [createSea(scene, 1 - you, (fire) => controls?.move({ fire })), createSea(scene, you)];
  const element = h("div", { class: "battle" }, ...seas.map((sea) => sea.element));
  return {
    element,
    focus: () => seas[0].focus(),
    update(next) {
      element.classList.toggle("aiming", you !== undefined && !next.result);
      for (const sea of seas) sea.update(next);
    },
  };
}
