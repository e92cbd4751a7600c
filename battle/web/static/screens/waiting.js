import { announce } from "../core/announce.js";
import { button, fill, h, setText } from "../core/dom.js";
import { holdPresses } from "../core/presses.js";
import { isLocalOnly, urlOf } from "../core/router.js";
import { recall } from "../core/storage.js";
import { capitalised, shortTime } from "../core/words.js";
import { lookUp } from "../games/registry.js";
import { nameBadges } from "../widgets/badges.js";
import { ask } from "../widgets/dialog.js";
import { bunting, playerFlag } from "../widgets/flags.js";
import { createTurnChoice } from "../widgets/match-choices.js";
import { rulesCard } from "../widgets/rules-card.js";
import { shareLink } from "../widgets/share.js";
import { act, openRoom, ownSeat } from "./actions.js";

/** @import { Config, Room } from "../core/protocol.js" */

/**
 * @param {Config} config
 * @param {Room} first
 * @returns {import("./room-view.js").Stage}
 */
export function createWaiting(config, first) {
  const { game, rules } = lookUp(config, first.rules);
  const { code, quick, you, terms } = first;
  const kind = quick ? "quick" : first.private ? "private" : "public";
  const needsReady = !quick && !game.startsWhenFull;
  const seats = h("ul", { class: "seats", "aria-label": "Players" });
  const status = h("p", { class: "lead", role: "status" });
  const ready = button(
    "Ready",
    () => act({ ready: { off: ready.ariaPressed === "true" } }),
    "primary large",
  );
  const leave = button(quick ? "Cancel" : "Leave", () => act({ leave: {} }), "large");
  const bot = button("Play a bot instead", playBot, "gold large");
  const remove = button("Remove", confirmRemoval, "small");
  let seatsTaken = first.seats.length;

  function playBot() {
    const turnSeconds = createTurnChoice(config).value();
    openRoom({ playBot: { rules: rules.name, level: recall("level"), turnSeconds } });
  }

  async function confirmRemoval() {
    const warning = "Their seat will be free, and they cannot come back to this room.";
    if (await ask("Remove your guest?", "Remove", warning, ownSeat)) act({ removeGuest: {} });
  }

  const invitation = [
    h(
      "div",
      { class: "code-flags" },
      bunting(code),
      h(
        "p",
        { class: "room-code" },
        h("span", { class: "unseen" }, "Room code "),
        h("b", {}, ...[...code].map((letter) => h("span", {}, letter))),
      ),
    ),
    shareLink(
      first.private ? "Send this link, and the password" : "Send this link to a friend",
      urlOf(`room/${code}`),
    ),
    status,
    seats,
  ];
  const element = h(
    "section",
    { class: "card waiting stack" },
    h(
      "p",
      { class: "kicker" },
      `${capitalised(rules.name)} · ${kind} · ${shortTime(terms.turnSeconds)}`,
      h("span", {}, terms.rated ? " · rated" : " · unrated"),
    ),
    h("h1", {}, quick ? "Looking for an opponent" : "Waiting room"),
    ...(quick ? [h("div", { class: "radar" }), status] : invitation),
    h("div", { class: "actions" }, leave, you !== undefined && (quick ? bot : needsReady && ready)),
  );

  return {
    element,
    side: rulesCard(config, first.rules),
    focus: () => (element.querySelector("button") ?? leave).focus({ preventScroll: true }),

    update(room) {
      const focused = document.activeElement;
      const cards = [0, 1].map((seat) => seatCard(room, seat, needsReady));
      if (room.you === 0 && room.seats.length > 1) cards[1].append(remove);
      fill(seats, ...cards);
      if (focused === remove) remove.focus();
      ready.ariaPressed = String(room.seats[room.you ?? 0].ready);
      setText(status, situation(room, needsReady));
      if (room.seats.length !== seatsTaken) holdPresses();
      if (room.seats.length < seatsTaken) announce("The other player has left.");
      seatsTaken = room.seats.length;
    },
  };
}

/**
 * @param {Room} room
 * @param {boolean} needsReady
 */
function situation({ quick, seats, you }, needsReady) {
  if (you === undefined) return "You are watching. The match has not started yet.";
  const other = seats[1 - you];
  if (!other && quick) return "The match starts as soon as somebody else wants these rules.";
  if (!other && isLocalOnly) return "This link works only on this computer.";
  if (!other)
    return needsReady ? "Waiting for a second player." : "It starts when your friend joins.";
  const agreed = !needsReady || (other.ready && seats[you].ready);
  if (agreed) return `${other.name} is away. The match starts when they are back.`;
  if (other.away)
    return `${other.name} is away. The match starts when they are back and you are both ready.`;
  if (seats[you].ready) return `Waiting for ${other.name} to be ready.`;
  return `${other.name} is ${other.ready ? "ready" : "here"}. The match starts when you are both ready.`;
}

/**
 * @param {Room} room
 * @param {number} place
 * @param {boolean} needsReady
 */
function seatCard({ seats, you, terms }, place, needsReady) {
  const seat = seats[place];
  if (!seat) return h("li", { class: "vacant" }, "Free seat");
  const state = [
    place === you && "you",
    seat.away && "away",
    needsReady && (seat.ready ? "ready" : "not ready"),
  ]
    .filter(Boolean)
    .join(" · ");
  return h(
    "li",
    { class: seat.ready && "ready" },
    playerFlag(seat.name),
    h(
      "div",
      {},
      h("b", {}, h("bdi", {}, seat.name), nameBadges(terms.badges[place])),
      h("small", {}, capitalised(state)),
    ),
  );
}
