import { duel } from "./duel/index.js";
import { gomoku } from "./gomoku/index.js";

/**
 * The games, by the server's name for each.
 * @type {Record<string, import("./game.js").Game>}
 */
export const GAMES = {
  battleship: duel,
  gomoku,
};

/**
 * @param {import("../core/protocol.js").Config} config
 * @param {string} name The name of a rule set.
 */
export function lookUp(config, name) {
  const rules = config.rules.find((candidate) => candidate.name === name) ?? config.rules[0];
  return { rules, game: GAMES[rules.game] };
}
