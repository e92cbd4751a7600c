import { api } from "../core/api.js";
import { art, button, card, fill, h, setAvailable, setText } from "../core/dom.js";
import { allowRepeat } from "../core/presses.js";
import { urlOf } from "../core/router.js";
import { on, ownRoom } from "../core/session.js";
import { setTitle } from "../core/title.js";
import { briefMoment, capitalised, duration } from "../core/words.js";
import { lookUp } from "../games/registry.js";
import { fixtureLink } from "../tournament/fixture-link.js";
import { entrySentence } from "../widgets/move-log.js";
import { deadEnd, lobbyLink, notice } from "../widgets/notice.js";
import { createScoreboard } from "../widgets/scoreboard.js";
import { shareLink } from "../widgets/share.js";
import { createTableSlot } from "../widgets/table-slot.js";
import { act } from "./actions.js";
import { isAborted } from "./rated.js";
import { ending, verdict } from "./result.js";

/**
 * @import { Advice, Config, Replay } from "../core/protocol.js"
 * @import { Scene } from "../games/game.js"
 */

// The slider appears where the Review button was, so a double tap would move it. presses.js cannot
// prevent that, because a slider moves before any click.
const SLIDER_ASLEEP_MS = 400;

const HEAT_LEGEND =
  "Each number is the chance, in percent, that a ship lies there, from what the player about to fire had seen. The brackets mark the hard bot’s shot.";

/** @param {import("../main.js").Visit} visit */
export function reviewScreen({ config, argument, signal }) {
  setTitle("Review");
  const element = h("div", { class: "page" }, notice("Opening the logbook…"));
  let shownNames = "";

  /** Loads the replay, and redraws it only if a name has changed, since nothing else can. */
  async function load() {
    /** @type {Replay | Error} */
    const replay = await api(`matches/${argument}`).catch((error) => error);
    if (signal.aborted) return;
    if (replay instanceof Error) {
      if (!shownNames) fill(element, deadEnd("Not in the logbook", replay.message));
    } else if (JSON.stringify(replay.seats) !== shownNames) {
      shownNames = JSON.stringify(replay.seats);
      fill(element, createReview(config, argument, replay));
    }
  }

  load();
  on("stale", load, signal);
  return element;
}

/**
 * @param {Config} config
 * @param {string} id
 * @param {Replay} replay
 */
function createReview(config, id, replay) {
  const { first, result } = replay;
  // The review begins once the fleets are deployed, since deploying is not a move.
  const start = replay.positions.findLastIndex(({ log }) => log.some((entry) => entry.deployed));
  const positions = replay.positions.slice(Math.max(0, start));
  const last = positions.length - 1;
  const names = replay.seats.map(({ name }) => name);
  const hasHeat = positions.some((position) => position.advice);
  /** @type {Map<number, Advice | Error>} */
  const advice = new Map();
  // The address holds the position, for a reload and for a link.
  let step = within(Number.parseInt(location.hash.slice(1), 10) || 0);
  let asking = false;

  const scoreboard = createScoreboard();
  const table = createTableSlot();
  const caption = h("p", { role: "status" });
  const trouble = h("p", { class: "trouble", role: "status" });
  /** @type {HTMLInputElement} */
  const slider = h("input", {
    type: "range",
    min: 0,
    max: last,
    "aria-label": "Position",
    input: () => go(slider.valueAsNumber),
    change: bookmark,
  });
  slider.style.pointerEvents = "none";
  setTimeout(() => slider.style.removeProperty("pointer-events"), SLIDER_ASLEEP_MS);
  const heat = h("input", { type: "checkbox", checked: true, change: render });
  const back = [
    stepper("First", "first", () => 0),
    stepper("Previous", "previous", () => step - 1),
  ];
  const forth = [stepper("Next", "next", () => step + 1), stepper("Last", "last", () => last)];

  /**
   * @param {string} label
   * @param {string} icon
   * @param {() => number} target
   */
  function stepper(label, icon, target) {
    function press() {
      go(target());
      bookmark();
      allowRepeat();
    }
    const control = button(art(`icon-${icon}`), press, icon === "next" ? "gold" : "");
    control.title = control.ariaLabel = label;
    return control;
  }

  /**
   * @param {number} index
   * @returns {Scene}
   */
  function sceneAt(index) {
    const log = positions.slice(0, index + 1).flatMap((position) => position.log);
    const position = { ...positions[index], log };
    return {
      ...lookUp(config, replay.rules),
      position,
      id,
      names,
      badges: replay.badges,
      aborted: isAborted(result, replay.fixture),
      first,
      result: index === last ? result : undefined,
    };
  }

  /** @param {number} index */
  function within(index) {
    return Math.min(Math.max(index, 0), last);
  }

  /**
   * Puts the position in the address. This is not called while the slider is dragged, since Safari
   * limits how often the address may change.
   */
  function bookmark() {
    history.replaceState(history.state, "", step > 0 ? `#${step}` : location.pathname);
  }

  /** @param {number} target */
  function go(target) {
    step = within(target);
    if (advice.get(step) instanceof Error) advice.delete(step);
    render();
  }

  function render() {
    const scene = sceneAt(step);
    const known = heat.checked ? advice.get(step) : undefined;
    const news = step > 0 ? positions[step].log : [];
    const latest = news.map((entry) => entrySentence(scene, entry)).join(" ");
    table.update({ ...scene, advice: known instanceof Error ? undefined : known });
    scoreboard.update(scene, { text: step > 0 ? `Move ${step} of ${last}` : "Start" });
    const quiet = scene.result ? "No move was made." : "The match is about to begin.";
    setText(caption, `${latest || quiet} ${scene.result ? ending(scene) : ""}`.trim());
    setText(trouble, known instanceof Error ? `No heat map. ${known.message}` : "");
    slider.value = String(step);
    for (const control of back) setAvailable(control, step > 0);
    for (const control of forth) setAvailable(control, step < last);
    if (heat.checked) askAdvice(step);
  }

  /**
   * Fetches a position's heat map. Only one request is open at a time, so dragging through a match
   * asks only about where it stops.
   * @param {number} index
   */
  async function askAdvice(index) {
    const body = positions[index].advice;
    if (asking || !body || advice.has(index)) return;
    asking = true;
    advice.set(index, await api("advice", body).catch((error) => error));
    asking = false;
    render();
  }

  /** As on the result screen, going back to the lobby gives up the rematch. */
  function leaveRoom() {
    if (ownRoom()?.match?.id === id) act({ leave: {} });
  }

  render();
  const lobby = lobbyLink();
  lobby.addEventListener("click", leaveRoom);
  const end = sceneAt(last);
  const summary = card(
    "Review",
    "stack",
    h("p", {}, h("b", {}, `${verdict(end)}.`), ` ${ending(end)}`),
    h(
      "p",
      { class: "muted" },
      `${capitalised(replay.rules)} · ${duration(result.durationMs)} · ${briefMoment(replay.endedAt)}`,
    ),
    replay.fixture && h("p", {}, fixtureLink(replay.fixture)),
    hasHeat && h("label", { class: "check" }, heat, "Hard bot’s heat map"),
    hasHeat && h("p", { class: "muted" }, HEAT_LEGEND),
    shareLink("Link to this review", urlOf(`review/${id}`)),
    lobby,
  );
  const playback = h("div", { class: "playback" }, ...back, slider, ...forth);
  const commentary = h("div", { class: "commentary" }, caption, trouble);
  return h(
    "div",
    { class: "room review" },
    h("div", { class: "match" }, scoreboard.element, commentary, table.element, playback),
    h("div", { class: "side" }, summary),
  );
}
