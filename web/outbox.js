// The inputs that the server has not answered for. They outlast the page, in localStorage.

/** @import { Act, Draft, Input } from "./types.js" */

/** Beyond this many, a run of keystrokes keeps only its last text. Taps and entered texts are always kept. */
const THIN_FROM = 1000;

export const token = new URLSearchParams(location.search).get("token") ?? "";
/** New with each load, so that two tabs never give two inputs one number. Later loads have higher ones. */
export const client = Date.now() * 1000 + Math.floor(Math.random() * 1000);

const key = (/** @type {Input} */ input) => `${token}/${input.client}/${input.seq}`;
let seq = 0;

/** Oldest first. @type {Input[]} */
export let unsent = [];
withStorage((storage) => {
  const stored = Object.entries(storage).filter(([name]) => name.startsWith(`${token}/`));
  unsent = stored.map(([, input]) => JSON.parse(input)).sort((a, b) => a.client - b.client || a.seq - b.seq);
});

/** @param {Act} act @param {number} at */
export function add(act, at) {
  const [before, input] = [unsent[unsent.length - 1], { client, seq: ++seq, at, act }];
  if (unsent.length > THIN_FROM && act.typed && before.act.typed && unsent[unsent.length - 2].act.typed) {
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

/** What the field held after the last unsent keystroke. @returns {Draft | undefined} */
export function draft() {
  const { typed, entered } = unsent.filter(({ act }) => act.typed ?? act.entered).pop()?.act ?? {};
  return typed ?? (entered && { field: entered.field, text: "" });
}

/** @param {(storage: Storage) => void} use */
function withStorage(use) {
  try {
    use(localStorage);
  } catch {
    // Storage is full or forbidden. The inputs are still sent, and only a reload while offline would lose them.
  }
}
