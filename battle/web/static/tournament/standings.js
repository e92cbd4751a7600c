import { art, h, unseen } from "../core/dom.js";
import { nameBadges } from "../widgets/badges.js";
import { playerFlag } from "../widgets/flags.js";
import { ordinal, score } from "./words.js";

/**
 * @import { Entrant, Tournament } from "./protocol.js"
 *
 * @typedef {((entrant: Entrant) => unknown) | undefined} Remover Only the organiser has one.
 */

// A projector shows two tables side by side. Past the most rows, a hall could not read the letters.
const [USUAL_ROWS, MOST_ROWS] = [16, 20];
const RESULTS_SHOWN = 7;
const STEPS = 3;

/**
 * For each character of Entrant.results: its class, its sign and its meaning.
 * @type {Record<string, string[]>}
 */
const MARKS = {
  1: ["win", "1", "won"],
  "=": ["draw", "½", "drew"],
  0: ["loss", "0", "lost"],
  b: ["draw", "B", "bye"],
  "*": ["undecided", "•", "to be decided"],
  "-": ["unpaired", "–", "not paired"],
};

/**
 * The length of a projector's tables, so that the players take as few screenfuls as they can.
 * @param {number} players
 */
export function projectorRows(players) {
  const tables = 2 * Math.ceil(players / (2 * MOST_ROWS));
  return Math.max(USUAL_ROWS, Math.ceil(players / tables) || 0);
}

/**
 * The list of those who have joined a tournament that has yet to start.
 * @param {Tournament} tournament
 * @param {Remover} remove
 */
export function entrants({ standings, you }, remove) {
  const items = standings.map((each) => h("li", {}, player(each, you), remover(each, you, remove)));
  return [
    h("ul", { class: "entrants" }, ...items),
    h("p", { class: "empty" }, "Nobody has joined yet."),
  ];
}

/**
 * @param {Tournament} tournament
 * @param {Remover} remove
 * @param {boolean} onProjector Cuts them into tables that stand side by side.
 */
export function standingsTables(tournament, remove, onProjector) {
  const { standings, you, round } = tournament;
  const size = onProjector ? projectorRows(standings.length) : standings.length;
  /** @type {(label: string | Node, className?: string) => HTMLElement} */
  const heading = (label, className) => h("th", { scope: "col", class: className }, label);

  /** @param {Entrant} each */
  function row(each) {
    return h(
      "tr",
      { class: each.number === you && "yours" },
      h("td", { class: "rank" }, String(each.rank || "–")),
      h("th", { scope: "row" }, h("div", {}, player(each, you), results(each))),
      h("td", { class: "total" }, score(each.points)),
      h("td", { class: "tie-break" }, score(each.buchholz)),
      h("td", { class: "tie-break" }, score(each.sonnebornBerger)),
      remove && h("td", { class: "removal" }, remover(each, you, remove)),
    );
  }

  return Array.from({ length: Math.ceil(standings.length / size) }, (_, index) => {
    const rows = standings.slice(index * size, (index + 1) * size).map(row);
    const rounds = round > RESULTS_SHOWN ? `Last ${RESULTS_SHOWN} rounds` : "Rounds";
    const headings = h(
      "tr",
      {},
      heading(unseen("Rank"), "rank"),
      heading(h("div", {}, h("span", {}, "Player"), " ", h("span", { class: "results" }, rounds))),
      heading(h("abbr", { title: "Points" }, "Pts"), "total"),
      heading(h("abbr", { title: "Buchholz" }, "BH"), "tie-break"),
      heading(h("abbr", { title: "Sonneborn-Berger" }, "SB"), "tie-break"),
      remove && heading(unseen("Remove"), "removal"),
    );
    return h("table", {}, h("thead", {}, headings), h("tbody", {}, ...rows));
  });
}

/** @param {Tournament} tournament */
export function podium({ standings }) {
  const best = standings.filter(({ rank }) => rank && rank <= STEPS);
  // A tie that would overfill the podium is left off it whole.
  const shown = best.filter(({ rank }) => rank !== best[STEPS]?.rank);
  const steps = shown.map(({ name, rank, points }) =>
    h(
      "li",
      { "data-rank": rank },
      playerFlag(name),
      h("bdi", {}, name),
      h("div", {}, h("b", {}, ordinal(rank)), ` ${score(points)} ${points === 1 ? "pt" : "pts"}`),
    ),
  );
  return steps.length > 0 && h("ol", { class: "podium", "aria-label": "Podium" }, ...steps);
}

/**
 * @param {Entrant} entrant
 * @param {number | undefined} you
 */
function player({ name, bot, rating, number, status, away }, you) {
  const remarks = [number === you && "you", away && "away", status !== "in" && status];
  const remark = remarks.filter(Boolean).join(", ");
  // The number that tells namesakes apart stays in sight even where a long name is cut.
  const [, plainName, tag] = /^(.*?)(?: (\(#\d+\)))?$/.exec(name) ?? [];
  return h(
    "span",
    { class: `player ${away ? "away" : status}` },
    playerFlag(name),
    h("bdi", {}, plainName),
    tag && h("span", { class: "namesake" }, ` ${tag}`),
    nameBadges({ rating: rating?.provisional ? undefined : rating, declaredBot: bot }),
    remark && h("small", {}, ` ${remark}`),
  );
}

/** @param {Entrant} entrant */
function results(entrant) {
  const marks = [...entrant.results.slice(-RESULTS_SHOWN)].map((mark) => MARKS[mark]);
  const label = marks.map(([, , meaning]) => meaning).join(", ") || "no games yet";
  return h(
    "span",
    { class: "results", role: "img", "aria-label": label },
    ...marks.map(([className, sign, title]) => h("i", { class: className, title }, sign)),
  );
}

/**
 * @param {Entrant} entrant
 * @param {number | undefined} you
 * @param {Remover} remove
 */
function remover(entrant, you, remove) {
  if (!remove || entrant.number === you || entrant.status === "removed") return null;
  const label = `Remove ${entrant.name}`;
  return h(
    "button",
    {
      class: "remove",
      "aria-label": label,
      title: label,
      "data-key": entrant.number,
      click: () => remove(entrant),
    },
    art("icon-cross"),
  );
}
