/** Keeps the names in a list whole, by giving up what stands beside them. */

// A name of up to this many characters is never cut.
const WHOLE_LENGTH = 20;
// In the order in which they go. tournament_standings.css has a rule for each.
const SACRIFICES = ["ratings", "remarks", "marks", "tie-breaks", "size", "flags", "one-line"];

/**
 * Gives the function to call after the list has changed.
 * @param {HTMLElement} pane
 * @param {AbortSignal} signal
 */
export function putNamesFirst(pane, signal) {
  /** @param {string[]} given */
  function fitsWithout(given) {
    pane.dataset.without = given.join(" ");
    return [...pane.querySelectorAll("bdi")].every(
      (name) => name.scrollWidth <= name.clientWidth || [...name.textContent].length > WHOLE_LENGTH,
    );
  }

  function fit() {
    /** @type {string[]} */
    let given = [];
    for (const sacrifice of SACRIFICES) {
      if (fitsWithout(given)) break;
      given.push(sacrifice);
    }
    // The last to go may have made room enough for some of the others to come back.
    // Names that may wrap always seem to fit, so then nothing does.
    const spare = given.includes("one-line") ? [] : given.slice(0, -1).reverse();
    for (const sacrifice of spare) {
      const rest = given.filter((each) => each !== sacrifice);
      if (fitsWithout(rest)) given = rest;
    }
    pane.dataset.without = given.join(" ");
  }

  // The list's height changes with what it gives up, so its width is watched on a box of no height.
  const ruler = document.createElement("div");
  pane.before(ruler);
  const observer = new ResizeObserver(fit);
  observer.observe(ruler);
  signal.addEventListener("abort", () => observer.disconnect());
  return fit;
}
