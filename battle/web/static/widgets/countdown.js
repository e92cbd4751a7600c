import { announce } from "../core/announce.js";
import { h, setText } from "../core/dom.js";

const HURRY_SECONDS = 10;

export function createCountdown() {
  const element = h("div", { class: "countdown", role: "timer", "aria-label": "Seconds left" });
  let shown = 0;
  return {
    element,

    /**
     * @param {number} leftMs
     * @param {number} allowedMs
     * @param {boolean} yours
     */
    show(leftMs, allowedMs, yours) {
      const seconds = Math.max(0, Math.ceil(leftMs / 1000));
      if (yours && seconds === HURRY_SECONDS && shown === seconds + 1)
        announce(`${seconds} seconds left.`);
      shown = seconds;
      setText(element, String(seconds));
      element.classList.toggle("hurry", yours && seconds <= HURRY_SECONDS);
      element.style.setProperty("--left", (Math.max(0, leftMs) / allowedMs).toFixed(3));
    },
  };
}
