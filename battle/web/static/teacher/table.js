/** The live table. Rows keep their places, so that a press never lands on somebody else's. */

import { button, field, fill, h, setText, unseen } from "../core/dom.js";
import { briefMoment, counted, figure } from "../core/words.js";
import { createChoice } from "../widgets/choice.js";

/**
 * @import { Connection, Lesson, Person } from "./commands.js"
 *
 * @typedef {object} RowActions
 * @property {(person: Person) => unknown} kick
 * @property {(person: Person) => unknown} replaceCode
 */

const KINDS = { "co-op": "Client", web: "Browser", bot: "Bot" };
const STATES = { here: "Here", left: "Left", absent: "Not here" };
const CALM_ENDING = /^(sent QUIT|The operator has disconnected)/;

/** @type {Record<string, (person: Person) => boolean>} */
const FILTERS = {
  all: () => true,
  problems: hasProblem,
  here: ({ state }) => state === "here",
  away: ({ state }) => state !== "here",
};

/** @param {RowActions} actions */
export function createTable(actions) {
  /** @type {Lesson | undefined} */
  let lesson;
  /** @type {Map<string, { row: HTMLElement, shown: string }>} */
  let rows = new Map();
  const body = h("tbody");
  const nobody = h("p", { class: "empty" });
  const summary = h("p", { class: "muted" });
  const search = h("input", { type: "search", autocomplete: "off", input: draw });
  const filter = createChoice({
    legend: "Show",
    key: "teacher-filter",
    values: Object.keys(FILTERS),
    initial: "all",
    onChange: draw,
  });
  const headings = ["Name", "State", "Doing", "Last error"].map((text) =>
    h("th", { scope: "col" }, text),
  );
  const head = h("tr", {}, ...headings, h("th", { scope: "col" }, unseen("Actions")));
  const table = h("table", { "aria-label": "Students" }, h("thead", {}, head), body);

  function draw() {
    if (!lesson) return;
    const { closed, people, nameless } = lesson;
    const wanted = plain(search.value.trim());
    const everybody = [...people, ...nameless.map(asPerson)];
    const chosen = everybody
      .filter(FILTERS[filter.value()])
      .filter(({ name, section }) => plain(`${name} ${section}`).includes(wanted));
    const before = rows;
    rows = new Map();
    for (const person of chosen) {
      const shown = JSON.stringify([person, closed]);
      const row = before.get(person.id)?.row ?? h("tr");
      if (before.get(person.id)?.shown !== shown) drawRow(row, person, closed, actions);
      rows.set(person.id, { row, shown });
    }
    for (const [id, { row }] of before) if (!rows.has(id)) row.remove();
    // Moving a row takes the focus from it, so only rows that are out of place are moved.
    [...rows.values()].forEach(({ row }, index) => {
      if (body.children[index] !== row) body.insertBefore(row, body.children[index] ?? null);
    });
    table.hidden = !chosen.length;
    nobody.hidden = chosen.length > 0;
    setText(nobody, everybody.length ? "Nobody matches." : "Nobody has connected yet.");
    const here = figure(people.filter(FILTERS.here).length);
    const ofClass = closed ? ` of ${counted(people.length, "student")}` : "";
    setText(
      summary,
      `${here}${ofClass} here, ${figure(everybody.filter(hasProblem).length)} with a problem`,
    );
  }

  return {
    element: h(
      "section",
      { class: "card stack lesson" },
      h("div", { class: "heading" }, h("h2", {}, "Students"), summary),
      h("div", { class: "sieve" }, filter.element, field("Find a name or section", search)),
      table,
      nobody,
    ),

    /** @param {Lesson} latest */
    update(latest) {
      lesson = latest;
      draw();
    },
  };
}

/**
 * A connection that gave no name is known only by its address.
 * @param {Connection} visit
 * @returns {Person}
 */
function asPerson(visit) {
  const id = visit.id ?? `${visit.address} ${visit.at} ${visit.lastError}`;
  const state = visit.id ? "here" : "left";
  return { id, name: "", section: visit.address ?? "", state, visits: [visit] };
}

/**
 * Closing a browser is the usual way to leave, but a client that goes without QUIT, and was not
 * kicked, has probably crashed.
 * @param {Person} person
 */
function hasProblem({ visits }) {
  return visits.some(({ id, kind, how, lastError }) =>
    id || kind === "web" ? Boolean(id && lastError) : !CALM_ENDING.test(how),
  );
}

/**
 * @param {HTMLElement} row
 * @param {Person} person
 * @param {boolean} closed
 * @param {RowActions} actions
 */
function drawRow(row, person, closed, actions) {
  const { name, section, state, visits } = person;
  const focused = row.contains(document.activeElement) && document.activeElement?.textContent;
  /** @type {(label: string, action: (person: Person) => unknown) => HTMLElement} */
  const control = (label, action) => {
    const made = button(label, () => action(person), "small");
    made.ariaLabel = `${label}: ${name || section}`;
    return made;
  };
  const controls = [
    state === "here" && control("Kick", actions.kick),
    closed && name && control("New code", actions.replaceCode),
  ];
  /** @param {string[]} texts */
  const lines = (texts) => [...new Set(texts)].filter(Boolean).map((text) => h("p", {}, text));
  row.className = hasProblem(person) ? `${state} problem` : state;
  fill(
    row,
    h("th", { scope: "row" }, h("bdi", {}, name || "No name"), section && h("small", {}, section)),
    h("td", { class: "state" }, STATES[state]),
    h("td", { class: "doing" }, ...lines(visits.map(doingOf))),
    h("td", { class: "error" }, ...lines(visits.map((visit) => visit.lastError))),
    h("td", { class: "controls" }, ...controls),
  );
  for (const each of controls) if (each && each.textContent === focused) each.focus();
}

/** @param {Connection} visit */
function doingOf({ id, kind, at, doing, how }) {
  if (id) return `${KINDS[kind]}: ${doing}`;
  return `${KINDS[kind]} left at ${briefMoment(at)}: ${how}`;
}

/**
 * The text without case or accents, so that "zoe" finds Zoë.
 * @param {string} text
 */
function plain(text) {
  return text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
}
