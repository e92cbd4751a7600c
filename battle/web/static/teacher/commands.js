/** The commands of `battleship admin`, as a teacher's page sends them. */

import { api, download } from "../core/api.js";

/**
 * @typedef {object} Connection One that is open, or that has ended.
 * @property {string | null} id Null once it has ended.
 * @property {"co-op" | "web" | "bot"} kind
 * @property {string | null} address
 * @property {string} at When it was opened, or else when it ended.
 * @property {string} doing
 * @property {string} how Why it ended.
 * @property {string} lastError
 *
 * @typedef {object} Person
 * @property {string} id
 * @property {string} name
 * @property {string} section
 * @property {"here" | "left" | "absent"} state
 * @property {Connection[]} visits
 *
 * @typedef {{ closed: boolean, people: Person[], nameless: Connection[] }} Lesson
 * @typedef {{ code: string, players: string[], chat: { name: string, text: string }[] }} RoomChat
 */

/**
 * @param {string} name The name of a class in battle/admin/requests.py.
 * @param {object} [fields]
 */
export function command(name, fields) {
  return api("teacher", { command: name, ...fields });
}

/**
 * @param {string} kind "csv" or "xlsx"
 * @param {object} fields
 */
export function downloadMarks(kind, fields) {
  return download(`teacher/marks.${kind}`, { command: "ExportMarks", ...fields });
}
