import { button, fill, h, setAvailable, setText, unseen } from "../core/dom.js";
import { urlOf } from "../core/router.js";
import { on, session } from "../core/session.js";
import { briefName, duration } from "../core/words.js";
import { subject } from "../games/game.js";
import { createWayBack } from "../tournament/way-back.js";
import { dataTable } from "../widgets/data-table.js";
import { victoryBunting } from "../widgets/flags.js";
import { tally } from "../widgets/record.js";
import { rematchNews } from "../widgets/rematch.js";
import { act } from "./actions.js";
import { ratingNews } from "./rated.js";

/**
 * @import { Config, Result, Room } from "../core/protocol.js"
 * @import { Game, Scene } from "../games/game.js"
 */

/** @type {Game["endings"]} */
const ENDINGS = {
  resigned: (_, loser) => `${loser} resigned.`,
  away: (_, loser) => `${loser} stayed away too long.`,
  abandoned: () => "Nobody came back to finish the match.",
};

/**
 * Who won, in a word or two.
 * @param {Scene} scene
 */
export function verdict({ result, you, names, aborted }) {
  if (result?.winner === undefined) return result?.reason === "abandoned" ? "No result" : "Draw";
  if (aborted) return "Aborted";
  if (you === undefined) return `${names[result.winner]} won`;
  return result.winner === you ? "Victory" : "Defeat";
}

/**
 * Why the match ended, in a sentence.
 * @param {Scene} scene
 */
export function ending(scene) {
  const { winner = 0, reason } = /** @type {Result} */ (scene.result);
  if (scene.aborted && reason === "resigned") return `${subject(scene, 1 - winner)} called it off.`;
  const explain = scene.game.endings[reason] ?? ENDINGS[reason];
  return explain?.(subject(scene, winner), subject(scene, 1 - winner)) ?? "";
}

/**
 * @param {Config} config
 * @param {Room} finished
 * @param {Scene} scene
 * @param {AbortSignal} signal
 */
export function createResult(config, finished, scene, signal) {
  const { movesToCount } = config;
  const { game, you, id } = scene;
  const { winner, reason, durationMs, counted } = /** @type {Result} */ (scene.result);
  const seats = you === 1 ? [1, 0] : [0, 1];
  const figures = seats.map((seat) => game.figures(scene, seat));
  const rows = Object.keys(figures[0]).map((label) => [
    label,
    ...figures.map((column) => column[label]),
  ]);
  const heading = h("h2");
  const names = seats.map(() => h("bdi"));
  const ratingLine = h("p", { class: "rating-news" });
  const totals = h("p", { class: "fact" });
  const offer = h("p", { class: "offer", role: "status" });
  const rematch = button(
    "Rematch",
    () => act({ rematch: { off: rematch.ariaPressed === "true" } }),
    "primary",
  );
  const review = h("a", { class: "button gold", href: urlOf(`review/${id}`) }, "Review");
  const lobby = button("Back to the lobby", () => act({ leave: {} }));
  const onward = finished.fixture && createWayBack(finished, signal);
  const actions = onward
    ? [onward.go, review, ...onward.rest]
    : [you !== undefined && rematch, review, lobby, offer];
  const won = !scene.aborted && winner !== undefined && winner === (you ?? winner);

  const tooShort = reason === "abandoned" ? "" : `, as a side made under ${movesToCount} moves`;

  function showTotals() {
    const { room, profile } = session;
    const againstBots =
      room?.seats.some((seat) => seat.bot) || Boolean(scene.badges[1 - (you ?? 0)]?.declaredBot);
    const record = profile?.records.find(
      (each) => each.game === room?.game && each.againstBots === againstBots,
    );
    const label = h("small", {}, `Your record against ${againstBots ? "bots" : "people"}`);
    fill(totals, label, " ", h("b", {}, record ? tally(record) : "No match has counted yet"));
  }

  showTotals();
  on("profile", showTotals, signal);
  return {
    element: h(
      "section",
      { class: "card result", "aria-label": "Result" },
      won && victoryBunting(),
      heading,
      you !== undefined && ratingLine,
      h(
        "div",
        { class: "figures", tabindex: 0, role: "group", "aria-label": "Figures" },
        h(
          "div",
          { class: "stack" },
          h(
            "p",
            { class: "fact" },
            h("small", {}, "Duration"),
            " ",
            h("b", {}, duration(durationMs)),
            !counted && ` · counts in no record${tooShort}`,
          ),
          you === undefined ? ratingLine : totals,
        ),
        dataTable("Figures", [unseen("Figure"), ...names], rows),
      ),
      h("div", { class: "actions" }, ...actions),
    ),
    focus: () => (onward?.go ?? (you === undefined ? review : rematch)).focus(),

    /**
     * @param {Room} room
     * @param {Scene} now Names and ratings may change after the end.
     */
    update(room, now) {
      setText(heading, ending({ ...now, names: now.names.map(briefName) }));
      for (const [column, seat] of seats.entries()) setText(names[column], subject(now, seat));
      fill(ratingLine, ...ratingNews(config, room));
      if (you === undefined) return;
      rematch.ariaPressed = String(room.seats[you].ready);
      setAvailable(rematch, !room.seats[1 - you].left);
      setText(offer, rematchNews(room.seats, you));
    },
  };
}
