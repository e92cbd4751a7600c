/** Paths are relative to where the client is served, which a proxy may put under a prefix. */

// This file is at ROOT/static/VERSION/core/.
const ROOT = new URL("../../../", import.meta.url);

/** Whether the page was opened at an address that no other device can reach. */
export const isLocalOnly = /^(localhost|127\.[\d.]+|\[::1\])$/.test(location.hostname);

let onChange = () => {};

/** @param {string} path */
export function urlOf(path) {
  return new URL(path, ROOT).href;
}

/** "room/K7QM2X", or "" at home. */
export function currentPath() {
  return location.pathname.slice(ROOT.pathname.length);
}

/** @param {string} path */
export function navigate(path, { replace = false } = {}) {
  if (path === currentPath()) return;
  // history.state is passed on, because storage.js keeps there what localStorage will not take.
  if (replace) history.replaceState(history.state, "", urlOf(path));
  else history.pushState(history.state, "", urlOf(path));
  onChange();
}

/** @param {() => void} listener */
export function startRouter(listener) {
  onChange = listener;
  addEventListener("popstate", listener);
  document.addEventListener("click", followLink);
  listener();
}

/** @param {MouseEvent} event */
function followLink(event) {
  const link = event.target instanceof Element && event.target.closest("a");
  const elsewhere = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
  if (!link || elsewhere || link.hasAttribute("download") || !link.href.startsWith(ROOT.href))
    return;
  event.preventDefault();
  navigate(link.href.slice(ROOT.href.length));
}
