/** A tournament, live: for those in it, or with nothing personal for a projector. */

import { download } from "../core/api.js";
import { button, h, isFocusLost, setText } from "../core/dom.js";
import { patch } from "../core/patch.js";
import { holdPresses } from "../core/presses.js";
import { urlOf } from "../core/router.js";
import { session } from "../core/session.js";
import { every } from "../core/timers.js";
import { setTitle } from "../core/title.js";
import { counted } from "../core/words.js";
import { inform } from "../widgets/dialog.js";
import { rulesCard } from "../widgets/rules-card.js";
import { seascape } from "../widgets/seascape.js";
import { toast } from "../widgets/toast.js";
import { createControls } from "./controls.js";
import { isIn, isOver } from "./following.js";
import { invitation } from "./invitation.js";
import { putNamesFirst } from "./names-first.js";
import { createRounds } from "./rounds.js";
import { entrants, podium, projectorRows, standingsTables } from "./standings.js";
import { ownSituation, progress, situation, terms } from "./words.js";

/** @import { Tournament } from "./protocol.js" */

const TICK_MS = 250;
// How long a projector shows each screenful of a list that is too long for it.
const SCREENFUL_MS = 10_000;
const TIE_BREAKS =
  "Ties go by BH (Buchholz: the opponents’ points), then SB (Sonneborn-Berger: the points of " +
  "those beaten, and half of those drawn with), then wins. Nobody is first on byes and " +
  "walkovers alone.";
const ANNULLED = "Games against a removed player count for nobody.";

/**
 * @param {import("../core/protocol.js").Config} config
 * @param {Tournament} first
 * @param {boolean} onProjector
 * @param {AbortSignal} signal
 */
export function createPage(config, first, onProjector, signal) {
  const { id } = first;
  let tournament = first;
  const [title, phaseLine, podiumSlot] = [h("bdi"), h("b"), h("div", { class: "podium-slot" })];
  const lead = h("p", { class: "lead", role: "status" });
  const clock = h("span", { role: "timer" });
  const controls = createControls(first, signal);
  const rounds = createRounds(onProjector, signal);
  const heading = h("h2");
  const players = h("div", { class: "pane", tabindex: 0, role: "group", "aria-label": "Players" });
  const legend = h("small");
  const share = button("Share", () => inform("Share", invitation(tournament)), "small");
  const files = Object.entries({ "for Excel": "xlsx", CSV: "csv" }).flatMap(([kind, ending]) => [
    fileLink(`Standings ${kind}`, `tournaments/${id}.${ending}`),
    fileLink(`Games ${kind}`, `tournaments/${id}/games.${ending}`),
  ]);
  const projector = h(
    "a",
    { class: "button small", href: urlOf(`projector/${id}`) },
    "Projector view",
  );
  const summary = h(
    "section",
    { class: "card summary", tabindex: -1 },
    h("div", { class: "naming" }, h("p", { class: "kicker" }, terms(first)), h("h1", {}, title)),
    h("p", { class: "progress" }, phaseLine, " ", clock),
    lead,
    podiumSlot,
    controls.element,
  );
  const inviting = onProjector || first.yours || first.openTo === "bots";
  const beforeStart = inviting
    ? h("section", { class: "card invite" })
    : rulesCard(config, first.rules);
  if (inviting && first.phase === "open")
    beforeStart.append(seascape("vignette"), invitation(first));
  const extras = h("div", { class: "actions" }, share, projector, ...files, controls.cancel);
  const element = h(
    "div",
    { class: `tournament ${onProjector ? "projector" : ""}` },
    summary,
    h("section", { class: "card panel standings" }, heading, players, legend),
    h("div", { class: "sidebar" }, beforeStart, rounds.element, !onProjector && extras),
  );

  const fitNames = putNamesFirst(players, signal);

  function tick() {
    const leftMs = tournament.breakLeftMs - (performance.now() - session.tournamentTime);
    const seconds = Math.ceil(leftMs / 1000);
    const time = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
    // A round that waits for its players will not begin merely because the break ends.
    setText(clock, seconds > 0 ? `${tournament.waitsFor ? "break:" : "begins in"} ${time}` : "");
  }

  function showNextScreenful() {
    for (const pane of element.querySelectorAll(".pane:not(:focus-within)")) {
      const atEnd = pane.scrollTop + pane.clientHeight >= pane.scrollHeight - 1;
      pane.scrollTo(0, atEnd ? 0 : pane.scrollTop + pane.clientHeight);
    }
  }

  every(TICK_MS, tick, signal);
  if (onProjector) every(SCREENFUL_MS, showNextScreenful, signal);

  return {
    element,

    /** @param {Tournament} latest */
    update(latest) {
      const focused = document.activeElement;
      if (arrangement(latest) !== arrangement(tournament)) holdPresses();
      tournament = latest;
      const { phase, round, standings, yours } = tournament;
      const remove = yours && !onProjector && !isOver(tournament) ? controls.remove : undefined;
      setTitle(`${progress(tournament)} · ${tournament.title}`);
      setText(title, tournament.title);
      setText(phaseLine, progress(tournament));
      setText(lead, (onProjector ? situation : ownSituation)(tournament));
      patch(podiumSlot, phase === "finished" && podium(tournament));
      controls.update(tournament);
      beforeStart.hidden = phase !== "open";
      share.hidden = inviting && !beforeStart.hidden;
      setText(heading, round ? "Standings" : counted(standings.length, "player"));
      const list = round
        ? standingsTables(tournament, remove, onProjector)
        : entrants(tournament, remove);
      patch(players, ...list);
      players.style.setProperty("--rows", String(projectorRows(standings.length)));
      const annulled =
        tournament.system !== "swiss" && standings.some(({ status }) => status === "removed");
      setText(legend, annulled ? `${TIE_BREAKS} ${ANNULLED}` : TIE_BREAKS);
      for (const part of [legend, rounds.element, ...files]) part.hidden = !round;
      rounds.update(tournament);
      fitNames();
      tick();
      if (summary.contains(focused) && isFocusLost(focused)) summary.focus({ preventScroll: true });
    },
  };
}

/**
 * A key that changes whenever the page's buttons move, so that presses can be held.
 * @param {Tournament} tournament
 */
function arrangement(tournament) {
  const { phase, round, waitsFor, breakLeftMs } = tournament;
  return [phase, round, waitsFor, breakLeftMs > 0, isIn(tournament)].join();
}

/**
 * @param {string} label
 * @param {string} path
 */
function fileLink(label, path) {
  /** @param {Event} event A closed server wants the device's token, which a link cannot send. */
  function click(event) {
    event.preventDefault();
    download(path).catch((error) => toast(error.message));
  }
  return h(
    "a",
    { class: "button small", href: urlOf(`api/${path}`), download: true, click },
    label,
  );
}
