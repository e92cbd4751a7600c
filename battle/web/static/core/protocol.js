/**
 * The JSON of proto/rooms.proto and of the HTTP routes, as far as the client reads it.
 *
 * @import { Fixture, OwnTournament, Tournament } from "../tournament/protocol.js"
 * @import { Square } from "./squares.js"
 *
 * @typedef {{ code: string, message: string }} Refusal
 * @typedef {{ name: string, text: string, yours: boolean }} ChatLine
 * @typedef {{ rooms: Listing[], online: number }} Lobby
 * @typedef {{ value: number, provisional: boolean }} Rating
 * @typedef {{ rating?: Rating, declaredBot?: boolean }} Badge
 * @typedef {{ turnSeconds: number, rated: boolean, badges: Badge[] }} Terms
 * @typedef {{ rating: Rating, change: number }} RatingChange
 * @typedef {{ code: string, url: string, qr: string[], expiresInMs: number }} DeviceLink
 * @typedef {{ name: string, you: boolean }} CodeOwner
 * @typedef {{ id: string, label: string, addedAt: string, seenAt: string }} Device
 * @typedef {{ devices: Device[], recoveryMadeAt: string }} Devices
 * @typedef {{ name: string, square: Square, hit: boolean }} CoopOpening
 * @typedef {{ points: number, saved: boolean }} CoopWin
 * @typedef {Square & { vertical: boolean }} Placement
 * @typedef {Square & { found: "WATER" | "SHIP" | "ICEBERG" | "MINE", wave: number }} Opening
 * @typedef {{ opened: Opening[], sunk: { name: string, squares: Square[] }[], points: number }} Shot
 * @typedef {{ shots: string, contents: string, sunk: number[] }} Waters
 * @typedef {{ deploying: boolean, fleet: number[], waters: Waters[], scores: number[] }} DuelView
 * @typedef {{ board: string, last?: Square, line: Square[] }} GomokuView
 * @typedef {{ deployed?: {}, shot?: Shot, passed?: {}, stone?: Square }} Deed
 * @typedef {Deed & { seat: number, timedOut?: boolean }} LogEntry
 * @typedef {{ deploy?: { ships: Placement[] }, fire?: Square, stone?: Square }} Move
 * @typedef {{ name: string, length: number }} Ship
 * @typedef {{ miss: number, hit: number, mine: number, sinking: number, win: number }} Points
 * @typedef {{ shot: number[], heat: number[][] }} Advice
 */

/**
 * @typedef {object} Result
 * @property {number} [winner]
 * @property {string} reason
 * @property {number} durationMs
 * @property {boolean} counted
 * @property {{ changes: RatingChange[], unrated: string, lastToday: boolean }} [rating]
 */

/**
 * @typedef {object} Profile
 * @property {string} name
 * @property {Totals[]} records
 * @property {PastMatch[]} matches
 * @property {GameRating[]} ratings
 * @property {OwnTournament[]} tournaments
 * @property {boolean} declaredBot
 */

/**
 * @typedef {object} GameRating
 * @property {string} game
 * @property {Rating} rating
 * @property {number} deviation
 * @property {number} matches
 * @property {{ at: string, value: number }[]} history
 */

/**
 * @typedef {object} Position What a match in play and a step of a replay have in common.
 * @property {number[]} toMove
 * @property {LogEntry[]} log
 * @property {DuelView} [duel]
 * @property {GomokuView} [gomoku]
 */

/**
 * @typedef {object} Progress
 * @property {string} id
 * @property {number} state
 * @property {number} first
 * @property {number} timeLeftMs
 * @property {number} timeAllowedMs
 * @property {boolean} paused
 * @property {Result} [result]
 *
 * @typedef {Position & Progress} Match
 */

/**
 * @typedef {object} Seat
 * @property {string} name
 * @property {string} bot
 * @property {boolean} [ready]
 * @property {boolean} [away]
 * @property {number} [forfeitInMs]
 * @property {boolean} [left]
 */

/**
 * @typedef {object} Room
 * @property {string} code
 * @property {string} rules
 * @property {string} game
 * @property {"WAITING" | "PLAYING" | "FINISHED"} phase
 * @property {boolean} private
 * @property {boolean} quick
 * @property {Seat[]} seats
 * @property {number} [you]
 * @property {number} spectators
 * @property {boolean} muted
 * @property {Match} [match]
 * @property {ChatLine[]} chat
 * @property {Terms} terms Sent only in a snapshot.
 * @property {Fixture} [fixture]
 * @property {boolean} snapshot
 */

/**
 * @typedef {object} Listing
 * @property {string} code
 * @property {string} rules
 * @property {Room["phase"]} phase
 * @property {string[]} names
 * @property {number} spectators
 * @property {boolean} hostAway
 * @property {Terms} terms
 */

/**
 * @typedef {object} Totals
 * @property {string} game
 * @property {boolean} againstBots
 * @property {number} wins
 * @property {number} losses
 * @property {number} draws
 * @property {number} score
 * @property {number} captures
 */

/**
 * @typedef {object} PastMatch
 * @property {string} id
 * @property {string} rules
 * @property {string[]} names
 * @property {number} you
 * @property {Result} result
 * @property {string} endedAt
 * @property {string} room Its code.
 * @property {Fixture} [fixture]
 */

/**
 * @typedef {object} Coop
 * @property {number} game
 * @property {string} board
 * @property {number} columns
 * @property {number} hitsLeft
 * @property {string[]} names
 * @property {number} players
 * @property {CoopOpening[]} log
 * @property {boolean} snapshot
 * @property {CoopWin} [win]
 * @property {string} you Only in the snapshot that answers joining.
 * @property {{ win?: CoopWin, counted: boolean, cancelled: boolean }} [previous]
 */

/**
 * @typedef {object} ServerMessage
 * @property {{ token: string, name: string, seated: boolean, device: string, student: boolean }} [welcome]
 * @property {Refusal} [error]
 * @property {{}} [pong]
 * @property {Profile} [profile]
 * @property {Lobby} [lobby]
 * @property {Room} [room]
 * @property {{ reason: string }} [left]
 * @property {Move} [suggestion]
 * @property {Coop} [coop]
 * @property {{ text: string }} [announcement]
 * @property {{ endedSeason: string }} [refresh]
 * @property {{ erasedCoopNames: string[], keptCoopNames: string[] }} [deletion]
 * @property {DeviceLink} [deviceLink]
 * @property {{ code: string }} [recoveryCode]
 * @property {CodeOwner} [codeOwner]
 * @property {Devices} [devices]
 * @property {Tournament} [tournament]
 */

/**
 * @typedef {object} Rules
 * @property {string} name
 * @property {string} game
 * @property {number} size
 * @property {Ship[]} [ships]
 * @property {boolean} [mayTouch]
 * @property {number} [icebergs]
 * @property {number} [mines]
 * @property {boolean} [extraShot]
 * @property {number} [passesToForfeit]
 * @property {Points} [points]
 */

/**
 * @typedef {object} Config
 * @property {string} defaultRules
 * @property {string[]} levels
 * @property {Rules[]} rules
 * @property {number} turnSeconds
 * @property {number} movesToCount
 * @property {number} movesToRate
 * @property {number} matchesToRank
 * @property {number} matchesPerPair
 * @property {boolean} closed Whether a roster keeps out all but a class.
 * @property {boolean} chat
 * @property {number} maxChatLength
 * @property {number} maxPasswordLength
 */

/**
 * @typedef {object} Replay
 * @property {string} rules
 * @property {Seat[]} seats
 * @property {Badge[]} badges
 * @property {number} first
 * @property {string} endedAt
 * @property {Result} result
 * @property {Fixture} [fixture]
 * @property {(Position & { advice?: object })[]} positions
 */

export {};
