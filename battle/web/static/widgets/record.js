import { api } from "../core/api.js";
import { card, fill, h } from "../core/dom.js";
import { urlOf } from "../core/router.js";
import { on, request, session, whenOnline } from "../core/session.js";
import { briefMoment, capitalised, counted, figure, moment } from "../core/words.js";
import { GAMES } from "../games/registry.js";
import { fixtureLink } from "../tournament/fixture-link.js";
import { ratingChange } from "./badges.js";

/** @import { PastMatch, Totals } from "../core/protocol.js" */

/**
 * The player's totals for this season, and their past matches.
 * @param {AbortSignal} signal
 */
export function createRecord(signal) {
  const body = h("div", { class: "stack" });
  let shown = "";
  /** @type {{ wins: number, points: number } | undefined} */
  let coop;
  let coopName = "";

  /** The co-op game keeps its records apart, by name. */
  async function loadCoop() {
    const name = session.name;
    coopName = name;
    const query = new URLSearchParams({ name });
    const answer = await api(`coop-record?${query}`).catch(() => null);
    if (answer && name === coopName) coop = answer.wins ? answer : undefined;
    show();
  }

  function show() {
    const { records = [], matches = [] } = session.profile ?? {};
    const latest = JSON.stringify([records, matches, coop]);
    if (latest === shown) return;
    shown = latest;
    const past = h(
      "ul",
      { class: "rows", "aria-label": "Past matches" },
      ...matches.map(pastMatch),
    );
    const none = coop ? "No duels or Gomoku yet." : "No matches yet.";
    const empty = h(
      "p",
      { class: "empty" },
      `${none} Each one you finish is kept here, to review.`,
    );
    fill(
      body,
      ...records.map(totals),
      coop && fact("Co-op", `${counted(coop.wins, "win")} · ${counted(coop.points, "point")}`),
      h("div", { class: "scroller" }, past, empty),
    );
  }

  on("profile", show, signal);
  on("profile", () => session.name === coopName || loadCoop(), signal);
  on("coop", ({ win }) => win && loadCoop(), signal);
  on("stale", loadCoop, signal);
  // An opponent may have chosen another name since the profile was last sent.
  whenOnline(() => request({ getProfile: {} }), signal);
  show();
  return card("Your record", "record stack", body);
}

/** @param {Totals} record */
export function tally({ game, wins, losses, draws, score, captures }) {
  const capturesAre = GAMES[game]?.captures?.toLowerCase();
  return [
    counted(wins, "win"),
    counted(losses, "loss", "losses"),
    draws && counted(draws, "draw"),
    capturesAre && `${figure(captures)} ${capturesAre}`,
    score && counted(score, "point"),
  ]
    .filter(Boolean)
    .join(" · ");
}

/** @param {Totals} record */
function totals(record) {
  const heading = `${GAMES[record.game]?.title} against ${record.againstBots ? "bots" : "people"}`;
  return fact(heading, tally(record));
}

/**
 * @param {string} heading
 * @param {string} figures
 */
function fact(heading, figures) {
  return h("p", { class: "fact" }, h("small", {}, heading), " ", h("b", {}, figures));
}

/** @param {PastMatch} match */
function outcomeOf({ result: { counted, winner, rating }, you, fixture }) {
  // In a tournament a win is worth its point, however short the match was.
  const scored = fixture && winner !== undefined;
  if (!counted && !rating?.changes.length && !scored) return "void";
  if (winner === undefined) return "draw";
  return winner === you ? "won" : "lost";
}

/** @param {PastMatch} match */
function pastMatch(match) {
  const { id, rules, names, you, result, endedAt, fixture } = match;
  const outcome = outcomeOf(match);
  const opponent = names[1 - you];
  const change = result.rating?.changes[you]?.change;
  return h(
    "li",
    {},
    h("span", { class: `outcome ${outcome}` }, capitalised(outcome)),
    h(
      "div",
      {},
      h("b", {}, "vs ", h("bdi", {}, opponent)),
      fixture && h("small", {}, fixtureLink(fixture)),
      h(
        "small",
        {},
        `${capitalised(rules)} · ${briefMoment(endedAt)}${result.counted ? "" : " · not in your totals"} · `,
        change === undefined ? "unrated" : h("span", {}, "rating ", ratingChange(change)),
      ),
    ),
    h(
      "a",
      {
        class: "button small",
        href: urlOf(`review/${id}`),
        "aria-label": `Review the match with ${opponent}, ${moment(endedAt)}`,
      },
      "Review",
    ),
  );
}
