import { button, card, fill, h, setText } from "../core/dom.js";
import { urlOf } from "../core/router.js";
import { on, session } from "../core/session.js";
import { setTitle } from "../core/title.js";
import { createOwnTournaments } from "../tournament/own-list.js";
import { nameBadges } from "../widgets/badges.js";
import { ask } from "../widgets/dialog.js";
import { playerFlag } from "../widgets/flags.js";
import { createRatings } from "../widgets/ratings.js";
import { createRecord } from "../widgets/record.js";
import { act } from "./actions.js";
import { createDevices } from "./devices.js";

/** @param {import("../main.js").Visit} visit */
export function profileScreen({ config, signal }) {
  setTitle("Profile");
  const devices = createDevices(signal);
  const [flag, name, badge] = [h("span"), h("bdi"), h("span")];

  function show() {
    fill(flag, playerFlag(session.name));
    setText(name, session.name);
    fill(badge, nameBadges({ declaredBot: session.profile?.declaredBot }));
  }

  on("profile", show, signal);
  show();
  const identity = h(
    "section",
    { class: "card identity" },
    flag,
    h("div", {}, h("p", { class: "kicker" }, "Your profile"), h("h1", {}, name, badge)),
    h(
      "div",
      { class: "actions" },
      devices.add,
      h("a", { class: "button", href: urlOf("link") }, "Use a code"),
    ),
  );
  const deletion = card(
    "Abandon ship",
    "setting",
    h("p", {}, "Erase your name, ratings and record from this server."),
    button("Delete me", confirmDeletion),
  );
  return h(
    "div",
    { class: "page profile" },
    identity,
    h("div", {}, createRatings(config, signal), createRecord(signal), createOwnTournaments(signal)),
    h("div", {}, devices.list, ...(session.student ? [] : [devices.recovery, deletion])),
  );
}

async function confirmDeletion() {
  const { deletion } = await act({ previewDeletion: {} });
  if (!deletion) return;
  const [erased, kept] = [deletion.erasedCoopNames.join(", "), deletion.keptCoopNames.join(", ")];
  const warning = [
    `${session.name} is erased on every device, with all ratings and records.`,
    erased && `So are your co-op wins and shots as ${erased}.`,
    kept &&
      `The co-op game's leaderboard, shots and log keep the name ${kept}, since somebody else may have played under it too. Whoever runs this server can remove it.`,
    "A running match is resigned. There is no taking it back.",
  ];
  if (await ask("Delete your player?", "Delete for good", warning.filter(Boolean).join(" ")))
    act({ deleteMe: {} });
}
