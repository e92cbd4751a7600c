import { fill } from "./dom.js";

/**
 * Like `fill`, for what is drawn anew at every change. It keeps each element that can stay, and
 * with it a press that is under way, a scroll position and the focus.
 * @param {Element} element
 * @param {import("./dom.js").Child[]} children A control needs a `data-key` to keep the focus.
 */
export function patch(element, ...children) {
  const focused = document.activeElement;
  const wanted = document.createElement("div");
  fill(wanted, ...children);
  match(element, wanted);
  if (!(focused instanceof HTMLElement) || focused.isConnected) return;
  const successor = element.querySelector(`[data-key="${focused.dataset.key}"]`);
  const target = successor ?? element.closest("[tabindex]");
  if (target instanceof HTMLElement) target.focus({ preventScroll: true });
}

/**
 * @param {Node} shown
 * @param {Node} wanted
 */
function match(shown, wanted) {
  const before = [...shown.childNodes];
  const after = [...wanted.childNodes];
  after.forEach((node, index) => {
    const old = before[index];
    if (!old) shown.appendChild(node);
    else if (old.cloneNode().isEqualNode(node.cloneNode())) match(old, node);
    else old.replaceWith(node);
  });
  for (const old of before.slice(after.length)) old.remove();
}
