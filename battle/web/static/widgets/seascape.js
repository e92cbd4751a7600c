import { art, h } from "../core/dom.js";

/**
 * The ship, the sun and the waves.
 * @param {"hero" | "vignette"} size
 * @param {import("../core/dom.js").Child} [masthead]
 */
export function seascape(size, masthead) {
  return h(
    "div",
    { class: `seascape ${size}` },
    h(
      "div",
      { class: "page" },
      art("scene-sky", "scenery"),
      masthead,
      art("scene-ship", "scenery flagship"),
    ),
    ...["far", "middle", "near"].map((depth) => h("div", { class: `wave ${depth}` })),
  );
}
