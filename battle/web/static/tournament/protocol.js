/**
 * The JSON of the tournament messages in proto/rooms.proto, as far as the client reads it.
 *
 * @typedef {{ tournament: string, title: string, round: number }} Fixture
 */

/**
 * @typedef {object} Tournament
 * @property {string} id
 * @property {string} title
 * @property {string} rules
 * @property {number} turnSeconds
 * @property {"swiss" | "round-robin"} system
 * @property {"people" | "bots" | "both"} openTo
 * @property {string} organiser
 * @property {"open" | "running" | "finished" | "cancelled"} phase
 * @property {number} round
 * @property {number} rounds
 * @property {number} breakLeftMs
 * @property {boolean} joinable
 * @property {Entrant[]} standings
 * @property {TournamentGame[]} games
 * @property {number} [you]
 * @property {boolean} yours
 * @property {boolean} removed
 * @property {"" | "players" | "organiser"} waitsFor
 */

/**
 * @typedef {object} OwnTournament
 * @property {string} id
 * @property {string} title
 * @property {Tournament["phase"]} phase
 * @property {number} round
 * @property {string} changedAt
 * @property {Entrant["status"] | ""} status
 * @property {number} rank
 */

/**
 * @typedef {object} Entrant
 * @property {number} number
 * @property {string} name
 * @property {boolean} bot
 * @property {import("../core/protocol.js").Rating} [rating]
 * @property {"in" | "withdrawn" | "removed"} status
 * @property {boolean} away
 * @property {number} rank
 * @property {number} points
 * @property {number} buchholz
 * @property {number} sonnebornBerger
 * @property {string} results
 */

/**
 * @typedef {object} TournamentGame
 * @property {number} round
 * @property {number} board
 * @property {number[]} players
 * @property {number[]} points
 * @property {string} reason
 * @property {string} room
 * @property {string} match
 */

export {};
