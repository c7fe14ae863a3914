// The inputs that the server has not answered for. They outlast the page and the sitting, in localStorage.

/** @import { Act, Draft, Input, Stamp } from "./types.js" */

/** Beyond this many, a run of keystrokes keeps only its last text. Taps and entered texts are always kept. */
const THIN_FROM = 1000;

/** New with each load, so that two tabs never give two inputs one number. Later loads have higher ones. */
export const client = Date.now() * 1000 + Math.floor(Math.random() * 1000);

const key = (/** @type {Input} */ input) => `${input.stamp.owner}/${input.client}/${input.seq}`;
let seq = 0;
/** That of the screen that is drawn, which may be long out of date. @type {Stamp | null} */
let stamp = null;

/** Oldest first. @type {Input[]} */
export let unsent = [];
/** Sent, and kept in case Sightline is killed before it records them. @type {Input[]} */
let held = [];

/** Takes up what earlier pages of this participant left. Another's is never sent. @param {number} owner */
export function load(owner) {
  withStorage((storage) => {
    const stored = Object.entries(storage).filter(([name]) => name.startsWith(`${owner}/`));
    unsent = stored.map(([, input]) => JSON.parse(input)).sort((a, b) => a.client - b.client || a.seq - b.seq);
  });
}

/** Stamps what is done from now on. Answers whether that is another attempt. @param {Stamp | null} next */
export function turnTo(next) {
  const isNew = !isCurrent(next);
  stamp = next;
  return isNew;
}

/** @param {Act} act @param {number} at */
export function add(act, at) {
  if (!stamp) return;
  const [before, input] = [unsent[unsent.length - 1], { client, seq: ++seq, at, stamp, act }];
  const isTyping = (/** @type {Input} */ other) => other.act.typed && isCurrent(other.stamp);
  if (unsent.length > THIN_FROM && [...unsent.slice(-2), input].every(isTyping)) {
    remove([before]);
  }
  unsent.push(input);
  withStorage((storage) => storage.setItem(key(input), JSON.stringify(input)));
}

/** @param {Input[]} inputs */
export function remove(inputs) {
  unsent = unsent.filter((input) => !inputs.includes(input));
  withStorage((storage) => inputs.forEach((input) => storage.removeItem(key(input))));
}

/** Keeps these stored, and sends them again only from a later page. @param {Input[]} inputs */
export function hold(inputs) {
  unsent = unsent.filter((input) => !inputs.includes(input));
  held.push(...inputs);
}

/** Drops what was held, once it is recorded. */
export function release() {
  remove(held);
  held = [];
}

/** What this attempt's field held after the last of these keystrokes. @returns {Draft | undefined} */
export function draft(inputs = unsent) {
  const typing = inputs.filter((input) => isCurrent(input.stamp) && (input.act.typed ?? input.act.entered));
  const { typed, entered } = typing.pop()?.act ?? {};
  return typed ?? (entered && { field: entered.field, text: "" });
}

/** The unrecorded texts on which Return was pressed. */
export function notes() {
  return [...held, ...unsent].flatMap(({ act }) => act.entered?.text || []);
}

/** @param {Stamp | null} other */
function isCurrent(other) {
  return JSON.stringify(other) === JSON.stringify(stamp);
}

/** @param {(storage: Storage) => void} use */
function withStorage(use) {
  try {
    use(localStorage);
  } catch {
    // Storage is full or forbidden. The inputs are still sent, and only a reload while offline would lose them.
  }
}
