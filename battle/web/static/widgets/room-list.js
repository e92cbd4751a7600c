import { button, fill, h, setAvailable, setText, uniqueId } from "../core/dom.js";
import { holdPresses } from "../core/presses.js";
import { on, ownRoom, request, whenOnline } from "../core/session.js";
import { capitalised, figure, shortTime } from "../core/words.js";
import { nameBadges } from "./badges.js";
import { playerFlag } from "./flags.js";

/** @import { Listing, Lobby } from "../core/protocol.js" */

// How long a room that has gone keeps its place above others.
const CLOSED_ROW_MS = 5000;

/**
 * The public rooms, live.
 * @param {AbortSignal} signal
 * @param {(path: string) => void} go
 */
export function createRoomList(signal, go) {
  const list = h("ul", { class: "rows", "aria-label": "Public rooms" });
  const online = h("p", { class: "corner online" });
  /** @type {Map<string, ReturnType<typeof createRow>>} */
  const rows = new Map();

  let closingGaps = false;

  /**
   * Rows stay where they are, so that none moves from under a finger or loses the focus.
   * @param {Lobby} lobby
   */
  function show(lobby) {
    setText(online, `${figure(lobby.online)} online`);
    for (const [code, row] of rows)
      if (!lobby.rooms.some((listing) => listing.code === code)) row.close();
    for (const listing of lobby.rooms) {
      const row = rows.get(listing.code) ?? createRow(listing, go);
      if (!rows.has(listing.code)) list.append(row.element);
      rows.set(listing.code, row);
      row.update(listing);
    }
    const all = [...rows];
    removeClosed(all.slice(all.findLastIndex(([, row]) => !row.isClosed()) + 1));
    if (closingGaps || ![...rows.values()].some((row) => row.isClosed())) return;
    closingGaps = true;
    setTimeout(closeGaps, CLOSED_ROW_MS);
  }

  /** Removes all closed rows at once, so that a busy list seldom has to hold presses. */
  function closeGaps() {
    closingGaps = false;
    removeClosed([...rows]);
    holdPresses(list);
  }

  /** @param {[string, ReturnType<typeof createRow>][]} candidates */
  function removeClosed(candidates) {
    for (const [code, row] of candidates) {
      if (!row.isClosed()) continue;
      row.element.remove();
      rows.delete(code);
    }
  }

  on("lobby", show, signal);
  whenOnline(() => request({ watchLobby: {} }), signal);
  signal.addEventListener("abort", () => request({ watchLobby: { off: true } }));
  const empty = h(
    "p",
    { class: "empty" },
    "Calm seas: no public rooms just now. Create one and send the link.",
  );
  return { online, element: h("div", { class: "scroller" }, list, empty) };
}

/**
 * @param {Listing} first
 * @param {(path: string) => void} go
 */
function createRow({ code }, go) {
  const [flag, who, details] = [h("span"), h("b", { id: uniqueId() }), h("small")];
  let path = "";
  const action = button("", () => path && go(path), "small");
  action.setAttribute("aria-describedby", who.id);
  return {
    element: h("li", {}, flag, h("div", {}, who, details), action),
    isClosed: () => !path,

    /** The row keeps its texts, since a change of height would move those below. */
    close() {
      path = "";
      action.classList.remove("gold");
      setAvailable(action, false);
      setText(action, "Gone");
    },

    /** @param {Listing} listing */
    update({ rules, phase, names, spectators, hostAway, terms }) {
      setAvailable(action, true);
      fill(flag, playerFlag(names[0]));
      const open = phase === "WAITING";
      const yours = ownRoom()?.code === code;
      path = `${open || yours ? "room" : "watch"}/${code}`;
      fill(
        who,
        ...names.flatMap((name, seat) => [
          seat > 0 && " vs ",
          h("bdi", {}, name),
          nameBadges(terms.badges[seat]),
        ]),
      );
      const state = open ? (hostAway ? "host away" : "wants an opponent") : "in play";
      setText(
        details,
        `${capitalised(rules)} · ${shortTime(terms.turnSeconds)} · ${state}${spectators ? ` · ${spectators} watching` : ""}`,
      );
      setText(action, yours ? "Return" : open ? "Join" : "Watch");
      action.classList.toggle("gold", open);
    },
  };
}
