import { art, button, card, field, form, h, setText } from "../core/dom.js";
import { pathIn } from "../core/links.js";
import { navigate } from "../core/router.js";
import { on, session } from "../core/session.js";
import { createTournamentCard } from "../tournament/home-card.js";
import { codeInput } from "../widgets/code-input.js";
import { bunting } from "../widgets/flags.js";
import { createLeaderboards } from "../widgets/leaderboards.js";
import { createNameField } from "../widgets/name-field.js";
import { createRecord } from "../widgets/record.js";
import { createRoomList } from "../widgets/room-list.js";
import { rulesCard } from "../widgets/rules-card.js";
import { seascape } from "../widgets/seascape.js";
import { toast } from "../widgets/toast.js";
import { signOut } from "./devices.js";
import { playCard } from "./play-card.js";

/**
 * @import { Config } from "../core/protocol.js"
 *
 * @typedef {(action: () => unknown) => () => Promise<void>} AsNamed
 */

/** @param {import("../main.js").Visit} visit */
export function homeScreen({ config, signal }) {
  const name = createNameField(signal);
  let busy = false;

  /** @type {AsNamed} Saves the name first, and takes no second press until the server has answered. */
  const asNamed = (action) => async () => {
    if (busy) return;
    busy = true;
    if (await name.confirm()) await action();
    busy = false;
  };

  const rooms = createRoomList(signal, (path) => asNamed(() => navigate(path))());
  return h(
    "div",
    { class: "home" },
    seascape("hero", masthead()),
    h(
      "div",
      { class: "page home-cards" },
      playCard(config, session.student ? signedInAs(signal) : name.element, asNamed),
      card("Rooms", "rooms", rooms.online, joinForm(asNamed), rooms.element),
      card(
        "All hands",
        "shortcut",
        h("p", {}, "One board, one crew: find the ships together."),
        button(
          [art("icon-crew"), "Play co-op"],
          asNamed(() => navigate("coop")),
        ),
      ),
      createTournamentCard(asNamed, signal),
      createLeaderboards(config, signal),
      createRecord(signal),
      rulesSection(config),
    ),
  );
}

/**
 * A student's name is not theirs to change, but the computer may be shared.
 * @param {AbortSignal} signal
 */
function signedInAs(signal) {
  const name = h("bdi", {}, session.name);
  on("profile", () => setText(name, session.name), signal);
  return h("div", { class: "signed-in" }, h("b", {}, name), button("Not you?", signOut, "small"));
}

function masthead() {
  const motto = h("p", {}, "Hide your fleet. Find theirs first.");
  return h("div", { class: "masthead" }, bunting("BATTLESHIP"), h("h1", {}, "Battleship"), motto);
}

/** @param {AsNamed} asNamed */
function joinForm(asNamed) {
  const input = codeInput();
  function join() {
    const path = pathIn(input.value);
    if (path) navigate(path);
    else toast("Type the room’s code first: six letters and digits.");
  }
  return form(
    "inline",
    asNamed(join),
    field("Room code", input),
    h("button", { class: "button" }, "Join"),
  );
}

/** @param {Config} config */
function rulesSection(config) {
  return h(
    "section",
    { class: "rule-book" },
    h("h2", {}, "Rules of engagement"),
    h("p", {}, `A turn lasts ${config.turnSeconds} seconds, unless you choose another time.`),
    h("div", {}, ...config.rules.map(({ name }) => rulesCard(config, name, "h3"))),
  );
}
