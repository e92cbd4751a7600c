/** Keeps the names in a list whole, by giving up what stands beside them. */

// A name of up to this many characters is never cut.
const WHOLE_LENGTH = 20;
// What is given up to make room for names, first to last. tournament_standings.css has a rule for
// each.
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
    // The last thing given up may have made room for earlier ones to come back. Once names may wrap
    // they always seem to fit, so then nothing is brought back.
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
