/** The home screen's three ways into a match, and their choices. */

import { art, button, card, field, form, h, setText } from "../core/dom.js";
import { recall, remember } from "../core/storage.js";
import { shortTime } from "../core/words.js";
import { lookUp } from "../games/registry.js";
import { createChoice } from "../widgets/choice.js";
import { createRulesChoice, createTurnChoice } from "../widgets/match-choices.js";
import { openRoom } from "./actions.js";

/**
 * @param {import("../core/protocol.js").Config} config
 * @param {HTMLElement} nameField
 * @param {import("./home.js").AsNamed} asNamed
 */
export function playCard(config, nameField, asNamed) {
  const tagline = h("p", { class: "tagline" });
  /** @param {string} chosen */
  function describe(chosen) {
    const { game, rules } = lookUp(config, chosen);
    setText(tagline, game.tagline(rules));
  }
  const rules = createRulesChoice(config, describe);
  describe(rules.value());
  const level = createChoice({
    legend: "Bot level",
    key: "level",
    values: config.levels,
    initial: "medium",
  });
  const turn = createTurnChoice(config);
  /** @type {HTMLInputElement} */
  const mixed = h("input", {
    type: "checkbox",
    checked: Boolean(recall("mixed")),
    change: () => remember("mixed", mixed.checked ? "yes" : ""),
  });
  const password = h("input", {
    autocomplete: "off",
    // The guest types it into a password field, which a phone neither capitalises nor corrects.
    autocapitalize: "none",
    autocorrect: "off",
    spellcheck: "false",
    maxlength: config.maxPasswordLength,
    placeholder: "Optional",
  });

  const playBot = asNamed(() =>
    openRoom({
      playBot: { rules: rules.value(), level: level.value(), turnSeconds: turn.value() },
    }),
  );
  const quickMatch = asNamed(() =>
    openRoom({ quickMatch: { rules: rules.value(), mixed: mixed.checked } }),
  );
  const createRoom = asNamed(() =>
    openRoom({
      createRoom: {
        rules: rules.value(),
        password: password.value,
        turnSeconds: turn.value(),
        mixed: mixed.checked,
      },
    }),
  );
  return card(
    "Set sail",
    "play-card",
    nameField,
    h("div", { class: "terms" }, h("div", {}, rules.element, tagline), turn.element),
    h(
      "div",
      { class: "way" },
      button([art("icon-bot"), "Play a bot"], playBot, "primary large"),
      level.element,
    ),
    h(
      "div",
      { class: "way" },
      button([art("icon-sight"), "Quick match"], quickMatch, "gold large"),
      h("p", {}, `Rated, against anyone. Always ${shortTime(config.turnSeconds)} turns.`),
    ),
    form(
      "way",
      createRoom,
      h("button", { class: "button navy large" }, art("icon-flag"), "Create room"),
      field("Room password", password),
    ),
    h("label", { class: "check" }, mixed, "Meet players’ bots too, unrated"),
  );
}
