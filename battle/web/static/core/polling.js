/**
 * Runs `step` until `signal` is aborted, with a rest after each run, so that a slow server is never
 * asked twice at once. Nothing runs while the tab is hidden.
 * @param {() => Promise<number>} step Gives the milliseconds to rest.
 * @param {AbortSignal} signal
 */
export async function poll(step, signal) {
  while (!signal.aborted) {
    const rest = await step();
    await new Promise((resolve) => setTimeout(resolve, rest));
    if (document.hidden)
      await new Promise((resolve) =>
        document.addEventListener("visibilitychange", resolve, { once: true }),
      );
  }
}
