/** A WebSocket that comes back by itself, and that matches each reply to its request. */

import { urlOf } from "./router.js";

/**
 * @import { ServerMessage } from "./protocol.js"
 *
 * @typedef {ServerMessage} Reply Every message that came in answer, merged.
 */

const FIRST_RETRY_MS = 400;
const LONGEST_RETRY_MS = 10_000;
// A phone that slept is left with a socket that looks open, so silence has to count as a drop.
const PATIENCE_MS = 8000;
const HEARTBEAT_MS = 20_000;

/** @type {Reply} */
export const OFFLINE = {
  error: {
    code: "offline",
    message: "There is no connection to the server. Try again in a moment.",
  },
};

/**
 * Makes the connection, which stays closed until the first call of `restart`.
 * @param {object} handlers
 * @param {() => Promise<boolean>} handlers.onOpen Greets the server, and tells whether it agreed.
 * @param {(message: ServerMessage, awaited: boolean) => void} handlers.onMessage
 * @param {() => void} handlers.onDrop
 */
export function connect({ onOpen, onMessage, onDrop }) {
  /** @type {WebSocket | null} */
  let socket = null;
  /** @type {{ reply: Reply, resolve: (reply: Reply) => void, deadline: number }[]} */
  let pending = [];
  let failures = 0;
  let timer = 0;
  let stopped = true;

  function open() {
    clearTimeout(timer);
    timer = setTimeout(drop, PATIENCE_MS);
    socket = new WebSocket(urlOf("ws").replace(/^http/, "ws"), "battleship.json");
    socket.onopen = greet;
    socket.onmessage = (event) => receive(JSON.parse(event.data));
    socket.onclose = drop;
  }

  async function greet() {
    clearTimeout(timer);
    const greeted = socket;
    if (await onOpen()) failures = 0;
    else if (socket === greeted) drop();
  }

  /** @param {ServerMessage} message */
  function receive(message) {
    if (message.pong) {
      const answered = pending.shift();
      clearTimeout(answered?.deadline);
      answered?.resolve(answered.reply);
    } else {
      Object.assign(pending[0]?.reply ?? {}, message);
      onMessage(message, pending.length > 0);
    }
  }

  function hangUp() {
    clearTimeout(timer);
    if (!socket) return;
    socket.onopen = socket.onmessage = socket.onclose = null;
    socket.close();
    socket = null;
    for (const { resolve, deadline } of pending) {
      clearTimeout(deadline);
      resolve(OFFLINE);
    }
    pending = [];
  }

  /** Closes the socket, and does not reconnect until `restart`. */
  function stop() {
    stopped = true;
    hangUp();
  }

  function restart() {
    stopped = false;
    hangUp();
    open();
  }

  function drop() {
    if (!socket) return;
    hangUp();
    // The jitter keeps a restarted server from meeting all its players at once.
    const wait = Math.min(FIRST_RETRY_MS * 1.6 ** failures++, LONGEST_RETRY_MS);
    timer = setTimeout(open, wait * (0.5 + Math.random() / 2));
    onDrop();
  }

  /**
   * Sends the message and then a ping. The server answers in order, so whatever arrives before the
   * pong is the reply.
   * @param {object} [message]
   * @returns {Promise<Reply>}
   */
  async function request(message) {
    if (socket?.readyState !== WebSocket.OPEN) return OFFLINE;
    if (message) socket.send(JSON.stringify(message));
    socket.send(JSON.stringify({ ping: {} }));
    return new Promise((resolve) => {
      pending.push({ reply: {}, resolve, deadline: setTimeout(drop, PATIENCE_MS) });
    });
  }

  function check() {
    if (socket) request();
    else if (!stopped) open();
  }

  addEventListener("online", check);
  document.addEventListener("visibilitychange", () => document.hidden || check());
  setInterval(() => request(), HEARTBEAT_MS);
  return { request, check, stop, restart };
}
