import { fill, h } from "../core/dom.js";

/**
 * A scrolling list that grows at its end. It is silent: its owner announces what is news.
 * @param {string} label
 * @param {string} whenEmpty
 */
export function createFeed(label, whenEmpty) {
  const list = h("ol");
  const element = h(
    "div",
    { class: "feed", role: "log", "aria-live": "off", "aria-label": label, tabindex: 0 },
    list,
    h("p", { class: "empty" }, whenEmpty),
  );
  return {
    element,

    /**
     * @param {HTMLLIElement[]} lines
     * @param {boolean} replace
     */
    add(lines, replace) {
      if (replace) fill(list, ...lines);
      else list.append(...lines);
    },
  };
}
