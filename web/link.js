// The connection: polls for the screen, posts the outbox, and tries again for as long as it takes.

/** @import { Screen, Send } from "./types.js" */
import * as outbox from "./outbox.js";

/** Twice the longest that the server holds a poll. */
const TIMEOUT_MS = 4000;
const RETRY_MS = 500;
/** A panel may change at every tick, which is more often than is worth drawing. */
const BETWEEN_POLLS_MS = 40;
const BATCH = 32;
/** The status for inputs that have arrived in a pause, and are recorded only when it ends. */
const WAITING = 202;
/** The statuses that say the inputs themselves are at fault, so that sending them again cannot help. */
const REFUSED = [400, 413, 422];

/** Whether each direction is failing, whether the token is out of date, and when an input was last refused. */
export const state = { pollFails: false, postFails: false, stale: false, refusedAt: 0 };

const token = new URLSearchParams(location.search).get("token") ?? "";

let onState = () => {};
let wake = () => {};

/** @type {Send} */
export function send(act, at) {
  outbox.add(act, at);
  wake();
}

/** @param {(screen: Screen) => void} onScreen @param {() => void} onChange Called when `state` may have changed. */
export function connect(onScreen, onChange) {
  onState = onChange;
  poll(onScreen);
  post();
}

/** @param {(screen: Screen) => void} onScreen */
async function poll(onScreen) {
  let seen = 0;
  while (!state.stale) {
    // After a failure it claims to have nothing, so that the answer comes at once.
    const { json } = await request("screen", state.pollFails ? 0 : seen);
    state.pollFails = !json;
    if (json && (!json.is_paused || json.is_over)) outbox.release();
    if (json && json.version !== seen) {
      seen = json.version;
      onScreen(json);
      // The first screen fills the outbox.
      wake();
    }
    onState();
    await sleep(json ? BETWEEN_POLLS_MS : RETRY_MS);
  }
}

async function post() {
  let size = BATCH;
  while (!state.stale) {
    while (!outbox.unsent.length) {
      await new Promise((resolve) => (wake = () => resolve(null)));
    }
    const batch = outbox.unsent.slice(0, size);
    const aged = batch.map(({ at, ...input }) => ({ ...input, age_ms: Math.max(0, Date.now() - at) }));
    const { status } = await request("inputs", 0, JSON.stringify(aged));
    const isTaken = status === 204 || status === WAITING;
    state.postFails = !isTaken && !REFUSED.includes(status);
    if (state.postFails) {
      onState();
      await sleep(RETRY_MS);
    } else if (!isTaken && batch.length > 1) {
      // Halving finds the one at fault, so that it takes no other with it.
      size = batch.length >> 1;
    } else {
      state.refusedAt = isTaken ? state.refusedAt : Date.now();
      (status === WAITING ? outbox.hold : outbox.remove)(batch);
      size = BATCH;
      onState();
    }
  }
}

/**
 * @param {string} path @param {number} seen @param {string} [body]
 * @returns {Promise<{ status: number, json?: Screen }>} The status is 0 if no answer came.
 */
async function request(path, seen, body) {
  const query = `token=${encodeURIComponent(token)}&client=${outbox.client}&clock_ms=${Date.now()}&seen=${seen}`;
  const abort = new AbortController();
  const timer = setTimeout(() => abort.abort(), TIMEOUT_MS);
  try {
    const posting = body ? { method: "POST", headers: { "content-type": "application/json" }, body } : {};
    const response = await fetch(`${path}?${query}`, { ...posting, signal: abort.signal });
    state.stale ||= response.status === 403;
    return { status: response.status, json: response.status === 200 ? await response.json() : undefined };
  } catch {
    return { status: 0 };
  } finally {
    clearTimeout(timer);
  }
}

/** @param {number} ms */
function sleep(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}
