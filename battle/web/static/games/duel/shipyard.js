/** The fleet being arranged: what is placed, what is in hand, and where it points. No DOM here. */

import { recall, remember } from "../../core/storage.js";
import { createChart } from "./placement.js";

/**
 * @import { Placement, Rules } from "../../core/protocol.js"
 * @import { Square } from "../../core/squares.js"
 * @import { Draft } from "./placement.js"
 */

export class Shipyard {
  /** @type {number | null} The ship in hand. If it is placed, it keeps that place until it has another. */
  held = null;
  /** @type {Square | null} */
  pointer = null;
  vertical = false;
  /** How far along the ship it is held. */
  grip = 0;
  /** The ship that a rotation with empty hands turns. */
  latest = 0;

  /**
   * @param {Rules} rules
   * @param {string} contents
   * @param {string} matchId
   */
  constructor(rules, contents, matchId) {
    this.ships = rules.ships ?? [];
    this.chart = createChart(rules, contents);
    this.matchId = matchId;
    /** @type {Draft} */
    this.draft = [];
    const [savedFor, saved] = recall("draft").split(" ");
    this.arrange(savedFor === matchId ? JSON.parse(saved) : []);
  }

  /** @param {Draft} draft Ships that it leaves out go back to the dock. */
  arrange(draft) {
    this.draft = this.ships.map((_, ship) => draft[ship] ?? null);
    remember("draft", `${this.matchId} ${JSON.stringify(this.draft)}`);
    const next = this.draft.indexOf(null);
    this.held = next < 0 ? null : next;
    this.pointer = null;
    this.grip = 0;
  }

  /** @param {number} ship */
  take(ship, grip = 0) {
    this.held = this.latest = ship;
    this.grip = grip;
    this.vertical = this.draft[ship]?.vertical ?? this.vertical;
  }

  /** Where the ship in hand would land, and why it may not. */
  preview() {
    const { held, pointer, vertical, grip } = this;
    if (held === null || !pointer) return null;
    const row = pointer.row - (vertical ? grip : 0);
    const column = pointer.column - (vertical ? 0 : grip);
    const placement = { row, column, vertical };
    return { ship: held, placement, objection: this.chart.objection(this.draft, held, placement) };
  }

  /** Places the ship in hand if it fits, and tells what was tried. */
  drop() {
    const tried = this.preview();
    if (tried && !tried.objection) {
      this.latest = tried.ship;
      this.arrange(this.draft.with(tried.ship, tried.placement));
    }
    return tried;
  }

  /**
   * Turns the ship in hand, or else the one pointed at. A placed ship that is not on its way
   * elsewhere turns where it lies, about any of its squares; then this tells what was tried.
   */
  rotate() {
    const moving = this.held !== null && this.pointer;
    const pointedAt = this.pointer && this.chart.shipAt(this.draft, this.pointer);
    const ship = this.held ?? pointedAt?.ship ?? this.latest;
    if (this.held === null) this.take(ship);
    this.vertical = !this.vertical;
    const pivots = moving ? [] : this.chart.squaresOf(ship, this.draft[ship]);
    let tried = null;
    for (const [along, pivot] of pivots.entries()) {
      this.pointer = pivot;
      this.grip = along;
      tried = this.drop();
      if (!tried?.objection) break;
    }
    return tried;
  }

  /** @returns {Placement[] | null} */
  fleet() {
    const placed = this.draft.filter((placement) => placement !== null);
    return placed.length === this.ships.length ? placed : null;
  }
}
