// Builds elements, whose text is never markup, and shows tooltips and messages.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Partial<HTMLElementTagNameMap[Tag]>} properties @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  return fill(element, ...children);
}

/**
 * @template {Element} Parent
 * @param {Parent} parent @param {Child[]} children @returns {Parent}
 */
export function fill(parent, ...children) {
  parent.replaceChildren(...children.flatMap((child) => (child ? [child] : [])));
  return parent;
}

/** @template {HTMLElement} Kind @param {string} selector @param {new () => Kind} kind */
export function find(selector, kind) {
  const element = document.querySelector(selector);
  if (!(element instanceof kind)) throw new Error(`The page has no ${selector}.`);
  return element;
}

/** @param {string} selector */
export const part = (selector) => find(selector, HTMLElement);

/**
 * Its failure is shown.
 * @param {string} text
 * @param {() => unknown} act
 * @param {Partial<HTMLButtonElement>} properties
 */
export function button(text, act, properties = {}) {
  const onclick = (/** @type {Event} */ event) => {
    event.preventDefault();
    event.stopPropagation();
    attempt(act);
  };
  return make("button", { type: "button", onclick, ...properties }, text);
}

/**
 * Lets a double click or a held key press a button only once. The second press would act again, or on whichever button
 * has moved under the pointer. Buttons with `data-repeats` are meant to be pressed in quick succession.
 * @param {MouseEvent | KeyboardEvent} event
 */
export function stopRepeat(event) {
  const isRepeat = event instanceof KeyboardEvent ? event.repeat && event.key === "Enter" : event.detail > 1;
  if (!isRepeat || !(event.target instanceof Element && event.target.closest("button:not([data-repeats])"))) return;
  event.preventDefault();
  event.stopPropagation();
}

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** @template {HTMLElement} Kind @param {Kind} element @param {number | null} colour */
export function tinted(element, colour) {
  // The golden angle keeps any number of hues apart.
  if (colour !== null) element.style.setProperty("--thread", `hsl(${(215 + colour * 137.5) % 360} 62% 44%)`);
  return element;
}

const toast = part("#toast");
let toastTimer = 0;

/** Takes away the message of a failure, because the user has gone on. Tells whether there was one. */
export function forgetFailure() {
  const isShown = !toast.hidden && toast.className === "bad";
  if (isShown) toast.hidden = true;
  return isShown;
}

/** A failure stays until the user goes on. @param {string} text @param {boolean} isFailure @param {Child[]} actions */
export function tell(text, isFailure = false, ...actions) {
  const hide = () => (toast.hidden = true);
  fill(toast, make("span", {}, text.replace(/\n\s*/, ". ")), ...actions, button("×", hide, { ariaLabel: "Dismiss" }));
  [toast.className, toast.hidden] = [isFailure ? "bad" : "", false];
  clearTimeout(toastTimer);
  if (!isFailure) toastTimer = setTimeout(hide, 6000);
}

/** @param {unknown} error */
export function messageOf(error) {
  const text = error instanceof Error ? error.message : String(error);
  return text.charAt(0).toUpperCase() + text.slice(1).replace(/\n\s*/, ". ");
}

/** @param {() => unknown} act */
export async function attempt(act) {
  try {
    await act();
  } catch (error) {
    tell(messageOf(error), true);
  }
}

const tip = part("#tip");
export const hideTip = () => void (tip.hidden = true);

/** Shown on hover and on focus. @template {HTMLElement} Kind @param {Kind} element @param {() => Child[]} content */
export function withTip(element, content) {
  element.onmouseenter = element.onfocus = (/** @type {MouseEvent | FocusEvent} */ event) => {
    if (event instanceof MouseEvent && event.buttons) return;
    fill(tip, ...content()).hidden = false;
    const [own, size] = [element.getBoundingClientRect(), tip.getBoundingClientRect()];
    const fitsBelow = own.bottom + size.height + 12 < innerHeight;
    tip.style.top = `${fitsBelow ? own.bottom + 6 : Math.max(6, own.top - size.height - 6)}px`;
    tip.style.left = `${Math.max(6, Math.min(own.left, innerWidth - size.width - 12))}px`;
  };
  element.onmouseleave = element.onblur = hideTip;
  element.setAttribute("aria-describedby", tip.id);
  return element;
}

/**
 * The file that the user chooses. It never settles if they choose none.
 * @param {string} selector
 * @returns {Promise<File>}
 */
export function chooseFile(selector) {
  const input = find(selector, HTMLInputElement);
  return new Promise((resolve) => {
    input.value = "";
    input.onchange = () => input.files?.[0] && resolve(input.files[0]);
    input.click();
  });
}
