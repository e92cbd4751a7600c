/** @typedef {{ row: number, column: number }} Square Both count from 0, from the top left. */

/** @param {number} row */
export function rowLetter(row) {
  return String.fromCharCode("A".charCodeAt(0) + row);
}

/** @param {Square} square */
export function labelOf({ row, column }) {
  return `${rowLetter(row)}${column + 1}`;
}

/**
 * @param {Square} one
 * @param {Square | null | undefined} other
 */
export function sameSquare(one, other) {
  return one.row === other?.row && one.column === other.column;
}
