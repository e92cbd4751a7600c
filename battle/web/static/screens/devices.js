/** The profile's part on devices: adding one, revoking one, and the way back if all are lost. */

import { art, button, card, fill, h, setText } from "../core/dom.js";
import { holdPresses } from "../core/presses.js";
import { isLocalOnly, urlOf } from "../core/router.js";
import { on, request, session, whenOnline } from "../core/session.js";
import { briefMoment, counted, listed, moment } from "../core/words.js";
import { ask, closeDialogs, inform } from "../widgets/dialog.js";
import { qrCode } from "../widgets/qr-code.js";
import { shareLink } from "../widgets/share.js";
import { toast } from "../widgets/toast.js";
import { act } from "./actions.js";
import { makeRecoveryCode } from "./recovery.js";

/** @import { Device, DeviceLink, Devices } from "../core/protocol.js" */

/** @param {AbortSignal} signal */
export function createDevices(signal) {
  /** @type {Devices | undefined} */
  let known;
  /** @type {HTMLElement | undefined} */
  let invitation;
  const rows = h("ul", { class: "rows", "aria-label": "Devices" });
  const recoveryState = h("p");

  /** @param {Devices} latest */
  function show(latest) {
    const { devices, recoveryMadeAt } = latest;
    if (JSON.stringify(known?.devices) !== JSON.stringify(devices)) {
      fill(rows, ...devices.map(deviceRow));
      if (known) holdPresses();
    }
    const added = devices.find(({ id }) => known?.devices.every((old) => old.id !== id));
    if (added) endInvitation(`${labelOf(added)} now plays as you.`);
    known = latest;
    setText(
      recoveryState,
      recoveryMadeAt
        ? `You made one on ${moment(recoveryMadeAt)}.`
        : "You have none yet. It is your only way back if you lose your devices.",
    );
  }

  /** @param {string} news */
  function endInvitation(news) {
    if (!invitation?.isConnected) return;
    closeDialogs();
    toast(news, "aside");
  }

  async function invite() {
    const { deviceLink } = await act({ linkDevice: { page: urlOf("link") } });
    if (!deviceLink || signal.aborted) return;
    const shown = invitationTo(deviceLink);
    invitation = shown;
    closeDialogs();
    inform("Add a device", shown);
    setTimeout(
      () => shown.isConnected && endInvitation("The link has expired."),
      deviceLink.expiresInMs,
    );
  }

  on("devices", show, signal);
  whenOnline(() => request({ getDevices: {} }), signal);
  return {
    add: button([art("icon-link"), "Add a device"], invite, "primary"),
    list: card("Devices", "stack", rows),
    recovery: card(
      "Recovery code",
      "setting",
      recoveryState,
      button("Make a code", makeRecoveryCode, "gold"),
    ),
  };
}

/**
 * Whether the player could come back without this device.
 * @param {Devices} devices
 */
export function hasOtherWayIn({ devices, recoveryMadeAt }) {
  return session.student || devices.length > 1 || Boolean(recoveryMadeAt);
}

/** Signs this device out, once its player has a way back and has agreed. */
export async function signOut() {
  const { devices } = await act({ getDevices: {} });
  if (!devices) return;
  if (!hasOtherWayIn(devices)) {
    const advice = `This is your only device. Without a code, nobody could play as ${session.name} again.`;
    const agreed = await ask("Save a recovery code first", "Make a code", advice);
    if (agreed && (await makeRecoveryCode())) await signOut();
    return;
  }
  const warning = `You can come back with ${waysBack()}.`;
  if (await ask("Sign out here?", "Sign out", warning, waysBack))
    act({ revokeDevice: { id: session.device } });
}

function waysBack() {
  const { devices = [], recoveryMadeAt } = session.devices ?? {};
  if (session.student) return "the code that your teacher gave you";
  if (recoveryMadeAt) return "your recovery code";
  const others = devices.filter(({ id }) => id !== session.device);
  return `a link from ${listed([...new Set(others.map(labelOf))].slice(0, 3))} only, as you have no recovery code`;
}

/** @param {Device} device */
function labelOf({ label }) {
  return label || "An unnamed device";
}

/** @param {Device} device */
function deviceRow(device) {
  const { id, seenAt, addedAt } = device;
  const current = id === session.device;
  async function revoke() {
    const warning = `${labelOf(device)} will need a new code to play as you again.`;
    const isListed = () => session.devices?.devices.some((each) => each.id === id);
    if (await ask("Sign that device out?", "Sign out", warning, isListed))
      act({ revokeDevice: { id } });
  }
  const use = current ? "This device" : seenAt && `Last seen ${briefMoment(seenAt)}`;
  const details = [use, addedAt && `added ${briefMoment(addedAt)}`].filter(Boolean).join(" · ");
  const remove = button("Sign out", current ? signOut : revoke, "small");
  remove.ariaLabel = `Sign out ${current ? "this device" : labelOf(device)}`;
  return h("li", {}, h("div", {}, h("b", {}, labelOf(device)), h("small", {}, details)), remove);
}

/** @param {DeviceLink} link */
function invitationTo({ code, url, qr, expiresInMs }) {
  const minutes = counted(Math.round(expiresInMs / 60_000), "minute");
  const advice = isLocalOnly
    ? `Other devices cannot reach ${location.hostname}. There, press Use a code in the profile.`
    : "Scan this on your other device, or press Use a code in its profile.";
  return h(
    "div",
    { class: "device-link" },
    qrCode(qr, "The link as a QR code"),
    h("p", {}, advice),
    h("p", { class: "secret" }, code),
    shareLink(`Secret, and good once for ${minutes}`, url),
  );
}
