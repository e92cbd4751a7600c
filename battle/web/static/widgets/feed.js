import { fill, h } from "../core/dom.js";

// Within this of the end, the reader is taken to be following along.
const FOLLOWING_PX = 40;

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
      const following =
        element.scrollHeight - element.scrollTop - element.clientHeight < FOLLOWING_PX;
      if (replace) fill(list, ...lines);
      else list.append(...lines);
      if (following || replace) {
        // The list may not be on the page until the rest of the screen is built.
        queueMicrotask(() => element.scrollTo(0, element.scrollHeight));
      }
    },
  };
}
