// Keeps a countdown going while no new screens come. The trial's time runs on without the phone.

/** @import { Panel } from "./types.js" */

/** @type {Panel | null} */
let last = null;
/**
 * The text that was last seen to count down, by its place, with when it did and how often in a row.
 * @type {{ at: number, ms: number, falls: number } | undefined}
 */
let counting;

/** @param {Panel | null} panel @param {number} at */
function textAt(panel, at) {
  return panel?.widgets[at]?.kind.text?.text ?? "";
}

/** The text with its number lowered. @param {string} text @param {number} seconds */
function lowered(text, seconds) {
  return text.replace(/\d+/, (number) => String(Math.max(Number(number) - seconds, 0)));
}

/**
 * Takes in a new screen. A countdown is told, in any language, by a number that has twice fallen by one.
 * @param {Panel | null} panel
 */
export function follow(panel) {
  const at = panel?.widgets.findIndex((_, at) => {
    const [before, now] = [textAt(last, at), textAt(panel, at)];
    return before !== now && lowered(before, 1) === now;
  });
  if (at !== undefined && at >= 0) {
    counting = { at, ms: performance.now(), falls: counting?.at === at ? counting.falls + 1 : 1 };
  } else if (counting && textAt(panel, counting.at) !== textAt(last, counting.at)) {
    counting = undefined;
  }
  last = panel;
}

/** The last panel as it would be by now, or null if it has no countdown. @returns {Panel | null} */
export function advanced() {
  const panel = counting && counting.falls > 1 ? structuredClone(last) : null;
  const text = counting && panel?.widgets[counting.at].kind.text;
  if (counting && text) text.text = lowered(text.text, Math.floor((performance.now() - counting.ms) / 1000));
  return panel;
}
