import { button, h } from "../core/dom.js";
import { navigate } from "../core/router.js";
import { comeBack } from "../core/session.js";
import { moment } from "../core/words.js";
import { notice } from "../widgets/notice.js";

// The server gives a ban's end in UTC. This finds it, so that it can be shown in local time.
const DATE = /\d{4}-\d\d-\d\dT[\d:]+Z/;

/** @type {Record<string, string>} */
const TITLES = {
  kicked: "Put ashore",
  banned: "Barred from this server",
  revoked: "This device is signed out",
  replaced: "Another player is aboard",
  erased: "Your player is erased",
};

/**
 * Stands in for every screen once the server has sent the player away.
 * @param {import("../core/session.js").Dismissal} dismissal
 */
export function dismissedScreen({ code, message, forgotten }) {
  /** @param {string} path */
  const startAt = (path) => () => {
    navigate(path);
    comeBack();
  };
  const ways = forgotten
    ? [button("Use a code", startAt("link")), button("Start afresh", startAt(""), "primary")]
    : [button("Connect again", comeBack, "primary")];
  const actions = h("div", { class: "actions" }, ...ways);
  return h(
    "div",
    { class: "page" },
    notice(
      TITLES[code],
      h("p", { class: "reason", tabindex: 0 }, message.replace(DATE, moment)),
      actions,
    ),
  );
}
