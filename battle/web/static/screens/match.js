/** A match from its first move to its result, for a player or a spectator, in any game. */

import { announce } from "../core/announce.js";
import { button, card, fill, h, scrollToTop, setText } from "../core/dom.js";
import { holdPresses } from "../core/presses.js";
import { urlOf } from "../core/router.js";
import { request, session } from "../core/session.js";
import { play } from "../core/sound.js";
import { every } from "../core/timers.js";
import { capitalised } from "../core/words.js";
import { isYourTurn } from "../games/game.js";
import { lookUp } from "../games/registry.js";
import { createWarning } from "../widgets/bulletin.js";
import { createCountdown } from "../widgets/countdown.js";
import { ask, closeDialogs, inform } from "../widgets/dialog.js";
import { createFeed } from "../widgets/feed.js";
import { entryLine, entrySentence } from "../widgets/move-log.js";
import { createScoreboard } from "../widgets/scoreboard.js";
import { shareLink } from "../widgets/share.js";
import { createTableSlot } from "../widgets/table-slot.js";
import { createTicker } from "../widgets/ticker.js";
import { toast } from "../widgets/toast.js";
import { act, ownSeat } from "./actions.js";
import { badgesOf, isAbortable, isAborted, isRated, isRatingAtStake } from "./rated.js";
import { createResult, ending, verdict } from "./result.js";

/**
 * @import { Config, LogEntry, Match, Move, Room } from "../core/protocol.js"
 * @import { Scene } from "../games/game.js"
 */

const TICK_MS = 250;
// A jingle waits for the last shot's sound to die down.
const JINGLE_DELAY_SECONDS = 0.8;

/**
 * @param {Config} config
 * @param {Room} first
 * @param {AbortSignal} signal
 * @returns {import("./room-view.js").Stage}
 */
export function createMatch(config, first, signal) {
  let room = first;
  let scene = sceneOf(config, room);
  let spoken = "";
  let moving = false;
  /** @type {ReturnType<typeof createResult> | undefined} */
  let result;
  const match = () => /** @type {Match} */ (room.match);

  const countdown = createCountdown();
  const scoreboard = createScoreboard(countdown.element);
  const table = createTableSlot({
    move,
    suggest: async () => (await act({ suggest: {} })).suggestion,
    draft: (intention) => request({ draft: { state: match().state, ...intention } }),
  });
  const warn = createWarning(signal);
  const log = createFeed("Move log", "No moves yet.");
  const ticker = createTicker();
  const outcome = h("div", { class: "outcome-slot" });
  const audience = h("small", { class: "corner audience" });
  const resign = button("Resign", confirmResignation, "small");
  const leave = button("Stop watching", () => act({ leave: {} }), "small");
  const invite = button("Share", share, "small");
  const element = h(
    "div",
    { class: "match" },
    scoreboard.element,
    outcome,
    ticker.element,
    table.element,
  );
  const footer = h(
    "div",
    { class: "footer" },
    !room.private && invite,
    room.you === undefined ? leave : resign,
  );

  /** @param {Move} intention */
  async function move(intention) {
    if (scene.you === undefined) return toast("You are watching this match.");
    if (scene.result) return toast("The match is over.");
    if (!isYourTurn(scene)) return toast("It is not your turn yet.");
    if (moving) return toast("Your last move is still on its way to the server.");
    moving = true;
    await act({ move: { state: match().state, ...intention } });
    moving = false;
  }

  async function confirmResignation() {
    const rated = isRatingAtStake(config, room);
    const cost = rated ? "wins, and it counts for your rating" : "wins this match";
    const subject = () => [ownSeat(), session.room && isRatingAtStake(config, session.room)];
    const warning = `Your opponent ${cost}. There is no taking it back.`;
    const agreed = isAbortable(config, room)
      ? ask("Call the match off?", "Abort", "It has hardly begun, so no rating changes.", subject)
      : ask("Strike your colours?", "Resign", warning, subject);
    if (await agreed) act({ resign: {} });
  }

  function share() {
    const link = shareLink("Anybody with this link can watch", urlOf(`watch/${room.code}`));
    inform("Invite spectators", link);
  }

  function tick() {
    const { timeLeftMs, timeAllowedMs, paused } = match();
    const elapsed = performance.now() - session.roomTime;
    const remarks = room.seats.map(({ away, left, forfeitInMs }) => {
      if (forfeitInMs === undefined) return left ? "left" : away ? "away" : "";
      return `away, ${Math.max(0, Math.ceil((forfeitInMs - elapsed) / 1000))} s to return`;
    });
    scoreboard.update(scene, headline(scene), remarks);
    countdown.element.hidden = Boolean(scene.result) || !timeAllowedMs;
    countdown.show(timeLeftMs - (paused ? 0 : elapsed), timeAllowedMs, isYourTurn(scene));
    scoreboard.pin();
  }

  /**
   * @param {LogEntry[]} news
   * @param {Room} before
   */
  function narrate(news, before) {
    const lines = news.map((entry) => entrySentence(scene, entry));
    for (const entry of news) {
      const { sound } = scene.game.tell(entry, scene);
      if (sound) play(sound);
    }
    room.seats.forEach(({ name, away }, seat) => {
      if (seat !== room.you && away !== before.seats[seat].away)
        lines.push(`${name} is ${away ? "away" : "back"}.`);
    });
    const { name = "", text } = headline(scene);
    const heading = `${name}${text}. ${scene.result ? ending(scene) : ""}`.trim();
    if (heading !== spoken || (news.length && isYourTurn(scene))) lines.push(heading);
    if (heading !== spoken && isYourTurn(scene) && (document.hidden || !spoken)) play("ping");
    spoken = heading;
    if (lines.length) announce(lines.join(" "));
  }

  function conclude() {
    result = createResult(config, room, scene, signal);
    fill(outcome, result.element);
    if (!first.match?.result) holdPresses();
    closeDialogs();
    scrollToTop();
    const winner = scene.result?.winner;
    if (first.match?.result || winner === undefined || scene.aborted) return;
    play(scene.you === 1 - winner ? "defeat" : "victory", JINGLE_DELAY_SECONDS);
  }

  every(TICK_MS, () => session.online && tick(), signal);
  signal.addEventListener("abort", () => table.close?.());
  addEventListener("scroll", scoreboard.pin, { signal });

  return {
    element,
    side: card("Move log", "moves", audience, log.element, footer),
    focus: () => (result ?? table).focus(),

    update(next, sent) {
      const before = room;
      room = next;
      scene = sceneOf(config, room);
      const entries = sent.match?.log ?? [];
      // The log's lines hold the players' names, so a rename redraws them all.
      const renamed = room.seats.some(({ name }, seat) => name !== before.seats[seat].name);
      const lines = renamed ? match().log : entries;
      table.update(scene);
      /** @param {LogEntry} entry */
      const lineOf = (entry) => entryLine(scene, entry);
      log.add(lines.map(lineOf), sent.snapshot || renamed);
      ticker.add(lines, lineOf, sent.snapshot || renamed);
      const occasion = room.fixture ? `Round ${room.fixture.round}` : capitalised(room.rules);
      const terms = `${occasion} · ${isRated(room) ? "rated" : "unrated"}`;
      setText(audience, room.spectators ? `${terms}\n${room.spectators} watching` : terms);
      setText(resign, isAbortable(config, room) ? "Abort" : "Resign");
      if (scene.result && !result) conclude();
      result?.update(room, scene);
      warn(scene.result ? "" : scene.game.warning?.(scene));
      footer.hidden = Boolean(scene.result);
      element.classList.toggle("your-turn", isYourTurn(scene));
      element.classList.toggle("over", Boolean(scene.result));
      tick();
      narrate(sent.snapshot ? [] : entries, before);
    },
  };
}

/**
 * @param {Config} config
 * @param {Room} room
 * @returns {Scene}
 */
function sceneOf(config, room) {
  const { rules, match, seats, you } = room;
  const position = /** @type {Match} */ (match);
  const { id, first, result } = position;
  return {
    ...lookUp(config, rules),
    position,
    id,
    first,
    result,
    you,
    names: seats.map(({ name }) => name),
    badges: badgesOf(room),
    aborted: isAborted(result, room.fixture),
  };
}

/**
 * @param {Scene} scene
 * @returns {import("../widgets/scoreboard.js").Heading}
 */
function headline(scene) {
  if (scene.result) return { text: verdict(scene) };
  const special = scene.game.headline?.(scene);
  if (special) return { text: special };
  if (scene.you === undefined)
    return { name: scene.names[scene.position.toMove[0]], text: " to move" };
  return { text: isYourTurn(scene) ? "Your turn" : "Their turn" };
}
