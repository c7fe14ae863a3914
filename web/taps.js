// Turns fingers on buttons into taps and double taps, and says when the screen must keep still for them.

/** @import { Send } from "./types.js" */

// As in crates/core/tick/src/phone.rs.
const TAKES_DOUBLE = 2 ** 31;
const DOUBLE_MS = 500;
/** How far outside its button a finger may lift and still have tapped it. */
const SLOP_PX = 24;

/** The button on which each finger came down. @type {Map<number, HTMLButtonElement | null>} */
const fingers = new Map();
/** A tap that may yet become a double one. @type {{ button: HTMLButtonElement, at: number, timer: number } | null} */
let waiting = null;
/** @type {Send} */
let send = () => {};
let onRest = () => {};

export const isBusy = () => fingers.size > 0 || waiting !== null;

/** @param {Send} sender @param {() => void} rested Called when `isBusy` may have turned false. */
export function listen(sender, rested) {
  [send, onRest] = [sender, rested];
  addEventListener("pointerdown", press);
  addEventListener("pointerup", lift);
  addEventListener("pointercancel", lift);
  // A keyboard or a screen reader clicks with no finger.
  addEventListener("click", (event) => {
    const button = buttonOf(event);
    if (button && event.detail === 0) tap(button);
  });
  // A button leaves the focus, and so the keyboard, with the field.
  addEventListener("mousedown", (event) => buttonOf(event) && event.preventDefault());
  addEventListener("contextmenu", (event) => buttonOf(event) && event.preventDefault());
  addEventListener("pagehide", leave);
  document.addEventListener("visibilitychange", leave);
}

/** Sends the waiting tap, as a single one. */
export function flush() {
  const first = stopWaiting();
  if (first) {
    send({ tap: Number(first.button.value) }, first.at);
    setTimeout(onRest);
  }
}

function leave() {
  fingers.forEach((button) => button?.classList.remove("pressed"));
  fingers.clear();
  flush();
  onRest();
}

/** @param {Event} event */
function buttonOf({ target }) {
  return target instanceof HTMLButtonElement && !target.disabled ? target : null;
}

/** @param {PointerEvent} event */
function press(event) {
  if (event.button !== 0) return;
  // A first finger means that no other is down, even if its lifting went untold.
  if (event.isPrimary) fingers.clear();
  const button = buttonOf(event);
  fingers.set(event.pointerId, button);
  button?.classList.add("pressed");
  // The second tap began in time, however long it lasts.
  if (waiting?.button === button) clearTimeout(waiting.timer);
}

/** @param {PointerEvent} event */
function lift({ type, pointerId, clientX: x, clientY: y }) {
  const button = fingers.get(pointerId);
  fingers.delete(pointerId);
  if (button) {
    button.classList.remove("pressed");
    const { left, right, top, bottom } = button.getBoundingClientRect();
    if (type === "pointerup" && Math.max(left - x, x - right, top - y, y - bottom) <= SLOP_PX) tap(button);
    else if (waiting?.button === button) flush();
  }
  onRest();
}

/** @param {HTMLButtonElement} button */
function tap(button) {
  const [id, at] = [Number(button.value), Date.now()];
  button.animate({ filter: ["brightness(1.7)", "none"] }, 200);
  if (waiting?.button === button) {
    stopWaiting();
    send({ double_tap: id }, at);
    return;
  }
  flush();
  if (id >= TAKES_DOUBLE) {
    button.classList.add("waiting");
    waiting = { button, at, timer: setTimeout(flush, DOUBLE_MS) };
  } else {
    send({ tap: id }, at);
  }
}

function stopWaiting() {
  const first = waiting;
  waiting = null;
  clearTimeout(first?.timer);
  first?.button.classList.remove("waiting");
  return first;
}
