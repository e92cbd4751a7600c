import { h } from "../core/dom.js";
import { urlOf } from "../core/router.js";

/**
 * A link from a past match to the tournament that it was a game of.
 * @param {import("./protocol.js").Fixture} fixture
 */
export function fixtureLink({ tournament, title, round }) {
  const href = urlOf(`tournament/${tournament}`);
  return h("a", { class: "fixture", href }, `Round ${round} of `, h("bdi", {}, title));
}
