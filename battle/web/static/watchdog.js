/**
 * Says why the game has not started, and tries again. The server puts this inside the page, so
 * that it runs even if no other file arrives.
 */
{
  const RETRY_MS = 3000;
  // A script that arrived and failed will most likely fail again.
  const RETRY_BROKEN_MS = 30000;
  // This is long enough to load the whole client at 20 kbit/s, so no reload cuts a working download
  // short.
  const PATIENCE_MS = 60000;

  let failed = false;

  // The game takes this line off the page as it starts.
  const loadingLine = () => document.getElementById("loading");

  /** @param {number} wait */
  const retryIn = (wait) => {
    // The jitter keeps a class from coming back all at once.
    setTimeout(retry, wait * (1 + Math.random()));
  };

  // Reloading while the server is away would leave the browser's error page, which never retries.
  const retry = () =>
    fetch(location.href, { method: "HEAD", cache: "no-store" })
      .then((reply) => (reply.ok ? location.reload() : retryIn(RETRY_MS)))
      .catch(() => retryIn(RETRY_MS));

  /** @param {string} cause */
  const fail = (cause, wait = RETRY_MS) => {
    if (failed) return;
    failed = true;
    const tell = () => {
      const line = loadingLine();
      if (line) line.textContent = `${cause} Trying again…`;
    };
    if (document.readyState === "loading") addEventListener("DOMContentLoaded", tell);
    else tell();
    retryIn(wait);
  };

  /** @param {Event} event */
  const onError = (event) => {
    if (event instanceof ErrorEvent) {
      if (!loadingLine()) return;
      const need = "It needs a browser from mid-2024 or later.";
      fail(`Battleship could not start (${event.message}). ${need}`, RETRY_BROKEN_MS);
    } else if (
      event.target instanceof Element &&
      event.target.matches("script, [rel=stylesheet]")
    ) {
      fail("Battleship did not load: the connection failed, or the server is busy or restarting.");
    }
  };

  addEventListener("error", onError, true);
  setTimeout(() => loadingLine() && fail("Battleship is taking too long to load."), PATIENCE_MS);
}
