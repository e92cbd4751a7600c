import { urlOf } from "./router.js";
import { recall } from "./storage.js";

const DOWNLOAD_MS = 60_000;

/** @type {Promise<{ token: string }> | undefined} */
let spare;
let isSpareKept = false;

/**
 * Calls an HTTP route as this device. A failure is an Error whose message is fit to show, and
 * whose cause is the code of the server's refusal.
 * @param {string} path
 * @param {object} [body] Makes it a POST.
 */
export async function api(path, body) {
  return publicApi(path, body, { "Device-Token": await deviceToken() });
}

/**
 * Like `api`, but sends no token, for a route that does not care who asks.
 * @param {string} path
 * @param {object} [body]
 * @param {Record<string, string>} [headers]
 * @returns {Promise<any>}
 */
export async function publicApi(path, body, headers) {
  const response = await send(path, body, { Accept: "application/json", ...headers });
  const answer = response?.ok && (await response.json().catch(() => null));
  if (answer) return answer;
  throw await failureOf(response);
}

/**
 * Saves the file that a route gives. A plain link could not send this device's token.
 * @param {string} path
 * @param {object} [body] Makes it a POST.
 */
export async function download(path, body) {
  const response = await send(path, body, { "Device-Token": await deviceToken() });
  if (!response?.ok) throw await failureOf(response);
  const link = document.createElement("a");
  link.download =
    /filename="(.*)"/.exec(response.headers.get("Content-Disposition") ?? "")?.[1] ?? "";
  link.href = URL.createObjectURL(await response.blob());
  link.click();
  // Safari needs the address for a while after the click.
  setTimeout(() => URL.revokeObjectURL(link.href), DOWNLOAD_MS);
}

/**
 * @param {string} path
 * @param {object | undefined} body
 * @param {Record<string, string>} headers
 */
function send(path, body, headers) {
  const options = { method: body ? "POST" : "GET", headers, body: body && JSON.stringify(body) };
  return fetch(urlOf(`api/${path}`), options).catch(() => null);
}

/** @param {Response | null} response */
async function failureOf(response) {
  const answer = await response?.json().catch(() => null);
  const message = answer?.error?.message ?? "The server did not answer. Try again in a moment.";
  return new Error(message, { cause: answer?.error?.code });
}

/**
 * The stored token, or else the spare copy in the server's cookie, or "" for a new visitor.
 * It throws if the server cannot be asked, since a guess of "" would make a new player.
 */
export async function deviceToken() {
  if (recall("token")) return recall("token");
  spare ??= publicApi("device").catch((error) => {
    spare = undefined;
    throw error;
  });
  return (await spare).token;
}

/**
 * Asks the server to set or renew the cookie with the token's spare copy. Once that has worked on
 * this page, further calls do nothing.
 */
export async function keepSpareToken() {
  if (!isSpareKept) isSpareKept = Boolean(await api("device", {}).catch(() => null));
}

/** Whether the server has been upgraded, which shows in this version's files being gone. */
export async function isOutdated() {
  const response = await fetch(import.meta.url, { method: "HEAD", cache: "no-store" }).catch(
    () => null,
  );
  return response?.status === 404;
}
