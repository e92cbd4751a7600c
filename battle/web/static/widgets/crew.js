import { card, fill, h, setText } from "../core/dom.js";
import { figure } from "../core/words.js";
import { playerFlag } from "./flags.js";

/** Who is in the co-op game. */
export function createCrew() {
  const list = h("ul", { class: "crew", tabindex: 0, "aria-label": "Playing now" });
  const headcount = h("p", { class: "corner online" });
  let reader = "";

  /** @param {string} name */
  function member(name) {
    return h(
      "li",
      {},
      playerFlag(name),
      h("bdi", {}, name),
      name === reader && h("small", {}, " you"),
    );
  }

  return {
    element: card("Crew", "", headcount, list),

    /** @param {import("../core/protocol.js").Coop} game */
    update({ names, players, you }) {
      reader = you || reader;
      setText(headcount, `${figure(players)} playing`);
      // In a large crew the reader may be among those whom the server does not name.
      const isPlaying = names.includes(reader) || names.length < players;
      const shown = [...new Set([isPlaying ? reader : "", ...names])]
        .filter(Boolean)
        .slice(0, players);
      const others = players - shown.length;
      fill(list, ...shown.map(member), others > 0 && h("li", {}, `and ${figure(others)} more`));
    },
  };
}
