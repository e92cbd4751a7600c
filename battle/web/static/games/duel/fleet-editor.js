/** The fleet being arranged: what is placed, what is in hand, and where it points. No DOM here. */

import { onRemembered, recall, remember } from "../../core/storage.js";
import { createGeometry } from "./placement.js";

/**
 * @import { Placement, Rules } from "../../core/protocol.js"
 * @import { Square } from "../../core/squares.js"
 * @import { Draft } from "./placement.js"
 */

/**
 * What this browser last arranged for a match, in whichever tab.
 * @param {string} matchId
 * @returns {Draft | undefined}
 */
export function savedDraft(matchId) {
  const [savedFor, saved] = recall("draft").split(" ");
  return savedFor === matchId ? JSON.parse(saved) : undefined;
}

export class FleetEditor {
  /** @type {number | null} The ship in hand. If it is placed, it keeps that place until it has another. */
  held = null;
  /** True if the player picked the ship in hand, and false if it is only the next in the dock. */
  chosen = false;
  /** @type {Square | null} */
  pointer = null;
  vertical = false;
  /** How far along the ship it is held. */
  grip = 0;
  /** The ship that a rotation turns when none is chosen. */
  latest = 0;

  /**
   * @param {Rules} rules
   * @param {string} contents
   * @param {string} matchId
   */
  constructor(rules, contents, matchId) {
    this.ships = rules.ships ?? [];
    this.geometry = createGeometry(rules, contents);
    this.matchId = matchId;
    /** @type {Draft} */
    this.draft = [];
    this.arrange(savedDraft(matchId) ?? []);
  }

  /**
   * Keeps up with what the player arranges in another tab.
   * @param {() => void} onChange
   * @param {AbortSignal} signal
   */
  followOtherTabs(onChange, signal) {
    const adopt = () => {
      const draft = savedDraft(this.matchId);
      if (!draft) return;
      this.arrange(draft);
      onChange();
    };
    onRemembered("draft", adopt, signal);
  }

  /** @param {Draft} draft Ships that it leaves out go back to the dock. */
  arrange(draft) {
    this.draft = this.ships.map((_, ship) => draft[ship] ?? null);
    remember("draft", `${this.matchId} ${JSON.stringify(this.draft)}`);
    const next = this.draft.indexOf(null);
    this.held = next < 0 ? null : next;
    this.chosen = false;
    this.pointer = null;
    this.grip = 0;
  }

  /** @param {number} ship */
  take(ship, grip = 0) {
    this.held = this.latest = ship;
    this.chosen = true;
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
    return {
      ship: held,
      placement,
      objection: this.geometry.objection(this.draft, held, placement),
    };
  }

  /** Where to show a chosen ship that is nowhere yet: the free water nearest to the middle. */
  sample() {
    const { held, vertical } = this;
    if (held === null || !this.chosen || this.pointer || this.draft[held]) return null;
    return { ship: held, placement: this.geometry.freeWater(this.draft, held, vertical) };
  }

  /** Places the ship in hand if it fits, and tells what was tried. */
  drop() {
    const tried = this.preview();
    if (tried) this.chosen = true;
    if (tried && !tried.objection) {
      this.latest = tried.ship;
      this.arrange(this.draft.with(tried.ship, tried.placement));
    }
    return tried;
  }

  /**
   * Turns the ship that the player has in view: the one in hand, or pointed at, or placed last.
   * A placed ship that is not on its way elsewhere turns where it lies, about any of its squares;
   * then this tells what was tried. If it cannot, it stays in hand, turned.
   */
  rotate() {
    const { held, pointer } = this;
    const moving = held !== null && pointer;
    const pointedAt = pointer && this.geometry.shipAt(this.draft, pointer);
    if (!moving && !this.chosen) {
      const placedLast = this.draft[this.latest] ? this.latest : null;
      this.take(pointedAt?.ship ?? placedLast ?? held ?? 0);
    }
    this.vertical = !this.vertical;
    if (moving || this.held === null) return null;
    let tried = null;
    for (const [along, pivot] of this.geometry
      .squaresOf(this.held, this.draft[this.held])
      .entries()) {
      this.pointer = pivot;
      this.grip = along;
      tried = this.drop();
      if (!tried?.objection) return tried;
    }
    this.pointer = null;
    this.grip = 0;
    return tried;
  }

  /** @returns {Placement[] | null} */
  fleet() {
    const placed = this.draft.filter((placement) => placement !== null);
    return placed.length === this.ships.length ? placed : null;
  }
}
