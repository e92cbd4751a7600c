import { api } from "../core/api.js";
import { card, field, fill, h } from "../core/dom.js";
import { urlOf } from "../core/router.js";
import { on, session } from "../core/session.js";
import { recall } from "../core/storage.js";
import { every } from "../core/timers.js";
import { GAMES } from "../games/registry.js";
import { nameBadges } from "./badges.js";
import { createChoice } from "./choice.js";
import { dataTable } from "./data-table.js";

/** @typedef {{ name: string } & Record<string, number>} Entry */

const COOP = "coop";
// The table refreshes often enough to follow a lesson, but seldom enough for the rate limit of a
// school behind one address.
const REFRESH_MS = 20_000;

/**
 * Each game's tables.
 * @type {Record<string, { caption: string, query: string }>}
 */
const TABLES = {
  rating: { caption: "Rating", query: "by=rating" },
  people: { caption: "Wins", query: "against=people" },
  bots: { caption: "Wins vs bots", query: "against=bots" },
  ladder: { caption: "Bot ladder", query: "by=rating&ladder=bots" },
};

/**
 * @param {import("../core/protocol.js").Config} config
 * @param {AbortSignal} signal
 */
export function createLeaderboards({ matchesToRank }, signal) {
  const body = h("div", {
    class: "scroller ranked",
    tabindex: 0,
    role: "group",
    "aria-label": "Ranking",
  });
  const game = createChoice({
    legend: "Game",
    key: "leaderboard",
    values: [...Object.keys(GAMES), COOP],
    initial: Object.keys(GAMES)[0],
    caption: (name) => GAMES[name]?.title ?? "Co-op",
    onChange: load,
  });
  const kind = createChoice({
    legend: "Table",
    key: "table",
    values: Object.keys(TABLES),
    initial: "people",
    caption: (name) => TABLES[name].caption,
    onChange: load,
  });
  const season = createSeasonField(load);
  let latest = 0;

  /** @param {string} tableName */
  async function read(tableName) {
    const name = game.value();
    const query = new URLSearchParams(name === COOP ? "played=true" : TABLES[tableName].query);
    if (season.value()) query.set("season", season.value());
    /** @type {{ entries: Entry[], seasons?: string[] }} */
    const { entries, seasons = [] } = await api(`leaderboards/${name}?${query}`);
    season.offer(seasons);
    return { tableName, entries };
  }

  /** Until the reader chooses, the table by rating comes first if it has anybody on it. */
  async function readChosen() {
    if (game.value() === COOP || recall("table")) return read(kind.value());
    const rated = await read("rating");
    return rated.entries.length ? rated : read("people");
  }

  /** @returns {Promise<void>} */
  async function load() {
    const asked = ++latest;
    kind.element.hidden = game.value() === COOP;
    const answer = await readChosen().catch((/** @type {Error} */ error) => error);
    if (asked !== latest) return;
    if (answer instanceof Error && season.dropPunctuation()) return load();
    if (answer instanceof Error) return show(h("p", { class: "empty" }, answer.message));
    const { tableName, entries } = answer;
    kind.show(tableName);
    const tableOf = game.value() === COOP ? COOP : tableName;
    show(
      entries.length
        ? ranking(game.value(), tableOf, entries)
        : h("p", { class: "empty" }, whyEmpty(tableOf)),
    );
  }

  /** @param {string} tableName */
  function whyEmpty(tableName) {
    if (season.value()) return "Nobody was on this table that season.";
    const entry = `${matchesToRank} rated matches`;
    if (tableName === "ladder") return `No bots yet. One that you write gets here after ${entry}.`;
    if (tableName === "rating") return `Nobody yet. It takes ${entry}: try a quick match.`;
    return "Nobody yet. The top spot is yours to take.";
  }

  /** @param {HTMLElement} content */
  function show(content) {
    if (!content.isEqualNode(body.firstChild)) fill(body, content);
  }

  function refresh() {
    if (session.online && !document.hidden) load();
  }

  every(REFRESH_MS, refresh, signal);
  on("stale", refresh, signal);
  document.addEventListener("visibilitychange", refresh, { signal });
  const element = card(
    "Leaderboards",
    "leaderboards stack",
    h("div", { class: "filters" }, game.element, season.element, kind.element),
    body,
  );
  // A link to a season is a link to this card.
  load().then(() => season.value() && element.scrollIntoView({ block: "center" }));
  return element;
}

/**
 * The choice of season, kept in the address as `?season=NAME`. It is hidden until a season has
 * ended.
 * @param {() => void} onChange
 */
function createSeasonField(onChange) {
  let chosen = new URLSearchParams(location.search).get("season")?.trim() ?? "";
  let isKnown = false;
  const select = h("select", { change });
  const element = field("Season", select);

  function change() {
    chosen = select.value;
    const query = chosen && `?${new URLSearchParams({ season: chosen })}`;
    history.replaceState(history.state, "", urlOf(query));
    onChange();
  }

  /** @param {string[]} seasons */
  function offer(seasons) {
    chosen = seasons.find((name) => name.toLowerCase() === chosen.toLowerCase()) ?? chosen;
    isKnown = seasons.includes(chosen);
    const names = [...new Set(["", ...seasons, chosen])];
    element.hidden = names.length === 1;
    if (names.join() !== [...select.options].map(({ value }) => value).join())
      fill(select, ...names.map((name) => h("option", { value: name }, name || "This season")));
    select.value = chosen;
  }

  /**
   * Drops punctuation that a link picked up from the end of its sentence, and tells whether there
   * was any.
   */
  function dropPunctuation() {
    const before = chosen;
    if (!isKnown) chosen = chosen.replace(/\p{P}+$/u, "");
    return chosen !== before;
  }

  offer([]);
  return { element, offer, dropPunctuation, value: () => chosen };
}

/**
 * @param {string} game
 * @param {string} tableName
 * @returns {Record<string, string>} By heading, the entries' keys.
 */
function columnsOf(game, tableName) {
  if (tableName === COOP) return { Points: "points", Wins: "wins" };
  if (["rating", "ladder"].includes(tableName)) return { Rating: "rating", Matches: "matches" };
  const { captures } = GAMES[game];
  return {
    Wins: "wins",
    Losses: "losses",
    ...(captures && { [captures]: "captures", Score: "score" }),
  };
}

/**
 * @param {string} game
 * @param {string} tableName
 * @param {Entry[]} entries
 */
function ranking(game, tableName, entries) {
  const columns = columnsOf(game, tableName);
  const rows = entries.map((entry) => [
    h(
      "span",
      { "data-rank": String(entry.rank) },
      h("bdi", {}, entry.name),
      nameBadges({ declaredBot: tableName === "ladder" }),
    ),
    // A rating is written with no comma.
    ...Object.values(columns).map((key) => (key === "rating" ? String(entry[key]) : entry[key])),
  ]);
  return dataTable("Best players", ["Player", ...Object.keys(columns)], rows);
}
