/** One round's games: the latest, live, or an earlier one on request. */

import { api } from "../core/api.js";
import { art, button, h, setAvailable, setText, unseen } from "../core/dom.js";
import { patch } from "../core/patch.js";
import { urlOf } from "../core/router.js";
import { toast } from "../widgets/toast.js";
import { entrant } from "./following.js";
import { FORFEITS, score } from "./words.js";

/** @import { Tournament, TournamentGame } from "./protocol.js" */

// A projector that was turned to an earlier round goes back to the latest after this long.
const LOOK_BACK_MS = 30_000;

/**
 * @param {boolean} onProjector
 * @param {AbortSignal} signal
 */
export function createRounds(onProjector, signal) {
  const heading = h("h2");
  const list = h("ol", { class: "games" });
  const [earlier, later] = [
    stepper("Earlier round", "previous", -1),
    stepper("Later round", "next", 1),
  ];
  /** @type {Tournament} */
  let tournament;
  /** @type {TournamentGame[]} */
  let past = [];
  // The round that the reader turned to, or 0 for whichever is the latest.
  let chosen = 0;
  let turningBack = 0;
  signal.addEventListener("abort", () => clearTimeout(turningBack));

  /** @type {(label: string, icon: string, step: number) => HTMLElement} */
  function stepper(label, icon, step) {
    return button([art(`icon-${icon}`), unseen(label)], () => turn(step), "small");
  }

  /** @param {number} step */
  async function turn(step) {
    const wanted = (chosen || tournament.round) + step;
    if (wanted < 1 || wanted > tournament.round) return;
    if (wanted < tournament.round && !past.some(({ round }) => round > wanted)) {
      try {
        past = (await api(`tournaments/${tournament.id}`)).games;
      } catch (error) {
        return toast(/** @type {Error} */ (error).message);
      }
    }
    show(wanted);
    clearTimeout(turningBack);
    if (onProjector) turningBack = setTimeout(() => show(0), LOOK_BACK_MS);
  }

  /** @param {number} wanted */
  function show(wanted) {
    chosen = wanted < tournament.round ? wanted : 0;
    const games = chosen ? past.filter(({ round }) => round === chosen) : tournament.games;
    const round = chosen || tournament.round;
    setText(heading, `Round ${round}`);
    setAvailable(earlier, round > 1);
    setAvailable(later, chosen > 0);
    list.style.setProperty("--games", String(games.length));
    patch(list, ...games.map((game) => row(tournament, game)));
  }

  return {
    element: h(
      "section",
      { class: "card panel rounds" },
      h("div", { class: "panel-head" }, heading, earlier, later),
      h("div", { class: "pane", tabindex: 0, role: "group", "aria-label": "Games" }, list),
    ),

    /** @param {Tournament} latest */
    update(latest) {
      const movedOn = onProjector && latest.round !== tournament?.round;
      tournament = latest;
      show(movedOn ? 0 : chosen);
    },
  };
}

/**
 * @param {Tournament} tournament
 * @param {TournamentGame} game
 */
function row(tournament, { round, board, players, points, reason, room, match }) {
  const names = players.map((number) => entrant(tournament, number)?.name ?? "");
  const [first, second] = names.map((name, seat) =>
    h("bdi", { class: points[seat] === 1 && "winner" }, name),
  );
  const yours = players.includes(tournament.you ?? 0);

  /** @type {(label: string, path: string, variant?: string) => HTMLElement} */
  const link = (label, path, variant = "") =>
    h(
      "a",
      {
        class: `button small ${variant}`,
        href: urlOf(path),
        "aria-label": `${label}: ${names.join(" against ")}`,
        "data-key": `${round}-${board}`,
      },
      label,
    );

  function ending() {
    if (room && yours) return link("Play", `room/${room}`, "primary");
    if (room) return link("Watch", `watch/${room}`, "gold");
    if (match) return link("Review", `review/${match}`);
    if (reason === "bye") return h("small");
    return h("small", {}, reason in FORFEITS ? "by default" : reason ? "not played" : "waiting");
  }

  return h(
    "li",
    { class: yours && "yours" },
    first,
    h("b", {}, ` ${points.map(score).join("–") || "v"} `),
    second ?? h("small", {}, "has a bye"),
    ending(),
  );
}
