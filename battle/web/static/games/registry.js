import { duel } from "./duel/index.js";
import { gomoku } from "./gomoku/index.js";

/**
 * By the server's name for each.
 * @type {Record<string, import("./game.js").Game>}
 */
export const GAMES = {
  battleship: duel,
  gomoku,
};

/**
 * @param {import("../core/protocol.js").Config} config
 * @param {string} name A rule set's.
 */
export function lookUp(config, name) {
  const rules = config.rules.find((candidate) => candidate.name === name) ?? config.rules[0];
  return { rules, game: GAMES[rules.game] };
}
