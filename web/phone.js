// The page: shows the panel that Sightline serves, and sends back what is done on it.

/** @import { Screen } from "./types.js" */
import * as field from "./field.js";
import * as link from "./link.js";
import * as outbox from "./outbox.js";
import { draw } from "./panel.js";
import * as taps from "./taps.js";

const NOTICE_MS = 6000;

const strip = /** @type {HTMLElement} */ (document.getElementById("strip"));
const message = /** @type {HTMLElement} */ (document.getElementById("message"));

/** @type {Screen | undefined} */
let screen;
let isDrawn = true;
/** The outbox may be emptied before the first screen comes, and that screen not know of it. */
let draftAtLoad = outbox.draft();

/** Nothing changes under a finger, so this waits for it. */
function render() {
  if (!screen || isDrawn || taps.isBusy() || link.state.stale) return;
  isDrawn = true;
  const shown = screen.panel?.widgets.find(({ kind }) => kind.field)?.kind.field;
  field.show(shown, [outbox.draft(), draftAtLoad, screen.draft]);
  draftAtLoad = undefined;
  message.textContent = "Connected. Keep this page open.";
  message.hidden = Boolean(screen.panel);
  draw(screen.panel);
}

function redraw() {
  isDrawn = false;
  render();
}

function tellState() {
  const { pollFails, postFails, stale, refusedAt } = link.state;
  let news = Date.now() - refusedAt < NOTICE_MS ? "Something could not be sent." : "";
  if (pollFails || postFails) news = "Reconnecting… You can carry on.";
  if (stale) {
    news = "";
    // No session is left to take these, so the operator gets to read them.
    const texts = [...outbox.unsent.map(({ act }) => act.entered?.text), outbox.draft()?.text].filter(Boolean);
    const lost = texts.length ? ["This was not sent. Please show it to them first:", ...texts] : [];
    message.textContent = ["This link is out of date. Ask the experimenter for the new code.", ...lost].join("\n\n");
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
link.connect((next) => {
  screen = next;
  redraw();
}, tellState);
