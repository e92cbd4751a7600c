import { urlOf } from "./router.js";

/**
 * Calls an HTTP route. A failure is an Error whose message is fit to show.
 * @param {string} path
 * @param {object} [body] Makes it a POST.
 * @returns {Promise<any>}
 */
export async function api(path, body) {
  const response = await fetch(urlOf(`api/${path}`), {
    method: body ? "POST" : "GET",
    headers: { Accept: "application/json" },
    body: body && JSON.stringify(body),
  }).catch(() => null);
  const answer = await response?.json().catch(() => null);
  if (response?.ok && answer) return answer;
  throw new Error(answer?.error?.message ?? "The server did not answer. Try again in a moment.");
}

/** After an upgrade the server no longer has this version's files. */
export async function isOutdated() {
  const response = await fetch(import.meta.url, { method: "HEAD", cache: "no-store" }).catch(
    () => null,
  );
  return response?.status === 404;
}
