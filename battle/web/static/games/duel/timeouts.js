/** What the clock has done to a player, and what it is about to do. */

import { sameSquare } from "../../core/squares.js";
import { savedDraft } from "./fleet-editor.js";
import { shotsBy } from "./score.js";
import { locate, viewOf } from "./sea.js";

/** @import { Scene } from "../game.js" */

/**
 * What happened to a player whose time to deploy ran out, as words that follow their name.
 * @param {Scene} scene
 * @param {number} seat
 */
export function tellLateFleet(scene, seat) {
  // Only the browser that made a draft can tell whether it is the fleet that sailed.
  const draft = seat === scene.you && savedDraft(scene.id);
  if (!draft) return "ran out of time, and had a fleet deployed";
  const { contents } = viewOf(scene).waters[seat];
  const kept = draft.every((placement, ship) => {
    const sailed = locate(contents, ship, scene.rules.size);
    return sailed && sameSquare(sailed, placement);
  });
  if (kept) return "ran out of time, so your fleet was deployed as you had placed it";
  return `ran out of time${draft.includes(null) ? " with ships still in the dock" : ""}, and got a random fleet`;
}

/** @param {Scene} scene */
export function warnOfTime(scene) {
  const { you, position, rules } = scene;
  if (you === undefined) return undefined;
  const own = position.log.filter(({ seat }) => seat === you);
  // A shot at an iceberg keeps the turn, so it does not break a run of passes.
  const played = own.findLastIndex(
    ({ passed, shot }) => !passed && shot?.opened[0].found !== "ICEBERG",
  );
  const passes = own.slice(played + 1).filter(({ passed }) => passed).length;
  if (passes + 1 === rules.passesToForfeit)
    return `You have missed ${passes} turns in a row. Miss the next, and you forfeit.`;
  const late = own.some(({ deployed, timedOut }) => deployed && timedOut);
  return late && !shotsBy(scene, you).length ? `You ${tellLateFleet(scene, you)}.` : undefined;
}
