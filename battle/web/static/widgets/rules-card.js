import { h } from "../core/dom.js";
import { capitalised } from "../core/words.js";
import { lookUp } from "../games/registry.js";

/**
 * @param {import("../core/protocol.js").Config} config
 * @param {string} name The name of a rule set.
 * @param {"h2" | "h3"} heading
 */
export function rulesCard(config, name, heading = "h2") {
  const { game, rules } = lookUp(config, name);
  return h(
    "section",
    { class: "card rules-card" },
    game.illustrate(rules),
    h(heading, {}, `${capitalised(rules.name)} rules`),
    h("ul", {}, ...game.explain(rules).map((line) => h("li", {}, line))),
  );
}
