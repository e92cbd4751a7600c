import { card, fill, h, svg } from "../core/dom.js";
import { on, session } from "../core/session.js";
import { counted } from "../core/words.js";
import { GAMES } from "../games/registry.js";
import { ratingFigure } from "./badges.js";

/** @import { Config, GameRating } from "../core/protocol.js" */

// The chart's scale runs between multiples of this.
const SCALE_STEP = 50;

/**
 * The player's rating in each game, and how it got there.
 * @param {Config} config
 * @param {AbortSignal} signal
 */
export function createRatings({ matchesToRank }, signal) {
  const body = h("div", { class: "stack" });

  /** @param {GameRating} standing */
  function entry({ game, rating, deviation, matches, history }) {
    const played = counted(matches, "rated match", "rated matches");
    const rank = rating.provisional ? ` · provisional until ${matchesToRank}` : "";
    return h(
      "article",
      { class: "rating" },
      h("h3", {}, GAMES[game]?.title),
      h("b", {}, ratingFigure(rating)),
      h("small", {}, `${played}${rank} · deviation ${deviation}`),
      history.length > 1 && chart(history),
    );
  }

  function show() {
    const ratings = session.profile?.ratings ?? [];
    const empty = `No rating this season. Quick matches and tournaments are rated, and ${matchesToRank} of them put you on the table.`;
    fill(body, ...ratings.map(entry), !ratings.length && h("p", { class: "empty" }, empty));
  }

  on("profile", show, signal);
  show();
  return card("Ratings", "stack", body);
}

/**
 * The rating's chart, with one step across for each match. On a time axis, an evening's games would
 * all overlap.
 * @param {GameRating["history"]} history
 */
function chart(history) {
  const values = history.map(({ value }) => value);
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const bottom = (Math.ceil(least / SCALE_STEP) - 1) * SCALE_STEP;
  const top = (Math.floor(most / SCALE_STEP) + 1) * SCALE_STEP;
  const [width, height] = [values.length - 1, top - bottom];
  const points = values.map((value, step) => `${step},${top - value}`).join(" ");
  const story = `Over ${values.length} matches, from ${values[0]} to ${values[width]}. Lowest ${least}, highest ${most}.`;
  /** @param {number} step */
  const day = (step) =>
    h(
      "small",
      {},
      new Date(history[step].at).toLocaleDateString(undefined, { dateStyle: "medium" }),
    );
  return h(
    "div",
    { class: "chart", role: "img", "aria-label": story },
    h("div", { class: "scale" }, h("small", {}, String(top)), h("small", {}, String(bottom))),
    svg(
      "svg",
      { viewBox: `0 0 ${width} ${height}`, preserveAspectRatio: "none" },
      svg("polygon", { points: `0,${height} ${points} ${width},${height}` }),
      svg("polyline", { points }),
    ),
    h("div", { class: "days" }, day(0), day(width)),
  );
}
