const BRIEF_NAME_LENGTH = 10;
// "Removed player" and every suggested name are short enough to stay whole.
const LONGEST_WHOLE_NAME = 14;

/**
 * A name cut short, for a sentence whose other words must stay in sight on a phone.
 * @param {string} name
 */
export function briefName(name) {
  const letters = Array.from(new Intl.Segmenter().segment(name), ({ segment }) => segment);
  if (letters.length <= LONGEST_WHOLE_NAME) return name;
  return `${letters.slice(0, BRIEF_NAME_LENGTH).join("").trimEnd()}…`;
}

/** @param {string} word */
export function capitalised(word) {
  return word.charAt(0).toUpperCase() + word.slice(1);
}

/** @param {number} value */
export function figure(value) {
  return value.toLocaleString("en");
}

/**
 * @param {number} count
 * @param {string} one
 */
export function counted(count, one, many = `${one}s`) {
  return `${figure(count)} ${count === 1 ? one : many}`;
}

/** @param {string[]} items */
export function listed(items) {
  return new Intl.ListFormat("en-GB").format(items);
}

/** @param {number} ms */
export function duration(ms) {
  const seconds = Math.round(ms / 1000);
  return seconds < 60 ? `${seconds} s` : `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

/** @param {string} iso */
export function moment(iso) {
  return new Date(iso).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}

/**
 * "30 s" or "3 min".
 * @param {number} seconds
 */
export function shortTime(seconds) {
  return seconds % 60 ? `${seconds} s` : `${seconds / 60} min`;
}

/**
 * The time if it was today, and otherwise the date.
 * @param {string} iso
 */
export function briefMoment(iso) {
  const date = new Date(iso);
  const today = date.toDateString() === new Date().toDateString();
  return date.toLocaleString(undefined, today ? { timeStyle: "short" } : { dateStyle: "medium" });
}
