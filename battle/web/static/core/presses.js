/** Drops the presses that were not meant for what they land on, before any screen hears of them. */

// The second half of a double tap comes this soon after the first, and this close to it.
const DOUBLE_TAP_MS = 350;
const DOUBLE_TAP_PX = 40;
// On a board, a quick second tap may be meant for the next square, so there it is dropped only if
// it is on the same square or this close to the first.
const SAME_SPOT_PX = 12;
// A press this soon after the screen changed was aimed at what was there before.
const REACTION_MS = 400;

/** @type {MouseEvent | undefined} */
let previous;
/** @type {Map<Node, number>} When each part of the page last changed by itself. */
const changes = new Map();

/** Starts dropping stray presses. Keys are covered too, since Enter and Space make a click. */
export function guardPresses() {
  addEventListener("click", dropIfStray, true);
  addEventListener("mousedown", keepFocus, true);
  addEventListener("keydown", ({ key }) => key === "Enter" || key === " " || allowRepeat(), true);
}

/**
 * Call when what is under the player's finger has changed without their asking.
 * @param {Node} area The part of the page that has changed.
 */
export function holdPresses(area = document) {
  for (const old of changes.keys()) if (!old.isConnected) changes.delete(old);
  changes.set(area, performance.now());
}

/** Call from a click's handler if a quick second press is what the control is for. */
export function allowRepeat() {
  previous = undefined;
}

/** @param {MouseEvent} click */
function dropIfStray(click) {
  if (isStray(click)) {
    click.preventDefault();
    click.stopPropagation();
    return;
  }
  // A label passes its click on to its input, which must not count as a double tap.
  if (!(/** @type {Element} */ (click.target).matches("label, label :not(input)")))
    previous = click;
}

/**
 * Keeps a stray tap from focusing a text field, which would bring up a phone's keyboard.
 * @param {MouseEvent} press
 */
function keepFocus(press) {
  if (press.target !== previous?.target && isStray(press)) press.preventDefault();
}

/** @param {MouseEvent} press */
function isStray({ target, timeStamp, clientX, clientY }) {
  for (const [area, changedAt] of changes) {
    // The difference is negative for a press that had to wait while the screen was changing.
    const tooSoon = Math.abs(timeStamp - changedAt) < REACTION_MS;
    if (tooSoon && area.contains(/** @type {Node} */ (target))) return true;
  }
  if (!previous || timeStamp - previous.timeStamp >= DOUBLE_TAP_MS) return false;
  const distance = Math.hypot(clientX - previous.clientX, clientY - previous.clientY);
  const board = boardOf(target);
  if (board && board === boardOf(previous.target))
    return target === previous.target || distance < SAME_SPOT_PX;
  return distance < DOUBLE_TAP_PX;
}

/** @param {EventTarget | null} target */
function boardOf(target) {
  return /** @type {Element} */ (target).closest("[role=grid]");
}
