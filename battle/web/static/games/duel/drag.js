// A press that wanders less than this is still a tap.
const SLOP_PX = 8;

/**
 * Tells drags from taps, with a mouse or a finger. Taps stay ordinary clicks, which is also what
 * screen readers send; the click that ends a drag is swallowed.
 * @param {HTMLElement} area
 * @param {object} handlers
 * @param {(press: PointerEvent) => boolean} handlers.onStart Tells whether there is anything to drag.
 * @param {(event: PointerEvent) => void} handlers.onMove
 * @param {(dropped: boolean) => void} handlers.onEnd
 */
export function watchDrags(area, { onStart, onMove, onEnd }) {
  let dragged = false;

  /** @param {PointerEvent} press */
  function follow(press) {
    dragged = false;
    if (!press.isPrimary || press.button !== 0) return;
    const gesture = new AbortController();

    /** @param {PointerEvent} event */
    function track(event) {
      if (event.pointerId !== press.pointerId) return;
      if (event.type === "pointermove") {
        const distance = Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY);
        dragged ||= distance > SLOP_PX && onStart(press);
        if (dragged) onMove(event);
      } else {
        gesture.abort();
        if (dragged) onEnd(event.type === "pointerup");
      }
    }

    for (const type of /** @type {const} */ (["pointermove", "pointerup", "pointercancel"])) {
      addEventListener(type, track, { signal: gesture.signal });
    }
  }

  /** @param {MouseEvent} click */
  function swallow(click) {
    // A click made by a key has a count of 0.
    if (dragged && click.detail > 0) click.stopPropagation();
  }

  area.addEventListener("pointerdown", follow);
  area.addEventListener("click", swallow, true);
}
