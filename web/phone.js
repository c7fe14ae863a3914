// The page: shows the panel that Sightline serves, and sends back what is done on it.

/** @import { Input, Screen } from "./types.js" */
import * as countdown from "./countdown.js";
import * as field from "./field.js";
import * as link from "./link.js";
import * as outbox from "./outbox.js";
import { draw } from "./panel.js";
import * as taps from "./taps.js";

const NOTICE_MS = 6000;

const strip = /** @type {HTMLElement} */ (document.getElementById("strip"));
const message = /** @type {HTMLElement} */ (document.getElementById("message"));
const unsent = /** @type {HTMLElement} */ (document.getElementById("unsent"));

/** @type {Screen | undefined} */
let screen;
let isDrawn = true;
/** The outbox may be emptied before the first screen is drawn, and that screen not know of it. @type {Input[]} */
let unsentAtLoad = [];

/**
 * One of the page's own texts in the participant's language.
 * @param {string} text
 */
function words(text) {
  return screen?.words?.[text] ?? text;
}

/** Nothing changes under a finger, so this waits for it. */
function render() {
  if (!screen || isDrawn || taps.isBusy() || link.state.stale) return;
  isDrawn = true;
  const shown = screen.panel?.widgets.find(({ kind }) => kind.field)?.kind.field;
  if (outbox.turnTo(screen.stamp)) field.forget();
  field.show(shown, [outbox.draft(), outbox.draft(unsentAtLoad), screen.draft]);
  unsentAtLoad = [];
  Object.assign(document.getElementById("field") ?? {}, { ariaLabel: words("Your text"), placeholder: words("Type here") });
  draw(screen.panel);
  tellState();
}

function redraw() {
  isDrawn = false;
  render();
}

function tellState() {
  const { pollFails, postFails, stale, refusedAt } = link.state;
  const isCut = pollFails || postFails;
  let news = Date.now() - refusedAt < NOTICE_MS ? words("Something could not be sent.") : "";
  if (screen?.is_paused) news = words("Paused. Please wait.");
  if (isCut) news = words("Reconnecting… This screen is out of date.");
  if (screen?.is_over) news = "";
  document.body.classList.toggle("waiting", pollFails || Boolean(screen?.is_paused));
  // The session may never come back, and the operator must then be able to read these.
  const waiting = isCut && !stale ? outbox.notes() : [];
  const listed = waiting.length ? [words("Not sent yet:"), ...waiting].join("\n") : "";
  if (unsent.textContent !== listed) unsent.textContent = listed;
  if (screen && isDrawn && !stale) {
    const idle = isCut ? "" : words("Connected. Keep this page open.");
    const text = screen.is_over ? words("The session is over. You can close this page.") : idle;
    if (message.textContent !== text) message.textContent = text;
    message.hidden = Boolean(screen.panel);
  }
  if (stale) {
    news = "";
    // They are sent if this participant goes on. In case they do not, the operator gets to read them.
    const texts = [...outbox.notes(), outbox.draft()?.text].filter(Boolean);
    const lost = texts.length ? [words("This was not sent. Please show it to them first:"), ...texts] : [];
    const advice = words("This link is out of date. Ask the experimenter for the new code.");
    message.textContent = [advice, ...lost].join("\n\n");
    message.hidden = false;
    draw(null);
  }
  if (strip.textContent !== news) strip.textContent = news;
}

taps.listen(link.send, render);
field.listen((act, at) => {
  taps.flush();
  link.send(act, at);
});
addEventListener("resize", redraw);
setInterval(() => {
  const { pollFails, postFails, stale } = link.state;
  const isRunning = !screen?.is_paused && !screen?.is_over && !stale;
  const panel = (pollFails || postFails) && isRunning && !taps.isBusy() ? countdown.advanced() : null;
  if (panel) draw(panel);
}, 1000);
link.connect((next) => {
  if (!screen) {
    outbox.load(next.owner);
    unsentAtLoad = [...outbox.unsent];
  }
  screen = next;
  countdown.follow(next.panel);
  redraw();
}, tellState);
