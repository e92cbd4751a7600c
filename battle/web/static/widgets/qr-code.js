import { api } from "../core/api.js";
import { h, svg } from "../core/dom.js";

/**
 * A box that fills with a page's QR code. If that fails to load, the box removes itself, since the
 * address is always shown beside it.
 * @param {string} page
 * @param {string} label
 */
export function qrPicture(page, label) {
  const picture = h("div", { class: "picture" });
  api(`qr?${new URLSearchParams({ page })}`).then(
    ({ qr }) => picture.append(qrCode(qr, label)),
    () => picture.remove(),
  );
  return picture;
}

/**
 * @param {string[]} rows With "#" for a dark module.
 * @param {string} label
 */
export function qrCode(rows, label) {
  const runs = rows.flatMap((row, y) =>
    [...row.matchAll(/#+/g)].map((run) => `M${run.index} ${y + 0.5}h${run[0].length}`),
  );
  return svg(
    "svg",
    { class: "qr", viewBox: `0 0 ${rows.length} ${rows.length}`, role: "img", "aria-label": label },
    svg("path", { d: runs.join("") }),
  );
}
