let screen = "";
let urgent = false;

/** @param {string} name What the screen is, or "" at home. */
export function setTitle(name) {
  screen = name;
  show();
}

/** @param {boolean} yours */
export function flagTurn(yours) {
  urgent = yours;
  show();
}

function show() {
  document.title = [urgent ? "● Your turn" : screen, "Battleship"].filter(Boolean).join(" · ");
}
