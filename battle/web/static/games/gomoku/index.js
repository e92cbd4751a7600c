import { art, h } from "../../core/dom.js";
import { labelOf } from "../../core/squares.js";
import { capitalised } from "../../core/words.js";
import { colourOf, createGoban } from "./goban.js";

/** @type {import("../game.js").Game} */
export const gomoku = {
  title: "Gomoku",
  startsWhenFull: true,
  tagline: () => "Shore leave: five stones in a row wins.",

  explain: ({ size }) => [
    `Take turns to place a stone on a ${size}×${size} board. Black begins.`,
    "Five or more in a row, in any direction, wins. A full board is a draw.",
    "A move that runs out of time loses.",
  ],

  illustrate: () =>
    h(
      "div",
      { class: "stones" },
      ...["white", ...Array(5).fill("black"), "white"].map((colour) =>
        art(`mark-${colour}`, "mark"),
      ),
    ),

  tableFor: () => createGoban,
  standing: (scene, seat) => capitalised(colourOf(scene, seat)),

  tell: ({ seat, stone }, scene) =>
    stone
      ? { text: `played ${labelOf(stone)}`, mark: colourOf(scene, seat), sound: "place" }
      : { text: "ran out of time" },

  figures: (scene, seat) => ({
    Colour: capitalised(colourOf(scene, seat)),
    Stones: scene.position.log.filter((entry) => entry.stone && entry.seat === seat).length,
  }),

  endings: {
    five: (winner) => `${winner} made five in a row.`,
    draw: () => "The board is full.",
    timeout: (_, loser) => `${loser} ran out of time.`,
  },
};
