import { isOutdated, publicApi } from "./core/api.js";
import { fill, h } from "./core/dom.js";
import { tidyPath } from "./core/links.js";
import { guardPresses, holdPresses } from "./core/presses.js";
import { currentPath, navigate, startRouter, urlOf } from "./core/router.js";
import { firstAttempt, on, session, unfinishedRoom } from "./core/session.js";
import { startSoundOnFirstGesture } from "./core/sound.js";
import { setTitle } from "./core/title.js";
import { coopScreen } from "./screens/coop.js";
import { coopProjectorScreen } from "./screens/coop-projector.js";
import { dismissedScreen } from "./screens/dismissed.js";
import { homeScreen } from "./screens/home.js";
import { linkScreen, takeLinkCode } from "./screens/link.js";
import { profileScreen } from "./screens/profile.js";
import { reviewScreen } from "./screens/review.js";
import { roomScreen, watchScreen } from "./screens/room.js";
import { signInScreen } from "./screens/sign-in.js";
import { teacherScreen } from "./teacher/screen.js";
import { startTournamentReminders } from "./tournament/reminders.js";
import { projectorScreen, tournamentScreen } from "./tournament/screen.js";
import { closeDialogs } from "./widgets/dialog.js";
import { deadEnd } from "./widgets/notice.js";
import { createShell } from "./widgets/shell.js";
import { withdrawRefusal } from "./widgets/toast.js";

/**
 * @import { Config } from "./core/protocol.js"
 *
 * @typedef {object} Visit
 * @property {Config} config
 * @property {string} argument The path's second part: a room's code, or a match's or tournament's id.
 * @property {AbortSignal} signal Aborted on leaving the screen.
 */

const CONFIG_RETRY_MS = 3000;

/**
 * The screens, by the first part of their path. battle/web/assets.py serves the page at the same
 * paths.
 * @type {Record<string, (visit: Visit) => HTMLElement>}
 */
const SCREENS = {
  "": homeScreen,
  room: roomScreen,
  watch: watchScreen,
  review: reviewScreen,
  coop: coopScreen,
  profile: profileScreen,
  link: linkScreen,
  tournament: tournamentScreen,
  projector: (visit) => (visit.argument === "coop" ? coopProjectorScreen : projectorScreen)(visit),
  teacher: teacherScreen,
};

// Makes the icons' addresses absolute, or they would be resolved anew against each screen's path.
for (const link of document.querySelectorAll("link[rel$=icon], link[rel=manifest]"))
  link.setAttribute("href", /** @type {HTMLLinkElement} */ (link).href);

readAddress();
const shell = createShell();
guardPresses();
startTournamentReminders();
startSoundOnFirstGesture();

/** @type {AbortController | undefined} */
let visit;
let connections = 0;

on("online", async () => {
  const room = unfinishedRoom();
  if (connections++ === 0) {
    if (room && currentPath() === "") navigate(`room/${room.code}`);
  } else if (await isOutdated()) location.reload();
});

const config = await loadConfig();
// A stranger would otherwise see Home for a moment, before being asked for a code.
if (config.closed && !session.dismissal) await firstAttempt;
startRouter(showScreen);
on("dismissal", () => {
  if (session.dismissal) holdPresses();
  showScreen();
});

function showScreen() {
  const arriving = !visit;
  visit?.abort();
  visit = new AbortController();
  closeDialogs();
  withdrawRefusal();
  setTitle("");
  // A device link pasted into an open tab changes only the hash, so the page does not reload.
  readAddress();
  const [name, argument = ""] = currentPath().split("/");
  const screen = Object.hasOwn(SCREENS, name) ? SCREENS[name] : lostScreen;
  const { dismissal } = session;
  const { signal } = visit;
  fill(shell.main, dismissal ? turnedAway(dismissal) : screen({ config, argument, signal }));
  shell.showSeat();
  if (arriving) return;
  scrollTo(0, 0);
  shell.main.focus({ preventScroll: true });
}

/** @param {import("./core/session.js").Dismissal} dismissal */
function turnedAway(dismissal) {
  const needsCode = dismissal.code === "closed" || (config.closed && dismissal.forgotten);
  return needsCode ? signInScreen(dismissal) : dismissedScreen(dismissal);
}

function lostScreen() {
  return h("div", { class: "page" }, deadEnd("Off the chart", "There is nothing at this address."));
}

/** Puts the address into the form that the screens expect, if it is meant for one of them. */
function readAddress() {
  const path = tidyPath(currentPath());
  if (path !== currentPath() && Object.hasOwn(SCREENS, path.split("/")[0]))
    history.replaceState(history.state, "", urlOf(path) + location.search + location.hash);
  takeLinkCode();
}

/** @returns {Promise<Config>} */
async function loadConfig() {
  for (;;) {
    try {
      return await publicApi("config");
    } catch (error) {
      fill(shell.main, deadEnd("Waiting for the server", /** @type {Error} */ (error).message));
      await new Promise((resolve) => setTimeout(resolve, CONFIG_RETRY_MS));
    }
  }
}
