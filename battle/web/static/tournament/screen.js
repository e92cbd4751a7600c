/** Shows the tournament that the address names. */

import { fill, h } from "../core/dom.js";
import { on, session, whenOnline } from "../core/session.js";
import { setTitle } from "../core/title.js";
import { present } from "../screens/prompts.js";
import { deadEnd, notice } from "../widgets/notice.js";
import { follow, keepFollowing } from "./following.js";
import { newTournamentScreen } from "./new.js";
import { createPage } from "./page.js";

/** @import { Visit } from "../main.js" */

/** @param {Visit} visit */
export const tournamentScreen = (visit) =>
  visit.argument === "new" ? newTournamentScreen(visit) : liveScreen(visit, "tournament");

/** @param {Visit} visit */
export const projectorScreen = (visit) => liveScreen(visit, "projector");

/**
 * @param {Visit} visit
 * @param {"tournament" | "projector"} way
 */
function liveScreen({ config, argument: id, signal }, way) {
  const element = h("div", { class: "page" }, notice("Coming alongside…"));
  /** @type {ReturnType<typeof createPage> | undefined} */
  let page;

  function show() {
    const { tournament } = session;
    if (tournament?.id !== id) return;
    page ??= createPage(config, tournament, way === "projector", signal);
    if (!element.contains(page.element)) fill(element, page.element);
    page.update(tournament);
  }

  async function ask() {
    const { error } = await follow(id);
    if (error && error.code !== "offline" && !signal.aborted)
      present(element, deadEnd("No tournament to show", error.message));
  }

  setTitle(`Tournament ${id}`);
  keepFollowing(id, way, signal);
  on("tournament", show, signal);
  whenOnline(ask, signal);
  show();
  return element;
}
