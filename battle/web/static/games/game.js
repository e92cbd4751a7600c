/**
 * What a game gives the screens, which know none in particular.
 *
 * @import { Advice, Badge, LogEntry, Move, Position, Result, Rules } from "../core/protocol.js"
 * @import { Effect } from "../core/sound.js"
 */

/**
 * @typedef {object} Scene A position, as one reader sees it.
 * @property {Game} game
 * @property {Rules} rules
 * @property {Position} position Its `log` runs from the start of the match.
 * @property {string} id The match's id.
 * @property {string[]} names By seat.
 * @property {Badge[]} badges By seat.
 * @property {number} first
 * @property {number} [you] Absent for a spectator and in a review.
 * @property {Result} [result]
 * @property {boolean} [aborted] It was called off in time, so its winner won nothing.
 * @property {Advice} [advice] The hard bot's view of the position, in a review.
 */

/**
 * @typedef {object} Controls
 * @property {(move: Move) => Promise<void>} move Plays a move, or tells the reader why they cannot.
 * @property {() => Promise<Move | undefined>} suggest
 * @property {(move: Move) => void} draft What to play for the reader if time runs out; {} for none.
 */

/**
 * @typedef {object} Table The part of a match's screen that belongs to its game.
 * @property {HTMLElement} element
 * @property {(scene: Scene) => void} update
 * @property {() => void} focus
 * @property {() => void} [close] Removes its listeners, as it leaves the screen.
 */

/**
 * @typedef {object} Telling A line of the move log.
 * @property {string} text It follows the player's name: "fired at B3: miss".
 * @property {string} [mark] A symbol from art/, without its "mark-".
 * @property {Effect} [sound]
 * @property {number} [points]
 */

/**
 * @typedef {object} Game
 * @property {string} title
 * @property {string} [captures] What a record's `captures` counts.
 * @property {boolean} [startsWhenFull] Nobody has to say that they are ready.
 * @property {(rules: Rules) => string} tagline
 * @property {(rules: Rules) => string[]} explain
 * @property {(rules: Rules) => Element} illustrate
 * @property {(scene: Scene) => (scene: Scene, controls?: Controls) => Table} tableFor
 *   The table is built anew whenever this gives another function.
 * @property {(scene: Scene) => string | undefined} [headline] Shown in place of whose turn it is.
 * @property {(scene: Scene) => string | undefined} [warning] What a player must know just now.
 * @property {(scene: Scene, seat: number) => string} standing What goes under a player's name.
 * @property {(entry: LogEntry, scene: Scene) => Telling} tell
 * @property {(scene: Scene, seat: number) => Record<string, string | number>} figures For the result.
 * @property {Record<string, (winner: string, loser: string) => string>} endings By Result.reason.
 */

/** @param {Scene} scene */
export function isYourTurn({ position, you }) {
  return you !== undefined && position.toMove.includes(you);
}

/**
 * A player's name as the subject of a sentence in the past tense.
 * @param {Scene} scene
 * @param {number} seat
 */
export function subject({ names, you }, seat) {
  return seat === you ? "You" : names[seat];
}
