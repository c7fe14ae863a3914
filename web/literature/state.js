// The server's state, of which this page keeps only a copy. Every change is made there, and then fetched.

/** @import { Job, State } from "./types.js" */
import { forgetFailure, part, tell } from "./dom.js";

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

/** Each change of the outline raises its revision by 1. So many were this tab's, and so many on show were not. */
const revisions = { own: 0, foreign: 0 };

/** Tells later which revision the outline has, unless another tab has changed what is on show now. */
export function expectedRevision() {
  const { foreign } = revisions;
  return () => foreign + revisions.own;
}

async function look() {
  const reply = await call(state ? `news?seen=${state.version}` : "news").catch(() => null);
  const wasOffline = !part("#offline").hidden;
  part("#offline").hidden = Boolean(reply);
  if (!reply) return;
  if (wasOffline && forgetFailure()) tell("Sightline is answering again. Repeat what was not saved.");
  job = reply.job;
  document.body.classList.toggle("baseline", reply.is_baseline);
  if (reply.state) {
    state = reply.state;
    revisions.foreign = state.revision - revisions.own;
  }
  if (reply.state || wasOffline) news.dispatchEvent(new Event("state"));
  news.dispatchEvent(new Event("job"));
}

export const refresh = () => inTurn(look);

/**
 * A function as the body is called when its turn has come. If it gives `undefined`, nothing is sent.
 * @param {string} path
 * @param {unknown} body
 */
export function change(path, body) {
  const send = async () => {
    const sent = body instanceof Function ? body() : body;
    if (sent === undefined) return null;
    const reply = await call(path, sent);
    forgetFailure();
    if (path === "outline" && !reply.unchanged) revisions.own += 1;
    return reply;
  };
  return inTurn(() => send().finally(look));
}

/** Keeps up with searches and other tabs. */
export async function watch() {
  await refresh();
  setTimeout(watch, job.progress ? POLL_MS / 3 : POLL_MS);
}
