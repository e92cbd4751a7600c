import { h } from "../core/dom.js";
import { isLocalOnly, urlOf } from "../core/router.js";
import { qrPicture } from "../widgets/qr-code.js";
import { shareLink } from "../widgets/share.js";

/**
 * The ways in: a link to send, and for those in the same room a code to type or to scan.
 * @param {import("./protocol.js").Tournament} tournament
 */
export function invitation({ id, openTo, joinable }) {
  const page = urlOf(`tournament/${id}`);
  const site = isLocalOnly
    ? "this computer’s network address"
    : urlOf("").replace(/^https?:\/\/|\/$/g, "");
  const command = h("code", {}, `battleship bot "COMMAND" ${page}`);
  return h(
    "div",
    { class: "ways-in" },
    shareLink(isLocalOnly ? "This link works only here" : "Send this link", page),
    h("p", {}, "At ", h("b", {}, site), ", enter the room code ", h("strong", {}, id)),
    qrPicture(page, "The link as a QR code"),
    openTo !== "people" && joinable && h("p", { class: "by-bot" }, "A bot joins with ", command),
  );
}
