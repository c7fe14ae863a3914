// The server's state, of which this page keeps only a copy. Every change is made there, and then fetched.

/** @import { Job, State } from "./types.js" */
import { part } from "./dom.js";

const POLL_MS = 700;

/** @type {State} */
export let state;
/** @type {Job} */
export let job = { progress: null, failure: null };
/** Sends `state` when that has changed, and `job` after each look. */
export const news = new EventTarget();

/** With a body it is a POST. Fails with the server's message. @param {string} path @param {unknown} [body] */
export async function call(path, body) {
  const json = { headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
  const request = body === undefined ? {} : { method: "POST", ...(body instanceof File ? { body } : json) };
  const reply = await fetch(`api/${path}`, request).catch(() => {
    throw new Error("Sightline is not answering, so that was not saved. Start `sightline serve` again.");
  });
  if (reply.status === 413) throw new Error("The file is too large. A PDF may have 100 MiB, and notes 16 MiB.");
  const text = await reply.text();
  if (!reply.ok) throw new Error(text);
  return text ? JSON.parse(text) : null;
}

/** @type {Promise<unknown>} */
let queue = Promise.resolve();

/**
 * So that quick keystrokes take effect in order, each on the outcome of the last.
 * @template T
 * @param {() => Promise<T>} step
 */
function inTurn(step) {
  const done = queue.then(step);
  queue = done.catch(() => {});
  return done;
}

async function look() {
  const reply = await call(state ? `news?seen=${state.version}` : "news").catch(() => null);
  part("#offline").hidden = Boolean(reply);
  if (!reply) return;
  job = reply.job;
  if (reply.state) {
    state = reply.state;
    news.dispatchEvent(new Event("state"));
  }
  news.dispatchEvent(new Event("job"));
}

export const refresh = () => inTurn(look);

/** A function as the body is called when its turn has come. @param {string} path @param {unknown} body */
export function change(path, body) {
  return inTurn(() => call(path, body instanceof Function ? body() : body).finally(look));
}

/** Keeps up with searches and other tabs. */
export async function watch() {
  await refresh();
  setTimeout(watch, job.progress ? POLL_MS / 3 : POLL_MS);
}
